//! What watching one strategy suggests: which conditions there are to ask about, and which of them matter most.

use indexmap::IndexSet;

use crate::analysis::player::strategy::{Condition, Question, Sign};
use crate::analysis::player::study::{Evidence, Record, Study};
use crate::battle::Side;

const MAX_WARNINGS: usize = 14;
const MAX_OPENINGS: usize = 6;
const MAX_CUES: usize = 40;

pub(super) struct Clues {
    /// The conditions under which the party was hurt most.
    pub(super) warnings: Vec<Condition>,
    /// The conditions under which its blows did most.
    pub(super) openings: Vec<Condition>,
    /// What the monsters show, and what they put on the heroes. The plainest are first.
    pub(super) cues: Vec<Condition>,
    /// Every condition that was sometimes true and sometimes false.
    pub(super) conditions: Vec<Condition>,
    /// The places in the menu of the orders that the strategy gave.
    pub(super) entries_given: Vec<usize>,
}

impl Clues {
    /// `record` is of the strategy's fights.
    pub(super) fn new(study: &Study, record: &Record) -> Clues {
        let evidence = Evidence::of(record);
        let is_telling = |condition: &&Condition| {
            !matches!(condition.question, Question::Hero(_)) && !is_self_made(study, condition)
        };
        let best = |own: Vec<&Condition>, of_study: Vec<&Condition>, count: usize| -> Vec<Condition> {
            let own = own.into_iter().filter(is_telling).take(count * 2 / 3);
            let both: IndexSet<&Condition> = own.chain(of_study.into_iter().filter(is_telling).take(count)).collect();
            both.into_iter().take(count).cloned().collect()
        };
        let study_cues = study.evidence.conditions().filter(|condition| condition.is_cue());
        let conditions: IndexSet<&Condition> = evidence.conditions().chain(study_cues).collect();
        let mut cues: Vec<Condition> =
            conditions.iter().copied().filter(|condition| condition.is_cue()).filter(is_telling).cloned().collect();
        cues.sort_by_key(Condition::cost);
        cues.truncate(MAX_CUES);
        Clues {
            warnings: best(evidence.warnings(record), study.warnings.iter().collect(), MAX_WARNINGS),
            openings: best(evidence.openings(record), study.openings.iter().collect(), MAX_OPENINGS),
            cues,
            conditions: conditions.into_iter().cloned().collect(),
            entries_given: record.entries_given().into_iter().collect(),
        }
    }
}

/// Whether the condition asks about a status that the heroes give themselves.
fn is_self_made(study: &Study, condition: &Condition) -> bool {
    let Some((Sign::Status(name) | Sign::RoundsLeft(name, _), Side::Party)) = condition.sign() else { return false };
    study.menu.entries.iter().any(|entry| !entry.is_hostile() && entry.on_party.statuses.contains(name))
}
