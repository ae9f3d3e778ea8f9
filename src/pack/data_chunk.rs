//! A data file as the Lua module that `require` gives.

use super::lua_text::{literal, table_key};
use super::{Chunk, DataContent, Datum, Origin};

impl Chunk {
    /// The Lua has a line for each value, so that a fault in whatever a script declares from a value points at the file.
    pub(crate) fn of_data(file: &Datum) -> Chunk {
        let mut chunk = Chunk::written(&format!("scripts/data/{}.lua", file.key), file.place.file.clone(), "");
        chunk.add_datum("return ", file, "");
        chunk
    }

    fn add_line(&mut self, line: &str, datum: &Datum) {
        self.text.extend([line, "\n"]);
        self.origins.push(Origin { place: datum.place.clone(), path: datum.path.clone() });
    }

    /// Writes the Lua of `datum` between `prefix` and `suffix`.
    fn add_datum(&mut self, prefix: &str, datum: &Datum, suffix: &str) {
        if let DataContent::Plain(value) = &datum.content {
            self.add_line(&format!("{prefix}{}{suffix}", literal(value)), datum);
            return;
        }
        self.add_line(&format!("{prefix}{{"), datum);
        for child in datum.children() {
            let child_prefix = match datum.content {
                DataContent::List(_) => String::new(),
                _ => format!("{} = ", table_key(&child.key)),
            };
            self.add_datum(&child_prefix, child, ",");
        }
        self.add_line(&format!("}}{suffix}"), datum);
    }
}
