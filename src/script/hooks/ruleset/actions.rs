//! A Lua ruleset's action tables: what each is called, whom it reaches, and how one fight numbers them.

use std::cell::OnceCell;
use std::rc::Rc;

use super::LuaRules;
use crate::battle::{Action, ActionKind, AimedActionId, Battle, Event, Fields, HitCause, Label, Reach, Targets};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::{Program, label_of};

/// Actions are kept outside the VM, so its memory limit does not cover them.
const MAX_ACTION_BYTES: usize = 8 << 20;
/// Most fights repeat a few actions, so one of this many recent ones is likely to be the same.
const RECENT: usize = 16;
/// The actions of one fight, by [`Action::subject`].
#[derive(Default)]
pub(super) struct KnownActions {
    actions: Vec<KnownAction>,
    bytes: usize,
}

pub(super) struct KnownAction {
    pub(super) fields: Fields,
    /// The name that its table gave, where that is not the usual one.
    pub(super) own_name: Option<String>,
    pub(super) reach: Reach,
    pub(super) text: OnceCell<Rc<str>>,
}

impl Program {
    /// What an action is called and whom it reaches, by its own keys.
    pub(in crate::script) fn describe_action(&self, ruleset: usize, fields: &Fields) -> (Label, Reach) {
        match self.rulesets[ruleset].actions.find(fields) {
            Some(declared) => (declared.label.clone(), declared.reach),
            None => (label_of(fields), Reach::default()),
        }
    }
}

impl LuaRules {
    pub(super) fn with_known<T: Default>(&self, action: &Action, read: impl FnOnce(&KnownAction) -> T) -> T {
        self.known.borrow().actions.get(action.subject as usize).map(read).unwrap_or_default()
    }

    pub(super) fn usual_label(&self, fields: &Fields) -> Label {
        self.scripts.program().describe_action(self.ruleset, fields).0
    }

    pub(super) fn number_action(&self, fields: &Fields, own_name: Option<&str>) -> Result<Action, String> {
        let (mut known, declared) = (self.known.borrow_mut(), &self.definition().actions);
        let is_same = |it: &KnownAction| it.fields.iter().eq(fields) && it.own_name.as_deref() == own_name;
        let mut recent = known.actions.iter().enumerate().rev().take(RECENT);
        if let Some((subject, _)) = recent.find(|(_, it)| is_same(it)) {
            return Ok(Action::new(ActionKind::Custom(0), subject as u32));
        }
        known.bytes += serde_json::to_string(fields).map_or(0, |text| text.len()) + own_name.map_or(0, str::len);
        if fields.is_empty() {
            return Err("an action needs a key that says what to do".to_owned());
        } else if known.bytes > MAX_ACTION_BYTES {
            return Err(format!("past the limit of {} MiB of actions in one fight", MAX_ACTION_BYTES >> 20));
        }
        declared.check(fields)?;
        let reach = declared.find(fields).map(|it| it.reach).unwrap_or_default();
        let own_name = own_name.map(str::to_owned);
        known.actions.push(KnownAction { fields: fields.clone(), own_name, reach, text: OnceCell::new() });
        Ok(Action::new(ActionKind::Custom(0), known.actions.len() as u32 - 1))
    }

    /// `action` under the name that its table gave, unless the ruleset declares its names.
    pub(super) fn renamed(&self, action: Action, name: &str) -> Result<Action, String> {
        if !self.definition().actions.is_empty() {
            return Ok(action);
        }
        let fields = self.with_known(&action, |known| known.fields.clone());
        if self.usual_label(&fields).name == name {
            return Ok(action);
        }
        arguments::check_length(name.len(), "name")?;
        Ok(Action { subject: self.number_action(&fields, Some(name))?.subject, ..action })
    }
}

/// Adds to the targets of an action with no declared reach, going by the events from number `first` on.
pub(super) fn note_reached(battle: &mut Battle, id: AimedActionId, first: usize) {
    let Some(aimed) = battle.aimed_action(id) else { return };
    let (mut harmed, mut helped) = (aimed.targets.clone(), Targets::new());
    for logged in battle.events.iter().skip(first) {
        let (list, actor) = match &logged.event {
            Event::Damage { hit, .. } if hit.cause == HitCause::Action => (&mut harmed, hit.target),
            Event::Miss { actor, source, .. } if *source == aimed.actor => (&mut harmed, *actor),
            Event::Heal { hit, .. } if hit.cause == HitCause::Action => (&mut helped, hit.target),
            Event::Revive { actor, .. } | Event::Status { actor, .. } => (&mut helped, *actor),
            _ => continue,
        };
        if !list.contains(&actor) {
            list.push(actor);
        }
    }
    battle.aimed_actions[id.0 as usize].targets = if harmed.is_empty() { helped } else { harmed };
}
