//! Actions as the tables that scripts write, and as the names that events show.

use serde_json::{Value, json};

use crate::battle::{Action, ActionKind, AimedAction, Fields, Label};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::Arrows;
use crate::games::legaia::rules::content::Content;
use crate::games::legaia::rules::registry::{Label as Name, Registry};
use crate::games::legaia::rules::terms::{Element, Who};
use crate::text;

/// The keys that say what an action is.
const VERBS: [&str; 6] = ["attack", "arts", "spell", "item", "spirit", "escape"];
/// Each optional key, with the verb that it belongs to.
const MODIFIERS: [(&str, &str); 2] = [("hits", "attack"), ("ignore_mp", "spell")];
/// The kernel reads these keys itself. They are listed here only as suggestions for a misspelt key.
const SHARED_KEYS: [&str; 4] = ["target", "charge", "wait", "move"];
const MAX_HITS: i64 = 8;

/// A whole number, which Lua may have handed over as a float.
fn whole(value: &Value) -> Option<i64> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

impl<T: AsRef<Name>> Registry<T> {
    /// Finds a thing by a number or by text.
    pub(crate) fn find_value(&self, written: &Value, from: Option<&str>) -> Result<u16, String> {
        match (written.as_str(), whole(written)) {
            (Some(text), _) => self.find(text, from),
            (None, Some(id)) => self.find_id(id),
            (None, None) => Err(format!("expected a name or an id, not {written}")),
        }
    }

    /// [`Self::lasting_name`] for an action table, in which an id is written as a number.
    fn reference(&self, id: u32) -> Value {
        let spelling = self.lasting_name(id as u16);
        if spelling == id.to_string() { id.into() } else { spelling.into() }
    }
}

impl Content {
    /// Reads an action table of the hero `who`, or of a monster, less the keys that the kernel reads.
    pub(crate) fn read_action(&self, who: Option<Who>, fields: &Fields, from: Option<&str>) -> Result<Action, String> {
        let own_keys = || VERBS.into_iter().chain(MODIFIERS.map(|(key, _)| key));
        if let Some(key) = fields.keys().find(|key| own_keys().all(|known| known != *key)) {
            return Err(text::unknown("key", key, own_keys().chain(SHARED_KEYS)));
        }
        let mut verbs = fields.iter().filter(|(key, value)| VERBS.contains(&key.as_str()) && **value != false);
        let (verb, value) =
            verbs.next().ok_or_else(|| format!("an action needs one of: {}, move, wait", VERBS.join(", ")))?;
        if let Some((other, _)) = verbs.next() {
            return Err(format!("an action cannot have both `{verb}` and `{other}`"));
        }
        for (key, needed_verb) in MODIFIERS {
            if fields.contains_key(key) && verb != needed_verb {
                return Err(format!("`{key}` goes only with `{needed_verb}`"));
            }
        }
        match verb.as_str() {
            "attack" => read_attack(who, value, fields.get("hits")),
            "arts" => self.read_arrows(who, value, from).map(|arrows| Action::new(action_kinds::ARTS, arrows.packed())),
            "spell" => {
                let id = match whole(value) {
                    // A monster's script may name an id that the game has no spell for; its AI then takes the turn.
                    Some(id @ 1..=255) if who.is_none() => id as u16,
                    _ => self.spells.find_value(value, from)?,
                };
                let free = match fields.get("ignore_mp") {
                    Some(flag) => flag.as_bool().ok_or("`ignore_mp` must be true or false")?,
                    None => false,
                };
                Ok(Action { free, ..Action::spell(id.into()) })
            }
            "item" => Ok(Action::new(action_kinds::ITEM, self.items.find_value(value, from)?.into())),
            _ if *value != true => Err(format!("`{verb}` must be true")),
            "spirit" => Ok(Action::new(action_kinds::SPIRIT, 0)),
            _ => Ok(Action::new(action_kinds::ESCAPE, 0)),
        }
    }

    /// Arrows, or the name of an art for its arrows.
    fn read_arrows(&self, who: Option<Who>, value: &Value, from: Option<&str>) -> Result<Arrows, String> {
        let who = who.ok_or("only heroes have `arts`; a monster takes `attack`")?;
        let written = value.as_str().ok_or("`arts` must be arrows, such as \"UDU\", or the name of an art")?;
        let not_arrows = match Arrows::parse(written) {
            Ok(arrows) => return Ok(arrows),
            Err(problem) => problem,
        };
        // Of the two possible errors, report the one for what the author probably meant.
        let looks_like_arrows =
            written.len() <= 1 || written.chars().all(|c| c.is_ascii_uppercase() || "lrdu".contains(c));
        let token =
            self.find_art(who, written, from).map_err(|no_art| if looks_like_arrows { not_arrows } else { no_art })?;
        let arrows = self.arts[who].art(token).map(|art| art.arrows).filter(|arrows| !arrows.is_empty());
        arrows.ok_or_else(|| format!("{written} has no arrows of its own: it follows other arts"))
    }

    pub(super) fn write_action(&self, action: &Action) -> Fields {
        let (verb, value) = match action.kind {
            ActionKind::Attack => ("attack", action.subject.into()),
            action_kinds::AUTO_ATTACK => ("attack", true.into()),
            action_kinds::ARTS => ("arts", Arrows::unpacked(action.subject).to_string().into()),
            ActionKind::Spell => ("spell", self.spells.reference(action.subject)),
            action_kinds::ITEM => ("item", self.items.reference(action.subject)),
            action_kinds::SPIRIT => ("spirit", true.into()),
            action_kinds::ESCAPE => ("escape", true.into()),
            ActionKind::Custom(_) | ActionKind::Wait | ActionKind::Move => ("wait", true.into()),
        };
        let mut fields = Fields::new();
        fields.insert(verb.into(), value);
        if action.kind == ActionKind::Attack {
            fields.insert("hits".into(), action.hits.into());
        }
        if action.kind == ActionKind::Spell && action.free {
            fields.insert("ignore_mp".into(), true.into());
        }
        fields
    }

    pub(super) fn label(&self, who: Option<Who>, aimed: &AimedAction) -> Label {
        let mut arts_used = Vec::new();
        if let Some(who) = who {
            let bank = &self.arts[who];
            for art in bank.performed(&aimed.steps) {
                arts_used.push(bank.arts.name(art.into()).to_owned());
            }
        }
        let subject = aimed.action.subject as u16;
        let (kind, name) = match aimed.action.kind {
            action_kinds::ARTS if !arts_used.is_empty() => ("attack", arts_used.join(" + ")),
            ActionKind::Attack | action_kinds::AUTO_ATTACK | action_kinds::ARTS => ("attack", "Attack".to_owned()),
            ActionKind::Spell => ("spell", self.spells.name(subject).to_owned()),
            action_kinds::ITEM => ("item", self.items.name(subject).to_owned()),
            action_kinds::SPIRIT => ("spirit", "Spirit".to_owned()),
            action_kinds::ESCAPE => ("escape", "Run".to_owned()),
            ActionKind::Custom(_) | ActionKind::Wait | ActionKind::Move => ("wait", "Wait".to_owned()),
        };
        Label { kind: kind.to_owned(), name, parts: arts_used }
    }

    pub(super) fn spell_facts(&self, written: &Value, from: Option<&str>) -> Result<Value, String> {
        let id = self.spells.find_value(written, from)?;
        let Some(spell) = self.spells.get(id) else { return Ok(Value::Null) };
        let public_id: Value = if spell.label.pack.is_some() { spell.label.qualified().into() } else { id.into() };
        Ok(json!({
            "id": public_id,
            "name": spell.label.name,
            "mp": spell.mp,
            "target": spell.target,
            "element": spell.element.map(Element::name),
            "power": spell.magnitude(spell.power, 1),
        }))
    }
}

/// `true` leaves the blows to the rules: a monster's swing budget, or a hero's best arts.
fn read_attack(who: Option<Who>, value: &Value, hits: Option<&Value>) -> Result<Action, String> {
    if *value == true {
        if hits.is_some() {
            return Err("`hits` needs a swing's number".to_owned());
        }
        return Ok(Action::new(action_kinds::AUTO_ATTACK, 0));
    }
    if who.is_some() {
        return Err("a hero takes `arts = \"UDU\"`, or `attack = true` for the best that fits".to_owned());
    }
    let swing = whole(value).and_then(|swing| u32::try_from(swing).ok());
    let swing = swing.ok_or("`attack` must be a swing's number, from 0")?;
    match hits.map_or(Some(1), whole) {
        Some(hits @ 1..=MAX_HITS) => Ok(Action::attack(swing, hits as u8)),
        _ => Err(format!("`hits` must be a whole number from 1 to {MAX_HITS}")),
    }
}
