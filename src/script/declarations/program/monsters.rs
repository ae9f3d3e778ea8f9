//! Looking up a template, which is either a monster of the built-in game or a creature of a Lua ruleset.

use serde_json::Value;

use super::Program;
use crate::battle::Template;

impl Program {
    /// Finds the monster or creature that a script of `pack` means by a key, a name or an id.
    pub(in crate::script) fn find_monster(&self, written: &Value, pack: Option<usize>) -> Result<Template, String> {
        if let Some(name) = written.as_str() {
            return self.find_monster_by_name(name, pack);
        }
        // TOML writes an id as `{ id = 10 }`.
        let id = written.get("id").unwrap_or(written).as_i64();
        let id = id.ok_or("a monster is given by its key, its name or its id")?;
        self.library.built_in.find_monster_by_id(id)
    }

    /// A monster wins if the name is qualified or the monster is the asking pack's own. Otherwise a creature wins.
    fn find_monster_by_name(&self, name: &str, pack: Option<usize>) -> Result<Template, String> {
        let monster = self.library.built_in.find_monster(name, self.library.pack_id(pack));
        if let Ok(template) = monster {
            let is_own = pack.is_some() && self.pack_of(template) == pack;
            if is_own || name.contains(':') {
                return Ok(template);
            }
        }
        match (self.find_creature(name), monster) {
            (Ok(creature), _) => Ok(creature.original),
            (Err(_), Ok(template)) => Ok(template),
            (Err(no_creature), Err(_)) if no_creature.has_near_name() => Err(no_creature.into()),
            (Err(_), Err(no_monster)) => Err(no_monster.into()),
        }
    }

    /// The pack that defines a monster or creature.
    pub(in crate::script) fn pack_of(&self, template: Template) -> Option<usize> {
        if let Some(creature) = self.creature(template) {
            return Some(creature.pack);
        }
        let monster = self.library.built_in.identify_monster(template)?;
        self.library.pack_named(monster.pack?)
    }

    /// The key of a monster or creature. Empty for any other template.
    pub(crate) fn key_of(&self, template: Template) -> &str {
        match self.creature(template) {
            Some(creature) => &creature.key,
            None => self.library.built_in.identify_monster(template).map_or("", |monster| monster.key),
        }
    }
}
