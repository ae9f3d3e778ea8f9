//! A Lua ruleset's action tables: how one fight numbers them, what each is called and whom it reaches.

use std::cell::OnceCell;
use std::rc::Rc;

use super::LuaRules;
use crate::battle::{Action, ActionKind, AimedActionId, Battle, Event, Fields, HitCause, Label, Reach, Targets};
use crate::script::declarations::program::label_of;
use crate::script::sandbox::limits::{self, MAX_ACTION_BYTES};

/// How many of the newest actions are searched for an identical one. Most fights repeat a few actions.
const RECENT_ACTIONS: usize = 16;

/// The actions of one fight, by [`Action::subject`].
#[derive(Default)]
pub(super) struct KnownActions {
    actions: Vec<KnownAction>,
    bytes: usize,
}

pub(super) struct KnownAction {
    pub(super) fields: Fields,
    /// The name that the action's table gave, unless that is the usual name.
    pub(super) own_name: Option<String>,
    pub(super) reach: Reach,
    /// The action as JSON, written when first needed.
    pub(super) text: OnceCell<Rc<str>>,
}

impl KnownActions {
    fn find_recent(&self, fields: &Fields, own_name: Option<&str>) -> Option<usize> {
        let oldest = self.actions.len().saturating_sub(RECENT_ACTIONS);
        let is_identical =
            |known: &KnownAction| known.fields.iter().eq(fields) && known.own_name.as_deref() == own_name;
        let offset = self.actions[oldest..].iter().rposition(is_identical)?;
        Some(oldest + offset)
    }
}

fn numbered_action(number: usize) -> Action {
    Action::new(ActionKind::Custom(0), number as u32)
}

impl LuaRules {
    /// Runs `read` on what is known of `action`. Gives the default for an action that this fight has not numbered.
    pub(super) fn with_known<T: Default>(&self, action: &Action, read: impl FnOnce(&KnownAction) -> T) -> T {
        match self.known_actions.borrow().actions.get(action.subject as usize) {
            Some(known) => read(known),
            None => T::default(),
        }
    }

    /// What an action is called: what the ruleset declares, or else what the action's keys suggest.
    pub(super) fn usual_label(&self, fields: &Fields) -> Label {
        match self.definition().actions.find(fields) {
            Some(declared) => declared.label.clone(),
            None => label_of(fields),
        }
    }

    pub(super) fn declared_reach(&self, fields: &Fields) -> Reach {
        match self.definition().actions.find(fields) {
            Some(declared) => declared.reach,
            None => Reach::default(),
        }
    }

    /// Checks an action table, and gives the action that stands for the table in this fight.
    pub(super) fn number_action(&self, fields: &Fields, own_name: Option<&str>) -> Result<Action, String> {
        if fields.is_empty() {
            return Err("an action needs a key that says what to do".to_owned());
        }
        let mut known = self.known_actions.borrow_mut();
        if let Some(number) = known.find_recent(fields, own_name) {
            return Ok(numbered_action(number));
        }
        known.bytes += serde_json::to_string(fields).map_or(0, |text| text.len());
        known.bytes += own_name.map_or(0, str::len);
        if known.bytes > MAX_ACTION_BYTES {
            return Err(format!("past the limit of {} MiB of actions in one fight", MAX_ACTION_BYTES >> 20));
        }
        self.definition().actions.check(fields)?;
        known.actions.push(KnownAction {
            fields: fields.clone(),
            own_name: own_name.map(str::to_owned),
            reach: self.declared_reach(fields),
            text: OnceCell::new(),
        });
        Ok(numbered_action(known.actions.len() - 1))
    }

    /// `action` under the name that its table gave. A ruleset that declares its actions keeps the declared names.
    pub(super) fn renamed(&self, action: Action, name: &str) -> Result<Action, String> {
        if !self.definition().actions.is_empty() {
            return Ok(action);
        }
        let fields = self.with_known(&action, |known| known.fields.clone());
        if self.usual_label(&fields).name == name {
            return Ok(action);
        }
        limits::check_length(name.len(), "name")?;
        let named = self.number_action(&fields, Some(name))?;
        Ok(Action { subject: named.subject, ..action })
    }
}

/// Sets the targets of an action that has no declared reach, from the events since number `first_event`. They are those
/// whom the action aimed at, hit or missed. If there are none, they are those whom the action helped.
pub(super) fn infer_targets(battle: &mut Battle, id: AimedActionId, first_event: usize) {
    let Some(aimed) = battle.aimed_action(id) else { return };
    let mut harmed = aimed.targets.clone();
    let mut helped = Targets::new();
    for logged in battle.events.iter().skip(first_event) {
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
