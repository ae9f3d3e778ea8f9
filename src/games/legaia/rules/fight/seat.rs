//! Which slot of a kernel actor's `stats` holds each of the game's numbers.

use crate::battle::{self, Actor, Battle, Quantity, Side, Template};
use crate::games::legaia::rules::arrows::Limbs;
use crate::games::legaia::rules::formula::Fighter;
use crate::games::legaia::rules::passive::Passives;
use crate::games::legaia::rules::terms::{Element, MAX_AP, Stat, Stats, Status, Statuses, Who};

pub(super) const PARTY_SEATS: usize = 3;
pub(super) const MONSTER_SEATS: usize = 4;

pub(in crate::games::legaia::rules) const AP: usize = 0;
/// The stats that follow AP, in slot order.
pub(super) const STATS: [Stat; 6] =
    [Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Agility, Stat::Speed, Stat::Intelligence];

// The slots that scripts do not see.
pub(in crate::games::legaia::rules) const GAUGE: usize = 7;
/// This round's initiative, or 0 once the actor has had its turn.
pub(super) const INITIATIVE: usize = 8;
/// A [`Command`].
const COMMAND: usize = 9;
/// 1 once a Fury item has lengthened the gauge for the rest of the fight.
pub(super) const FURY: usize = 10;
/// The [`Limbs`] that Rot has taken.
pub(super) const ROTTEN: usize = 11;
/// The bits of a [`Passives`].
pub(super) const PASSIVES: usize = 12;
/// A flag for a monster's script.
pub(super) const LATCH: usize = 13;
/// The item that a monster has stolen, or 0.
pub(super) const LOOT: usize = 14;

/// The slot of any stat but HP and MP, which the kernel keeps itself.
#[inline]
pub(in crate::games::legaia::rules) const fn slot(stat: Stat) -> usize {
    const SLOTS: [usize; Stat::ALL.len()] = {
        let mut slots = [AP; Stat::ALL.len()];
        let mut index = 0;
        while index < STATS.len() {
            slots[STATS[index] as usize] = AP + 1 + index;
            index += 1;
        }
        slots
    };
    SLOTS[stat as usize]
}

/// The kernel's name for a stat. HP and MP are the maxima.
pub(super) fn quantity(stat: Stat) -> Quantity {
    match stat {
        Stat::Hp => Quantity::MaxHp,
        Stat::Mp => Quantity::MaxMp,
        _ => Quantity::Stat(slot(stat) as u8),
    }
}

/// An actor's command this round. It affects the hits that the actor takes, and its next gauge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Other,
    Attack,
    Spirit,
    Run,
}

impl From<Status> for battle::Status {
    fn from(status: Status) -> Self {
        battle::Status(status as u8)
    }
}

pub(super) fn install(template: Template, side: Side, stats: Stats, element: Element) -> Actor {
    let mut actor = Actor::new(template, side, stats.hp.max(1));
    actor.mp = stats.mp;
    actor.max_mp = stats.mp;
    actor.element = element as u8;
    for stat in STATS {
        actor.stats[slot(stat)] = stats[stat];
    }
    actor.stats[AP] = MAX_AP;
    actor.stats[GAUGE] = stats.agility;
    actor
}

/// A kernel actor in the game's terms.
pub(in crate::games::legaia::rules) trait RetailActor {
    fn who(&self) -> Option<Who>;
    /// HP and MP are the maxima.
    fn stat(&self, stat: Stat) -> i64;
    fn element(&self) -> Element;
    /// The actor's retail statuses, without any that a pack defines.
    fn ailments(&self) -> Statuses;
    /// The limbs that Rot keeps the actor from using.
    fn rotten(&self) -> Limbs;
    fn passives(&self) -> Passives;
    /// The actor's turn this round is still to come.
    fn is_waiting(&self) -> bool;
    fn fighter(&self) -> Fighter;
}

impl RetailActor for Actor {
    fn who(&self) -> Option<Who> {
        Who::of_template(self.template)
    }

    #[inline]
    fn stat(&self, stat: Stat) -> i64 {
        match stat {
            Stat::Hp => self.max_hp,
            Stat::Mp => self.max_mp,
            _ => self.stats[slot(stat)],
        }
    }

    fn element(&self) -> Element {
        Element::ALL.get(usize::from(self.element)).copied().unwrap_or(Element::Neutral)
    }

    #[inline]
    fn ailments(&self) -> Statuses {
        Statuses(self.statuses.bits() as u8)
    }

    fn rotten(&self) -> Limbs {
        if self.has(Status::Rot.into()) { self.stats[ROTTEN] as Limbs } else { 0 }
    }

    fn passives(&self) -> Passives {
        Passives(self.stats[PASSIVES].cast_unsigned())
    }

    fn is_waiting(&self) -> bool {
        self.stats[INITIATIVE] > 0
    }

    #[inline]
    fn fighter(&self) -> Fighter {
        Fighter {
            hero: self.side == Side::Party,
            hp: if self.gone { 0 } else { self.hp },
            max_hp: self.max_hp,
            attack: self.stat(Stat::Attack),
            udf: self.stat(Stat::Udf),
            ldf: self.stat(Stat::Ldf),
            speed: self.stat(Stat::Speed),
            intelligence: self.stat(Stat::Intelligence),
            statuses: self.ailments(),
            passives: self.passives(),
            spirit: Command::Spirit.is_on(self),
        }
    }
}

impl Command {
    pub(super) fn is_on(self, actor: &Actor) -> bool {
        actor.stats[COMMAND] == self as i64
    }

    pub(super) fn put_on(self, actor: &mut Actor) {
        actor.stats[COMMAND] = self as i64;
    }
}

/// Every filled seat, the party first and the fallen included.
pub(super) fn fighters(battle: &Battle) -> impl Iterator<Item = Fighter> {
    battle.seats(Side::Party).iter().chain(battle.seats(Side::Monsters)).map(|actor| battle[*actor].fighter())
}

/// The passives that some living hero has.
pub(super) fn party_passives(battle: &Battle) -> Passives {
    battle.living(Side::Party).fold(Passives::NONE, |all, hero| all | battle[hero].passives())
}
