//! The rules that a person would think of, given what each order was seen to do.
//!
//! An idea is one rule, or a few that make no sense apart.

use std::sync::Arc;

use crate::analysis::player::strategy::{
    Banned, Condition, Filter, Named, Order, Preference, Question, Rule, Sign, Target,
};
use crate::analysis::player::study::{Entry, Study};
use crate::battle::{Shape, Side};

pub(super) type Idea = Vec<Rule>;

/// The shares of HP and of MP, in percent, below which an idea restores them. Edits move the marks from there.
pub(super) const HEALING_MARKS: [i64; 2] = [45, 70];
const MP_MARK: i64 = 25;
const MAX_NAMED_MONSTERS: usize = 6;
const MAX_TARGETS_BY_SIGN: usize = 8;

/// The rule that always gives `entry`'s order at `target`. It names the hero, if only one has the order.
pub(in crate::analysis::player) fn rule_for(study: &Study, entry: &Entry, target: Target) -> Rule {
    let target = if entry.needs_no_target { Target::None } else { target };
    let rule = Rule::always(Order::new(Some(&entry.tactic), target));
    match entry.users.first() {
        Some(hero) if entry.users.len() == 1 && study.record.heroes.len() > 1 => rule.when(is_hero(hero)),
        _ => rule,
    }
}

/// The rule that always aims `entry`'s order at this monster.
pub(in crate::analysis::player) fn on_monster(study: &Study, entry: &Entry, monster: &Named) -> Rule {
    rule_for(study, entry, Target::among(Filter::of(Side::Monsters, monster)))
}

/// The rule by which one hero gives `entry`'s order to whoever of `among` lacks `sign`.
pub(in crate::analysis::player) fn keep_up(study: &Study, entry: &Entry, among: &Filter, sign: Sign) -> Rule {
    in_answer_to(study, entry, among.showing(sign, false))
}

/// The rule by which one hero gives `entry`'s order to whoever is in `need`.
fn in_answer_to(study: &Study, entry: &Entry, need: Filter) -> Rule {
    let is_for_oneself = entry.shape == Some(Shape::Caster) && need.side == Side::Party;
    let is_untargeted = entry.needs_no_target || entry.plain_order().target == Target::None;
    let rule = match &need.sign {
        Some((sign, wanted)) if is_for_oneself => {
            return rule_for(study, entry, Target::Own)
                .when(Condition { question: Question::Own(sign.clone()), wanted: *wanted });
        }
        _ if is_untargeted => rule_for(study, entry, Target::None).when(Question::Someone(need).yes()),
        _ => rule_for(study, entry, Target::among(need)),
    };
    let may_be_doubled = entry.users.len() > 1 && study.menu.takes_orders_at_once;
    rule.changing(|order| order.is_for_one_hero = may_be_doubled)
}

/// The orders that heal the standing and are not `banned`, the strongest first.
fn healing_orders<'a>(study: &'a Study, banned: &[Banned]) -> Vec<&'a Entry> {
    let heals = |entry: &&Entry| entry.on_party.heals && !entry.on_party.revives && !entry.is_hostile();
    let mut healing: Vec<&Entry> = study.menu.entries.iter().filter(heals).collect();
    healing.retain(|entry| !banned.iter().any(|ban| ban.covers(&entry.tactic)));
    healing.sort_by_key(|entry| -entry.on_party.healing);
    healing
}

/// Rules that top the party up with one order, before or after any healing that auto-play would give.
pub(super) fn early_healing(study: &Study, banned: &[Banned]) -> Vec<Rule> {
    const MARKS: [i64; 2] = [70, 85];
    const MAX_ORDERS: usize = 4;
    let mut rules = Vec::new();
    for entry in healing_orders(study, banned).into_iter().take(MAX_ORDERS) {
        for mark in MARKS {
            let hurt = Filter::any(Side::Party).showing(Sign::HpBelow(mark), true);
            let rule = in_answer_to(study, entry, hurt);
            rules.push(rule.clone().changing(|order| order.heal_first = true));
            rules.push(rule);
        }
    }
    rules
}

/// Whole ways to keep the party healed, from late to early, with the strongest orders that are not `banned`.
pub(in crate::analysis::player) fn healing_habits(study: &Study, banned: &[Banned]) -> Vec<Idea> {
    const MARKS: [i64; 3] = [50, 65, 80];
    const MAX_ORDERS: usize = 2;
    let healing = healing_orders(study, banned);
    let (for_all, for_one): (Vec<&Entry>, Vec<&Entry>) = healing.into_iter().partition(|entry| entry.needs_no_target);
    let mut habits = Vec::new();
    for mark in MARKS {
        let hurt = Filter::any(Side::Party).showing(Sign::HpBelow(mark), true);
        let rules_of = |entries: &[&Entry]| -> Idea {
            entries.iter().take(MAX_ORDERS).map(|entry| in_answer_to(study, entry, hurt.clone())).collect()
        };
        let (groups, singles) = (rules_of(&for_all), rules_of(&for_one));
        let when_several = groups.iter().map(|rule| rule.clone().when(Question::Several(hurt.clone()).yes()));
        habits.push(when_several.chain(singles.iter().cloned()).collect());
        habits.extend([groups, singles]);
    }
    habits.retain(|habit: &Idea| !habit.is_empty());
    habits
}

pub(super) fn is_hero(hero: &Named) -> Condition {
    Question::Hero(hero.clone()).yes()
}

/// The ideas that follow from a study alone, and the parts that other ideas are made of.
pub(super) struct Ideas<'a> {
    pub(super) study: &'a Study,
    /// The ways to pick an enemy, the plainest first.
    pub(super) enemy_targets: Vec<Target>,
    /// The guard, and any other order that is for nobody.
    pub(super) stances: Vec<Rule>,
    /// The plain attack and auto-play's own, at each enemy.
    pub(super) attacks: Vec<Rule>,
    /// Each other order that deals damage, the hardest first.
    pub(super) blows: Vec<Rule>,
    /// Keeping a status or a label up, or taking a status away.
    pub(super) upkeep: Vec<Rule>,
    /// Restoring HP and MP.
    pub(super) care: Vec<Rule>,
    /// Each order that is in none of the lists above.
    pub(super) others: Vec<Rule>,
}

impl<'a> Ideas<'a> {
    pub(super) fn of(study: &'a Study) -> Ideas<'a> {
        let mut ideas = Ideas {
            study,
            enemy_targets: enemy_targets(study),
            stances: Vec::new(),
            attacks: Vec::new(),
            blows: Vec::new(),
            upkeep: Vec::new(),
            care: Vec::new(),
            others: Vec::new(),
        };
        if ideas.enemy_targets.len() > 1 {
            ideas
                .attacks
                .extend(ideas.enemy_targets.iter().map(|target| Rule::always(Order::new(None, target.clone()))));
        }
        let mut hardest_first: Vec<&Entry> = study.menu.entries.iter().collect();
        hardest_first.sort_by_key(|entry| -entry.on_monsters.damage);
        for entry in hardest_first {
            ideas.add_uses_of(entry);
        }
        ideas
    }

    fn add_uses_of(&mut self, entry: &Entry) {
        let study = self.study;
        let count_before = self.upkeep.len() + self.care.len();
        for side in Side::BOTH {
            self.add_upkeep(entry, side);
        }
        self.add_care(entry);
        let has_a_use = self.upkeep.len() + self.care.len() > count_before;

        let plain_target = entry.plain_order().target;
        let takes_an_enemy = plain_target.filter().is_some_and(|filter| filter.side == Side::Monsters);
        let at_each_enemy = || self.enemy_targets.iter().map(|target| rule_for(study, entry, target.clone()));
        let plain = if takes_an_enemy { at_each_enemy().next() } else { Some(rule_for(study, entry, plain_target)) };
        if entry.is_stance() {
            self.stances.extend(plain);
        } else if takes_an_enemy && !entry.tactic.is_named() {
            self.attacks.extend(at_each_enemy().collect::<Vec<Rule>>());
        } else if entry.on_monsters.damage > 0 {
            self.blows.extend(plain);
        } else if !has_a_use || takes_an_enemy {
            self.others.extend(plain);
        }
    }

    /// The filters for those of `side` whom `entry` could be meant for.
    fn recipients(&self, entry: &Entry, side: Side) -> Vec<Filter> {
        let record = &self.study.record;
        let takes_a_target = !entry.needs_no_target && entry.shape != Some(Shape::Caster);
        let named: Vec<Filter> = match side {
            Side::Party => record.heroes.iter().map(|hero| Filter::of(side, hero)).collect(),
            Side::Monsters => {
                record.monsters.keys().take(MAX_NAMED_MONSTERS).map(|kind| Filter::of(side, kind)).collect()
            }
        };
        match named.len() {
            1 if side == Side::Monsters => named,
            2.. if takes_a_target => [Filter::any(side)].into_iter().chain(named).collect(),
            _ => vec![Filter::any(side)],
        }
    }

    fn add_upkeep(&mut self, entry: &Entry, side: Side) {
        let findings = if side == Side::Party { &entry.on_party } else { &entry.on_monsters };
        if entry.is_stance() {
            return;
        }
        let given = findings.statuses.iter().cloned().map(Sign::Status);
        let shown = findings.labels.iter().map(|key| Sign::Label(Arc::clone(key), None));
        let recipients = self.recipients(entry, side);
        for sign in given.chain(shown) {
            self.upkeep.extend(recipients.iter().map(|among| keep_up(self.study, entry, among, sign.clone())));
        }
        // A dispel that ends the party's own work on an enemy, or a buff on a hero, is never wanted.
        let is_partys_work = |status: &Arc<str>| {
            let gives_it = |other: &Entry| {
                if side == Side::Party {
                    !other.is_hostile() && other.on_party.statuses.contains(status)
                } else {
                    other.is_hostile() && other.on_monsters.statuses.contains(status)
                }
            };
            self.study.menu.entries.iter().any(gives_it)
        };
        for status in findings.ended_statuses.iter().filter(|status| !is_partys_work(status)) {
            self.upkeep.push(in_answer_to(
                self.study,
                entry,
                recipients[0].showing(Sign::Status(Arc::clone(status)), true),
            ));
        }
    }

    fn add_care(&mut self, entry: &Entry) {
        let study = self.study;
        let hurt = |among: &Filter, mark: i64| among.showing(Sign::HpBelow(mark), true);
        let party = Filter::any(Side::Party);
        for mark in HEALING_MARKS {
            if entry.on_party.heals && !entry.is_hostile() && !entry.on_party.revives {
                self.care.push(in_answer_to(study, entry, hurt(&party, mark)));
            }
            // There may be someone among the monsters to keep alive.
            if entry.reaches_monsters && !entry.is_hostile() && (entry.on_party.heals || entry.on_monsters.heals) {
                for among in self.recipients(entry, Side::Monsters).iter().filter(|among| among.who.is_some()) {
                    self.care.push(in_answer_to(study, entry, hurt(among, mark)));
                }
            }
        }
        if entry.on_party.restores_mp && !entry.is_hostile() {
            for among in self.recipients(entry, Side::Party) {
                self.care.push(in_answer_to(study, entry, among.showing(Sign::MpBelow(MP_MARK), true)));
            }
        } else if entry.on_party.restores_mp {
            let at_an_enemy = rule_for(study, entry, self.enemy_targets[0].clone());
            self.care.push(at_an_enemy.when(Question::Own(Sign::MpBelow(MP_MARK)).yes()));
        }
        if entry.reaches_fallen {
            let may_be_doubled = entry.users.len() > 1 && study.menu.takes_orders_at_once;
            self.care
                .push(rule_for(study, entry, Target::Fallen).changing(|order| order.is_for_one_hero = may_be_doubled));
        }
    }
}

/// There is always at least one.
fn enemy_targets(study: &Study) -> Vec<Target> {
    let record = &study.record;
    let anyone = Filter::any(Side::Monsters);
    let named =
        record.monsters.keys().take(MAX_NAMED_MONSTERS).map(|kind| Target::among(Filter::of(Side::Monsters, kind)));
    if !record.has_crowd {
        return if record.monsters.len() == 1 { named.collect() } else { vec![Target::among(anyone)] };
    }
    let mut targets = vec![Target::among(anyone.clone()), Target::Pick(anyone, Preference::MostHp)];
    if record.monsters.len() > 1 {
        targets.extend(named);
    }
    // The party's own statuses on one enemy seldom say whom to hit.
    let mut by_sign: Vec<&Filter> = record.filters_by_sign.iter().collect();
    by_sign.sort_by_key(|filter| match &filter.sign {
        Some((Sign::Status(name), _)) => {
            study.menu.entries.iter().any(|entry| entry.on_monsters.statuses.contains(name))
        }
        _ => false,
    });
    targets.extend(by_sign.into_iter().take(MAX_TARGETS_BY_SIGN).cloned().map(Target::among));
    targets
}
