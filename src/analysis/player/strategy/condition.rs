//! What a rule can ask of a fight: only what a person at the screen could see, or remember having seen.
//!
//! Each question is asked in three forms, which must agree: in Rust, in words and in Lua.

use std::sync::Arc;

use super::filter::{Filter, Named};
use super::sign::{CUE_COST, HP_TEST_COST, Sign};
use crate::battle::{ActorId, Battle, Side};
use crate::pack::lua_text::quoted;
use crate::text::counted;

const LONGEST_CYCLE: u32 = 6;
const LAST_COUNTED_ROUND: u32 = 12;
/// A rule counts up to this many rounds from a cue or from a monster's action.
const LONGEST_COUNT: u32 = 6;
/// A rule may hold for up to this many rounds after a cue.
const LONGEST_SPELL: u32 = 3;
const ROUND_TEST_COST: i64 = 50;

/// Every `length`th round, from the one that leaves `remainder`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Cycle {
    length: u32,
    remainder: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) enum Question {
    /// The hero who is being asked has this id.
    Hero(Named),
    /// The hero who is being asked shows this sign.
    Own(Sign),
    /// Some standing actor matches the filter.
    Someone(Filter),
    /// Two or more standing actors match the filter.
    Several(Filter),
    /// A banner's text or a cue's kind, shown since the hero's last order.
    Saw(Arc<str>),
    /// A cue or a monster's action has been seen in this fight. The next three count rounds from the latest time.
    Seen(Arc<str>),
    RoundsAfter(Arc<str>, u32),
    WithinRounds(Arc<str>, u32),
    CycleAfter(Arc<str>, Cycle),
    Cycle(Cycle),
    UpToRound(u32),
}

/// A question, and the answer that a rule wants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Condition {
    pub(in crate::analysis) question: Question,
    pub(in crate::analysis) wanted: bool,
}

impl Cycle {
    fn all_with(count: u32) -> impl Iterator<Item = Cycle> {
        (2..=LONGEST_CYCLE).map(move |length| Cycle { length, remainder: count % length })
    }

    fn has(self, count: u32) -> bool {
        count % self.length == self.remainder
    }

    /// Its first three counts that are not below `least`.
    fn words(self, least: u32) -> String {
        let first = if self.remainder < least { self.length } else { self.remainder };
        format!("{first}, {}, {}...", first + self.length, first + 2 * self.length)
    }
}

impl Question {
    pub(in crate::analysis) fn yes(self) -> Condition {
        Condition { question: self, wanted: true }
    }

    pub(in crate::analysis) fn no(self) -> Condition {
        Condition { question: self, wanted: false }
    }

    /// Every question that has the answer yes for `hero` now. Some come more than once.
    pub(in crate::analysis) fn all_true(battle: &Battle, hero: ActorId) -> Vec<Question> {
        let mut questions = vec![Question::Hero(Named::only(battle, hero))];
        questions.extend(Sign::all_on(battle, hero).into_iter().map(Question::Own));
        for side in Side::BOTH {
            Question::add_about_side(&mut questions, battle, side);
        }

        // The stage and the music are set before round 1, so asking about them would only ask for that round.
        let warns = |cue: &str| cue != "stage" && cue != "music" && !battle.rules.event_kinds().contains(&cue);
        questions.extend(battle.cues_since_order(hero).filter(|cue| warns(cue)).map(|cue| Question::Saw(cue.into())));
        for (name, rounds) in battle.sightings().into_iter().filter(|(name, _)| warns(name)) {
            let name: Arc<str> = (*name).into();
            if (1..=LONGEST_COUNT).contains(&rounds) {
                questions.push(Question::RoundsAfter(Arc::clone(&name), rounds));
            }
            questions
                .extend((rounds.max(1)..=LONGEST_SPELL).map(|most| Question::WithinRounds(Arc::clone(&name), most)));
            questions.extend(Cycle::all_with(rounds).map(|cycle| Question::CycleAfter(Arc::clone(&name), cycle)));
            questions.push(Question::Seen(name));
        }
        questions.extend(Cycle::all_with(battle.round).map(Question::Cycle));
        questions.extend((battle.round..=LAST_COUNTED_ROUND).map(Question::UpToRound));
        questions
    }

    fn add_about_side(questions: &mut Vec<Question>, battle: &Battle, side: Side) {
        let anyone = Filter::any(side);
        let is_crowd = battle.standing(side).nth(1).is_some();
        if is_crowd {
            questions.push(Question::Several(anyone.clone()));
        }
        for actor in battle.standing(side) {
            let this_kind = Filter::of(side, &Named::kind_of(battle, actor));
            for sign in Sign::all_on(battle, actor) {
                if side == Side::Party && matches!(sign, Sign::LastAction(_) | Sign::MpBelow(_) | Sign::PoolBelow(..)) {
                    continue;
                }
                let showing = anyone.showing(sign.clone(), true);
                if is_crowd
                    && matches!(sign, Sign::HpBelow(_) | Sign::Status(_))
                    && showing.matches(battle).nth(1).is_some()
                {
                    questions.push(Question::Several(showing.clone()));
                }
                if side == Side::Monsters {
                    questions.push(Question::Someone(this_kind.showing(sign, true)));
                }
                questions.push(Question::Someone(showing));
            }
            questions.push(Question::Someone(this_kind));
        }
    }
}

impl Condition {
    pub(super) fn holds(&self, battle: &Battle, hero: ActorId) -> bool {
        let answer = match &self.question {
            Question::Hero(who) => battle.borrowed_id(hero) == *who.key,
            Question::Own(sign) => sign.holds(battle, hero),
            Question::Someone(filter) => filter.matches(battle).next().is_some(),
            Question::Several(filter) => filter.matches(battle).nth(1).is_some(),
            Question::Saw(cue) => battle.cues_since_order(hero).any(|seen| seen == &**cue),
            Question::Seen(name) => battle.rounds_since(name).is_some(),
            Question::RoundsAfter(name, rounds) => battle.rounds_since(name) == Some(*rounds),
            Question::WithinRounds(name, most) => battle.rounds_since(name).is_some_and(|rounds| rounds <= *most),
            Question::CycleAfter(name, cycle) => battle.rounds_since(name).is_some_and(|rounds| cycle.has(rounds)),
            Question::Cycle(cycle) => cycle.has(battle.round),
            Question::UpToRound(last) => battle.round <= *last,
        };
        answer == self.wanted
    }

    /// What the condition takes from a strategy's score. The small differences break ties between conditions that fit
    /// equally well, in favour of the one that is plainest to read.
    pub(in crate::analysis) fn cost(&self) -> i64 {
        let cost = match &self.question {
            Question::Hero(_) => 5,
            Question::Own(Sign::LastAction(_)) => HP_TEST_COST + 5,
            Question::Own(sign) => sign.cost() + 1,
            Question::Someone(Filter { sign: Some((sign, _)), who, .. }) => sign.cost() + 2 * i64::from(who.is_none()),
            Question::Several(Filter { sign: Some((sign, _)), .. }) => sign.cost() + 3,
            Question::Someone(_) => CUE_COST + 1,
            Question::Several(_) | Question::Saw(_) => CUE_COST + 3,
            Question::Seen(_) => CUE_COST + 8,
            Question::RoundsAfter(..) | Question::WithinRounds(..) => HP_TEST_COST + 8,
            Question::Cycle(cycle) => ROUND_TEST_COST - 12 + i64::from(cycle.length),
            Question::CycleAfter(_, cycle) => ROUND_TEST_COST + i64::from(cycle.length),
            Question::UpToRound(_) => ROUND_TEST_COST,
        };
        // "At all times but just after a warning" fits many tricks, and reads as the opposite of them.
        let is_a_moment =
            matches!(self.question, Question::Saw(_) | Question::RoundsAfter(..) | Question::WithinRounds(..));
        let negation_cost = if is_a_moment { ROUND_TEST_COST } else { 2 };
        cost + if self.wanted { 0 } else { negation_cost }
    }

    /// Whether the condition is something that the fight shows, as against a count of HP or rounds or a hero's name.
    pub(in crate::analysis) fn is_cue(&self) -> bool {
        self.cost() < HP_TEST_COST && !matches!(self.question, Question::Hero(_))
    }

    pub(in crate::analysis) fn is_cycle(&self) -> bool {
        matches!(self.question, Question::Cycle(_) | Question::CycleAfter(..))
    }

    /// The sign that the condition asks about, and the side that shows it.
    pub(in crate::analysis) fn sign(&self) -> Option<(&Sign, Side)> {
        match &self.question {
            Question::Own(sign) => Some((sign, Side::Party)),
            Question::Someone(filter) | Question::Several(filter) => Some((&filter.sign.as_ref()?.0, filter.side)),
            _ => None,
        }
    }

    /// This condition with its mark moved by `step` percent, or its count by a round in that direction.
    pub(in crate::analysis) fn moved(&self, step: i64) -> Option<Condition> {
        let next_count = |count: u32| count.checked_add_signed(step.signum() as i32).filter(|count| *count > 0);
        let question = match &self.question {
            Question::Own(sign) => Question::Own(sign.moved(step)?),
            Question::Someone(filter) => Question::Someone(filter.moved(step)?),
            Question::Several(filter) => Question::Several(filter.moved(step)?),
            Question::RoundsAfter(name, rounds) => Question::RoundsAfter(Arc::clone(name), next_count(*rounds)?),
            Question::WithinRounds(name, most) => Question::WithinRounds(Arc::clone(name), next_count(*most)?),
            Question::UpToRound(last) => Question::UpToRound(next_count(*last)?),
            _ => return None,
        };
        Some(Condition { question, wanted: self.wanted })
    }

    pub(in crate::analysis) fn words(&self) -> String {
        let wanted = self.wanted;
        let except = if wanted { "" } else { "except " };
        let while_or_unless = if wanted { "while" } else { "unless" };
        let state = |filter: &Filter| filter.sign.as_ref().map(|(sign, is_shown)| sign.words(*is_shown));
        match &self.question {
            Question::Hero(who) => format!("for {}{}", if wanted { "" } else { "all but " }, who.name),
            Question::Own(sign) => format!("when the hero {}", sign.words(wanted)),
            Question::Someone(filter) => {
                let anyone = if filter.side == Side::Party { "a hero" } else { "an enemy" };
                let who = filter.who.as_ref().map_or(anyone, |who| &who.name);
                format!("{while_or_unless} {who} {}", state(filter).as_deref().unwrap_or("stands"))
            }
            Question::Several(filter) => {
                format!(
                    "{while_or_unless} more than one {} {}",
                    filter.noun(),
                    state(filter).as_deref().unwrap_or("stands")
                )
            }
            Question::Saw(cue) => format!("{except}right after \"{cue}\""),
            Question::Seen(name) if wanted => format!("from \"{name}\" on"),
            Question::Seen(name) => format!("until \"{name}\""),
            Question::RoundsAfter(name, rounds) => format!("{except}{} after \"{name}\"", counted(rounds, "round")),
            Question::WithinRounds(name, most) => format!("{except}up to {} after \"{name}\"", counted(most, "round")),
            Question::CycleAfter(name, cycle) => format!("{except}{} rounds after \"{name}\"", cycle.words(0)),
            Question::Cycle(cycle) => format!("{except}in rounds {}", cycle.words(1)),
            Question::UpToRound(1) if wanted => "in round 1".to_owned(),
            Question::UpToRound(last) => format!("{} round {last}", if wanted { "up to" } else { "after" }),
        }
    }

    pub(super) fn lua(&self) -> String {
        let equals = if self.wanted { "==" } else { "~=" };
        let not = if self.wanted { "" } else { "not " };
        let at_most = if self.wanted { "<=" } else { ">" };
        let since = |name: &str| format!("battle:rounds_since({})", quoted(name));
        match &self.question {
            Question::Hero(who) => format!("hero.id {equals} {}", quoted(&who.key)),
            Question::Own(sign) => sign.lua("hero", self.wanted),
            Question::Someone(filter) => format!("{not}{}[1]", filter.lua(false)),
            Question::Several(filter) => format!("{not}{}[2]", filter.lua(false)),
            Question::Saw(cue) => format!("{not}hero:saw({})", quoted(cue)),
            Question::Seen(name) => format!("{not}{}", since(name)),
            Question::RoundsAfter(name, rounds) => format!("{} {equals} {rounds}", since(name)),
            Question::WithinRounds(name, most) => format!("({} or math.huge) {at_most} {most}", since(name)),
            Question::CycleAfter(name, Cycle { length, remainder }) => {
                format!("{not}({0} and {0} % {length} == {remainder})", since(name))
            }
            Question::Cycle(Cycle { length, remainder }) => format!("battle.round % {length} {equals} {remainder}"),
            Question::UpToRound(last) => format!("battle.round {at_most} {last}"),
        }
    }
}
