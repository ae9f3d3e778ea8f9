//! The fights that a test, a set-up script or a prompt drives from Lua.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Arena, ArenaOptions, Error, Fight, Game, HeroSheet, PartySheet, Setup, event_filter};
use crate::battle::{ActorId, Fields, LAST_ROUND, Outcome};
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
    last_used: Cell<usize>,
    /// How many fights Lua has started.
    started: Cell<usize>,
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

/// A table of options whose keys are all `known`. Nil stands for an empty table.
fn options_of(argument: Option<&Value>, known: &[&str]) -> Result<Fields, String> {
    let fields = match argument {
        None | Some(Value::Null) => Fields::new(),
        Some(value) => value.as_object().cloned().ok_or("the options must be a table of named keys")?,
    };
    if let Some(unknown_key) = fields.keys().find(|key| !known.contains(&key.as_str())) {
        return Err(text::unknown("key", unknown_key, known));
    }
    Ok(fields)
}

/// The id of an actor that is given as a handle or by id. The handle of the battle has an empty id, and gives `None`.
fn actor_id(value: Option<&Value>) -> Result<Option<&str>, String> {
    let id =
        value.and_then(|value| value.get("$actor").unwrap_or(value).as_str()).ok_or("expected an actor or its id")?;
    Ok(if id.is_empty() { None } else { Some(id) })
}

/// A party as Lua writes one: a list of heroes' names, or the keys of a party file.
fn party_sheet(party: Value) -> Result<PartySheet, String> {
    if let Ok(names) = serde_json::from_value::<Vec<String>>(party.clone()) {
        let heroes = names.into_iter().map(|name| HeroSheet { name, ..HeroSheet::default() }).collect();
        return Ok(PartySheet { heroes, ..PartySheet::default() });
    }
    PartySheet::from_json(party)
}

impl LuaDriver {
    /// A driver and the console that drives it. Fights that Lua starts are played with `options`.
    pub(crate) fn open(game: &Game, options: ArenaOptions) -> Result<(Rc<LuaDriver>, Console), Diagnostic> {
        let cancel = Arc::clone(&options.cancel);
        let driver = Rc::new(LuaDriver {
            game: RefCell::new(game.clone()),
            options,
            fights: RefCell::default(),
            last_used: Cell::new(LENT),
            started: Cell::new(0),
            arenas: RefCell::default(),
        });
        let console = Console::new(Arc::clone(game.program()), driver.clone(), cancel)?;
        console.report_to(driver.options.observer.as_ref())?;
        Ok((driver, console))
    }

    /// Has `start` use another game from now on.
    pub(crate) fn replace_game(&self, game: &Game) {
        self.game.replace(game.clone());
        self.arenas.take();
    }

    /// Puts `fight` within Lua's reach, under the number that `drive` is given. The number never changes, so
    /// handles from an earlier loan still work.
    pub(crate) fn lend<T>(&self, fight: Fight, drive: impl FnOnce(usize) -> T) -> (Fight, T) {
        let arena = fight.arena.clone();
        let seed = fight.seed;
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
        // One arena serves every seed.
        fields.shift_remove("seed");
        let arena = self.kept_or_new_arena(json!([name, fields]).to_string(), name, &options)?;
        let mut fight = arena.start(options.seed.unwrap_or(1));
        let played = fight.play_to_round(options.round.unwrap_or(1));
        // A fight that has faulted is held too, so that a failing test can be opened at its fault.
        let number = self.hold(fight);
        played.map_err(|fault| fault.brief())?;
        Ok(number)
    }

    /// Keeps a fight that Lua has started, and gives its number.
    fn hold(&self, fight: Fight) -> usize {
        let number = self.started.get() + 1;
        self.started.set(number);
        self.last_used.set(number);
        let mut fights = self.fights.borrow_mut();
        fights.insert(number, fight);
        fights.retain(|held, _| *held == LENT || held + MAX_FIGHTS_HELD > number);
        number
    }

    fn kept_or_new_arena(&self, key: String, name: &str, options: &StartOptions) -> Result<Arena, String> {
        if let Some(arena) = self.arenas.borrow().get(&key) {
            return Ok(arena.clone());
        }
        let arena = self.prepare(name, options)?;
        let mut arenas = self.arenas.borrow_mut();
        if arenas.len() >= MAX_ARENAS_KEPT {
            arenas.clear();
        }
        arenas.insert(key, arena.clone());
        Ok(arena)
    }

    fn prepare(&self, name: &str, options: &StartOptions) -> Result<Arena, String> {
        let game = self.game.borrow();
        let mut setup = Setup::new(name);
        setup.level = options.level;
        if let Some(party) = &options.party {
            setup.party = Some(party_sheet(party.clone())?);
        }
        let mut opening = game.opening(&setup).map_err(|fault| fault.brief())?;
        if let Some(main_pack) = &game.world().main
            && let Some(storage) = &options.storage
        {
            opening.campaign.storage.insert(main_pack.clone(), storage.clone());
        }
        Arena::new(&game, opening, ArenaOptions { policy: options.policy.clone(), ..self.options.clone() })
            .map_err(|fault| fault.brief())
    }
}

impl Driver for LuaDriver {
    fn request(&self, operation: &str, number: usize, arguments: &[Value]) -> Result<Vec<Value>, String> {
        if operation == "start" {
            let new_number = self.start(arguments)?;
            return Ok(vec![new_number.into()]);
        }
        let mut fights = self.fights.borrow_mut();
        let gone = || format!("this fight is gone: only the last {MAX_FIGHTS_HELD} that were started are kept");
        let fight = fights.get_mut(&number).ok_or_else(gone)?;
        self.last_used.set(number);
        answer(fight, operation, arguments).map_err(|Refusal(message)| message)
    }
}

/// The message of a request that failed, which Lua raises as an error.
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

/// Answers one request of the console's Lua about a fight, with the values that the Lua call returns.
fn answer(fight: &mut Fight, operation: &str, arguments: &[Value]) -> Result<Vec<Value>, Refusal> {
    let text_at = |index: usize| arguments.get(index).and_then(Value::as_str).unwrap_or_default();
    let values = match operation {
        "battle" => vec![json!({ "$actor": "" })],
        "round" => vec![fight.round().into()],
        "seed" => vec![fight.seed.into()],
        "outcome" => vec![outcome_name(fight)],
        "storage" => vec![main_storage(fight)?],
        "actor" => {
            let handle = actor_handle(fight, text_at(0));
            if handle.is_null() {
                event_filter::refuse_misspelt_actor(fight, text_at(0))?;
            }
            vec![handle]
        }
        // Any unknown global is looked up as an actor, so a near miss is no error here.
        "global" => vec![actor_handle(fight, text_at(0))],
        "events" => vec![event_filter::matching(fight, arguments.first())?.into()],
        "order" => {
            let hero = actor_id(arguments.first())?.unwrap_or_default();
            fight.order(hero, arguments.get(1).unwrap_or(&Value::Null))?;
            Vec::new()
        }
        "play" => {
            play(fight, arguments.first())?;
            vec![outcome_name(fight)]
        }
        "names" => {
            let actor = receiver(fight, arguments)?;
            vec![fight.read_only(|scripts, battle| scripts.member_names(battle, actor))?.into()]
        }
        // The first value says whether the member is a method.
        "read" => {
            let actor = receiver(fight, arguments)?;
            match fight.read_only(|scripts, battle| scripts.read(battle, actor, text_at(1)))? {
                Member::Method => vec![true.into()],
                Member::Field(value) => vec![false.into(), value],
            }
        }
        "invoke" => fight.call(actor_id(arguments.first())?, text_at(1), arguments.get(2..).unwrap_or_default())?,
        _ => return Err(format!("no such request: {operation}").into()),
    };
    Ok(values)
}

/// The actor that a request's first argument names, or `None` for the battle.
fn receiver(fight: &Fight, arguments: &[Value]) -> Result<Option<ActorId>, String> {
    let Some(id) = actor_id(arguments.first())? else { return Ok(None) };
    fight.battle.require(id).map(Some)
}

/// The handle of the actor with this id, or null.
fn actor_handle(fight: &Fight, id: &str) -> Value {
    match fight.battle.find(id) {
        Some(actor) => fight.battle.actor_value(actor),
        None => Value::Null,
    }
}

fn outcome_name(fight: &Fight) -> Value {
    fight.outcome().map(Outcome::name).into()
}

/// The main pack's `storage` as it stands.
fn main_storage(fight: &mut Fight) -> Result<Value, Error> {
    let mut by_pack = fight.read_only(|scripts, battle| scripts.storage_now(battle))?;
    let storage = fight.game().world().main.as_ref().and_then(|main_pack| by_pack.remove(main_pack));
    Ok(storage.unwrap_or_else(|| json!({})))
}

/// Auto-plays some `rounds` and then some `steps`. With neither option, plays to the end.
fn play(fight: &mut Fight, options: Option<&Value>) -> Result<(), Refusal> {
    let options = options_of(options, &["rounds", "steps"])?;
    let rounds = count_option(&options, "rounds")?;
    let steps = count_option(&options, "steps")?;
    if let Some(rounds) = rounds {
        let rounds = rounds.min(LAST_ROUND.into()) as u32;
        fight.play_to_round(fight.round().max(1) + rounds)?;
    }
    let default_steps = if rounds.is_some() { 0 } else { u64::MAX };
    for _ in 0..steps.unwrap_or(default_steps) {
        if fight.outcome().is_some() {
            break;
        }
        fight.auto_step()?;
    }
    Ok(())
}

fn count_option(options: &Fields, key: &str) -> Result<Option<u64>, String> {
    let Some(value) = options.get(key) else { return Ok(None) };
    let count = value.as_u64().ok_or_else(|| format!("`{key}` must be a whole number from 0 up"))?;
    Ok(Some(count))
}
