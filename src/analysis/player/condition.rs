//! What a rule can ask of a fight: only what a person at the screen could see.
//!
//! Each question stands here in its three forms, which must agree: as Rust, as words and as Lua.

use crate::battle::{ActorId, Battle, Side};
use crate::pack::lua_text::quoted;

const OWN_HP_MARKS: [i64; 3] = [25, 50, 75];
const MONSTER_HP_MARKS: [i64; 4] = [15, 30, 50, 75];
const LONGEST_CYCLE: u32 = 6;
const LAST_COUNTED_ROUND: u32 = 12;

/// Something that shows on one actor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sign {
    Status(String),
    /// A label's key, and its text unless any will do.
    Label(String, Option<String>),
    Charging,
    Untargetable,
    Phase(u32),
    Element(String),
    Name(String),
    LastAction(String),
    /// In percent.
    HpBelow(i64),
}

fn element(battle: &Battle, actor: ActorId) -> Option<&String> {
    battle.rules.vocabulary().elements.get(usize::from(battle[actor].element))
}

impl Sign {
    fn holds(&self, battle: &Battle, id: ActorId) -> bool {
        let actor = &battle[id];
        match self {
            Sign::Status(name) => actor.statuses.iter().any(|status| battle.status_name(status) == name),
            Sign::Label(key, text) => {
                actor.labels.iter().any(|label| *label.0 == **key && text.as_ref().is_none_or(|it| *label.1 == **it))
            }
            Sign::Charging => battle.is_charging(id),
            Sign::Untargetable => !actor.targetable,
            Sign::Phase(phase) => actor.phase == *phase,
            Sign::Element(name) => element(battle, id) == Some(name),
            Sign::Name(name) => battle.name(id) == name,
            Sign::LastAction(name) => battle.last_action(id).as_ref() == Some(name),
            Sign::HpBelow(percent) => actor.hp * 100 < actor.max_hp * percent,
        }
    }

    /// Every sign that `id` shows.
    pub(super) fn all_on(battle: &Battle, id: ActorId) -> Vec<Sign> {
        let actor = &battle[id];
        let mut signs = Vec::from_iter(actor.statuses.iter().map(|it| Sign::Status(battle.status_name(it).to_owned())));
        for (key, text) in &actor.labels {
            signs.extend([None, Some(text.to_string())].map(|text| Sign::Label(key.to_string(), text)));
        }
        signs.extend([Sign::Charging, Sign::Untargetable]);
        signs.extend((actor.phase > 0).then_some(Sign::Phase(actor.phase)));
        signs.extend(actor.renamed.iter().map(|name| Sign::Name(name.to_string())));
        signs.extend(element(battle, id).cloned().map(Sign::Element));
        signs.extend(battle.last_action(id).map(Sign::LastAction));
        let marks: &[i64] = if actor.side == Side::Party { &OWN_HP_MARKS } else { &MONSTER_HP_MARKS };
        signs.extend(marks.iter().copied().map(Sign::HpBelow));
        signs.retain(|sign| sign.holds(battle, id));
        signs
    }

    /// It follows the actor's name.
    fn words(&self, wanted: bool) -> String {
        let (is, has) = if wanted { ("is", "has") } else { ("is not", "has no") };
        match self {
            Sign::Status(name) if name.ends_with("ed") || name.contains("ing") => {
                format!("{is} {}", name.replace('_', " "))
            }
            Sign::Status(name) => format!("{has} {name}"),
            Sign::Label(key, None) => format!("{has} [{key}]"),
            Sign::Label(key, Some(text)) => {
                format!("{} [{key}: {text}]", if wanted { "shows" } else { "does not show" })
            }
            Sign::Charging => format!("{is} charging"),
            Sign::Untargetable => format!("{is} out of reach"),
            Sign::Phase(phase) => format!("{is} in phase {phase}"),
            Sign::Element(name) => format!("{is} of {name}"),
            Sign::Name(name) => format!("{is} called {name}"),
            Sign::LastAction(name) => format!("{} just used {name}", if wanted { "has" } else { "has not" }),
            Sign::HpBelow(percent) => format!("{is} below {percent}% HP"),
        }
    }

    fn lua(&self, actor: &str, wanted: bool) -> String {
        let (equals, not) = if wanted { ("==", "") } else { ("~=", "not ") };
        match self {
            Sign::Status(name) => format!("{not}{actor}:has_status({})", quoted(name)),
            Sign::Label(key, None) => format!("{not}{actor}.labels[{}]", quoted(key)),
            Sign::Label(key, Some(text)) => format!("{actor}.labels[{}] {equals} {}", quoted(key), quoted(text)),
            Sign::Charging => format!("{not}{actor}.charging"),
            Sign::Untargetable => format!("{}{actor}.targetable", if wanted { "not " } else { "" }),
            Sign::Phase(phase) => format!("{actor}.phase {equals} {phase}"),
            Sign::Element(name) => format!("{actor}.element {equals} {}", quoted(name)),
            Sign::Name(name) => format!("{actor}.name {equals} {}", quoted(name)),
            Sign::LastAction(name) => format!("{actor}.last_action {equals} {}", quoted(name)),
            Sign::HpBelow(percent) => {
                format!("{actor}.hp * 100 {} {actor}.max_hp * {percent}", if wanted { "<" } else { ">=" })
            }
        }
    }

    fn cost(&self) -> i64 {
        match self {
            Sign::Status(_) | Sign::Label(..) | Sign::Charging | Sign::Untargetable => CUE_COST,
            Sign::Phase(_) | Sign::Element(_) | Sign::Name(_) => CUE_COST + 5,
            Sign::LastAction(_) => CUE_COST + 15,
            Sign::HpBelow(_) => 70,
        }
    }
}

/// What a plain warning costs a strategy's score. Whatever is likelier to fit by coincidence costs more.
const CUE_COST: i64 = 30;

/// An actor's key or id, and its name for people.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Named {
    pub(super) key: String,
    pub(super) name: String,
}

/// Which of a side's standing actors are meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Filter {
    pub(super) side: Side,
    pub(super) who: Option<Named>,
    /// A sign, and whether it must show or must not.
    pub(super) sign: Option<(Sign, bool)>,
}

impl Filter {
    pub(super) fn any(side: Side) -> Filter {
        Filter { side, who: None, sign: None }
    }

    pub(super) fn of(battle: &Battle, actor: ActorId) -> Filter {
        let name = battle.rules.name(battle[actor].template).to_owned();
        Filter { who: Some(Named { key: battle.key(actor).to_owned(), name }), ..Filter::any(battle[actor].side) }
    }

    pub(super) fn showing(&self, sign: Sign, wanted: bool) -> Filter {
        Filter { sign: Some((sign, wanted)), ..self.clone() }
    }

    pub(super) fn matches<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = ActorId> + 'a {
        battle.standing(self.side).filter(|actor| {
            self.who.as_ref().is_none_or(|who| battle.key(*actor) == who.key)
                && self.sign.as_ref().is_none_or(|(sign, wanted)| sign.holds(battle, *actor) == *wanted)
        })
    }

    fn noun(&self) -> &'static str {
        if self.side == Side::Party { "hero" } else { "enemy" }
    }

    /// As a target.
    pub(super) fn words(&self) -> String {
        match (&self.who, &self.sign) {
            (Some(who), _) => who.name.clone(),
            (None, Some((sign, wanted))) => format!("the {} that {}", self.noun(), sign.words(*wanted)),
            (None, None) => format!("the weakest {}", self.noun()),
        }
    }

    /// A call of the policy's own `weakest`. A target must also be `targetable`.
    pub(super) fn lua(&self, as_target: bool) -> String {
        let who = self.who.iter().map(|who| format!("it.key == {}", quoted(&who.key)));
        let sign = self.sign.iter().map(|(sign, wanted)| sign.lua("it", *wanted));
        let reach = (as_target && self.side == Side::Monsters).then(|| "it.targetable".to_owned());
        match Vec::from_iter(who.chain(sign).chain(reach)).join(" and ") {
            test if test.is_empty() => format!("weakest(battle.{})", self.side.name()),
            test => format!("weakest(battle.{}, function(it) return {test} end)", self.side.name()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// The hero who is being asked has this id.
    Hero(Named),
    /// That hero shows this sign.
    Own(Sign),
    Someone(Filter),
    /// A banner's text or a cue's kind, shown since that hero's last order.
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
            let named = Filter::of(battle, monster);
            for sign in Sign::all_on(battle, monster) {
                let filters = [named.showing(sign.clone(), true), Filter::any(Side::Monsters).showing(sign, true)];
                questions.extend(filters.map(Question::Someone));
            }
            questions.push(Question::Someone(named));
        }
        // The stage and the music come before round 1, and would only stand for it.
        let cues = battle.cues_since_order(hero).filter(|cue| !["stage", "music"].contains(cue));
        questions.extend(cues.map(|cue| Question::Saw(cue.to_owned())));
        let is_telling = |sign: &Sign| !matches!(sign, Sign::Element(_));
        questions.extend(Sign::all_on(battle, hero).into_iter().filter(is_telling).map(Question::Own));
        let of_party = battle.standing(Side::Party).flat_map(|ally| Sign::all_on(battle, ally));
        let of_party = of_party.filter(|sign| matches!(sign, Sign::Status(_) | Sign::Label(..) | Sign::HpBelow(_)));
        questions.extend(of_party.map(|sign| Question::Someone(Filter::any(Side::Party).showing(sign, true))));
        let round = battle.round;
        questions.extend((2..=LONGEST_CYCLE).map(|length| Question::Cycle { length, remainder: round % length }));
        questions.extend((round..=LAST_COUNTED_ROUND).map(Question::UpToRound));
        questions
    }
}

impl Condition {
    pub(super) fn holds(&self, battle: &Battle, hero: ActorId) -> bool {
        self.wanted
            == match &self.question {
                Question::Hero(who) => battle.find(&who.key) == Some(hero),
                Question::Own(sign) => sign.holds(battle, hero),
                Question::Someone(filter) => filter.matches(battle).next().is_some(),
                Question::Saw(cue) => battle.cues_since_order(hero).any(|seen| seen == cue),
                Question::Cycle { length, remainder } => battle.round % length == *remainder,
                Question::UpToRound(last) => battle.round <= *last,
            }
    }

    /// What it takes from a strategy's score.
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
        cost + if self.wanted { 0 } else { 4 }
    }

    /// Whether it is something that the boss shows, as against a count of HP or rounds or the hero's name.
    pub(super) fn is_cue(&self) -> bool {
        self.cost() < 70 && !matches!(self.question, Question::Hero(_))
    }

    pub(super) fn words(&self) -> String {
        let wanted = self.wanted;
        match &self.question {
            Question::Hero(who) => format!("for {}{}", if wanted { "" } else { "all but " }, who.name),
            Question::Own(sign) => format!("when the hero {}", sign.words(wanted)),
            Question::Someone(filter) => {
                let sign = filter.sign.as_ref().map_or("stands".to_owned(), |(sign, shown)| sign.words(*shown));
                let anyone = if filter.side == Side::Party { "a hero" } else { "an enemy" };
                let who = filter.who.as_ref().map_or(anyone, |who| &who.name);
                format!("{} {who} {sign}", if wanted { "while" } else { "unless" })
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
        let (equals, not) = if self.wanted { ("==", "") } else { ("~=", "not ") };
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
