//! The fights that a test, a set-up script or a prompt drives from Lua.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Arena, ArenaOptions, Error, Fight, Game, HeroSheet, PartySheet, Setup, event_filter};
use crate::battle::{Fields, LAST_ROUND};
use crate::pack::Diagnostic;
use crate::script::{Console, Driver, Member};
use crate::text;

/// Each fight that is held keeps a VM.
const MAX_FIGHTS_HELD: usize = 64;
const MAX_ARENAS_KEPT: usize = 16;
/// The number of a fight that Rust has lent; those that Lua starts count from 1.
const LENT: usize = 0;

pub(crate) struct LuaDriver {
    game: RefCell<Game>,
    options: ArenaOptions,
    /// By number. The oldest is dropped when too many are held.
    fights: RefCell<BTreeMap<usize, Fight>>,
    /// The number of the fight that was last started or used.
    last_used: std::cell::Cell<usize>,
    started: std::cell::Cell<usize>,
    /// By the fight's name and options.
    arenas: RefCell<BTreeMap<String, Arena>>,
}

#[derive(Default, Deserialize)]
struct StartOptions {
    level: Option<u8>,
    seed: Option<u64>,
    /// The round to play to; 0 stops before the first, where a set-up file runs.
    round: Option<u32>,
    policy: Option<String>,
    party: Option<Value>,
    storage: Option<Value>,
}

fn options_of(argument: Option<&Value>, known: &[&str]) -> Result<Fields, String> {
    let fields = match argument {
        None | Some(Value::Null) => Fields::new(),
        Some(value) => value.as_object().cloned().ok_or("the options must be a table of named keys")?,
    };
    fields
        .keys()
        .find(|key| !known.contains(&key.as_str()))
        .map_or(Ok(fields.clone()), |key| Err(text::unknown("key", key, known)))
}

/// An actor given as a handle or by id; `None` is the battle.
fn actor_id(value: Option<&Value>) -> Result<Option<&str>, String> {
    let id =
        value.and_then(|value| value.get("$actor").unwrap_or(value).as_str()).ok_or("expected an actor or its id")?;
    Ok(Some(id).filter(|id| !id.is_empty()))
}

/// A party as Lua writes one: a list of heroes' names, or the keys of a party file.
fn party_sheet(mut party: Value) -> Result<PartySheet, String> {
    if let Ok(names) = serde_json::from_value::<Vec<String>>(party.clone()) {
        let heroes = names.into_iter().map(|name| HeroSheet { name, ..HeroSheet::default() }).collect();
        return Ok(PartySheet { heroes, ..PartySheet::default() });
    }
    // Lua cannot tell an empty list from an empty record.
    for hero in party.get_mut("heroes").and_then(Value::as_array_mut).into_iter().flatten() {
        for key in ["gear", "equip", "arts", "spells", "skills"] {
            hero.get_mut(key).filter(|list| **list == json!({})).into_iter().for_each(|list| *list = json!([]));
        }
    }
    serde_json::from_value(party).map_err(|error| format!("`party`: {error}"))
}

impl LuaDriver {
    /// A driver and the console that drives it. Fights that Lua starts are played with `options`.
    pub(crate) fn open(game: &Game, options: ArenaOptions) -> Result<(Rc<LuaDriver>, Console), Diagnostic> {
        let cancel = Arc::clone(&options.cancel);
        let (fights, last_used, started, arenas) = Default::default();
        let driver =
            Rc::new(LuaDriver { game: RefCell::new(game.clone()), options, fights, last_used, started, arenas });
        Ok((Rc::clone(&driver), Console::new(Arc::clone(game.program()), driver, cancel)?))
    }

    /// Has `start` use another game from now on.
    pub(crate) fn replace_game(&self, game: &Game) {
        self.game.replace(game.clone());
        self.arenas.take();
    }

    /// Puts `fight` within Lua's reach, under the number that `drive` is given. It is always the same number, so
    /// handles from an earlier loan still work.
    pub(crate) fn lend<T>(&self, fight: Fight, drive: impl FnOnce(usize) -> T) -> (Fight, T) {
        let (arena, seed) = (fight.arena.clone(), fight.seed);
        self.fights.borrow_mut().insert(LENT, fight);
        let result = drive(LENT);
        let fight = self.fights.borrow_mut().remove(&LENT);
        (fight.unwrap_or_else(|| arena.replay(seed, &Default::default()).0), result)
    }

    /// Drops the fights that Lua started, and gives back the one that it used last.
    pub(crate) fn clear(&self) -> Option<Fight> {
        self.fights.take().remove(&self.last_used.get())
    }

    fn start(&self, arguments: &[Value]) -> Result<usize, String> {
        let name = arguments.first().and_then(Value::as_str).ok_or("`start` needs the name of a fight")?;
        let mut fields = options_of(arguments.get(1), &["level", "seed", "round", "policy", "party", "storage"])?;
        let options: StartOptions =
            serde_json::from_value(fields.clone().into()).map_err(|error| format!("`start`: {error}"))?;
        fields.shift_remove("seed");
        let key = json!([name, fields]).to_string();
        let kept = self.arenas.borrow().get(&key).cloned();
        let arena = kept.map_or_else(|| self.prepare(name, &options), Ok)?;
        let mut fight = arena.start(options.seed.unwrap_or(1));
        let (mut arenas, mut fights) = (self.arenas.borrow_mut(), self.fights.borrow_mut());
        if arenas.len() >= MAX_ARENAS_KEPT {
            arenas.clear();
        }
        arenas.insert(key, arena);
        let opened = fight.play_to_round(options.round.unwrap_or(1));
        let number = self.started.get() + 1;
        self.started.set(number);
        self.last_used.set(number);
        fights.insert(number, fight);
        fights.retain(|held, _| *held == LENT || held + MAX_FIGHTS_HELD > number);
        opened.map(|()| number).map_err(|fault| fault.brief())
    }

    fn prepare(&self, name: &str, options: &StartOptions) -> Result<Arena, String> {
        let game = self.game.borrow();
        let mut setup = Setup::new(name);
        (setup.level, setup.party) = (options.level, options.party.clone().map(party_sheet).transpose()?);
        let mut opening = game.opening(&setup).map_err(|fault| fault.brief())?;
        opening.campaign.storage.extend(game.world().main.clone().zip(options.storage.clone()));
        Arena::new(&game, opening, ArenaOptions { policy: options.policy.clone(), ..self.options.clone() })
            .map_err(|fault| fault.brief())
    }
}

impl Driver for LuaDriver {
    fn request(&self, operation: &str, number: usize, arguments: &[Value]) -> Result<Vec<Value>, String> {
        if operation == "start" {
            return self.start(arguments).map(|number| vec![number.into()]);
        }
        let mut fights = self.fights.borrow_mut();
        let gone = || format!("this fight is gone: only the last {MAX_FIGHTS_HELD} that were started are kept");
        let fight = fights.get_mut(&number).ok_or_else(gone)?;
        self.last_used.set(number);
        answer(fight, operation, arguments).map_err(|Refusal(message)| message)
    }
}

struct Refusal(String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Refusal(error.brief())
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Refusal(message)
    }
}

fn answer(fight: &mut Fight, operation: &str, arguments: &[Value]) -> Result<Vec<Value>, Refusal> {
    let text = |place: usize| arguments.get(place).and_then(Value::as_str).unwrap_or_default();
    let receiver = |fight: &Fight| actor_id(arguments.first())?.map(|id| fight.battle.require(id)).transpose();
    let outcome = |fight: &Fight| fight.outcome().map(|outcome| outcome.name()).into();
    Ok(vec![match operation {
        "battle" => json!({ "$actor": "" }),
        "round" => fight.round().into(),
        "seed" => fight.seed.into(),
        "outcome" => outcome(fight),
        "storage" => {
            let mut storage = fight.read_only(|scripts, battle| scripts.storage_now(battle))?;
            fight.game().world().main.as_ref().and_then(|main| storage.remove(main)).unwrap_or_else(|| json!({}))
        }
        "actor" if fight.battle.find(text(0)).is_none() => event_filter::refuse_misspelt_actor(fight, text(0))?.into(),
        "actor" | "global" => fight.battle.find(text(0)).map(|actor| fight.battle.actor_value(actor)).into(),
        "events" => event_filter::matching(fight, arguments.first())?.into(),
        "order" => {
            let hero = actor_id(arguments.first())?.unwrap_or_default();
            return Ok(fight.order(hero, arguments.get(1).unwrap_or(&Value::Null)).map(|()| Vec::new())?);
        }
        "play" => play(fight, arguments.first()).map(|()| outcome(fight))?,
        "names" => {
            let actor = receiver(fight)?;
            fight.read_only(|scripts, battle| scripts.member_names(battle, actor))?.into()
        }
        "read" => {
            let actor = receiver(fight)?;
            return Ok(match fight.read_only(|scripts, battle| scripts.read(battle, actor, text(1)))? {
                Member::Method => vec![true.into()],
                Member::Field(value) => vec![false.into(), value],
            });
        }
        "invoke" => {
            return Ok(fight.call(actor_id(arguments.first())?, text(1), arguments.get(2..).unwrap_or_default())?);
        }
        _ => return Err(format!("no such request: {operation}").into()),
    }])
}

fn play(fight: &mut Fight, options: Option<&Value>) -> Result<(), Refusal> {
    let options = options_of(options, &["rounds", "steps"])?;
    let count = |key: &str| {
        options.get(key).map(|count| count.as_u64().ok_or_else(|| format!("`{key}` must be a whole number from 0 up")))
    };
    let (rounds, steps) = (count("rounds").transpose()?, count("steps").transpose()?);
    if let Some(rounds) = rounds {
        fight.play_to_round(fight.round().max(1) + rounds.min(LAST_ROUND.into()) as u32)?;
    }
    for _ in 0..steps.unwrap_or(if rounds.is_some() { 0 } else { u64::MAX }) {
        if fight.outcome().is_some() {
            break;
        }
        fight.auto_step()?;
    }
    Ok(())
}
