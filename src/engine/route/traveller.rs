//! Who plays a route: the party that sets out, the style of play, and who gives the orders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Arrivals, Errand, Route};
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::engine::camp::Camp;
use crate::engine::lineup::Lineup;
use crate::engine::{
    ArenaOptions, Campaign, Error, HeroSheet, Opening, Overrule, PlayerChoice, PreparedPlayer, Setup, find_policy,
};
use crate::script::Cancel;

/// A party gives up after this many wipes at one stop.
const MOST_WIPES: u32 = 20;
/// A party that has not got away by the end of this round stands and fights.
const LAST_ROUND_OF_FLEEING: u32 = 3;

/// How a player treats random encounters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    /// Fights every encounter
    Straight,
    /// Flees from half of them
    Fleeing,
    /// Walks each scene once more beforehand, resting between the fights
    Grinding,
}

impl Style {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Style::Straight => "straight",
            Style::Fleeing => "fleeing",
            Style::Grinding => "grinding",
        }
    }
}

/// A habit that a party is made to have, to see what the habit is worth.
#[derive(Clone)]
pub(crate) struct Quirk {
    pub(crate) overrule: Arc<dyn Overrule>,
    /// The keys of the only fights in which the habit shows, if it does not show in all.
    pub(crate) fights: Option<BTreeSet<String>>,
}

/// A hero who never takes part, and who comes in that hero's place.
#[derive(Clone)]
pub(crate) struct Substitution {
    pub(crate) absent: String,
    pub(crate) substitute: Option<String>,
}

/// A route and who plays it. With a seed, this is all that decides a playthrough.
#[derive(Clone)]
pub(crate) struct Traveller {
    pub(crate) route: Arc<Route>,
    pub(crate) start: Campaign,
    pub(crate) style: Style,
    /// Who gives the orders, unless `boss_players` has one for the stop.
    options: ArenaOptions,
    /// By stop, a player who has studied that stop's fight.
    boss_players: BTreeMap<usize, Arc<dyn PlayerChoice>>,
    pub(crate) quirk: Option<Quirk>,
    pub(super) substitution: Option<Substitution>,
    pub(crate) most_wipes: u32,
    /// After a wipe the party rests where it is. It then walks on, or tries the boss again and at last passes it by.
    pub(crate) is_forgiven: bool,
}

impl Traveller {
    /// What `setup` says of the party and the player goes before what the route says. Also returns notes for the user.
    pub(crate) fn new(
        route: Arc<Route>,
        setup: &Setup,
        style: Style,
        cancel: &Cancel,
    ) -> Result<(Traveller, Vec<String>), Error> {
        let setup = setup.clone().or_party(&route.party);
        let (start, mut notes) = setup.story_campaign(route.system(), route.suited_level)?;
        if setup.save.is_none() && setup.leaves_level_open() {
            let level = start.party.as_ref().and_then(|party| party.highest_level()).unwrap_or(route.suited_level);
            notes.push(format!("the party sets out at level {level}; choose another with --level"));
        }
        let options = ArenaOptions { cancel: Arc::clone(cancel), ..setup.options()? };
        if let Some(policy) = options.policy.as_deref().filter(|policy| *policy != "auto") {
            find_policy(&route.game, policy)?;
        }
        let mut traveller = Traveller {
            route,
            start,
            style,
            options,
            boss_players: BTreeMap::new(),
            quirk: None,
            substitution: None,
            most_wipes: MOST_WIPES,
            is_forgiven: false,
        };
        if let Some(student) = traveller.options.player.take_if(|player| player.studies()) {
            traveller.study_bosses(&*student)?;
        }
        Ok((traveller, notes))
    }

    /// Has `student` study each boss in turn, with the parties that its own play brings there.
    fn study_bosses(&mut self, student: &dyn PlayerChoice) -> Result<(), Error> {
        for (index, stop) in Arc::clone(&self.route).stops.iter().enumerate() {
            let Errand::Fight { name, lineup, .. } = &stop.errand else { continue };
            let mut opening = Opening::new(name.clone(), Arc::clone(lineup), Campaign::default());
            // A boss that no party reaches needs no player, and the playthroughs will show why none does.
            if Arrivals::at_stop(self.clone(), index).put_in(&mut opening).is_err() {
                break;
            }
            let player = student.prepare(&self.route.game, &opening, &self.options)?;
            self.boss_players.insert(index, Arc::new(PreparedPlayer { name: student.name().to_owned(), player }));
        }
        Ok(())
    }

    /// This traveller with one hero left out or replaced. `None` if nobody would be left to set out.
    pub(crate) fn substituting(&self, substitution: Substitution) -> Result<Option<Traveller>, Error> {
        let mut traveller = Traveller { substitution: Some(substitution), ..self.clone() };
        let camp = self.open_camp(self.start.clone())?;
        let mut sheet = camp.sheet();
        for hero in std::mem::take(&mut sheet.heroes) {
            match traveller.stand_in_for(&hero.name) {
                Some(key) if key == hero.name => sheet.heroes.push(hero),
                Some(key) => {
                    sheet.heroes.push(HeroSheet { name: key.to_owned(), level: hero.level, ..HeroSheet::default() })
                }
                None => {}
            }
        }
        if sheet.heroes.is_empty() {
            return Ok(None);
        }
        traveller.start = camp.with_party(&sheet)?.leave();
        Ok(Some(traveller))
    }

    /// Who plays where the route has `hero`.
    pub(super) fn stand_in_for<'a>(&'a self, hero: &'a str) -> Option<&'a str> {
        match &self.substitution {
            Some(substitution) if substitution.absent == hero => substitution.substitute.as_deref(),
            _ => Some(hero),
        }
    }

    pub(crate) fn open_camp(&self, campaign: Campaign) -> Result<Camp, Error> {
        Camp::open(&self.route.game, &self.route.camp, campaign, self.cancel())
    }

    pub(super) fn cancel(&self) -> &Cancel {
        &self.options.cancel
    }

    /// See [`Overrule::forgone`].
    pub(super) fn forgone(&self) -> Option<&str> {
        self.quirk.as_ref()?.overrule.forgone()
    }

    /// The usual options, with the quirk if that shows against `lineup`.
    fn options_against(&self, lineup: &Lineup) -> ArenaOptions {
        let mut options = self.options.clone();
        if let Some(Quirk { overrule, fights }) = &self.quirk
            && fights.as_ref().is_none_or(|fights| fights.contains(&lineup.key))
        {
            options.overrules.push(Arc::clone(overrule));
        }
        options
    }

    /// How the random encounter of `seed` is played.
    pub(super) fn options_for_encounter(&self, lineup: &Lineup, seed: u64) -> ArenaOptions {
        let mut options = self.options_against(lineup);
        if self.style == Style::Fleeing && !seed.is_multiple_of(2) {
            options.overrules.push(Arc::new(Flight));
        }
        options
    }

    /// How the fight of a `fight` stop is played: as the user says, or else the stop, or else the boss's author.
    pub(crate) fn options_for_boss(&self, lineup: &Lineup, stop: usize) -> ArenaOptions {
        let mut options = self.options_against(lineup);
        if let Some(player) = self.boss_players.get(&stop) {
            options.player = Some(Arc::clone(player));
        }
        if let Errand::Fight { policy, .. } = &self.route.stops[stop].errand
            && options.policy.is_none()
            && options.player.is_none()
        {
            options.policy = policy.as_deref().or(lineup.intended_policy()).map(str::to_owned);
        }
        options
    }
}

/// Runs from a fight, if the game has an order for that.
#[derive(Debug)]
struct Flight;

impl Overrule for Flight {
    fn order(&self, battle: &mut Battle, hero: ActorId, usual: Action) -> FaultResult<Action> {
        if battle.round > LAST_ROUND_OF_FLEEING {
            return Ok(usual);
        }
        let is_escape =
            |order: &Value| ["escape", "flee"].iter().any(|word| order["kind"] == *word || order[word] == true);
        match battle.orders(hero)?.into_iter().find(is_escape) {
            Some(Value::Object(order)) => Ok(battle.read_action(hero, order, None)?),
            _ => Ok(usual),
        }
    }
}
