//! The monsters' counters, and which of the heroes' orders draw them.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{MAX_ORDERS_NAMED, MIN_SIGHTINGS, NEARLY_ALWAYS, is_about_the_monsters, rough_percent};
use crate::analysis::player::strategy::Named;
use crate::analysis::player::study::Study;
use crate::analysis::player::study::deed::{Act, Change, Deed, Effect};
use crate::text::listed;

/// Hits of some sort are said to go unanswered only if this many answers to them would have been seen otherwise.
const MISSING_ANSWERS: f64 = 5.0;

/// An order that a hero carried out, and whether the counter in question followed.
struct Order<'a> {
    moment: usize,
    name: &'a str,
    kind: &'a str,
    /// Whether it took HP from the monster.
    is_hit: bool,
    element: Option<&'a str>,
    is_answered: bool,
}

fn share_answered(orders: &[Order]) -> f64 {
    orders.iter().filter(|order| order.is_answered).count() as f64 / orders.len().max(1) as f64
}

/// If only some values of `property` are answered, keeps the orders that have those values, and gives the values.
fn narrow<'a>(orders: &mut Vec<Order<'a>>, property: fn(&Order<'a>) -> Option<&'a str>) -> Option<IndexSet<&'a str>> {
    let answered = orders.iter().filter(|order| order.is_answered);
    let values: IndexSet<&str> = answered.clone().map(property).collect::<Option<_>>()?;
    let has_value = |order: &Order<'a>| property(order).is_some_and(|value| values.contains(value));
    let with_value = orders.iter().filter(|order| has_value(order)).count();
    let answers_expected = (orders.len() - with_value) as f64 * answered.count() as f64 / with_value.max(1) as f64;
    if answers_expected < MISSING_ANSWERS || values.len() > MAX_ORDERS_NAMED {
        return None;
    }
    orders.retain(has_value);
    Some(values)
}

/// Narrows `hits` to the sort that is answered, and gives that sort in words.
fn sort_of_hit(hits: &mut Vec<Order>) -> String {
    let kinds = narrow(hits, |hit| Some(hit.kind)).map(|kinds| listed(kinds, "or"));
    let elements = narrow(hits, |hit| hit.element).map(|elements| listed(elements, "or"));
    if let Some(names) = narrow(hits, |hit| Some(hit.name)) {
        return listed(names, "or");
    }
    match (elements, kinds) {
        (Some(elements), Some(kinds)) => format!("any {elements} {kinds} that hits"),
        (Some(elements), None) => format!("any {elements} hit"),
        (None, Some(kinds)) => format!("any {kinds} that hits"),
        (None, None) => "a hit".to_owned(),
    }
}

/// The element of the first blow by which `deed` took HP from `monster`.
fn element_against<'a>(deed: &'a Deed, monster: &Named) -> Option<&'a str> {
    let mut on_monster = deed.effects.iter().filter(|effect| effect.on.named == *monster);
    on_monster.find_map(|effect| match &effect.change {
        Change::Lost { element, .. } => element.as_deref(),
        _ => None,
    })
}

impl Study {
    /// The reaction of a monster that came straight after the deed at `index`.
    fn answer_to(&self, index: usize) -> Option<&Act> {
        let next = self.record.deeds.get(index + 1).filter(|next| next.fight == self.record.deeds[index].fight)?;
        next.monster_act().filter(|act| act.is_reaction)
    }

    pub(super) fn counters(&self) -> Vec<String> {
        let mut answers: IndexMap<(&Named, &Arc<str>), usize> = IndexMap::new();
        for (index, ..) in self.orders_followed() {
            if let Some(answer) = self.answer_to(index) {
                *answers.entry((&answer.by.named, &answer.name)).or_default() += 1;
            }
        }
        answers.retain(|_, count| *count >= MIN_SIGHTINGS);
        answers.into_iter().map(|((monster, answer), count)| self.counter(monster, answer, count)).collect()
    }

    /// Every order that was carried out, and whether `monster` followed it with `answer`.
    fn orders_against(&self, monster: &Named, answer: &str) -> Vec<Order<'_>> {
        let mut orders = Vec::new();
        for (index, deed, name, moment) in self.orders_followed() {
            let reaction = self.answer_to(index);
            let fells_it = |effect: &Effect| effect.on.named == *monster && matches!(effect.change, Change::Fell);
            // That the fallen do not answer says nothing of what draws the counter.
            if reaction.is_none() && deed.effects.iter().any(fells_it) {
                continue;
            }
            orders.push(Order {
                moment,
                name,
                kind: self.record.entry_of(deed).map_or("", |entry| &self.menu.entries[entry].tactic.kind),
                is_hit: deed.hp_lost_by(|who| who.named == *monster) > 0,
                element: element_against(deed, monster),
                is_answered: reaction.is_some_and(|act| act.by.named == *monster && *act.name == *answer),
            });
        }
        orders
    }

    /// What draws `answer` from `monster`, which was seen `count` times.
    fn counter(&self, monster: &Named, answer: &str, count: usize) -> String {
        let name = &monster.name;
        let mut orders = self.orders_against(monster, answer);
        let answered_hits = orders.iter().filter(|order| order.is_hit && order.is_answered).count();
        let cause = if answered_hits as f64 >= count as f64 * NEARLY_ALWAYS {
            orders.retain(|order| order.is_hit);
            sort_of_hit(&mut orders)
        } else if let Some(names) = narrow(&mut orders, |order| Some(order.name)) {
            listed(names, "or")
        } else {
            return format!("{name} answers some orders with {answer}");
        };
        let samples: Vec<(usize, bool)> = orders.iter().map(|order| (order.moment, order.is_answered)).collect();
        let share = share_answered(&orders);
        match self.evidence.explanation(&samples, is_about_the_monsters) {
            Some(condition) => format!("{}, {name} answers {cause} with {answer}", condition.words()),
            None if share >= NEARLY_ALWAYS => format!("{name} answers {cause} with {answer}"),
            None => format!("{name} answers {cause} with {answer}, in about {} of the cases", rough_percent(share)),
        }
    }
}
