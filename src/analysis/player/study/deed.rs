//! Reading one step of a fight as deeds: who did what, and what came of it.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::analysis::player::score::hp_after;
use crate::analysis::player::strategy::Named;
use crate::battle::{Actor, ActorId, Battle, Event, Hit, HitKind, Quantity, Side, Statuses};

/// An actor as a study knows it.
#[derive(Clone, PartialEq)]
pub(in crate::analysis) struct Who {
    pub(super) id: ActorId,
    pub(super) side: Side,
    pub(super) named: Named,
}

/// A shape that a monster takes in the course of a fight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) enum Form {
    Phase(u32),
    Name(Arc<str>),
}

pub(in crate::analysis) enum Change {
    /// `share` is of the maximum HP, and `force` is that share before the HP left limits it. The element is that of
    /// the blow, if it had one.
    Lost {
        hp: i64,
        share: f64,
        force: f64,
        element: Option<Arc<str>>,
    },
    /// The work of a status such as poison, and not of the deed.
    Ticked {
        hp: i64,
    },
    Healed {
        hp: i64,
        element: Option<Arc<str>>,
    },
    Fell,
    Revived,
    Arrived,
    Status(Arc<str>),
    StatusEnd(Arc<str>),
    /// A label was set. This is its key.
    Label(Arc<str>),
    MpGained,
    MpLost,
    /// `hp_share` is the monster's share of its HP just before.
    NewForm {
        form: Form,
        hp_share: f64,
    },
    Enraged,
}

pub(in crate::analysis) struct Effect {
    pub(super) on: Who,
    pub(super) change: Change,
    /// For a change of HP, the statuses that the actor had as the step began.
    pub(super) statuses: Vec<Arc<str>>,
}

/// An action that someone took.
pub(in crate::analysis) struct Act {
    pub(super) by: Who,
    pub(super) name: Arc<str>,
    pub(super) is_reaction: bool,
    /// The action was only announced.
    pub(super) is_charge: bool,
    pub(super) targets: SmallVec<[Who; 2]>,
    /// The actor's share of its HP as it acted.
    pub(super) hp_share: f64,
}

pub(in crate::analysis) struct Deed {
    /// `None` for what happened outside any action, as when a round opens.
    pub(super) act: Option<Act>,
    pub(super) fight: usize,
    pub(super) round: u32,
    /// The moment of the order that a hero followed. For any other deed, the latest moment of the fight.
    pub(super) moment: Option<usize>,
    pub(super) effects: Vec<Effect>,
}

/// Each actor's figures as a step began. Its HP and MP are kept up to date as the step's events are read.
pub(super) struct Pools(Vec<Figures>);

struct Figures {
    hp: i64,
    max_hp: i64,
    mp: i64,
    statuses: Statuses,
}

impl Who {
    pub(super) fn of(battle: &Battle, id: ActorId) -> Who {
        Who { id, side: battle[id].side, named: Named::kind_of(battle, id) }
    }

    pub(super) fn is_monster(&self) -> bool {
        self.side == Side::Monsters
    }
}

impl Form {
    /// The monster that an event gives a new form, and that form.
    pub(in crate::analysis) fn begun_by(event: &Event) -> Option<(ActorId, Form)> {
        match event {
            Event::Phase { actor, phase, .. } if *phase > 1 => Some((*actor, Form::Phase(*phase))),
            Event::Rename { actor, name, .. } => Some((*actor, Form::Name((**name).into()))),
            _ => None,
        }
    }
}

impl Pools {
    pub(super) fn of(battle: &Battle) -> Pools {
        let figures =
            |actor: &Actor| Figures { hp: actor.hp, max_hp: actor.max_hp, mp: actor.mp, statuses: actor.statuses };
        Pools(battle.actors.iter().map(figures).collect())
    }

    fn hp_share(&self, actor: ActorId) -> f64 {
        self.0.get(actor.index()).map_or(1.0, |figures| figures.hp as f64 / figures.max_hp as f64)
    }
}

impl Deed {
    /// The action of a hero that followed an order.
    pub(super) fn ordered_act(&self) -> Option<&Act> {
        self.act.as_ref().filter(|act| !act.by.is_monster() && !act.is_reaction)
    }

    pub(super) fn monster_act(&self) -> Option<&Act> {
        self.act.as_ref().filter(|act| act.by.is_monster())
    }

    /// The HP that those who pass `test` lost.
    pub(super) fn hp_lost_by(&self, test: impl Fn(&Who) -> bool) -> i64 {
        let loss = |effect: &Effect| if let Change::Lost { hp, .. } = effect.change { hp } else { 0 };
        self.effects.iter().filter(|effect| test(&effect.on)).map(loss).sum()
    }

    /// The HP that those who pass `test` were healed by.
    pub(super) fn hp_gained_by(&self, test: impl Fn(&Who) -> bool) -> i64 {
        let gain = |effect: &Effect| if let Change::Healed { hp, .. } = effect.change { hp } else { 0 };
        self.effects.iter().filter(|effect| test(&effect.on)).map(gain).sum()
    }

    /// The shares of their HP that the heroes lost, summed: 1 is one whole hero.
    pub(super) fn harm(&self) -> f64 {
        let loss = |effect: &Effect| if let Change::Lost { share, .. } = effect.change { share } else { 0.0 };
        self.effects.iter().filter(|effect| !effect.on.is_monster()).map(loss).sum()
    }

    /// The deeds in the events from `first_event` on. `pools` is as it stood before those events. Each deed's `fight`
    /// and `moment` are left for the caller.
    pub(super) fn all_since(battle: &Battle, first_event: usize, mut pools: Pools) -> Vec<Deed> {
        let mut deeds: Vec<Deed> = Vec::new();
        for logged in &battle.events[first_event..] {
            let act = act_of(battle, &logged.event, &pools);
            let effect = effect_of(battle, &logged.event, &mut pools);
            // What happens as a round opens is no part of the last action of the round before.
            let has_deed_of_round = deeds.last().is_some_and(|deed| deed.round == logged.round);
            if act.is_some() || (effect.is_some() && !has_deed_of_round) {
                deeds.push(Deed { act, fight: 0, round: logged.round, moment: None, effects: Vec::new() });
            }
            if let Some(deed) = deeds.last_mut() {
                deed.effects.extend(effect);
            }
        }
        deeds
    }
}

fn act_of(battle: &Battle, event: &Event, pools: &Pools) -> Option<Act> {
    let Event::Action(id) = event else { return None };
    let aimed = battle.aimed_action(*id)?;
    Some(Act {
        by: Who::of(battle, aimed.actor),
        name: battle.label(aimed).name.into(),
        is_reaction: aimed.action.reaction,
        is_charge: aimed.action.charge,
        targets: aimed.targets.iter().map(|target| Who::of(battle, *target)).collect(),
        hp_share: pools.hp_share(aimed.actor),
    })
}

fn effect_of(battle: &Battle, event: &Event, pools: &mut Pools) -> Option<Effect> {
    let element = |hit: &Hit| Some((**battle.rules.vocabulary().elements.get(usize::from(hit.element?))?).into());
    let lost = |actor: ActorId, hp: i64, amount: i64, element| {
        let max_hp = battle.fighting_hp(actor).1 as f64;
        Change::Lost { hp, share: hp as f64 / max_hp, force: amount as f64 / max_hp, element }
    };
    let (actor, change) = match event {
        Event::Damage { hit, .. } if hit.kind == HitKind::Status => {
            (hit.target, Change::Ticked { hp: hit.lost.into() })
        }
        Event::Damage { hit, .. } => (hit.target, lost(hit.target, hit.lost.into(), hit.amount, element(hit))),
        Event::Heal { hit, .. } => (hit.target, Change::Healed { hp: hit.amount, element: element(hit) }),
        Event::Set { actor, quantity: Quantity::Hp, value } => {
            let hp_before = pools.0.get(actor.index())?.hp;
            // A rise is not taken in, so that a form which sets it is still known by the HP that brought it on.
            if *value >= hp_before {
                return None;
            }
            (*actor, lost(*actor, hp_before - value, hp_before - value, None))
        }
        Event::Set { actor, quantity: Quantity::Mp, value } => {
            let mp = &mut pools.0.get_mut(actor.index())?.mp;
            (*actor, if std::mem::replace(mp, *value) < *value { Change::MpGained } else { Change::MpLost })
        }
        Event::Down(actor) => (*actor, Change::Fell),
        Event::Revive { actor, .. } => (*actor, Change::Revived),
        Event::Arrive(actor) => (*actor, Change::Arrived),
        Event::Status { actor, status } => (*actor, Change::Status(battle.status_name(*status).into())),
        Event::StatusEnd { actor, status } => (*actor, Change::StatusEnd(battle.status_name(*status).into())),
        Event::Label { actor, key, text: Some(_) } => (*actor, Change::Label((**key).into())),
        Event::Enrage(actor) => (*actor, Change::Enraged),
        _ => {
            let (actor, form) = Form::begun_by(event)?;
            (actor, Change::NewForm { form, hp_share: pools.hp_share(actor) })
        }
    };
    let mut statuses = Vec::new();
    if let Some((_, new_hp)) = hp_after(event)
        && let Some(figures) = pools.0.get_mut(actor.index())
    {
        figures.hp = new_hp;
        statuses.extend(figures.statuses.iter().map(|status| battle.status_name(status).into()));
    }
    Some(Effect { on: Who::of(battle, actor), change, statuses })
}
