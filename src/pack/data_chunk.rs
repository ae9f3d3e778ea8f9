//! A data file as the Lua module that `require` gives.

use super::lua_text::{is_identifier, literal, quoted};
use super::{Chunk, DataContent, Datum, Origin};

impl Chunk {
    /// It has a line for each value, so that a fault in whatever is declared from one points at the TOML.
    pub(crate) fn of_data(file: &Datum) -> Chunk {
        let mut chunk = Chunk::written(&format!("scripts/data/{}.lua", file.key), file.place.file.clone(), "");
        chunk.add_datum("return ", file, "");
        chunk
    }

    fn add_line(&mut self, line: &str, datum: &Datum) {
        self.text.extend([line, "\n"]);
        self.origins.push(Origin { place: datum.place.clone(), path: datum.path.clone() });
    }

    fn add_datum(&mut self, before: &str, datum: &Datum, after: &str) {
        if let DataContent::Plain(value) = &datum.content {
            return self.add_line(&format!("{before}{}{after}", literal(value)), datum);
        }
        self.add_line(&format!("{before}{{"), datum);
        for child in datum.children() {
            let key = match datum.content {
                DataContent::List(_) => String::new(),
                _ if is_identifier(&child.key) => format!("{} = ", child.key),
                _ => format!("[{}] = ", quoted(&child.key)),
            };
            self.add_datum(&key, child, ",");
        }
        self.add_line(&format!("}}{after}"), datum);
    }
}
