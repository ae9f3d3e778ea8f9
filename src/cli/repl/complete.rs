//! What Tab offers.

use std::cell::RefCell;
use std::rc::Rc;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};
use serde_json::Value;

use super::commands;
use super::orders::{hero_and_rest, legal_orders};
use super::prompt::Prompt;
use super::words::first_word;
use crate::pack::lua_text::is_identifier;
use crate::text::printable;

pub(super) struct Completion(pub(super) Rc<RefCell<Prompt>>);

impl Helper for Completion {}
impl Highlighter for Completion {}
impl Validator for Completion {}

impl Hinter for Completion {
    type Hint = String;
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = line.get(..cursor).unwrap_or(line);
        if [":record ", ":open ", ":export-test "].iter().any(|command| typed.starts_with(command)) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (begun, mut names) = self.0.borrow_mut().candidates(typed);
        names.retain(|name| begins(name, begun) && printable(name) == *name);
        names.sort();
        names.dedup();
        let pairs = names.into_iter().map(|name| Pair { display: name.clone(), replacement: name });
        Ok((typed.len() - begun.len(), pairs.collect()))
    }
}

fn begins(name: &str, begun: &str) -> bool {
    name.to_lowercase().starts_with(&begun.to_lowercase())
}

/// The end of `text` whose characters all pass `belongs`.
fn tail(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(belongs).len()..]
}

/// What the user would type after `:KEY` to give a listed order.
fn typed_name<'a>(order: &'a Value, key: &str) -> Option<&'a str> {
    let value = order.get(key)?;
    let name = order["name"].as_str()?;
    // Arrows that make several arts, or none, have no name to type.
    let goes_by_name = if key == "arts" { name != "Attack" && !name.contains(" + ") } else { !value.is_string() };
    if goes_by_name { Some(name) } else { value.as_str() }
}

impl Prompt {
    /// The end of `typed` that is being completed, and the names that could stand there.
    fn candidates<'a>(&mut self, typed: &'a str) -> (&'a str, Vec<String>) {
        let Some(line) = self.command_in(typed) else {
            return self.lua_candidates(typed);
        };
        let Some((command, rest)) = line.split_once(' ') else {
            return (line, commands::names().map(str::to_owned).collect());
        };
        let word = tail(rest, |c| c != ' ' && c != ',');
        match command {
            "until" => self.lua_candidates(rest),
            "order" if rest.contains('{') => self.lua_candidates(rest),
            "start" => {
                let world = self.session.game().world();
                (word, world.fight_names().into_iter().chain(world.fighter_keys()).map(str::to_owned).collect())
            }
            "arts" | "spell" | "skill" | "item" => self.order_candidates(command, rest.trim_start(), word),
            _ => (word, self.ids()),
        }
    }

    /// For `[HERO] NAME [TARGET]`, where a name may hold spaces.
    fn order_candidates<'a>(&mut self, key: &str, rest: &'a str, word: &'a str) -> (&'a str, Vec<String>) {
        let Ok((hero, after_hero)) = hero_and_rest(&self.session, rest) else {
            return (word, self.heroes());
        };
        let names_hero = after_hero.len() != rest.len() && rest.contains(' ');
        let begun = if names_hero { rest[first_word(rest).0.len()..].trim_start() } else { rest };
        let mut names = self.order_names(&hero, &[key]);
        if begun == word && !names_hero {
            names.extend(self.heroes());
        }
        if names.iter().any(|name| begins(name, begun)) { (begun, names) } else { (word, self.ids()) }
    }

    fn ids(&self) -> Vec<String> {
        self.session.roster().into_iter().filter(|actor| !actor.is_gone).map(|actor| actor.id).collect()
    }

    fn heroes(&self) -> Vec<String> {
        self.session.roster().into_iter().filter(|actor| actor.is_hero).map(|actor| actor.id).collect()
    }

    /// What may follow each of `keys` in a legal order of `hero`.
    fn order_names(&mut self, hero: &str, keys: &[&str]) -> Vec<String> {
        let orders = legal_orders(&mut self.session, hero).unwrap_or_default();
        let mut names = Vec::new();
        for order in &orders {
            names.extend(keys.iter().filter_map(|key| typed_name(order, key)).map(str::to_owned));
        }
        names
    }

    fn lua_candidates<'a>(&mut self, typed: &'a str) -> (&'a str, Vec<String>) {
        let is_inside_string = typed.matches('"').count() % 2 == 1;
        if is_inside_string {
            let heroes = self.heroes();
            let things = heroes.iter().flat_map(|hero| self.order_names(hero, &["arts", "spell", "skill", "item"]));
            return (tail(typed, |c| c != '"'), [things.collect(), self.ids()].concat());
        }
        let chain = tail(typed, |c| c.is_ascii_alphanumeric() || "_.:[]".contains(c));
        let chain = chain.rsplit("..").next().unwrap_or(chain);
        let begun = tail(chain, |c| c.is_ascii_alphanumeric() || c == '_');
        let steps = chain[..chain.len() - begun.len()].split(['.', ':', '[', ']']);
        let path: Vec<&str> = steps.filter(|step| !step.is_empty()).collect();
        let mut names = self.session.lua_names(&path);
        if path.is_empty() {
            names.extend(self.ids());
        }
        names.retain(|name| is_identifier(name));
        (begun, names)
    }
}
