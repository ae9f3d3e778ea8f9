//! What plain data cannot keep of a table: its metatable, and its being the same table as another.

use std::ffi::c_void;

use mlua::Table;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::data::written_path;

const MAX_WARNINGS: usize = 8;

#[derive(Default)]
pub(in crate::script) struct Losses {
    /// The keys that lead to the value that is being exported.
    pub(in crate::script) path: Vec<Value>,
    /// Where each table was first met. Never iterated.
    seen: FxHashMap<*const c_void, Vec<Value>>,
    /// Where a table was last met again. All that is in it has been met too.
    repeated: Option<Vec<Value>>,
    pub(in crate::script) warnings: Vec<String>,
}

impl Losses {
    /// Looks at the table that `path` leads to.
    pub(in crate::script) fn visit(&mut self, table: &Table) {
        if self.warnings.len() == MAX_WARNINGS || self.repeated.as_ref().is_some_and(|at| self.path.starts_with(at)) {
            return;
        }
        let named = |path: &[Value]| written_path("storage", path.iter());
        if let Some(first) = self.seen.get(&table.to_pointer()) {
            let (first, second) = (named(first), named(&self.path));
            self.warnings.push(format!(
                "`{first}` and `{second}` are one table, and will be two in the next fight; keep it under one key"
            ));
            self.repeated = Some(self.path.clone());
            return;
        }
        self.seen.insert(table.to_pointer(), self.path.clone());
        if table.metatable().is_some() {
            self.warnings.push(format!(
                "`{}` has a metatable, which the next fight will not see; keep plain data, or set it in each fight",
                named(&self.path)
            ));
        }
    }
}
