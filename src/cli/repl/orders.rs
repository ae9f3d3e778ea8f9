//! Orders for heroes.

use serde_json::{Value, json};

use super::commands::{first_word, last_word, number, unquoted};
use super::session::{Session, refusal};
use super::transcribe::literal;
use crate::battle::{Side, TargetRule};
use crate::cli::narrate::words;
use crate::cli::table::{column_width, padded};
use crate::cli::terminal::{BOLD, DIM, Done, Failure, PLAIN, Terminal};
use crate::compile::quoted;
use crate::game::Fight;
use crate::script::Evaluated;
use crate::text::counted;

/// The id of the actor that has this id or else this name, whatever its case.
pub(super) fn actor_named(fight: &Fight, words: &str) -> Option<String> {
    let battle = &fight.battle;
    let by_id = battle.everyone().map(|actor| battle.id(actor)).find(|id| id.eq_ignore_ascii_case(words));
    let namesakes = battle.everyone().filter(|actor| battle.name(*actor).eq_ignore_ascii_case(unquoted(words)));
    by_id.or_else(|| namesakes.min_by_key(|actor| !battle[*actor].living()).map(|actor| battle.id(actor)))
}

/// Splits the hero from the front of `[HERO] ...`.
pub(super) fn hero_and_rest<'a>(fight: &Fight, text: &'a str) -> Result<(String, &'a str), Failure> {
    let (word, rest) = first_word(text);
    let is_hero = |id: &String| fight.battle.find(id).is_some_and(|actor| fight.battle[actor].side == Side::Party);
    match (actor_named(fight, word).filter(is_hero), fight.awaiting()) {
        (Some(hero), _) => Ok((hero, rest)),
        (None, Some(hero)) => Ok((hero, text)),
        (None, None) => Err(refusal("no order is awaited; `:next` plays on until one is")),
    }
}

/// Splits the target from the end of `NAME [[on] TARGET]`. A lone word is the name, as a spell may share a monster's.
fn name_and_target<'a>(fight: &Fight, text: &'a str) -> (&'a str, Option<String>) {
    let mut splits = text.match_indices(' ').map(|(at, _)| text.split_at(at));
    if let Some((front, target)) = splits.find_map(|(front, back)| Some((front, actor_named(fight, back.trim())?))) {
        return (front.strip_suffix(" on").unwrap_or(front).trim(), Some(target));
    }
    let (front, word) = last_word(text);
    let is_rule = TargetRule::named(word).is_ok();
    match last_word(front) {
        (name, "on") => (name, Some(word.to_owned())),
        _ if is_rule && !front.is_empty() => (front, Some(word.to_owned())),
        _ => (text, None),
    }
}

/// The whole of `[on] TARGET`, if there is one.
fn lone_target(fight: &Fight, text: &str) -> Option<String> {
    let word = text.strip_prefix("on ").unwrap_or(text).trim();
    actor_named(fight, word).or_else(|| Some(word.to_owned()).filter(|word| !word.is_empty()))
}

fn give(fight: &mut Fight, hero: &str, mut action: Value, target: Option<String>) -> Done {
    if let (Some(fields), Some(target)) = (action.as_object_mut(), target) {
        fields.insert("target".into(), target.into());
    }
    Ok(fight.order(hero, &action)?)
}

/// What a listed order says beyond its kind and name, in brackets.
fn details(order: &Value) -> String {
    let idle = [order["name"].clone(), json!(true), json!([]), json!({})];
    let fields = order.as_object().into_iter().flatten();
    let telling =
        fields.filter(|(key, value)| *key != "kind" && !idle.contains(value) && (*key != "cost" || **value != 0));
    let parts: Vec<String> = telling
        .map(|(key, value)| format!("{key} {}", if value.is_object() { literal(value) } else { words(value) }))
        .collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join("; ")) }
}

impl Session {
    pub(super) fn list_orders(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        let fight = self.unfinished_fight()?;
        let actor = lone_target(fight, text).map_or_else(|| hero_and_rest(fight, "").map(|(hero, _)| hero), Ok)?;
        let orders = fight.orders(&actor)?;
        terminal.styled(BOLD, format_args!("Orders for {actor}"))?;
        let kinds: Vec<String> = orders.iter().map(|order| words(&order["kind"])).collect();
        let width = column_width(kinds.iter());
        for ((place, order), kind) in (1..).zip(&orders).zip(&kinds) {
            let title = format!("{place:>3}  {}  {}", padded(kind, width), words(&order["name"]));
            let details = details(order);
            terminal.spans(&[(PLAIN, &title), (DIM, &details)])?;
        }
        Ok(())
    }

    pub(super) fn order(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        let fight = self.unfinished_fight()?;
        let (hero, rest) = hero_and_rest(fight, text)?;
        if rest.starts_with('{') {
            let (table, target) = rest.split_at(rest.rfind('}').map_or(rest.len(), |end| end + 1));
            let aim = lone_target(fight, target.trim()).map(|target| format!("action.target = {}", quoted(&target)));
            let lua =
                format!("local action = {table}\n{}\nfight:order({}, action)", aim.unwrap_or_default(), quoted(&hero));
            return self.evaluate(&lua, terminal).and_then(|evaluated| match evaluated {
                Evaluated::Values(_) => Ok(()),
                Evaluated::Unfinished => Err(refusal("the action table is unfinished")),
            });
        }
        let (place, target) = first_word(rest);
        let place: usize = number(place)
            .map_err(|_| refusal("give an order's number from `:orders`, or a table such as { wait = true }"))?;
        let orders = fight.orders(&hero)?;
        let order = orders.get(place.wrapping_sub(1)).cloned();
        let order =
            order.ok_or_else(|| refusal(format!("{hero} has {}; see `:orders`", counted(orders.len(), "order"))))?;
        let only_target = match order["targets"].as_array().map(Vec::as_slice) {
            Some([only]) if order["target"].is_null() => only.as_str().map(str::to_owned),
            _ => None,
        };
        let target = lone_target(fight, target).or(only_target);
        give(fight, &hero, order, target)
    }

    /// Gives the order `{ KEY = true }`.
    fn plain_order(&mut self, key: &str, text: &str) -> Done {
        let fight = self.unfinished_fight()?;
        let (hero, rest) = hero_and_rest(fight, text)?;
        let target = lone_target(fight, rest);
        give(fight, &hero, json!({ key: true }), target)
    }

    /// Gives the order `{ KEY = NAME }`.
    fn named_order(&mut self, key: &str, text: &str) -> Done {
        let fight = self.unfinished_fight()?;
        let (hero, rest) = hero_and_rest(fight, text)?;
        match name_and_target(fight, rest) {
            ("", _) => Err(refusal(format!("say which; `:orders {hero}` lists them"))),
            (name, target) => give(fight, &hero, json!({ key: unquoted(name) }), target),
        }
    }

    pub(super) fn attack(&mut self, text: &str, _: &mut Terminal) -> Done {
        self.plain_order("attack", text)
    }

    pub(super) fn arts(&mut self, text: &str, _: &mut Terminal) -> Done {
        self.named_order("arts", text)
    }

    pub(super) fn spell(&mut self, text: &str, _: &mut Terminal) -> Done {
        self.named_order("spell", text)
    }

    pub(super) fn item(&mut self, text: &str, _: &mut Terminal) -> Done {
        self.named_order("item", text)
    }

    pub(super) fn spirit(&mut self, text: &str, _: &mut Terminal) -> Done {
        self.plain_order("spirit", text)
    }

    pub(super) fn escape(&mut self, text: &str, _: &mut Terminal) -> Done {
        self.plain_order("escape", text)
    }

    pub(super) fn auto(&mut self, _: &str, _: &mut Terminal) -> Done {
        let fight = self.unfinished_fight()?;
        hero_and_rest(fight, "")?;
        Ok(fight.auto_order()?)
    }
}
