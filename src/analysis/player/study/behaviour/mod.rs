//! What the monsters were seen to do, in sentences. Each kind of sentence is said only on enough evidence.

mod answers;
mod blows;
mod counters;
mod course;

use super::Study;
use super::deed::{Change, Deed, Effect};
use crate::analysis::player::strategy::{Condition, Question, Sign};
use crate::battle::Side;

const MAX_SENTENCES: usize = 6;
/// A list of more orders than this explains nothing.
const MAX_ORDERS_NAMED: usize = 4;
/// How many sentences one kind of observation may have.
const MAX_OF_A_KIND: usize = 2;
/// Something that was seen fewer times than this is not told, unless once is proof.
const MIN_SIGHTINGS: usize = 3;
/// A comparison needs this many cases on each side.
const MIN_SAMPLES_EACH_WAY: usize = 12;
/// "Always", allowing for misses and for blows that fell a monster.
const NEARLY_ALWAYS: f64 = 0.8;

impl Study {
    /// The most telling first.
    pub(crate) fn behaviour(&self) -> Vec<String> {
        let (warned_blows, other_blows) = self.heavy_blows();
        let observations = [
            self.scripted_defeats(),
            self.revivals(),
            self.counters(),
            self.covers(),
            self.imitations(),
            warned_blows,
            self.changes_in_damage(),
            self.backfires(),
            self.recoveries(),
            self.aims(),
            self.forms(),
            self.charges(),
            self.summons(),
            self.statuses(),
            self.mp_drain(),
            self.enrages(),
            other_blows.into_iter().take(1).collect(),
            self.rebounds(),
        ];
        let of_each_kind = observations.into_iter().flat_map(|sentences| sentences.into_iter().take(MAX_OF_A_KIND));
        of_each_kind.take(MAX_SENTENCES).map(as_sentence).collect()
    }

    fn effects(&self) -> impl Iterator<Item = (&Deed, &Effect)> {
        self.record.deeds.iter().flat_map(|deed| deed.effects.iter().map(move |effect| (deed, effect)))
    }

    /// Each deed that followed an order, with the order's name and moment.
    fn orders_followed(&self) -> impl Iterator<Item = (usize, &Deed, &str, usize)> {
        self.record.deeds.iter().enumerate().filter_map(|(index, deed)| {
            let tactic = &self.menu.entries[self.record.entry_of(deed)?].tactic;
            Some((index, deed, tactic.name.as_str(), deed.moment?))
        })
    }
}

fn is_about_the_monsters(condition: &Condition) -> bool {
    match &condition.question {
        Question::Hero(_) | Question::Own(_) => false,
        Question::Someone(filter) | Question::Several(filter) => {
            filter.side == Side::Monsters || matches!(filter.sign, Some((Sign::Status(_) | Sign::Label(..), _)))
        }
        _ => true,
    }
}

fn hp_lost(effect: &Effect) -> i64 {
    if let Change::Lost { hp, .. } | Change::Ticked { hp } = effect.change { hp } else { 0 }
}

/// A share to the nearest 5%, and never 0%.
fn rough_percent(share: f64) -> String {
    format!("{}%", (share * 20.0).round().max(1.0) * 5.0)
}

fn as_sentence(words: String) -> String {
    let mut characters = words.chars();
    let first = characters.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default();
    let stop = if words.ends_with('.') { "" } else { "." };
    format!("{first}{}{stop}", characters.as_str())
}
