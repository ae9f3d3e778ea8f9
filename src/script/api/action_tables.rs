//! Actions as the tables that hooks are given. A VM builds each table once, and Lua copies the table from then on.

use std::rc::Rc;

use mlua::{Lua, Value as LuaValue};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::state::VmState;
use crate::battle::{Action, ActorId, AimedAction, Battle, PARTS_KEY, Steps, Targets, Template};
use crate::script::sandbox::data::{self, ACTOR_KEY};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

/// The tables count towards the memory limit, so no more than this many are kept.
const MAX_TABLES_KEPT: usize = 1024;

/// All that an action's table depends on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    actor: ActorId,
    template: Template,
    action: Action,
    /// A Lua ruleset numbers its actions afresh in each fight, so the text of an action stands for the number.
    text: Option<Rc<str>>,
    single: bool,
    targets: Targets,
    steps: Steps,
}

impl Key {
    /// `None` for an action whose own keys name an actor. In another fight that actor may have another handle.
    fn of(battle: &Battle, aimed: &AimedAction) -> Option<Key> {
        let AimedAction { actor, mut action, single, targets, steps, .. } = aimed.clone();
        let text = battle.rules.action_text(&action);
        if let Some(text) = &text {
            if text.contains(ACTOR_KEY) {
                return None;
            }
            action.subject = 0;
        }
        Some(Key { actor, template: battle[actor].template, action, text, single, targets, steps })
    }
}

#[derive(Clone)]
struct ActionTable {
    table: LuaValue,
    /// The steps that a script pays for the table, whether or not it had to be built.
    price: u64,
}

impl ActionTable {
    fn build(lua: &Lua, battle: &Battle, aimed: &AimedAction) -> mlua::Result<ActionTable> {
        let action = aimed.single_target().map_or(aimed.action, |target| aimed.action.at(target));
        let label = battle.label(aimed);
        let mut fields = battle.write_action(&action);
        fields.insert("kind".into(), label.kind.into());
        fields.insert("name".into(), label.name.into());
        fields.insert("actor".into(), battle.actor_value(aimed.actor));
        fields.insert("targets".into(), aimed.targets.iter().map(|target| battle.actor_value(*target)).collect());
        fields.insert(PARTS_KEY.into(), label.parts.into());
        fields.insert("reaction".into(), aimed.action.reaction.into());
        let value = Value::Object(fields);
        let table = data::import(lua, &value, &|id| battle.find(id).map(actor_handle))?;
        Ok(ActionTable { table, price: data::import_price(&value) })
    }
}

#[derive(Default)]
pub(super) struct ActionTables(FxHashMap<Key, ActionTable>);

impl ActionTables {
    fn get_or_build(&mut self, lua: &Lua, battle: &Battle, aimed: &AimedAction) -> mlua::Result<ActionTable> {
        let Some(key) = Key::of(battle, aimed) else { return ActionTable::build(lua, battle, aimed) };
        if let Some(kept) = self.0.get(&key) {
            return Ok(kept.clone());
        }
        let built = ActionTable::build(lua, battle, aimed)?;
        if self.0.len() >= MAX_TABLES_KEPT {
            self.0.clear();
        }
        self.0.insert(key, built.clone());
        Ok(built)
    }
}

impl VmState {
    /// The table that `lua/runtime/fight.lua` copies for a script. No script may be given the table itself.
    pub(in crate::script) fn original_action(&self, lua: &Lua, aimed: &AimedAction) -> BindResult<LuaValue> {
        let ActionTable { table, price } = self.with_battle(|battle| {
            if self.uses_quick_paths {
                self.action_tables.borrow_mut().get_or_build(lua, battle, aimed)
            } else {
                ActionTable::build(lua, battle, aimed)
            }
        })??;
        self.meter.charge(price);
        Ok(table)
    }
}
