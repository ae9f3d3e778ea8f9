//! Actions as the tables that hooks are given. Each is built once a VM, and copied in Lua from then on.

use std::rc::Rc;

use mlua::{Lua, Value as LuaValue};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::state::VmState;
use crate::battle::{Action, ActorId, AimedAction, Battle, PARTS_KEY, Steps, Targets, Template};
use crate::script::hooks::vm::Vm;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

/// They count towards the memory limit, so only a small part of it is kept.
const MAX_KEPT: usize = 1024;

/// All that an action's table depends on. A Lua ruleset numbers its actions afresh in each fight, so the text of their
/// keys stands for that number.
type Key = (ActorId, Template, Action, bool, Targets, Steps, Option<Rc<str>>);

/// Each table with what it costs a script, which is the same whether or not it was kept.
#[derive(Default)]
pub(in crate::script) struct ActionTables(FxHashMap<Key, (LuaValue, u64)>);

pub(in crate::script) fn action_value(battle: &Battle, aimed: &AimedAction) -> Value {
    let label = battle.label(aimed);
    let mut fields = battle.write_action(&aimed.single_target().map_or(aimed.action, |target| aimed.action.at(target)));
    fields.insert("kind".into(), label.kind.into());
    fields.insert("name".into(), label.name.into());
    fields.insert("actor".into(), battle.actor_value(aimed.actor));
    fields.insert("targets".into(), aimed.targets.iter().map(|target| battle.actor_value(*target)).collect());
    fields.insert(PARTS_KEY.into(), label.parts.into());
    fields.insert("reaction".into(), aimed.action.reaction.into());
    Value::Object(fields)
}

impl VmState {
    /// The table that `runtime/fight` copies for a script. No script may be given the table itself.
    pub(in crate::script) fn original_action(&self, lua: &Lua, aimed: &AimedAction) -> BindResult<LuaValue> {
        let AimedAction { actor, mut action, targets, single, steps, .. } = aimed.clone();
        let (template, text) = self.view(|battle| (battle[actor].template, battle.rules.action_text(&action)))?;
        // In another fight an actor of that id may have another handle.
        let names_actors = text.as_ref().is_some_and(|text| text.contains("$actor"));
        action.subject = if text.is_some() { 0 } else { action.subject };
        let (key, mut kept) =
            ((actor, template, action, single, targets, steps, text), self.action_tables.borrow_mut());
        let (table, price) = match kept.0.get(&key).filter(|_| !names_actors) {
            Some(found) => found.clone(),
            None => {
                let made = self.view(|battle| {
                    let value = action_value(battle, aimed);
                    let find = |id: &str| battle.find(id).map(|actor| data::handle_number(actor_handle(actor)));
                    data::import(lua, &value, &find).map(|table| (table, data::import_price(&value)))
                })??;
                if kept.0.len() >= MAX_KEPT {
                    kept.0.clear();
                }
                kept.0.insert(key, made.clone());
                made
            }
        };
        self.meter.charge(price);
        Ok(table)
    }
}

impl Vm {
    pub(in crate::script) fn action_table(&self, aimed: &AimedAction) -> BindResult<LuaValue> {
        Ok(self.entries.copy_action.call(self.shared().original_action(self.lua(), aimed)?)?)
    }

    /// Calls a callback with `(actor, battle, action)`.
    pub(in crate::script) fn call_with_action(
        &self,
        id: u32,
        actor: ActorId,
        aimed: &AimedAction,
    ) -> BindResult<LuaValue> {
        let original = self.shared().original_action(self.lua(), aimed)?;
        Ok(self.entries.call_with_action.call((id, actor_handle(actor), original))?)
    }
}
