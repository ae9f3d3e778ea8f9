//! The ideas that answer what a boss shows, made of the rules in `ideas`.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::clues::Clues;
use super::ideas::{HEALING_MARKS, Idea, Ideas, healing_habits, is_hero, keep_up, rule_for};
use crate::analysis::player::strategy::{Banned, Condition, Filter, Named, Preference, Question, Rule, Sign, Target};
use crate::analysis::player::study::{Entry, Response};
use crate::battle::{Shape, Side};

/// The shares of HP at which several monsters may be low enough to fell together.
const FINISHING_MARKS: [i64; 2] = [15, 30];
/// How many of a hero's hardest blows are paired with each way to prepare.
const BLOWS_PER_HERO: usize = 2;

impl Ideas<'_> {
    /// The ideas for a strategy that shows these `clues`. A step may have room for few, so the families of ideas take
    /// turns, each with its likeliest first.
    pub(super) fn for_clues(&self, clues: &Clues) -> Vec<Idea> {
        let signs: IndexSet<&Condition> = clues.warnings.iter().chain(&clues.cues).collect();
        let guarding_always = self
            .study
            .record
            .heroes
            .iter()
            .flat_map(|hero| self.stances.iter().map(|stance| stance.clone().when(is_hero(hero)).after_healing()));
        let families: [Vec<Idea>; 16] = [
            one_each(signs.iter().flat_map(|sign| under(sign, &self.stances))),
            one_each(self.attacks.iter().cloned().map(Rule::after_healing).chain(guarding_always)),
            one_each(self.bans(clues)),
            one_each(self.upkeep.iter().cloned().map(Rule::after_healing)),
            one_each(self.upkeep.iter().chain(&self.attacks).rev().cloned()),
            one_each(self.care.iter().cloned()),
            one_each(self.blows.iter().chain(&self.others).cloned().map(Rule::after_healing)),
            one_each(self.study.parries.iter().map(|response| self.rule_of(response))),
            one_each(self.study.strikes.iter().map(|response| self.rule_of(response).after_healing())),
            one_each(clues.warnings.iter().flat_map(|warning| self.answers_to(warning, clues))),
            self.answers_by_name(clues),
            clues.openings.iter().flat_map(|opening| self.all_out(opening)).collect(),
            self.finishing_together(),
            healing_habits(self.study, &[]),
            self.healing_around_statuses(clues),
            self.prepare_then_strike(),
        ];
        let mut ranked: Vec<(usize, Idea)> =
            families.into_iter().flat_map(|family| family.into_iter().enumerate()).collect();
        ranked.sort_by_key(|(place_in_family, _)| *place_in_family);
        ranked.into_iter().map(|(_, idea)| idea).collect()
    }

    /// The rule by which one hero gives the order of `response` when its sign shows.
    fn rule_of(&self, response: &Response) -> Rule {
        let entry = &self.study.menu.entries[response.entry];
        let gives_it = |rule: &&Rule| rule.tactic() == Some(&entry.tactic);
        let lists = [&self.blows, &self.attacks, &self.upkeep, &self.others, &self.care, &self.stances];
        let known = lists.into_iter().flatten().find(gives_it).cloned();
        known.unwrap_or_else(|| Rule::always(entry.plain_order())).when(response.sign.clone())
    }

    /// Never giving one order, one kind, every healing spell, or everything that hits a group.
    pub(super) fn bans(&self, clues: &Clues) -> Vec<Rule> {
        let entries = &self.study.menu.entries;
        let given = || clues.entries_given.iter().map(|place| &entries[*place]);
        let mut lists: IndexSet<Vec<Banned>> = IndexSet::new();
        lists.extend(given().map(|entry| vec![Banned::Kind((*entry.tactic.kind).into())]));
        let groups: [fn(&Entry) -> bool; 3] = [
            |entry| entry.on_party.heals && !entry.is_hostile() && entry.tactic.kind != "item",
            |entry| entry.shape == Some(Shape::AllEnemies),
            |entry| entry.is_hostile() && entry.tactic.kind == "spell",
        ];
        for is_in_group in groups.into_iter().filter(|is_in_group| given().any(is_in_group)) {
            lists.insert(bans_of(entries.iter().filter(|entry| is_in_group(entry))));
        }
        lists.extend(given().map(|entry| vec![Banned::tactic(&entry.tactic)]));
        lists.into_iter().map(Rule::never).collect()
    }

    /// The usual ways to meet a warning, other than that everyone guards.
    fn answers_to(&self, warning: &Condition, clues: &Clues) -> Vec<Rule> {
        const MAX_BANS: usize = 4;
        const MAX_ATTACKS: usize = 4;
        let mut rules: Vec<Rule> = self.stances.iter().cloned().map(Rule::after_healing).collect();
        for hero in self.study.record.heroes.iter().filter(|_| self.study.record.heroes.len() > 1) {
            rules.extend(self.stances.iter().map(|stance| stance.clone().when(is_hero(hero))));
        }
        rules.extend(self.bans(clues).into_iter().take(MAX_BANS));
        rules.extend(self.attacks.iter().take(MAX_ATTACKS).cloned().map(Rule::after_healing));
        under(warning, &rules).collect()
    }

    /// Where a sign has the name of an order or of its element, as in `weak: fire`: giving that order, or never giving
    /// it. Signs of one family, such as the texts of one label, make one idea.
    fn answers_by_name(&self, clues: &Clues) -> Vec<Idea> {
        let mut families: IndexMap<Option<&Arc<str>>, (Idea, Idea)> = IndexMap::new();
        for cue in clues.conditions.iter().filter(|condition| condition.wanted && condition.is_cue()) {
            let (family, text) = match (&cue.question, cue.sign()) {
                (Question::Saw(text), _) => (None, &**text),
                (_, Some((Sign::Label(key, Some(text)), _))) => (Some(key), &**text),
                (_, Some((sign, Side::Monsters))) => (None, sign.text().unwrap_or_default()),
                _ => continue,
            };
            let meant: Vec<&Entry> = self.study.menu.entries.iter().filter(|entry| is_meant_by(text, entry)).collect();
            let Some(likeliest) = meant.iter().max_by_key(|entry| likeliness(entry)) else { continue };
            let banned = match meant.iter().find(|entry| has_word(text, &entry.tactic.kind)) {
                Some(entry) => vec![Banned::Kind((*entry.tactic.kind).into())],
                None => bans_of(meant.iter().copied()),
            };
            let (uses, bans) = families.entry(family).or_default();
            uses.push(rule_for(self.study, likeliest, self.enemy_targets[0].clone()).when(cue.clone()).after_healing());
            bans.push(Rule::never(banned).when(cue.clone()));
        }
        let mut ideas = Vec::new();
        for (family, (uses, bans)) in families {
            // The label may show only once an order such as Scan has been given.
            let reveals = |rule: &&Rule| {
                let entry = rule.tactic().and_then(|tactic| self.study.menu.entry_for(tactic));
                entry.zip(family).is_some_and(|(entry, key)| entry.on_monsters.labels.contains(key))
            };
            ideas.extend(
                self.upkeep.iter().filter(reveals).map(|reveal| [std::slice::from_ref(reveal), &uses].concat()),
            );
            ideas.extend([uses, bans]);
        }
        ideas
    }

    /// The rules of `hero`'s hardest blows that use no item.
    fn hardest_blows(&self, hero: &Named) -> impl Iterator<Item = &Rule> {
        self.blows.iter().filter(move |rule| {
            let entry = rule.tactic().and_then(|tactic| self.study.menu.entry_for(tactic));
            entry.is_some_and(|entry| entry.users.contains(hero) && entry.tactic.kind != "item")
        })
    }

    /// Everyone's hardest blow while the boss is open, with and without saving MP for it at other times.
    fn all_out(&self, opening: &Condition) -> Vec<Idea> {
        let hardest: IndexSet<&Rule> =
            self.study.record.heroes.iter().filter_map(|hero| self.hardest_blows(hero).next()).collect();
        let burst: Idea = hardest.into_iter().map(|rule| rule.clone().when(opening.clone())).collect();
        let otherwise = Condition { wanted: !opening.wanted, ..opening.clone() };
        let waiting = self.attacks.first().into_iter().chain(self.stances.first());
        let waiting: Vec<Rule> = waiting.map(|rule| rule.clone().when(otherwise.clone()).after_healing()).collect();
        let mut ideas = vec![burst.clone()];
        for wait in waiting {
            ideas.push([&burst[..], std::slice::from_ref(&wait)].concat());
            ideas.push(vec![wait]);
        }
        ideas
    }

    /// Wearing several monsters down evenly, and felling them together.
    fn finishing_together(&self) -> Vec<Idea> {
        const MAX_BLOWS: usize = 2;
        let anyone = Filter::any(Side::Monsters);
        let at_healthiest = Target::Pick(anyone.clone(), Preference::MostHp);
        let evenly = self.attacks.iter().filter(|rule| rule.order().is_some_and(|order| order.target == at_healthiest));
        let hits_all = |rule: &&Rule| rule.order().is_some_and(|order| order.target == Target::None);
        let mut ideas = Vec::new();
        for wearing_down in evenly.cloned().map(Rule::after_healing) {
            for mark in FINISHING_MARKS {
                let all_are_low = Question::Someone(anyone.showing(Sign::HpBelow(mark), false)).no();
                for blow in self.blows.iter().filter(hits_all).take(MAX_BLOWS) {
                    ideas.push(vec![blow.clone().when(all_are_low.clone()), wearing_down.clone()]);
                }
            }
        }
        ideas
    }

    /// Where a status may turn healing against its holder: no healing of the whole party while anyone has it, and
    /// healing one hero only if that hero lacks it.
    fn healing_around_statuses(&self, clues: &Clues) -> Vec<Idea> {
        let party = Filter::any(Side::Party);
        let heals = |entry: &&Entry| entry.on_party.heals && !entry.on_party.revives && !entry.is_hostile();
        let healing: Vec<&Entry> = self.study.menu.entries.iter().filter(heals).collect();
        let statuses = clues
            .cues
            .iter()
            .filter_map(Condition::sign)
            .filter(|(sign, side)| *side == Side::Party && matches!(sign, Sign::Status(_)));
        let mut ideas = Vec::new();
        if healing.iter().all(|entry| entry.on_party.damage == 0) {
            return ideas;
        }
        for status in statuses.map(|(sign, _)| sign).collect::<IndexSet<&Sign>>() {
            let anyone_has_it = Question::Someone(party.showing(status.clone(), true)).yes();
            let group_healing = healing.iter().copied().filter(|entry| entry.needs_no_target);
            let no_group_healing = Rule::never(bans_of(group_healing)).when(anyone_has_it.clone());
            let no_healing = Rule::never(bans_of(healing.iter().copied())).when(anyone_has_it);
            ideas.extend([vec![no_group_healing], vec![no_healing.clone()]]);
            for entry in healing.iter().filter(|entry| !entry.needs_no_target) {
                let anyone_is_hurt = Question::Someone(party.showing(Sign::HpBelow(HEALING_MARKS[1]), true)).yes();
                let heal_the_others = keep_up(self.study, entry, &party, status.clone()).when(anyone_is_hurt);
                ideas.push(vec![no_healing.clone(), heal_the_others]);
            }
        }
        ideas
    }

    /// A hero strengthens itself, and then strikes as hard as it can.
    fn prepare_then_strike(&self) -> Vec<Idea> {
        let mut ideas = Vec::new();
        for entry in
            self.study.menu.entries.iter().filter(|entry| entry.shape == Some(Shape::Caster) && !entry.is_stance())
        {
            let Some((status, hero)) = entry.on_party.statuses.first().zip(entry.users.first()) else { continue };
            let sign = Sign::Status(Arc::clone(status));
            let prepare = keep_up(self.study, entry, &Filter::any(Side::Party), sign.clone()).after_healing();
            for blow in self.hardest_blows(hero).take(BLOWS_PER_HERO) {
                ideas.push(vec![blow.clone().when(Question::Own(sign.clone()).yes()).after_healing(), prepare.clone()]);
            }
        }
        ideas
    }
}

/// Each of `rules`, with `condition` as well.
fn under<'a>(condition: &'a Condition, rules: &'a [Rule]) -> impl Iterator<Item = Rule> + 'a {
    rules.iter().map(|rule| rule.clone().when(condition.clone()))
}

fn one_each(rules: impl IntoIterator<Item = Rule>) -> Vec<Idea> {
    rules.into_iter().map(|rule| vec![rule]).collect()
}

fn bans_of<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<Banned> {
    entries.map(|entry| Banned::tactic(&entry.tactic)).collect()
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric()).any(|part| part.eq_ignore_ascii_case(word))
}

/// Whether `text` names a hostile order, its kind or its element.
fn is_meant_by(text: &str, entry: &Entry) -> bool {
    let names = [entry.tactic.name.as_str(), &entry.tactic.kind];
    entry.is_hostile()
        && names.into_iter().chain(entry.elements.iter().map(|element| &**element)).any(|name| has_word(text, name))
}

/// Of the orders that a sign names, a person would take a spell on one enemy before any item.
fn likeliness(entry: &Entry) -> impl Ord {
    let kind = &entry.tactic.kind;
    (kind != "item", entry.shape != Some(Shape::AllEnemies), kind == "spell", entry.on_monsters.damage)
}
