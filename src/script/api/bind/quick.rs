//! The usual calls of the busiest methods. Any other call goes to the full binding, which words the errors.

use std::rc::Rc;

use super::apply_effect;
use super::arguments::check_length;
use super::battle::{find_actor, find_actors, roll};
use crate::battle::{Battle, Side, Template};
use crate::script::api::state::VmState;
use crate::script::declarations::program::Effect;
use crate::script::sandbox::data::Plain::{self, Flag, Handle, Nil, Number, Text};
use crate::script::sandbox::handles::{actor_handle, battle_handle, handle_actor};

/// Gives `None`, with nothing changed, for a call that it does not know. Otherwise it gives the result, if any.
type QuickAnswer = fn(&VmState, &[Plain]) -> Option<Option<Plain<'static>>>;

/// Those that only the runtime calls. Behind them is nothing but the error for a call outside a fight.
pub(super) const HOST_ONLY: [&str; 4] = ["find_actors", "say_text", "summon_later", "template"];

/// By the name of the binding. None may call Lua.
pub(in crate::script) const QUICK_ANSWERS: [(&str, QuickAnswer); 10] = [
    ("has_status", |shared, arguments| {
        let [Handle(actor), Text(name)] = arguments else { return None };
        let (actor, status) =
            (handle_actor(*actor)?, shared.program.find_status_of(shared.ruleset, short(name)?).ok()?);
        shared.view(|battle| Some(Flag(battle[actor].has(status)))).ok()
    }),
    ("explain", |shared, arguments| {
        let [Handle(actor), parts @ ..] = arguments else { return None };
        let bytes = parts.iter().map(|part| match part {
            Text(text) => Some(text.len()),
            Number(_) => Some(1),
            _ => None,
        });
        let (_, bytes) = (handle_actor(*actor)?, bytes.sum::<Option<usize>>()?);
        let is_unheard = shared.view(|battle| !battle.is_explained()).ok()? && shared.meter.can_output(bytes);
        is_unheard.then(|| shared.change("explain", bytes, |_| Ok(None)).ok())?
    }),
    ("roll", |shared, arguments| match arguments {
        [Handle(this), Number(faces @ 1.0..=f64::MAX)] if *this == battle_handle() => {
            roll(shared, *faces as i64).map(|rolled| Some(Number(rolled as f64))).ok()
        }
        _ => None,
    }),
    ("actor", |shared, arguments| match arguments {
        [Handle(this), Text(id)] if *this == battle_handle() => {
            find_actor(shared, short(id)?).map(|found| Some(found.map(actor_handle).map_or(Nil, Handle))).ok()
        }
        _ => None,
    }),
    ("say_text", |shared, arguments| {
        let [Text(text)] = arguments else { return None };
        let say = |battle: &mut Battle| {
            battle.say(&**text);
            Ok(Some(Flag(true)))
        };
        shared.meter.can_output(text.len()).then(|| shared.change("say", text.len(), say).ok())?
    }),
    ("template", |shared, arguments| {
        let [Handle(actor)] = arguments else { return None };
        let actor = handle_actor(*actor)?;
        shared.view(|battle| Some(Number(battle[actor].template.0.into()))).ok()
    }),
    ("begin_phase", |shared, arguments| {
        let [Handle(actor), Number(phase), name, moves] = arguments else { return None };
        let (actor, name) = (handle_actor(*actor)?, if let Text(name) = name { Some(Rc::from(&**name)) } else { None });
        let begun = shared.change("enter_phase", 0, |battle| {
            if let Number(list) = moves {
                shared.boss.moves(actor).install(&shared.program, *list as usize);
            }
            battle.begin_phase(actor, *phase as u32, name);
            Ok(None)
        });
        begun.ok()
    }),
    ("apply", |shared, arguments| {
        let [Handle(actor), Number(number)] = arguments else { return None };
        let (actor, (effect, _)) = (handle_actor(*actor)?, shared.program.effects.get(*number as usize)?);
        let runs_hooks = matches!(effect, Effect::Edits(edits) if edits.sets_hp());
        (!runs_hooks).then(|| apply_effect(shared, actor, *number as usize).ok())?.map(|()| None)
    }),
    ("summon_later", |shared, arguments| {
        let [Handle(actor), Number(template)] = arguments else { return None };
        let (actor, template) = (handle_actor(*actor)?, Template(*template as u32));
        shared.touch(|battle| battle.summon_later(actor, template)).ok().map(|()| None)
    }),
    ("find_actors", |shared, arguments| {
        let [side, alive] = arguments else { return None };
        let side = if let Number(side) = side { Side::BOTH.get(*side as usize).copied() } else { None };
        let alive = if let Flag(alive) = alive { Some(*alive) } else { None };
        find_actors(shared, side, None, alive).map(|found| Some(Plain::Actors(found))).ok()
    }),
];

fn short(text: &str) -> Option<&str> {
    check_length(text.len(), "").ok().map(|()| text)
}
