//! What a rule can ask of a fight: only what a person at the screen could see.
//!
//! Each question is asked in three forms, which must agree: in Rust, in words and in Lua.

use super::filter::{Filter, Named};
use super::sign::{CUE_COST, HP_TEST_COST, Sign};
use crate::battle::{ActorId, Battle, Side};
use crate::pack::lua_text::quoted;

const LONGEST_CYCLE: u32 = 6;
const LAST_COUNTED_ROUND: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// The hero who is being asked has this id.
    Hero(Named),
    /// The hero who is being asked shows this sign.
    Own(Sign),
    /// Some standing actor matches the filter.
    Someone(Filter),
    /// A banner's text or a cue's kind, shown since the hero's last order.
    Saw(String),
    /// The round leaves `remainder` when it is divided by `length`.
    Cycle {
        length: u32,
        remainder: u32,
    },
    UpToRound(u32),
}

/// A question, and the answer that a rule wants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Condition {
    pub(super) question: Question,
    pub(super) wanted: bool,
}

impl Question {
    /// Every question that has the answer yes for `hero` now.
    pub(super) fn all_true(battle: &Battle, hero: ActorId) -> Vec<Question> {
        let mut questions = vec![Question::Hero(Named { key: battle.id(hero), name: battle.title(hero) })];
        for monster in battle.standing(Side::Monsters) {
            let this_monster = Filter::of(battle, monster);
            for sign in Sign::all_on(battle, monster) {
                questions.push(Question::Someone(this_monster.showing(sign.clone(), true)));
                questions.push(Question::Someone(Filter::any(Side::Monsters).showing(sign, true)));
            }
            questions.push(Question::Someone(this_monster));
        }
        for cue in battle.cues_since_order(hero) {
            // The stage and the music are set before round 1, so asking about them would only ask for that round.
            if cue != "stage" && cue != "music" {
                questions.push(Question::Saw(cue.to_owned()));
            }
        }
        for sign in Sign::all_on(battle, hero) {
            // A hero's element would only say which hero it is.
            if !matches!(sign, Sign::Element(_)) {
                questions.push(Question::Own(sign));
            }
        }
        for ally in battle.standing(Side::Party) {
            for sign in Sign::all_on(battle, ally) {
                if matches!(sign, Sign::Status(_) | Sign::Label(..) | Sign::HpBelow(_)) {
                    questions.push(Question::Someone(Filter::any(Side::Party).showing(sign, true)));
                }
            }
        }
        let round = battle.round;
        questions.extend((2..=LONGEST_CYCLE).map(|length| Question::Cycle { length, remainder: round % length }));
        questions.extend((round..=LAST_COUNTED_ROUND).map(Question::UpToRound));
        questions
    }
}

impl Condition {
    pub(super) fn holds(&self, battle: &Battle, hero: ActorId) -> bool {
        let answer = match &self.question {
            Question::Hero(who) => battle.find(&who.key) == Some(hero),
            Question::Own(sign) => sign.holds(battle, hero),
            Question::Someone(filter) => filter.matches(battle).next().is_some(),
            Question::Saw(cue) => battle.cues_since_order(hero).any(|seen| seen == cue),
            Question::Cycle { length, remainder } => battle.round % length == *remainder,
            Question::UpToRound(last) => battle.round <= *last,
        };
        answer == self.wanted
    }

    /// What the condition takes from a strategy's score. The small differences break ties between conditions that fit
    /// equally well, in favour of the one that is plainest to read.
    pub(super) fn cost(&self) -> i64 {
        let cost = match &self.question {
            Question::Someone(Filter { sign: Some((sign, _)), who, .. }) => sign.cost() + i64::from(who.is_none()),
            Question::Own(Sign::LastAction(_)) => 90,
            Question::Own(sign) => sign.cost() + 2,
            Question::Saw(_) => CUE_COST + 3,
            Question::Someone(_) => CUE_COST + 1,
            Question::Hero(_) => CUE_COST + 20,
            Question::Cycle { length, .. } => 150 + i64::from(*length),
            Question::UpToRound(_) => 170,
        };
        let negation_cost = if self.wanted { 0 } else { 4 };
        cost + negation_cost
    }

    /// Whether the condition is something that the boss shows, as against a count of HP or rounds or the hero's name.
    pub(super) fn is_cue(&self) -> bool {
        self.cost() < HP_TEST_COST && !matches!(self.question, Question::Hero(_))
    }

    pub(super) fn words(&self) -> String {
        let wanted = self.wanted;
        match &self.question {
            Question::Hero(who) => format!("for {}{}", if wanted { "" } else { "all but " }, who.name),
            Question::Own(sign) => format!("when the hero {}", sign.words(wanted)),
            Question::Someone(filter) => {
                let state = match &filter.sign {
                    Some((sign, is_shown)) => sign.words(*is_shown),
                    None => "stands".to_owned(),
                };
                let anyone = if filter.side == Side::Party { "a hero" } else { "an enemy" };
                let who = filter.who.as_ref().map_or(anyone, |who| &who.name);
                format!("{} {who} {state}", if wanted { "while" } else { "unless" })
            }
            Question::Saw(cue) => format!("{}after \"{cue}\"", if wanted { "" } else { "except " }),
            Question::Cycle { length, remainder } => {
                let first = if *remainder == 0 { *length } else { *remainder };
                let rounds = format!("in rounds {first}, {}, {}...", first + length, first + 2 * length);
                if wanted { rounds } else { format!("except {rounds}") }
            }
            Question::UpToRound(last) => format!("{} round {last}", if wanted { "up to" } else { "after" }),
        }
    }

    pub(super) fn lua(&self) -> String {
        let equals = if self.wanted { "==" } else { "~=" };
        let not = if self.wanted { "" } else { "not " };
        match &self.question {
            Question::Hero(who) => format!("hero.id {equals} {}", quoted(&who.key)),
            Question::Own(sign) => sign.lua("hero", self.wanted),
            Question::Someone(filter) => format!("{not}{}", filter.lua(false)),
            Question::Saw(cue) => format!("{not}hero:saw({})", quoted(cue)),
            Question::Cycle { length, remainder } => format!("battle.round % {length} {equals} {remainder}"),
            Question::UpToRound(last) => format!("battle.round {} {last}", if self.wanted { "<=" } else { ">" }),
        }
    }
}
