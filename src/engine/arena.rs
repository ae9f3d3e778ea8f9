//! One fight made ready on one thread: everything but the seed.

use std::rc::Rc;
use std::sync::Arc;

use super::system::{Lineup, PreparedLineup};
use super::{Campaign, Error, Fight, Game, History, LuaDriver, Player, PlayerChoice, Setup, Stop};
use crate::battle::{Battle, BattleConfig, Event, Hooks, Streams};
use crate::script::{CallbackId, Cancel, Console, Cost, Pool, Scripts, SetupFile, Storage};
use crate::text;

/// With the game and a seed, this is all that decides how a fight begins.
#[derive(Clone)]
pub(crate) struct Opening {
    /// The fight's name, as the user gave it.
    pub(crate) fight: String,
    pub(crate) lineup: Arc<dyn Lineup>,
    /// The level that the user asked for.
    pub(crate) asked_level: Option<u8>,
    /// The level of a party that gives none.
    pub(crate) suited_level: u8,
    pub(crate) campaign: Campaign,
    /// The campaign comes from a save, so learning is checked as it begins and its progress decides gates.
    pub(crate) resumed: bool,
}

impl Opening {
    pub(crate) fn new(fight: String, lineup: Arc<dyn Lineup>, campaign: Campaign) -> Opening {
        Opening { fight, asked_level: None, suited_level: lineup.suited_level(), lineup, campaign, resumed: false }
    }

    /// Whether `other`, of the same game, begins the same.
    pub(crate) fn is_same(&self, other: &Opening) -> bool {
        (&self.fight, self.asked_level, &self.campaign) == (&other.fight, other.asked_level, &other.campaign)
    }

    /// The party's highest level. A fight that brings its own party has one only if it was asked for.
    pub(crate) fn level(&self) -> Option<u8> {
        self.lineup.party_level(self)
    }
}

/// How fights are played, as opposed to what they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct ArenaOptions {
    pub(crate) policy: Option<String>,
    /// Gives the orders that a policy does not.
    pub(crate) player: Option<Arc<dyn PlayerChoice>>,
    /// The name and text of a set-up script.
    pub(crate) script: Option<(String, String)>,
    /// Keep the reasons behind choices and hits, and what a display must redraw.
    pub(crate) explaining: bool,
    /// Count each callback's steps and time.
    pub(crate) profiling: bool,
    pub(crate) cancel: Cancel,
}

impl ArenaOptions {
    /// Who gives the orders: a policy's name, a player's, or `auto`.
    pub(crate) fn player_name(&self) -> &str {
        self.policy.as_deref().or(self.player.as_ref().map(|player| player.name())).unwrap_or("auto")
    }

    /// The same for people, which tells a policy from a player of its name.
    pub(crate) fn played_by(&self) -> String {
        match self.policy.as_deref().filter(|name| *name != "auto") {
            Some(name) => format!("policy {name}"),
            None => self.player_name().to_owned(),
        }
    }
}

/// A fight ready to start from any seed. It keeps its Lua VM from one start to the next, and stays on its thread.
#[derive(Clone)]
pub struct Arena {
    parts: Rc<Parts>,
}

struct Parts {
    game: Game,
    opening: Opening,
    options: ArenaOptions,
    prepared: Rc<dyn PreparedLineup>,
    policy: Option<CallbackId>,
    player: Option<Arc<dyn Player>>,
    auto_play_draws: bool,
    cues: Vec<Event>,
    config: Rc<BattleConfig>,
    pool: Rc<Pool>,
    storage: Rc<Storage>,
    script: Option<SetupScript>,
}

struct SetupScript {
    driver: Rc<LuaDriver>,
    console: Console,
    file: SetupFile,
}

impl Arena {
    pub(crate) fn new(game: &Game, opening: Opening, options: ArenaOptions) -> Result<Arena, Error> {
        let program = game.program();
        let policy = options.policy.as_deref().filter(|name| *name != "auto").map(|name| {
            let known = program.policy_names().chain(["auto"]);
            program.find_policy(name).ok_or_else(|| Error::usage(text::unknown("policy", name, known)))
        });
        let prepared = opening.lineup.prepare(&opening)?;
        let script = options.script.as_ref().map(|(label, text)| {
            let (driver, console) =
                LuaDriver::open(game, ArenaOptions { cancel: Arc::clone(&options.cancel), ..Default::default() })?;
            console.load_file(label, text).map(|file| SetupScript { driver, console, file })
        });
        let parts = Rc::new(Parts {
            game: game.clone(),
            policy: policy.transpose()?,
            player: options.player.as_ref().map(|player| player.prepare(game, &opening, &options)).transpose()?,
            auto_play_draws: prepared.auto_play_draws(),
            cues: prepared.cues(),
            config: Rc::new(prepared.config()),
            pool: Rc::new(prepared.script_pool(&options)),
            prepared,
            storage: Rc::new(opening.campaign.storage.clone()),
            script: script.transpose()?,
            opening,
            options,
        });
        Ok(Arena { parts })
    }

    pub(crate) fn game(&self) -> &Game {
        &self.parts.game
    }

    pub(crate) fn opening(&self) -> &Opening {
        &self.parts.opening
    }

    pub(crate) fn options(&self) -> &ArenaOptions {
        &self.parts.options
    }

    /// Seats both sides. A script's fault on the way is kept, and returned by the first call that plays.
    pub fn start(&self, seed: u64) -> Fight {
        let mut fight = self.seat(seed, None);
        fight.begin();
        match &self.parts.script {
            Some(SetupScript { driver, console, file }) if fight.fault().is_none() => {
                let (mut fight, ran) = driver.lend(fight, |number| console.run_file(file, number));
                fight.debug_output.extend(console.take_output());
                if let Err(fault) = ran {
                    fight.fail_unless_failed(fault.into());
                }
                fight
            }
            _ => fight,
        }
    }

    /// The same with `hooks`, written in Rust, in place of the packs' scripts.
    pub fn start_with(&self, seed: u64, hooks: Rc<dyn Hooks>) -> Fight {
        let mut fight = self.seat(seed, Some(hooks));
        fight.begin();
        fight
    }

    /// Plays a history from the start. No policy or set-up script runs: what they did is in the history.
    pub(crate) fn replay(&self, seed: u64, history: &History) -> (Fight, Option<Stop>) {
        let mut fight = self.seat(seed, None);
        let stop = fight.follow(history).err();
        (fight, stop)
    }

    fn seat(&self, seed: u64, native: Option<Rc<dyn Hooks>>) -> Fight {
        let parts = &self.parts;
        let scripts = Rc::new(Scripts::new(&parts.pool, &parts.storage));
        let rules = Rc::clone(&parts.prepared).rules(&scripts);
        let is_native = native.is_some();
        let hooks = native.unwrap_or_else(|| scripts.clone());
        let (config, streams) = (Rc::clone(&parts.config), Streams::split(seed));
        let mut battle = Battle::new(rules.ruleset(), hooks, config, streams);
        battle.explanations = parts.options.explaining.then(Box::default);
        Fight::new(self.clone(), seed, battle, scripts, rules, is_native)
    }

    pub(crate) fn policy(&self) -> Option<CallbackId> {
        self.parts.policy
    }

    pub(crate) fn player(&self) -> Option<Arc<dyn Player>> {
        self.parts.player.clone()
    }

    pub(crate) fn cues(&self) -> &[Event] {
        &self.parts.cues
    }

    pub(crate) fn auto_play_draws(&self) -> bool {
        self.parts.auto_play_draws
    }

    /// Scripts for something other than a fight, such as an encounter roll.
    pub(crate) fn standalone_scripts(
        game: &Game,
        ruleset: Option<usize>,
        storage: &Storage,
        cancel: Cancel,
    ) -> Scripts {
        Scripts::new(&Rc::new(Pool::new(Arc::clone(game.program()), ruleset, false, cancel)), &Rc::new(storage.clone()))
    }

    /// What each callback has cost in this arena's finished and dropped fights, in the program's order.
    pub(crate) fn costs(&self) -> Vec<Cost> {
        self.parts.pool.costs()
    }

    /// The fight's name for people.
    pub(crate) fn title(&self) -> &str {
        self.opening().lineup.title()
    }

    /// The highest level of the campaign's party, if that is who fights.
    pub(crate) fn level(&self) -> Option<u8> {
        self.parts.prepared.level()
    }

    /// The unpublished figures that this fight may lean on.
    pub(crate) fn stand_ins(&self) -> Vec<String> {
        self.parts.prepared.stand_ins()
    }

    /// Notes on what was chosen for the user, and on which unpublished figures the fight leans.
    pub(crate) fn assumptions(&self, setup: &Setup) -> Vec<String> {
        let level = self.level().filter(|_| setup.leaves_level_open() && !self.opening().resumed);
        let how = if self.opening().lineup.stated_level().is_some() { "is intended for" } else { "suits" };
        let level = level.map(|level| format!("level {level} {how} this fight; choose another with --level"));
        level.into_iter().chain(stand_in_note(&self.stand_ins())).collect()
    }
}

pub(crate) fn stand_in_note(stand_ins: &[String]) -> Option<String> {
    (!stand_ins.is_empty()).then(|| format!("leans on stand-in figures: {}", stand_ins.join("; ")))
}
