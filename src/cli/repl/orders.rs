//! Reading an order for a hero from a line.

use serde_json::{Value, json};

use super::words::{first_word, last_word, number, unquoted};
use crate::battle::TargetRule;
use crate::engine::{Error, Participant};
use crate::pack::lua_text::quoted;
use crate::session::{Answer, Request, Session};
use crate::text::counted;

/// The id of the actor that has this id or else this name, whatever its case.
pub(super) fn actor_named(roster: &[Participant], words: &str) -> Option<String> {
    let by_id = roster.iter().find(|actor| actor.id.eq_ignore_ascii_case(words));
    let by_name = roster.iter().filter(|actor| actor.name.eq_ignore_ascii_case(unquoted(words)));
    by_id.or_else(|| by_name.min_by_key(|actor| !actor.is_alive)).map(|actor| actor.id.clone())
}

/// Splits the hero from the front of `[HERO] ...`.
pub(super) fn hero_and_rest<'a>(session: &Session, text: &'a str) -> Result<(String, &'a str), Error> {
    let roster = session.roster();
    let (word, rest) = first_word(text);
    let is_hero = |id: &String| roster.iter().any(|actor| actor.id == *id && actor.is_hero);
    match (actor_named(&roster, word).filter(is_hero), session.position().and_then(|position| position.awaiting)) {
        (Some(hero), _) => Ok((hero, rest)),
        (None, Some(hero)) => Ok((hero, text)),
        (None, None) => Err(session
            .why_not_playing()
            .unwrap_or_else(|| Error::usage("no order is awaited; `:next` plays on until one is"))),
    }
}

/// Splits the target from the end of `NAME [[on] TARGET]`. A lone word is the name, as a spell may share a monster's.
fn name_and_target<'a>(roster: &[Participant], text: &'a str) -> (&'a str, Option<String>) {
    for (space, _) in text.match_indices(' ') {
        let (front, back) = text.split_at(space);
        if let Some(target) = actor_named(roster, back.trim()) {
            let name = front.strip_suffix(" on").unwrap_or(front).trim();
            return (name, Some(target));
        }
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
fn lone_target(roster: &[Participant], text: &str) -> Option<String> {
    let word = text.strip_prefix("on ").unwrap_or(text).trim();
    if word.is_empty() {
        return None;
    }
    Some(actor_named(roster, word).unwrap_or_else(|| word.to_owned()))
}

fn order(hero: String, mut action: Value, target: Option<String>) -> Request {
    if let (Some(fields), Some(target)) = (action.as_object_mut(), target) {
        fields.insert("target".into(), target.into());
    }
    Request::Order { actor: Some(hero), action, hold: true }
}

pub(super) fn legal_orders(session: &mut Session, hero: &str) -> Result<Vec<Value>, Error> {
    let answer = session.request(Request::Orders { actor: Some(hero.to_owned()), all: false }).answer?;
    Ok(if let Answer::Orders(orders) = answer { orders } else { Vec::new() })
}

pub(super) fn list(session: &Session, text: &str) -> Result<Request, Error> {
    let actor = match lone_target(&session.roster(), text) {
        Some(named) => named,
        None => hero_and_rest(session, "")?.0,
    };
    Ok(Request::Orders { actor: Some(actor), all: false })
}

/// An order by its number in the list, or as a Lua table.
pub(super) fn any(session: &mut Session, text: &str) -> Result<Request, Error> {
    let roster = session.roster();
    let (hero, rest) = hero_and_rest(session, text)?;
    if rest.starts_with('{') {
        let end = rest.rfind('}').ok_or_else(|| Error::usage("the action table is unfinished"))?;
        let (table, target) = rest.split_at(end + 1);
        let aim = match lone_target(&roster, target.trim()) {
            Some(target) => format!("action.target = {}", quoted(&target)),
            None => String::new(),
        };
        let lua = format!("local action = {table}\n{aim}\nfight:order({}, action)", quoted(&hero));
        return Ok(Request::Eval { lua });
    }
    let (place, target) = first_word(rest);
    let place: usize = number(place)
        .map_err(|_| Error::usage("give an order's number from `:orders`, or a table such as { wait = true }"))?;
    let orders = legal_orders(session, &hero)?;
    let too_far = || Error::usage(format!("{hero} has {}; see `:orders`", counted(orders.len(), "order")));
    let action = orders.get(place.wrapping_sub(1)).cloned().ok_or_else(too_far)?;
    let only_target = match action["targets"].as_array().map(Vec::as_slice) {
        Some([only]) if action["target"].is_null() => only.as_str().map(str::to_owned),
        _ => None,
    };
    Ok(order(hero, action, lone_target(&roster, target).or(only_target)))
}

/// The order `{ KEY = true }`.
pub(super) fn plain(session: &Session, key: &str, text: &str) -> Result<Request, Error> {
    let (hero, rest) = hero_and_rest(session, text)?;
    Ok(order(hero, json!({ key: true }), lone_target(&session.roster(), rest)))
}

/// The order `{ KEY = NAME }`.
pub(super) fn named(session: &Session, key: &str, text: &str) -> Result<Request, Error> {
    let (hero, rest) = hero_and_rest(session, text)?;
    match name_and_target(&session.roster(), rest) {
        ("", _) => Err(Error::usage(format!("say which; `:orders {hero}` lists them"))),
        (name, target) => Ok(order(hero, json!({ key: unquoted(name) }), target)),
    }
}
