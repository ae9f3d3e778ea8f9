//! Bosses, formations and loose monsters: finding one, preparing it, and what its fight hands on.

use std::rc::Rc;
use std::sync::Arc;

use super::learning::Learned;
use super::{Legaia, kind_of};
use crate::battle::{Battle, BattleConfig, Event, Outcome, Ruleset, Side, Template, Wave};
use crate::engine::system::{FightName, FightRules, GameSystem, Lineup, PreparedLineup};
use crate::engine::{ArenaOptions, Campaign, Error, Kind, Opening, PartySheet, Progress};
use crate::games::legaia::compile::{self, Scaling};
use crate::games::legaia::rules::{Conditions, Party, PreparedFight, Retail, monster_script};
use crate::pack::{Diagnostic, limits};
use crate::script::{Pool, Scripts};

impl Legaia {
    /// A boss, else a formation.
    pub(super) fn find_lineup(&self, name: FightName, from: Option<&str>) -> Option<Result<&compile::Lineup, String>> {
        let FightName { kind: wanted, pack, key } = name;
        let mut kinds = [Kind::Boss, Kind::Formation].into_iter().filter(|kind| wanted.is_none_or(|it| it == *kind));
        kinds.find_map(|kind| {
            let named = self.lineups.iter().filter(|lineup| kind_of(lineup) == kind && lineup.key == key);
            let named = Vec::from_iter(named.filter(|lineup| pack.is_none() || lineup.pack.as_deref() == pack));
            match (named.iter().find(|lineup| lineup.pack.as_deref() == from), &named[..]) {
                (Some(lineup), _) | (None, [lineup]) => Some(Ok(*lineup)),
                (None, []) => None,
                (None, several) => {
                    let choices: Vec<String> = several.iter().map(|lineup| lineup.qualified()).collect();
                    Some(Err(format!("several packs have a fight `{key}`; use one of: {}", choices.join(", "))))
                }
            }
        })
    }

    /// A fight against these monsters alone. It is a scripted one if a retail boss is among them.
    pub(super) fn lineup_of(&self, name: &str, monsters: Vec<Template>) -> Result<compile::Lineup, String> {
        if !limits::SEATS.contains(&monsters.len()) {
            return Err(format!("at most {} monsters stand at once; use a formation with waves", limits::SEATS.end()));
        }
        let records = || monsters.iter().filter_map(|template| self.content.monster(*template));
        Ok(compile::Lineup {
            key: name.to_owned(),
            label: records().map(|monster| monster.label.name.as_str()).collect::<Vec<_>>().join(", "),
            scripted: records().any(|monster| monster.boss && monster.label.pack.is_none()),
            waves: vec![Wave { monsters, refill: None }],
            ..compile::Lineup::default()
        })
    }

    /// The scaling of the line-up's own pack, or else of the last pack whose scaling reaches every fight.
    pub(super) fn scaling_of(&self, lineup: &compile::Lineup) -> Option<&Scaling> {
        let own = self.scalings.iter().find(|scaling| Some(&scaling.pack) == lineup.pack.as_ref());
        own.or_else(|| self.scalings.iter().rfind(|scaling| scaling.reaches_all))
    }

    /// The level of a party that gives none.
    pub(super) fn level_of(&self, lineup: &compile::Lineup) -> u8 {
        self.program.intended_level(lineup.monsters()).unwrap_or_else(|| lineup.suited_level(&self.content))
    }

    pub(super) fn share(self: &Arc<Self>, lineup: compile::Lineup) -> Arc<dyn Lineup> {
        self.share_in("", lineup)
    }

    pub(super) fn share_in(self: &Arc<Self>, scene: &str, lineup: compile::Lineup) -> Arc<dyn Lineup> {
        Arc::new(LegaiaLineup { legaia: Arc::clone(self), lineup: Arc::new(lineup), scene: scene.to_owned() })
    }
}

struct LegaiaLineup {
    legaia: Arc<Legaia>,
    lineup: Arc<compile::Lineup>,
    scene: String,
}

struct Prepared {
    legaia: Arc<Legaia>,
    lineup: Arc<compile::Lineup>,
    fight: Rc<PreparedFight>,
    progress: Progress,
    learned_on_load: Vec<Learned>,
}

struct Rules {
    prepared: Rc<Prepared>,
    retail: Rc<Retail>,
}

impl Lineup for LegaiaLineup {
    fn system(&self) -> &dyn GameSystem {
        &*self.legaia
    }

    fn key(&self) -> &str {
        &self.lineup.key
    }

    fn title(&self) -> &str {
        &self.lineup.label
    }

    fn stated_level(&self) -> Option<u8> {
        self.legaia.program.intended_level(self.lineup.monsters())
    }

    fn suited_level(&self) -> u8 {
        self.legaia.level_of(&self.lineup)
    }

    fn party_level(&self, opening: &Opening) -> Option<u8> {
        opening.campaign.party.as_deref().and_then(PartySheet::highest_level)
    }

    fn waves(&self) -> Vec<&[Template]> {
        self.lineup.waves.iter().map(|wave| &wave.monsters[..]).collect()
    }

    fn is_cleared(&self, progress: &Progress) -> bool {
        self.lineup.once && progress.cleared.contains(&self.lineup.qualified())
    }

    fn expected_callbacks(&self, cast: &[Template]) -> Vec<usize> {
        self.legaia.program.expected_callbacks(None, cast)
    }

    fn prepare(&self, opening: &Opening) -> Result<Rc<dyn PreparedLineup>, Error> {
        let (legaia, lineup, campaign) = (&self.legaia, &self.lineup, &opening.campaign);
        if self.is_cleared(&campaign.progress) {
            let refusal = format!("`{}` can be fought only once, and this party has beaten it", lineup.key);
            return Err(Diagnostic::error(refusal)
                .help("fight it without the save, or start over with --new-game-plus")
                .into());
        }
        let progress = Some(&campaign.progress).filter(|_| opening.resumed);
        let party = legaia.kept_party(&campaign.party.clone().unwrap_or_default(), opening.suited_level, progress);
        let mut party =
            party.map_err(|fault| Diagnostic::error(format!("the party does not fit these packs: {fault}")))?;
        let learned_on_load = if opening.resumed { legaia.teach(&mut party, progress) } else { Vec::new() };
        let scaling = legaia.scaling_of(lineup);
        let conditions = Conditions {
            scripted: lineup.scripted,
            scaling: scaling.map(|it| it.at(party.highest_level())).filter(|thousandths| *thousandths != 1000),
            scaled_rewards: scaling.is_some_and(|scaling| scaling.rewards),
            reward_items: lineup.reward_items.clone(),
            reward_gold: lineup.reward_gold,
            captures: legaia.open_captures(&party, progress),
            scene: self.scene.clone(),
        };
        let mut fight = PreparedFight::new(Arc::clone(&legaia.content), party, conditions);
        fight.rankings = Arc::clone(&legaia.rankings);
        Ok(Rc::new(Prepared {
            legaia: Arc::clone(legaia),
            lineup: Arc::clone(lineup),
            fight: Rc::new(fight),
            progress: campaign.progress.clone(),
            learned_on_load,
        }))
    }
}

impl PreparedLineup for Prepared {
    fn config(&self) -> BattleConfig {
        self.legaia.program.config(self.fight.party_templates(), self.lineup.waves.clone())
    }

    fn script_pool(&self, options: &ArenaOptions) -> Pool {
        Pool::new(Arc::clone(&self.legaia.program), None, options.profiling, Arc::clone(&options.cancel))
    }

    fn cues(&self) -> Vec<Event> {
        self.lineup.cues.iter().map(|(kind, fields)| Event::other(kind, fields)).collect()
    }

    fn level(&self) -> Option<u8> {
        Some(self.fight.party.highest_level())
    }

    fn stand_ins(&self) -> Vec<String> {
        let program = &self.legaia.program;
        let monsters = program.with_summons(self.lineup.monsters());
        let records = monsters.iter().filter_map(|it| self.legaia.content.monster(*it));
        let scripted = records.flat_map(|it| monster_script::spells_of(it.base));
        let listed = program
            .moves_listed_by(&monsters)
            .filter_map(|(action, pack)| self.legaia.content.spells.find_value(action.get("spell")?, pack).ok());
        self.fight.stand_ins(monsters.iter().copied(), scripted.chain(listed))
    }

    fn auto_play_draws(&self) -> bool {
        false
    }

    fn rules(self: Rc<Self>, _: &Rc<Scripts>) -> Box<dyn FightRules> {
        Box::new(Rules { retail: Rc::new(Retail::new(Rc::clone(&self.fight))), prepared: self })
    }
}

impl Rules {
    /// The party and its progress as the finished fight leaves them, and what the party has learned from that.
    fn aftermath(&self, battle: &Battle) -> (Party, Progress, Vec<Learned>) {
        let Prepared { legaia, lineup, progress, .. } = &*self.prepared;
        let (mut party, mut progress) = (self.retail.party_after(battle), progress.clone());
        let is_cleared = lineup.once && battle.outcome() == Some(Outcome::Victory);
        progress.cleared.extend(is_cleared.then(|| lineup.qualified()));
        let learned = legaia.teach(&mut party, Some(&progress));
        (party, progress, learned)
    }

    fn announce(&self, battle: &mut Battle, learned: &[Learned]) {
        for learned in learned {
            let (kind, name) = learned.describe(&self.prepared.legaia.content);
            let hero = battle.seats(Side::Party).iter().find(|hero| battle[**hero].template == learned.who.template());
            if let Some(&actor) = hero {
                battle.emit(Event::Learn { actor, kind, name: name.into() });
            }
        }
    }
}

impl FightRules for Rules {
    fn ruleset(&self) -> Rc<dyn Ruleset> {
        self.retail.clone()
    }

    fn after_begin(&self, battle: &mut Battle) {
        self.announce(battle, &self.prepared.learned_on_load);
    }

    fn after_end(&self, battle: &mut Battle) {
        if self.prepared.legaia.has_lessons_for(&self.retail.party.borrow()) {
            let (.., learned) = self.aftermath(battle);
            // `end` stays the last event.
            let end = battle.events.pop();
            self.announce(battle, &learned);
            battle.events.extend(end);
        }
    }

    fn write_campaign(&self, battle: &Battle, campaign: &mut Campaign) {
        let (party, progress, _) = self.aftermath(battle);
        (campaign.party, campaign.progress) = (Some(self.prepared.legaia.keep(party)), progress);
    }
}
