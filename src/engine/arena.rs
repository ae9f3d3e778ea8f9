//! One fight made ready on one thread: everything but the seed.

use std::rc::Rc;
use std::sync::Arc;

use super::lineup::{Lineup, PreparedLineup};
use super::route::Arrivals;
use super::{
    Campaign, Error, Fight, Game, History, LuaDriver, Overrule, PartySheet, Player, PlayerChoice, Setup, Stop,
};
use crate::battle::{Battle, Event, Hooks, Streams};
use crate::pack::Diagnostic;
use crate::script::{CallbackId, Cancel, Console, Cost, Observer, Pool, Scripts, SetupFile, Storage};
use crate::text;

/// The name that stands for the game's own auto-play, in place of a policy's or a player's.
const AUTO_PLAY: &str = "auto";

/// With the game and a seed, this is all that decides how a fight begins.
#[derive(Clone)]
pub(crate) struct Opening {
    /// The fight's name, as the user gave it.
    pub(crate) fight: String,
    pub(crate) lineup: Arc<Lineup>,
    /// The level that the user asked for.
    pub(crate) asked_level: Option<u8>,
    /// The level of a party that gives none.
    pub(crate) suited_level: u8,
    pub(crate) campaign: Campaign,
    /// The campaign comes from a save. Learning is then checked as the fight begins, and progress decides the gates.
    pub(crate) resumed: bool,
    /// What the opening was made from, if it was made from a set-up. A search opens it again at other levels.
    pub(crate) setup: Option<Arc<Setup>>,
    /// Each seed has a party of its own, which has come by a route. `campaign` is then a typical one.
    pub(crate) arrivals: Option<Arrivals>,
    /// What the user should know of a party that comes from the set-up's save.
    pub(crate) notes: Vec<String>,
}

impl Opening {
    pub(crate) fn new(fight: String, lineup: Arc<Lineup>, campaign: Campaign) -> Opening {
        let suited_level = lineup.suited_level;
        Opening {
            fight,
            asked_level: None,
            suited_level,
            lineup,
            campaign,
            resumed: false,
            setup: None,
            arrivals: None,
            notes: Vec::new(),
        }
    }

    /// Whether a fight begins from `other` just as from this opening. Both must be of one game.
    pub(crate) fn is_same(&self, other: &Opening) -> bool {
        // A party has its level written in it, however that level was chosen.
        let has_same_level = self.own_party().is_some() || self.asked_level == other.asked_level;
        self.fight == other.fight && self.campaign == other.campaign && has_same_level
    }

    /// The campaign's party, unless it is another game's. A walk may meet a fight of another game.
    pub(crate) fn own_party(&self) -> Option<&PartySheet> {
        self.campaign.party.as_deref().filter(|party| self.lineup.system.owns(party))
    }

    /// The party's highest level. For a fight that brings its own party, it is the level asked for or stated.
    pub(crate) fn level(&self) -> Option<u8> {
        let kept_level = self.own_party().and_then(PartySheet::highest_level);
        kept_level.or(self.asked_level).or(self.lineup.stated_level)
    }
}

/// How fights are played, as opposed to what they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct ArenaOptions {
    pub(crate) policy: Option<String>,
    /// Gives the orders that a policy does not.
    pub(crate) player: Option<Arc<dyn PlayerChoice>>,
    /// Each may change the order that the policy, the player or auto-play has chosen. The last has the last word.
    pub(crate) overrules: Vec<Arc<dyn Overrule>>,
    /// The name and text of a set-up script.
    pub(crate) script: Option<(String, String)>,
    /// Keep the reasons behind choices and hits, and what a display must redraw.
    pub(crate) explaining: bool,
    /// Count each callback's steps and time.
    pub(crate) profiling: bool,
    /// Watches the author's lines, for coverage or for the debugger.
    pub(crate) observer: Option<Arc<Observer>>,
    pub(crate) cancel: Cancel,
}

impl ArenaOptions {
    /// Who gives the orders: a policy's name, a player's, or `auto`.
    pub(crate) fn player_name(&self) -> &str {
        match (&self.policy, &self.player) {
            (Some(policy), _) => policy,
            (None, Some(player)) => player.name(),
            (None, None) => AUTO_PLAY,
        }
    }

    /// Who gives the orders, in words that tell a policy from a player of the same name.
    pub(crate) fn played_by(&self) -> String {
        match self.scripted_policy() {
            Some(name) => format!("policy {name}"),
            None => self.player_name().to_owned(),
        }
    }

    /// See [`Overrule::forgone`].
    pub(crate) fn forgone(&self) -> Option<&str> {
        self.overrules.iter().find_map(|overrule| overrule.forgone())
    }

    /// The policy's name, unless it only asks for auto-play.
    fn scripted_policy(&self) -> Option<&str> {
        self.policy.as_deref().filter(|name| *name != AUTO_PLAY)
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
    prepared: PreparedLineup,
    policy: Option<CallbackId>,
    player: Option<Arc<dyn Player>>,
    storage: Rc<Storage>,
    script: Option<Rc<SetupScript>>,
}

/// A Lua file that runs on each fight before its first round.
struct SetupScript {
    driver: Rc<LuaDriver>,
    console: Console,
    file: SetupFile,
}

impl SetupScript {
    fn load(game: &Game, label: &str, text: &str, cancel: &Cancel) -> Result<SetupScript, Error> {
        let options = ArenaOptions { cancel: Arc::clone(cancel), ..ArenaOptions::default() };
        let (driver, console) = LuaDriver::open(game, options)?;
        let file = console.load_file(label, text)?;
        Ok(SetupScript { driver, console, file })
    }

    /// A fault in the script is kept in the fight.
    fn run_on(&self, fight: Fight) -> Fight {
        let (mut fight, ran) = self.driver.lend(fight, |number| self.console.run_file(&self.file, number));
        fight.debug_output.extend(self.console.take_output());
        if let Err(fault) = ran {
            fight.fail_unless_failed(fault.into());
        }
        fight
    }
}

pub(crate) fn find_policy(game: &Game, name: &str) -> Result<CallbackId, Error> {
    let program = game.program();
    let known = program.policy_names().chain([AUTO_PLAY]);
    program.find_policy(name).ok_or_else(|| Error::usage(text::unknown("policy", name, known)))
}

impl Arena {
    pub(crate) fn new(game: &Game, opening: Opening, options: ArenaOptions) -> Result<Arena, Error> {
        let lineup = &opening.lineup;
        if lineup.is_cleared(&opening.campaign.progress) {
            let refusal = format!("`{}` can be fought only once, and this party has beaten it", lineup.key);
            return Err(Diagnostic::error(refusal).help("fight it without the save, or in a new campaign").into());
        }
        let prepared = (lineup.prepare)(&opening, &options)?;
        if let Some(observer) = &options.observer {
            prepared.script_pool.report_to(observer);
        }
        let policy = match options.scripted_policy() {
            Some(name) => Some(find_policy(game, name)?),
            None => None,
        };
        let player = match &options.player {
            Some(choice) => Some(choice.prepare(game, &opening, &options)?),
            None => None,
        };
        let script = match &options.script {
            Some((label, text)) => Some(Rc::new(SetupScript::load(game, label, text, &options.cancel)?)),
            None => None,
        };
        let storage = Rc::new(opening.campaign.storage.clone());
        let parts = Parts { game: game.clone(), opening, options, prepared, policy, player, storage, script };
        Ok(Arena { parts: Rc::new(parts) })
    }

    /// An arena for the party alone. `lineup` is a [`GameSystem::camp`](super::system::GameSystem::camp).
    pub(super) fn for_field(
        game: &Game,
        lineup: &Arc<Lineup>,
        campaign: Campaign,
        cancel: &Cancel,
    ) -> Result<Arena, Error> {
        let opening = Opening::new(String::new(), Arc::clone(lineup), campaign);
        let options = ArenaOptions { cancel: Arc::clone(cancel), ..ArenaOptions::default() };
        let pool = Pool::for_field(Arc::clone(game.program()), lineup.system.facts().ruleset, Arc::clone(cancel));
        let prepared = PreparedLineup { script_pool: Rc::new(pool), ..(lineup.prepare)(&opening, &options)? };
        let storage = Rc::new(opening.campaign.storage.clone());
        let parts =
            Parts { game: game.clone(), opening, options, prepared, policy: None, player: None, storage, script: None };
        Ok(Arena { parts: Rc::new(parts) })
    }

    /// This arena with another campaign. The two share their VMs, and so their counts of what scripts have cost.
    pub(super) fn with_campaign(&self, campaign: Campaign) -> Result<Arena, Error> {
        let own = &*self.parts;
        let opening = Opening { campaign, arrivals: None, ..own.opening.clone() };
        let script_pool = Rc::clone(&own.prepared.script_pool);
        let parts = Parts {
            game: own.game.clone(),
            prepared: PreparedLineup { script_pool, ..(opening.lineup.prepare)(&opening, &own.options)? },
            storage: Rc::new(opening.campaign.storage.clone()),
            opening,
            options: own.options.clone(),
            policy: own.policy,
            player: own.player.clone(),
            script: own.script.clone(),
        };
        Ok(Arena { parts: Rc::new(parts) })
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
        if let Some(arrivals) = &self.opening().arrivals {
            return self.start_with_arrival(arrivals, seed);
        }
        let mut fight = self.new_fight(seed, None);
        fight.begin();
        match &self.parts.script {
            Some(script) if fight.fault().is_none() => script.run_on(fight),
            _ => fight,
        }
    }

    #[inline(never)]
    fn start_with_arrival(&self, arrivals: &Arrivals, seed: u64) -> Fight {
        match arrivals.party_of(seed).and_then(|campaign| self.with_campaign(campaign)) {
            Ok(arena) => arena.start(seed),
            Err(error) => {
                let mut fight = self.new_fight(seed, None);
                fight.begin();
                fight.fail_unless_failed(error);
                fight
            }
        }
    }

    /// As [`Arena::start`], with `hooks` that are written in Rust in place of the packs' scripts.
    pub fn start_with(&self, seed: u64, hooks: Rc<dyn Hooks>) -> Fight {
        let mut fight = self.new_fight(seed, Some(hooks));
        fight.begin();
        fight
    }

    /// Plays a history from the start. No policy or set-up script runs: what they did is in the history.
    pub(crate) fn replay(&self, seed: u64, history: &History) -> (Fight, Option<Stop>) {
        let mut fight = self.new_fight(seed, None);
        let stop = fight.follow(history).err();
        (fight, stop)
    }

    /// A fight in which nobody is seated yet.
    pub(super) fn new_fight(&self, seed: u64, native_hooks: Option<Rc<dyn Hooks>>) -> Fight {
        let Parts { prepared, storage, options, .. } = &*self.parts;
        let scripts = Rc::new(Scripts::new(&prepared.script_pool, storage));
        let rules = (prepared.new_rules)(&scripts);
        let is_native = native_hooks.is_some();
        let hooks = native_hooks.unwrap_or_else(|| scripts.clone());
        let mut battle = Battle::new(rules.ruleset(), hooks, Rc::clone(&prepared.config), Streams::split(seed));
        if options.explaining {
            battle.explanations = Some(Box::default());
        }
        Fight::new(self.clone(), seed, battle, scripts, rules, is_native)
    }

    pub(crate) fn policy(&self) -> Option<CallbackId> {
        self.parts.policy
    }

    pub(crate) fn player(&self) -> Option<Arc<dyn Player>> {
        self.parts.player.clone()
    }

    pub(crate) fn cues(&self) -> &[Event] {
        &self.parts.prepared.cues
    }

    pub(crate) fn auto_play_draws(&self) -> bool {
        self.parts.prepared.auto_play_draws
    }

    /// Scripts for something other than a fight, such as an encounter roll.
    pub(crate) fn standalone_scripts(
        game: &Game,
        ruleset: Option<usize>,
        storage: &Storage,
        cancel: Cancel,
    ) -> Scripts {
        let pool = Pool::new(Arc::clone(game.program()), ruleset, false, cancel);
        Scripts::new(&Rc::new(pool), &Rc::new(storage.clone()))
    }

    /// What each callback has cost in this arena's finished and dropped fights, in the program's order.
    pub(crate) fn costs(&self) -> Vec<Cost> {
        self.parts.prepared.script_pool.costs()
    }

    /// The fight's name for people.
    pub(crate) fn title(&self) -> &str {
        self.opening().lineup.title()
    }

    /// The highest level in the campaign's party, if that party is who fights.
    pub(crate) fn level(&self) -> Option<u8> {
        self.parts.prepared.level
    }

    /// See [`PreparedLineup::enemy_scaling`].
    pub(crate) fn enemy_scaling(&self) -> Option<i64> {
        self.parts.prepared.enemy_scaling
    }

    /// The unpublished figures that this fight may lean on.
    pub(crate) fn stand_ins(&self) -> Vec<String> {
        (self.parts.prepared.list_stand_ins)()
    }

    /// Notes on what was chosen for the user, and on which unpublished figures the fight leans.
    pub(crate) fn assumptions(&self, setup: &Setup) -> Vec<String> {
        let opening = self.opening();
        let mut notes = opening.notes.clone();
        if let Some(level) = self.level()
            && !opening.resumed
            && setup.leaves_level_open()
        {
            let lineup = &opening.lineup;
            let reason = match lineup.stated_level {
                _ if level != opening.suited_level => "is given by the fight's own `party`",
                Some(_) => "is intended for this fight",
                None => &lineup.level_reason,
            };
            notes.push(format!("level {level} {reason}; choose another with --level"));
        }
        notes.extend(stand_in_note(&self.stand_ins()));
        notes
    }
}

pub(crate) fn stand_in_note(stand_ins: &[String]) -> Option<String> {
    if stand_ins.is_empty() {
        return None;
    }
    Some(format!("leans on stand-in figures: {}", stand_ins.join("; ")))
}
