//! Sentences for the events of the `bosswright/d20` and `bosswright/threat` modules.
//!
//! They are worded here and not in Lua, so that a fight pays nothing for them and a stored replay reads the same way.

use serde::Deserialize;
use serde_json::Value;

use super::{Narrator, Tone, words};
use crate::text::counted;

/// A pack may use one of these kinds with fields of its own, and that event then does not read as a `ModuleEvent`.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum ModuleEvent {
    AttackRoll { actor: String, d20: i64, total: i64, ac: i64, result: String, edge: Option<String> },
    Cast(Cast),
    SavingThrow { actor: String, ability: String, d20: Option<i64>, total: Option<i64>, dc: i64, result: String },
    Unaffected { actor: String, status: Option<String> },
    Concentration { actor: String, spell: String },
    ConcentrationEnd { actor: String, spell: String, why: String },
    Walk { actor: String, to_x: f64, to_y: f64, target: Option<String> },
    Halt { actor: String, x: f64, y: f64 },
    Push { actor: String, x: f64, y: f64 },
    Initiative { actor: String, total: i64 },
    Aggro { actor: String, target: Option<String>, threat: Option<f64>, cause: String },
    Leader { actor: String },
    Fizzle { actor: String, why: String },
    Loot { actor: String, target: Option<String>, gold: i64, potions: u64 },
    TrapFound { x: f64, y: f64 },
    Dialogue { speaker: Option<String>, text: String, choices: Option<Value> },
    DialogueEnd,
    Flag { name: String, value: Value },
    Statistics { kills: u64, chests: u64, gold: i64 },
    Warning { text: String },
}

#[derive(Deserialize)]
struct Cast {
    actor: String,
    spell: String,
    #[serde(default)]
    targets: Vec<String>,
    dice: Option<String>,
    #[serde(default)]
    faces: Vec<i64>,
    total: Option<i64>,
    save: Option<String>,
    dc: Option<i64>,
}

impl Narrator {
    /// `None` if `json` is no event of the modules.
    pub(super) fn word_module_event(&self, json: &Value) -> Option<(Tone, String)> {
        use ModuleEvent::*;
        let sentence = match ModuleEvent::deserialize(json).ok()? {
            AttackRoll { actor, d20, total, ac, result, edge } => {
                let edge = edge.map(|edge| format!(" with {edge}")).unwrap_or_default();
                let result = if result == "critical" { "critical hit" } else { &result };
                (
                    Tone::Quiet,
                    format!("{} rolls {total} (d20: {d20}){edge} against AC {ac}: a {result}", self.name(&actor)),
                )
            }
            Cast(cast) => (Tone::Quiet, self.cast(&cast)),
            SavingThrow { actor, ability, d20, total, dc, result } => {
                let verb = if result == "pass" { "passes" } else { "fails" };
                let roll = match d20.zip(total) {
                    Some((d20, total)) => format!("{total} (d20: {d20}) against DC {dc}"),
                    None => "it cannot roll".to_owned(),
                };
                (Tone::Quiet, format!("{} {verb} a {} save: {roll}", self.name(&actor), ability.to_uppercase()))
            }
            Unaffected { actor, status } => {
                let cause = status.map(|status| format!(" by {status}")).unwrap_or_default();
                (Tone::Quiet, format!("{} is unaffected{cause}", self.name(&actor)))
            }
            Concentration { actor, spell } => (Tone::Quiet, format!("{} concentrates on {spell}", self.name(&actor))),
            ConcentrationEnd { actor, spell, why } => {
                (Tone::Notable, format!("{} stops concentrating on {spell} ({why})", self.name(&actor)))
            }
            Walk { actor, to_x, to_y, target } => {
                let goal = target.map_or_else(|| point(to_x, to_y), |target| self.name(&target).to_owned());
                (Tone::Quiet, format!("{} heads for {goal}", self.name(&actor)))
            }
            Halt { actor, x, y } => (Tone::Quiet, format!("{} stops at {}", self.name(&actor), point(x, y))),
            Push { actor, x, y } => (Tone::Plain, format!("{} is thrown to {}", self.name(&actor), point(x, y))),
            Initiative { actor, total } => (Tone::Quiet, format!("{} rolls {total} for initiative", self.name(&actor))),
            Aggro { actor, target: Some(target), threat, cause } => {
                let threat = threat.map(|threat| format!(", threat {threat}")).unwrap_or_default();
                (Tone::Quiet, format!("{} turns on {} ({cause}{threat})", self.name(&actor), self.name(&target)))
            }
            Aggro { actor, .. } => (Tone::Quiet, format!("{} has no target left", self.name(&actor))),
            Leader { actor } => (Tone::Quiet, format!("{} leads the party", self.name(&actor))),
            Fizzle { actor, why } => (Tone::Notable, format!("{} wastes the turn: {why}", self.name(&actor))),
            Loot { actor, target, gold, potions } => {
                let holder = target.as_deref().map_or("a chest", |target| self.name(target));
                let potions = if potions == 0 { String::new() } else { format!(" and {}", counted(potions, "potion")) };
                (Tone::Good, format!("{} takes {gold} gold{potions} from {holder}", self.name(&actor)))
            }
            TrapFound { x, y } => (Tone::Notable, format!("A trap is found at {}", point(x, y))),
            Dialogue { speaker, text, choices } => (Tone::Notable, dialogue(speaker, &text, choices.as_ref())),
            DialogueEnd => (Tone::Quiet, "The conversation ends".to_owned()),
            Flag { name, value } => (Tone::Quiet, format!("The story's flag {name} is now {}", words(&value))),
            Statistics { kills, chests, gold } => {
                let deeds = format!("{}, {} opened", counted(kills, "kill"), counted(chests, "chest"));
                (Tone::Quiet, format!("The campaign so far: {deeds}, {gold} gold looted"))
            }
            Warning { text } => (Tone::Notable, format!("warning: {text}")),
        };
        Some(sentence)
    }

    fn cast(&self, cast: &Cast) -> String {
        let mut text = format!("{} casts {}", self.name(&cast.actor), cast.spell);
        if !cast.targets.is_empty() {
            let targets: Vec<&str> = cast.targets.iter().map(|id| self.name(id)).collect();
            text += &format!(" on {}", targets.join(", "));
        }
        if let Some((dice, total)) = cast.dice.as_ref().zip(cast.total) {
            // The total may hold a bonus that the dice's notation lacks.
            let faces: Vec<String> = cast.faces.iter().map(i64::to_string).collect();
            let shown = if faces.is_empty() { String::new() } else { format!(": {}", faces.join(", ")) };
            text += &format!(", for {total} in all ({dice}{shown})");
        }
        if let Some((ability, dc)) = cast.save.as_ref().zip(cast.dc) {
            text += &format!("; {} save against DC {dc}", ability.to_uppercase());
        }
        text
    }
}

/// A place on the map, to the nearest pixel.
fn point(x: f64, y: f64) -> String {
    format!("({x:.0}, {y:.0})")
}

fn dialogue(speaker: Option<String>, text: &str, choices: Option<&Value>) -> String {
    let mut line = match speaker {
        Some(speaker) => format!("{speaker}: \"{text}\""),
        None => text.to_owned(),
    };
    let mut replies = Vec::new();
    for choice in choices.and_then(Value::as_array).into_iter().flatten() {
        // The menu offers a reply by its `say`.
        let say = words(&choice["say"]);
        replies.push(choice["text"].as_str().map_or_else(|| say.clone(), |text| format!("{say} (\"{text}\")")));
    }
    if !replies.is_empty() {
        line += &format!(" Replies: {}", replies.join(", "));
    }
    line
}
