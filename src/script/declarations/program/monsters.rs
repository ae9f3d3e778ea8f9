//! Looking up a template, which is either a Legaia monster or a Lua game's creature.

use serde_json::Value;

use super::Program;
use crate::battle::Template;
use crate::games::legaia::rules as retail;

impl Program {
    /// A monster by key, name or id. Creatures are the monsters of a Lua ruleset.
    pub(in crate::script) fn find_monster(&self, written: &Value, pack: Option<usize>) -> Result<Template, String> {
        let (content, from) = (&self.library.content, self.library.pack_id(pack));
        let Some(name) = written.as_str() else {
            let id = written.as_i64().or_else(|| written.get("id")?.as_i64());
            return content.retail_monster(id.ok_or("a monster is given by its key, its name or its id")?);
        };
        let monster = content.find_monster(name, from);
        let is_own = |template: &Template| name.contains(':') || (pack.is_some() && self.pack_of(*template) == pack);
        let found = match self.find_creature(name) {
            _ if monster.as_ref().is_ok_and(is_own) => monster,
            Ok(creature) => Ok(creature.original),
            Err(unknown) => monster.map_err(|no_monster| if unknown.has_near_name() { unknown } else { no_monster }),
        };
        Ok(found?)
    }

    /// The pack that defines a monster or creature.
    pub(in crate::script) fn pack_of(&self, template: Template) -> Option<usize> {
        match self.creature(template) {
            Some(creature) => Some(creature.pack),
            None => self.library.pack_named(self.monster(template)?.label.pack.as_deref()?),
        }
    }

    pub(in crate::script) fn monster(&self, template: Template) -> Option<&retail::Monster> {
        self.library.content.monster(template)
    }

    pub(crate) fn key_of(&self, template: Template) -> &str {
        let creature = self.creature(template).map(|creature| creature.key.as_str());
        creature.or_else(|| Some(&self.monster(template)?.label.key)).unwrap_or_default()
    }
}
