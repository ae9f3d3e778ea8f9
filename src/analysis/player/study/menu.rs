//! The orders that a party is offered, and what each was seen to do.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use smallvec::SmallVec;

use super::deed::{Change, Deed};
use super::record::Record;
use crate::analysis::player::strategy::{Filter, Named, Order, Tactic, Target};
use crate::battle::{Action, ActorId, AimedAction, Battle, OrderTiming, Shape, Side, targets_of_order};

const MAX_ENTRIES: usize = 160;
/// A status or a label that came with a smaller share of an order's uses is taken for a coincidence.
const LEAST_SHARE_OF_USES: f64 = 0.12;

/// What an order was seen to do to one side.
#[derive(Clone, Default)]
pub(in crate::analysis) struct Findings {
    /// The median of the HP taken, in the uses that took any.
    pub(in crate::analysis) damage: i64,
    pub(in crate::analysis) heals: bool,
    /// The most HP that one use restored.
    pub(in crate::analysis) healing: i64,
    pub(in crate::analysis) revives: bool,
    pub(in crate::analysis) restores_mp: bool,
    pub(in crate::analysis) statuses: Vec<Arc<str>>,
    pub(in crate::analysis) ended_statuses: Vec<Arc<str>>,
    /// The keys of the labels that it set.
    pub(in crate::analysis) labels: Vec<Arc<str>>,
}

#[derive(Clone)]
pub(in crate::analysis) struct Entry {
    pub(in crate::analysis) tactic: Arc<Tactic>,
    /// The heroes who were offered it.
    pub(in crate::analysis) users: IndexSet<Named>,
    /// Whom the game says that the order is for, if the game says.
    pub(in crate::analysis) shape: Option<Shape>,
    /// The game takes the order with no target named, and no target would change whom it reaches.
    pub(in crate::analysis) needs_no_target: bool,
    pub(in crate::analysis) reaches_monsters: bool,
    pub(in crate::analysis) reaches_party: bool,
    pub(in crate::analysis) reaches_fallen: bool,
    pub(in crate::analysis) on_monsters: Findings,
    pub(in crate::analysis) on_party: Findings,
    /// The elements of its blows.
    pub(in crate::analysis) elements: IndexSet<Arc<str>>,
}

/// The entries are in the game's order, which has the plain attack first.
#[derive(Clone, Default)]
pub(crate) struct Menu {
    pub(in crate::analysis) entries: Vec<Entry>,
    /// All of a round's orders are given before any is carried out.
    pub(in crate::analysis) takes_orders_at_once: bool,
}

/// An order that a hero is offered at one moment.
pub(super) struct Offer {
    pub(super) entry: usize,
    /// Empty if it takes none.
    pub(super) targets: SmallVec<[ActorId; 8]>,
}

impl Entry {
    /// Whether the order is meant for enemies, as against one that may only be turned on them.
    pub(in crate::analysis) fn is_hostile(&self) -> bool {
        self.shape.map_or(self.reaches_monsters, Shape::is_hostile)
    }

    /// An order such as Guard, which is for nobody but the hero and uses nothing up.
    pub(in crate::analysis) fn is_stance(&self) -> bool {
        let is_for_others = self.reaches_monsters || (self.reaches_party && self.shape != Some(Shape::Caster));
        !is_for_others && !self.tactic.is_named() && !self.tactic.is_spell_or_item() && self.on_monsters.damage == 0
    }

    /// The order, aimed in the plainest way.
    pub(in crate::analysis) fn plain_order(&self) -> Order {
        let target = if self.needs_no_target || !(self.reaches_monsters || self.reaches_party || self.reaches_fallen) {
            Target::None
        } else if self.reaches_monsters {
            Target::among(Filter::any(Side::Monsters))
        } else if self.reaches_party {
            Target::among(Filter::any(Side::Party))
        } else {
            Target::Fallen
        };
        Order::new(Some(&self.tactic), target)
    }
}

impl Menu {
    pub(crate) fn tactics(&self) -> impl Iterator<Item = &Arc<Tactic>> {
        self.entries.iter().map(|entry| &entry.tactic)
    }

    pub(crate) fn kinds(&self) -> IndexSet<&str> {
        self.tactics().map(|tactic| tactic.kind.as_str()).collect()
    }

    pub(in crate::analysis) fn entry_for(&self, tactic: &Arc<Tactic>) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.tactic == *tactic)
    }

    /// The place of the entry that `action` is an order of.
    pub(super) fn place_of(&self, battle: &Battle, hero: ActorId, action: Action) -> Option<usize> {
        let label = battle.label(&AimedAction::untargeted(hero, action));
        let of_its_kind = || self.tactics().enumerate().filter(|(_, tactic)| tactic.kind == label.kind);
        let by_name = of_its_kind().find(|(_, tactic)| tactic.name == label.name);
        by_name.or_else(|| of_its_kind().find(|(_, tactic)| !tactic.is_named())).map(|(place, _)| place)
    }

    /// Takes in an `order` that the game lists for `hero`. `None` if the menu has no room, or it is no order to try.
    pub(super) fn note(&mut self, battle: &mut Battle, hero: ActorId, order: &Value) -> Option<Offer> {
        self.takes_orders_at_once = battle.rules.vocabulary().timing == OrderTiming::RoundStart;
        let fields = Action::own_keys(order.as_object()?.clone());
        let place = match self.entries.iter().position(|entry| entry.tactic.fields == fields) {
            Some(place) => place,
            None if self.entries.len() < MAX_ENTRIES && order["kind"] != "escape" => {
                self.entries.push(Entry::new(battle, hero, order)?);
                self.entries.len() - 1
            }
            None => return None,
        };
        let entry = &mut self.entries[place];
        entry.users.insert(Named::only(battle, hero));
        let mut targets: SmallVec<[ActorId; 8]> =
            targets_of_order(order).iter().filter_map(|id| battle.find(id.as_str()?)).collect();
        for target in &targets {
            match battle[*target].side {
                Side::Monsters => entry.reaches_monsters = true,
                Side::Party if battle.is_standing(*target) => entry.reaches_party = true,
                Side::Party => entry.reaches_fallen = true,
            }
        }
        if entry.needs_no_target {
            targets.clear();
        }
        Some(Offer { entry: place, targets })
    }

    pub(super) fn learn_from(&mut self, record: &Record) {
        let mut deeds_by_entry: Vec<Vec<&Deed>> = vec![Vec::new(); self.entries.len()];
        for deed in &record.deeds {
            if let Some(place) = record.entry_of(deed) {
                deeds_by_entry[place].push(deed);
            }
        }
        for (entry, deeds) in self.entries.iter_mut().zip(deeds_by_entry) {
            entry.on_monsters = Findings::of(&deeds, Side::Monsters);
            entry.on_party = Findings::of(&deeds, Side::Party);
            for effect in deeds.iter().flat_map(|deed| &deed.effects).filter(|effect| effect.on.is_monster()) {
                if let Change::Lost { element: Some(element), .. } | Change::Healed { element: Some(element), .. } =
                    &effect.change
                {
                    entry.elements.insert(Arc::clone(element));
                }
            }
        }
    }
}

impl Entry {
    fn new(battle: &mut Battle, hero: ActorId, order: &Value) -> Option<Entry> {
        let text_at = |key: &str| order[key].as_str().unwrap_or_default().to_owned();
        let fields = Action::own_keys(order.as_object()?.clone());
        let action = battle.read_action(hero, fields.clone(), None).ok()?;
        let is_same_in_every_fight = battle.rules.action_text(&action).is_none();
        let shape = battle.reach(&action).shape;
        let has_no_choice = shape.is_some_and(|shape| shape.is_group() || shape == Shape::Caster);
        let tactic = Tactic {
            kind: text_at("kind"),
            name: text_at("name"),
            fields,
            action: if is_same_in_every_fight { Some(action) } else { None },
        };
        Some(Entry {
            tactic: Arc::new(tactic),
            users: IndexSet::new(),
            shape,
            // A script that faults here will fault again in a fight, where the fault is reported.
            needs_no_target: has_no_choice && battle.offers(hero, &action).unwrap_or(false),
            reaches_monsters: false,
            reaches_party: false,
            reaches_fallen: false,
            on_monsters: Findings::default(),
            on_party: Findings::default(),
            elements: IndexSet::new(),
        })
    }
}

impl Findings {
    /// What `deeds`, the uses of one order, did to `side`.
    fn of(deeds: &[&Deed], side: Side) -> Findings {
        let mut findings = Findings::default();
        let mut statuses: IndexMap<&Arc<str>, usize> = IndexMap::new();
        let mut labels: IndexMap<&Arc<str>, usize> = IndexMap::new();
        let mut ended_statuses = IndexSet::new();
        for deed in deeds {
            let has_felled = deed.effects.iter().any(|effect| matches!(effect.change, Change::Fell));
            for effect in deed.effects.iter().filter(|effect| effect.on.side == side) {
                let is_target = deed.act.as_ref().is_some_and(|act| act.targets.contains(&effect.on));
                match &effect.change {
                    Change::Healed { .. } => findings.heals = true,
                    Change::Revived => findings.revives = true,
                    Change::MpGained => findings.restores_mp = true,
                    Change::Status(name) => *statuses.entry(name).or_default() += 1,
                    Change::Label(key) => *labels.entry(key).or_default() += 1,
                    Change::StatusEnd(name) if is_target && !has_felled => _ = ended_statuses.insert(name),
                    _ => {}
                }
            }
        }
        let is_aimed_at_side = |deed: &&&Deed| deed.act.iter().flat_map(|act| &act.targets).any(|who| who.side == side);
        let uses = deeds.iter().filter(is_aimed_at_side).count();
        let usual = |counts: IndexMap<&Arc<str>, usize>| {
            let often = counts.into_iter().filter(|(_, count)| *count as f64 >= uses as f64 * LEAST_SHARE_OF_USES);
            often.map(|(name, _)| Arc::clone(name)).collect()
        };
        findings.statuses = usual(statuses);
        findings.labels = usual(labels);
        findings.ended_statuses = ended_statuses.into_iter().cloned().collect();

        findings.healing = deeds.iter().map(|deed| deed.hp_gained_by(|who| who.side == side)).max().unwrap_or(0);
        let mut amounts: Vec<i64> = deeds.iter().map(|deed| deed.hp_lost_by(|who| who.side == side)).collect();
        amounts.retain(|amount| *amount > 0);
        amounts.sort_unstable();
        findings.damage = amounts.get(amounts.len() / 2).copied().unwrap_or(0);
        findings
    }
}
