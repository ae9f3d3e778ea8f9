//! One fight made ready on one thread: everything but the seed.

use std::rc::Rc;
use std::sync::Arc;

use super::learning::Learned;
use super::{Bout, Campaign, Error, Fight, Game, History, LuaDriver, Stop};
use crate::battle::{Battle, Event, Hooks, Ruleset, Setting, Streams, Wave};
use crate::compile::Lineup;
use crate::pack::Diagnostic;
use crate::retail::{Conditions, PreparedFight, Retail};
use crate::script::{CallbackId, Cancel, Console, Cost, LuaRules, Pool, Scripts, SetupFile, Storage};
use crate::text;

/// With the game and a seed, this is all that decides how a fight begins.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    /// The fight's name, as the user gave it.
    pub(crate) fight: String,
    pub(crate) bout: Bout,
    /// Replaces the level of a Lua ruleset's party.
    pub(crate) creature_level: Option<u8>,
    pub(crate) campaign: Campaign,
    /// The campaign comes from a save, so learning is checked as it begins and its progress decides gates.
    pub(crate) resumed: bool,
}

/// How fights are played, as opposed to what they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct ArenaOptions {
    pub(crate) policy: Option<String>,
    /// The name and text of a set-up script.
    pub(crate) script: Option<(String, String)>,
    /// Keep the reasons behind choices and hits.
    pub(crate) explaining: bool,
    /// Count each callback's steps and time.
    pub(crate) profiling: bool,
    pub(crate) cancel: Cancel,
}

/// A fight ready to start from any seed. It keeps its Lua VM from one start to the next, and stays on its thread.
#[derive(Clone)]
pub struct Arena(pub(super) Rc<Prepared>);

pub(crate) struct Prepared {
    pub(crate) game: Game,
    pub(crate) opening: Opening,
    pub(crate) options: ArenaOptions,
    /// `None` under a Lua ruleset.
    pub(crate) stage: Option<Rc<PreparedFight>>,
    pub(super) policy: Option<CallbackId>,
    pub(super) learned_on_load: Vec<Learned>,
    /// The stage and the music.
    pub(super) cues: Vec<Event>,
    setting: Rc<Setting>,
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
        let (setting, stage, learned_on_load, lua_fight) = match &opening.bout {
            Bout::Retail(lineup) => {
                let (stage, learned) = stage_for(game, &opening, lineup)?;
                (program.setting(stage.party_templates(), lineup.waves.clone()), Some(Rc::new(stage)), learned, None)
            }
            Bout::Lua(place) => {
                let fight = &program.fights[*place];
                let waves = vec![Wave { monsters: fight.monsters.clone(), refill: None }];
                (program.setting(fight.party.clone(), waves), None, Vec::new(), Some(*place))
            }
        };
        let script = options.script.as_ref().map(|(label, text)| {
            let (driver, console) =
                LuaDriver::open(game, ArenaOptions { cancel: Arc::clone(&options.cancel), ..Default::default() })?;
            console.load_file(label, text).map(|file| SetupScript { driver, console, file })
        });
        let cues = match &opening.bout {
            Bout::Retail(lineup) => {
                lineup.cues.iter().map(|(kind, fields)| Event::other(kind, fields.clone())).collect()
            }
            Bout::Lua(_) => Vec::new(),
        };
        Ok(Arena(Rc::new(Prepared {
            game: game.clone(),
            stage,
            policy: policy.transpose()?,
            learned_on_load,
            cues,
            setting: Rc::new(setting),
            pool: Rc::new(Pool::new(Arc::clone(program), lua_fight, options.profiling, Arc::clone(&options.cancel))),
            storage: Rc::new(opening.campaign.storage.clone()),
            script: script.transpose()?,
            opening,
            options,
        })))
    }

    pub(crate) fn game(&self) -> &Game {
        &self.0.game
    }

    pub(crate) fn opening(&self) -> &Opening {
        &self.0.opening
    }

    pub(crate) fn options(&self) -> &ArenaOptions {
        &self.0.options
    }

    /// Seats both sides. A script's fault on the way is kept, and returned by the first call that plays.
    pub fn start(&self, seed: u64) -> Fight {
        let mut fight = self.seat(seed, None);
        fight.begin();
        match &self.0.script {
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
        let prepared = &self.0;
        let scripts = Rc::new(Scripts::new(&prepared.pool, &prepared.storage, prepared.options.explaining));
        let retail = prepared.stage.as_ref().map(|stage| Rc::new(Retail::new(Rc::clone(stage))));
        let rules: Rc<dyn Ruleset> = match &retail {
            Some(retail) => retail.clone(),
            None => Rc::new(LuaRules::new(Rc::clone(&scripts), prepared.opening.creature_level.map(i64::from))),
        };
        let is_native = native.is_some();
        let hooks = native.unwrap_or_else(|| scripts.clone());
        let mut battle = Battle::new(rules, hooks, Rc::clone(&prepared.setting), Streams::split(seed));
        battle.explanations = prepared.options.explaining.then(Box::default);
        Fight::new(self.clone(), seed, battle, scripts, retail, is_native)
    }

    /// Scripts for something other than a fight, such as an encounter roll.
    pub(crate) fn standalone_scripts(game: &Game, storage: &Storage, cancel: Cancel) -> Scripts {
        Scripts::new(
            &Rc::new(Pool::new(Arc::clone(game.program()), None, false, cancel)),
            &Rc::new(storage.clone()),
            false,
        )
    }

    /// What each callback has cost in this arena's finished and dropped fights, in the program's order.
    pub(crate) fn costs(&self) -> Vec<Cost> {
        self.0.pool.costs()
    }

    pub(crate) fn lineup(&self) -> Option<&Lineup> {
        match &self.0.opening.bout {
            Bout::Retail(lineup) => Some(lineup),
            Bout::Lua(_) => None,
        }
    }

    /// The fight's name for people.
    pub(crate) fn title(&self) -> &str {
        match &self.0.opening.bout {
            Bout::Retail(lineup) => &lineup.label,
            Bout::Lua(place) => &self.game().program().fights[*place].name,
        }
    }

    /// The highest level among the heroes, under the retail rules.
    pub(crate) fn level(&self) -> Option<u8> {
        self.0.stage.as_ref().map(|stage| stage.party.highest_level())
    }

    /// The unpublished figures that this fight may lean on.
    pub(crate) fn stand_ins(&self) -> Vec<String> {
        let (Some(stage), Some(lineup)) = (&self.0.stage, self.lineup()) else { return Vec::new() };
        let program = self.game().program();
        let monsters = program.with_summons(lineup.monsters());
        stage.stand_ins(monsters.iter().copied(), program.listed_spells(&monsters))
    }
}

fn stage_for(game: &Game, opening: &Opening, lineup: &Lineup) -> Result<(PreparedFight, Vec<Learned>), Error> {
    let (world, progress) = (game.world(), &opening.campaign.progress);
    if progress.bars(lineup) {
        let refusal = format!("`{}` can be fought only once, and this party has beaten it", lineup.key);
        return Err(Diagnostic::error(refusal)
            .help("fight it without the save, or start over with --new-game-plus")
            .into());
    }
    let mut party = opening.campaign.party.clone();
    let progress = Some(progress).filter(|_| opening.resumed);
    let learned = if opening.resumed { world.teach(&mut party, progress) } else { Vec::new() };
    let scaling = world.scaling_of(lineup);
    let conditions = Conditions {
        scripted: lineup.scripted,
        scaling: scaling.map(|scaling| scaling.at(party.highest_level())).filter(|thousandths| *thousandths != 1000),
        scaled_rewards: scaling.is_some_and(|scaling| scaling.rewards),
        reward_items: lineup.reward_items.clone(),
        reward_gold: lineup.reward_gold,
        captures: world.open_captures(&party, progress),
    };
    Ok((PreparedFight::new(Arc::clone(&world.content), party, conditions), learned))
}
