//! What a person at the screen could see on one actor.
//!
//! Each sign is tested in three forms, which must agree: in Rust, in words and in Lua.

use std::sync::Arc;

use crate::battle::{Actor, ActorId, Battle, Side};
use crate::pack::lua_text::quoted;

/// The shares of HP and of other pools, in percent, that a study notes. A search may move a mark from there.
const HERO_HP_MARKS: [i64; 4] = [30, 50, 70, 85];
const MONSTER_HP_MARKS: [i64; 7] = [10, 15, 20, 30, 45, 60, 80];
const POOL_MARKS: [i64; 3] = [20, 40, 70];
/// A pool that may hold more than this has no shares worth marking.
const LARGEST_MARKED_POOL: i64 = 1000;
/// A status's last rounds are a sign only while so few are left.
const MAX_ROUNDS_LEFT: u32 = 2;
/// A label's number is compared only if it has no more digits than this.
const MAX_DIGITS: usize = 9;

/// What testing for a plain warning takes from a strategy's score. A test that is likelier to fit by coincidence
/// costs more.
pub(super) const CUE_COST: i64 = 10;
/// What testing a share of HP costs. A condition that costs this much or more is no cue.
pub(super) const HP_TEST_COST: i64 = 25;

/// Something that shows on one actor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) enum Sign {
    Status(Arc<str>),
    /// A status with exactly this many rounds left.
    RoundsLeft(Arc<str>, u32),
    /// A status with at least this many stacks.
    Stacks(Arc<str>, u8),
    /// A label's key, and its text unless any will do.
    Label(Arc<str>, Option<Arc<str>>),
    /// A label whose text has a number of at least this size.
    LabelFrom(Arc<str>, i64),
    Charging,
    Untargetable,
    Phase(u32),
    Element(Arc<str>),
    Name(Arc<str>),
    LastAction(Arc<str>),
    /// In percent.
    HpBelow(i64),
    /// In percent.
    MpBelow(i64),
    /// A stat that heroes spend, such as AP, by its slot and its name.
    PoolBelow(usize, Arc<str>, i64),
}

fn element(battle: &Battle, actor: ActorId) -> Option<&str> {
    battle.rules.vocabulary().elements.get(usize::from(battle[actor].element)).map(String::as_str)
}

fn label<'a>(actor: &'a Actor, key: &str) -> Option<&'a str> {
    actor.labels.iter().find(|(shown_key, _)| **shown_key == *key).map(|(_, text)| &**text)
}

/// The first run of digits in a label's text.
fn number_in(text: &str) -> Option<f64> {
    let digits = text.split(|character: char| !character.is_ascii_digit()).find(|digits| !digits.is_empty())?;
    digits.parse().ok()
}

impl Sign {
    pub(super) fn holds(&self, battle: &Battle, id: ActorId) -> bool {
        let actor = &battle[id];
        let status = |name: &str| actor.statuses.iter().find(|status| battle.status_name(*status) == name);
        match self {
            Sign::Status(name) => status(name).is_some(),
            Sign::RoundsLeft(name, rounds) => status(name).and_then(|held| actor.rounds_left(held)) == Some(*rounds),
            Sign::Stacks(name, count) => status(name).and_then(|held| actor.stacks_of(held)) >= Some(*count),
            Sign::Label(key, None) => label(actor, key).is_some(),
            Sign::Label(key, Some(text)) => label(actor, key) == Some(text),
            Sign::LabelFrom(key, least) => label(actor, key).and_then(number_in) >= Some(*least as f64),
            Sign::Charging => battle.is_charging(id),
            Sign::Untargetable => !actor.targetable,
            Sign::Phase(phase) => actor.phase == *phase,
            Sign::Element(name) => element(battle, id) == Some(name),
            Sign::Name(name) => battle.name(id) == &**name,
            Sign::LastAction(name) => battle.last_action(id).as_deref() == Some(name),
            Sign::HpBelow(percent) => actor.hp * 100 < actor.max_hp * percent,
            Sign::MpBelow(percent) => actor.mp * 100 < actor.max_mp * percent,
            Sign::PoolBelow(slot, _, amount) => actor.stats[*slot] < *amount,
        }
    }

    /// Every sign that `id` shows.
    pub(in crate::analysis) fn all_on(battle: &Battle, id: ActorId) -> Vec<Sign> {
        let actor = &battle[id];
        let mut signs = vec![Sign::Charging, Sign::Untargetable];
        for status in actor.statuses.iter() {
            let name: Arc<str> = battle.status_name(status).into();
            if let Some(rounds) = actor.rounds_left(status).filter(|rounds| *rounds <= MAX_ROUNDS_LEFT) {
                signs.push(Sign::RoundsLeft(Arc::clone(&name), rounds));
            }
            for count in 2..=actor.stacks_of(status).unwrap_or(0) {
                signs.push(Sign::Stacks(Arc::clone(&name), count));
            }
            signs.push(Sign::Status(name));
        }
        for (key, text) in &actor.labels {
            signs.push(Sign::Label(Arc::clone(key), None));
            signs.push(Sign::Label(Arc::clone(key), Some(Arc::clone(text))));
            signs.extend(round_numbers_up_to(text).map(|least| Sign::LabelFrom(Arc::clone(key), least)));
        }
        if actor.phase > 0 {
            signs.push(Sign::Phase(actor.phase));
        }
        signs.extend(actor.renamed.clone().map(Sign::Name));
        signs.extend(battle.last_action(id).map(|action| Sign::LastAction(action.into())));
        if actor.side == Side::Party {
            signs.extend(HERO_HP_MARKS.map(Sign::HpBelow));
            signs.extend(POOL_MARKS.map(Sign::MpBelow));
            for (slot, stat) in battle.rules.vocabulary().stats.iter().enumerate() {
                if stat.pool && !stat.continuous && stat.most <= LARGEST_MARKED_POOL {
                    signs.extend(
                        POOL_MARKS.map(|mark| Sign::PoolBelow(slot, (*stat.name).into(), stat.most * mark / 100)),
                    );
                }
            }
        } else {
            signs.extend(element(battle, id).map(|name| Sign::Element(name.into())));
            signs.extend(MONSTER_HP_MARKS.map(Sign::HpBelow));
        }
        signs.retain(|sign| sign.holds(battle, id));
        signs
    }

    /// This sign with its mark moved by `step`, if it has a mark and the result means something.
    pub(in crate::analysis) fn moved(&self, step: i64) -> Option<Sign> {
        let moved = |mark: &i64| Some(mark + step).filter(|mark| (1..=100).contains(mark));
        match self {
            Sign::HpBelow(mark) => moved(mark).map(Sign::HpBelow),
            Sign::MpBelow(mark) => moved(mark).map(Sign::MpBelow),
            Sign::PoolBelow(slot, name, mark) => Some(Sign::PoolBelow(*slot, Arc::clone(name), moved(mark)?)),
            _ => None,
        }
    }

    /// The word or the text that the sign shows, which may hint at the order that answers it.
    pub(in crate::analysis) fn text(&self) -> Option<&str> {
        match self {
            Sign::Status(text) | Sign::Label(_, Some(text)) | Sign::Element(text) | Sign::Name(text) => Some(text),
            _ => None,
        }
    }

    /// Words to follow the actor's name: that the actor shows the sign if it is `wanted`, and otherwise the opposite.
    pub(super) fn words(&self, wanted: bool) -> String {
        let is = if wanted { "is" } else { "is not" };
        let has = if wanted { "has" } else { "has no" };
        let shows = if wanted { "shows" } else { "does not show" };
        match self {
            // A name such as `misted` or `burning` reads as an adjective.
            Sign::Status(name) if name.ends_with("ed") || name.contains("ing") => {
                format!("{is} {}", name.replace('_', " "))
            }
            Sign::Status(name) => format!("{has} {name}"),
            Sign::RoundsLeft(name, rounds) => {
                format!("{shows} {name} with {} left", crate::text::counted(rounds, "round"))
            }
            Sign::Stacks(name, count) if wanted => format!("has {count} or more stacks of {name}"),
            Sign::Stacks(name, count) => format!("has fewer than {count} stacks of {name}"),
            Sign::Label(key, None) => format!("{has} [{key}]"),
            Sign::Label(key, Some(text)) => format!("{shows} [{key}: {text}]"),
            Sign::LabelFrom(key, least) => format!("{shows} [{key}] at {least} or more"),
            Sign::Charging => format!("{is} charging"),
            Sign::Untargetable => format!("{is} out of reach"),
            Sign::Phase(phase) => format!("{is} in phase {phase}"),
            Sign::Element(name) => format!("{is} of {name}"),
            Sign::Name(name) => format!("{is} called {name}"),
            Sign::LastAction(name) => format!("{} just used {name}", if wanted { "has" } else { "has not" }),
            Sign::HpBelow(percent) if wanted => format!("is below {percent}% HP"),
            Sign::HpBelow(percent) => format!("has {percent}% HP or more"),
            Sign::MpBelow(percent) if wanted => format!("is below {percent}% MP"),
            Sign::MpBelow(percent) => format!("has {percent}% MP or more"),
            Sign::PoolBelow(_, name, amount) if wanted => format!("is below {amount} {}", name.to_uppercase()),
            Sign::PoolBelow(_, name, amount) => format!("has {amount} {} or more", name.to_uppercase()),
        }
    }

    /// A Lua test of the variable named `actor`.
    pub(super) fn lua(&self, actor: &str, wanted: bool) -> String {
        let equals = if wanted { "==" } else { "~=" };
        let not = if wanted { "" } else { "not " };
        let below = if wanted { "<" } else { ">=" };
        let reaches = if wanted { ">=" } else { "<" };
        match self {
            Sign::Status(name) => format!("{not}{actor}:has_status({})", quoted(name)),
            Sign::RoundsLeft(name, rounds) => {
                format!("({actor}:status({}) or {{}}).rounds {equals} {rounds}", quoted(name))
            }
            Sign::Stacks(name, count) => {
                format!("(({actor}:status({}) or {{}}).stacks or 0) {reaches} {count}", quoted(name))
            }
            Sign::Label(key, None) => format!("{not}{actor}.labels[{}]", quoted(key)),
            Sign::Label(key, Some(text)) => format!("{actor}.labels[{}] {equals} {}", quoted(key), quoted(text)),
            Sign::LabelFrom(key, least) => {
                let digits = format!(r#"string.match({actor}.labels[{}] or "", "%d+")"#, quoted(key));
                format!(r#"tonumber({digits} or "0") {reaches} {least}"#)
            }
            Sign::Charging => format!("{not}{actor}.charging"),
            Sign::Untargetable => format!("{}{actor}.targetable", if wanted { "not " } else { "" }),
            Sign::Phase(phase) => format!("{actor}.phase {equals} {phase}"),
            Sign::Element(name) => format!("{actor}.element {equals} {}", quoted(name)),
            Sign::Name(name) => format!("{actor}.name {equals} {}", quoted(name)),
            Sign::LastAction(name) => format!("{actor}.last_action {equals} {}", quoted(name)),
            Sign::HpBelow(percent) => format!("{actor}.hp * 100 {below} {actor}.max_hp * {percent}"),
            Sign::MpBelow(percent) => format!("{actor}.mp * 100 {below} {actor}.max_mp * {percent}"),
            Sign::PoolBelow(_, name, amount) => format!("{actor}[{}] {below} {amount}", quoted(name)),
        }
    }

    pub(super) fn cost(&self) -> i64 {
        match self {
            Sign::Status(_) | Sign::Label(..) | Sign::Charging | Sign::Untargetable => CUE_COST,
            Sign::Phase(_) | Sign::Element(_) | Sign::Name(_) => CUE_COST + 2,
            Sign::RoundsLeft(..) | Sign::Stacks(..) | Sign::LabelFrom(..) => CUE_COST + 4,
            Sign::LastAction(_) => CUE_COST + 6,
            Sign::HpBelow(_) => HP_TEST_COST,
            Sign::MpBelow(_) | Sign::PoolBelow(..) => HP_TEST_COST + 2,
        }
    }
}

/// 2, 3, ... 9, 10, 20, ... up to the number in a label's text.
fn round_numbers_up_to(text: &str) -> impl Iterator<Item = i64> {
    let number = number_in(text).unwrap_or(0.0);
    let round_numbers = (0..MAX_DIGITS as u32).flat_map(|zeros| (1..10).map(move |digit| digit * 10_i64.pow(zeros)));
    round_numbers.skip(1).take_while(move |round_number| *round_number as f64 <= number)
}
