//! Bosses, formations and loose monsters: finding one, preparing it, and what its fight hands on.

use std::rc::Rc;
use std::sync::Arc;

use super::learning::Learned;
use super::{Legaia, kind_of};
use crate::battle::{Battle, Event, Ruleset, Side, Template, Wave};
use crate::engine::lineup::{FightRules, Lineup, PreparedLineup, heading_of};
use crate::engine::system::FightName;
use crate::engine::{ArenaOptions, Campaign, Error, Kind, Opening, Progress};
use crate::games::legaia::compile::{self, Scaling};
use crate::games::legaia::format::limits;
use crate::games::legaia::rules::{Conditions, Party, PreparedFight, Retail, monster_script};
use crate::pack::Diagnostic;
use crate::script::Pool;

/// The scaling that changes nothing, in thousandths.
const UNSCALED: i64 = 1000;

impl Legaia {
    /// The boss of this name, or else the formation. A fight of the pack `from` wins over other packs' fights.
    pub(super) fn find_lineup(&self, name: FightName, from: Option<&str>) -> Option<Result<&compile::Lineup, String>> {
        for kind in [Kind::Boss, Kind::Formation] {
            if name.kind.is_some_and(|wanted| wanted != kind) {
                continue;
            }
            let has_name = |lineup: &&compile::Lineup| {
                let is_of_pack = name.pack.is_none() || lineup.pack.as_deref() == name.pack;
                kind_of(lineup) == kind && lineup.key == name.key && is_of_pack
            };
            let named: Vec<&compile::Lineup> = self.lineups.iter().filter(has_name).collect();
            if let Some(own) = named.iter().find(|lineup| lineup.pack.as_deref() == from) {
                return Some(Ok(own));
            }
            match named[..] {
                [] => {}
                [only] => return Some(Ok(only)),
                _ => {
                    let choices: Vec<String> = named.iter().map(|lineup| lineup.qualified()).collect();
                    let choices = choices.join(", ");
                    return Some(Err(format!("several packs have a fight `{}`; use one of: {choices}", name.key)));
                }
            }
        }
        None
    }

    /// A fight against these monsters alone. It is a scripted fight if a retail boss is among them.
    pub(super) fn lineup_of(&self, name: &str, monsters: Vec<Template>) -> Result<compile::Lineup, String> {
        if !limits::SEATS.contains(&monsters.len()) {
            return Err(format!("at most {} monsters stand at once; use a formation with waves", limits::SEATS.end()));
        }
        let records: Vec<_> = monsters.iter().filter_map(|template| self.content.monster(*template)).collect();
        let names: Vec<&str> = records.iter().map(|monster| monster.label.name.as_str()).collect();
        Ok(compile::Lineup {
            key: name.to_owned(),
            label: names.join(", "),
            scripted: records.iter().any(|monster| monster.boss && monster.label.pack.is_none()),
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

    fn heading(&self, lineup: &compile::Lineup) -> String {
        if !lineup.is_unlabelled {
            return lineup.label.clone();
        }
        let monsters = lineup.monsters().filter_map(|template| self.content.monster(template));
        heading_of(monsters.map(|monster| monster.label.name.as_str()))
    }

    /// `lineup` as the engine takes it. `scene` is where the fight is met, and is empty outside a walk.
    pub(super) fn engine_lineup(self: &Arc<Self>, lineup: compile::Lineup, scene: &str) -> Arc<Lineup> {
        let meeting = Arc::new(Meeting { legaia: Arc::clone(self), lineup, scene: scene.to_owned() });
        let lineup = &meeting.lineup;
        Arc::new(Lineup {
            system: self.clone(),
            key: lineup.key.clone(),
            title: lineup.label.clone(),
            heading: self.heading(lineup),
            waves: lineup.waves.iter().map(|wave| wave.monsters.clone()).collect(),
            stated_level: self.program.intended_level(lineup.monsters()),
            suited_level: self.level_of(lineup),
            level_reason: "suits this fight".to_owned(),
            cleared_as: if lineup.once { Some(lineup.qualified()) } else { None },
            prepare: Box::new(move |opening, options| meeting.prepare(opening, options)),
        })
    }
}

/// A line-up, and the scene in which the party meets it.
struct Meeting {
    legaia: Arc<Legaia>,
    lineup: compile::Lineup,
    scene: String,
}

/// What the fights of every seed share.
struct Shared {
    meeting: Arc<Meeting>,
    fight: Rc<PreparedFight>,
    progress: Progress,
    /// What a saved party learned as it was loaded, which each fight announces.
    learned_on_load: Vec<Learned>,
}

struct Rules {
    shared: Rc<Shared>,
    retail: Rc<Retail>,
}

impl Meeting {
    fn prepare(self: &Arc<Self>, opening: &Opening, options: &ArenaOptions) -> Result<PreparedLineup, Error> {
        let Meeting { legaia, lineup, .. } = &**self;
        let campaign = &opening.campaign;
        let saved_progress = if opening.resumed { Some(&campaign.progress) } else { None };
        let kept = campaign.party.clone().unwrap_or_default();
        let mut party = legaia
            .kept_party(&kept, opening.suited_level, saved_progress)
            .map_err(|fault| Diagnostic::error(format!("the party does not fit these packs: {fault}")))?;
        let learned_on_load = if opening.resumed { legaia.teach(&mut party, saved_progress) } else { Vec::new() };

        if let Some(name) = options.forgone() {
            legaia.forget_pack_art(&mut party, name);
        }

        let conditions = self.conditions(&party, saved_progress);
        let enemy_scaling = legaia.scaling_of(lineup).map(|scaling| scaling.at(party.highest_level()));
        let mut fight = PreparedFight::new(Arc::clone(&legaia.content), party, conditions);
        fight.rankings = Arc::clone(&legaia.rankings);
        let config = legaia.program.config(fight.party_templates(), lineup.waves.clone());
        let script_pool = Pool::new(Arc::clone(&legaia.program), None, options.profiling, Arc::clone(&options.cancel));
        let level = fight.party.highest_level();

        let progress = campaign.progress.clone();
        let shared = Rc::new(Shared { meeting: Arc::clone(self), fight: Rc::new(fight), progress, learned_on_load });
        let shared_with_listing = Rc::clone(&shared);
        Ok(PreparedLineup {
            config: Rc::new(config),
            script_pool: Rc::new(script_pool),
            cues: lineup.cues.iter().map(|(kind, fields)| Event::other(kind, fields)).collect(),
            level: Some(level),
            enemy_scaling,
            auto_play_draws: false,
            list_stand_ins: Box::new(move || shared_with_listing.stand_ins()),
            new_rules: Box::new(move |_scripts| {
                let retail = Rc::new(Retail::new(Rc::clone(&shared.fight)));
                Box::new(Rules { shared: Rc::clone(&shared), retail })
            }),
        })
    }

    fn conditions(&self, party: &Party, progress: Option<&Progress>) -> Conditions {
        let scaling = self.legaia.scaling_of(&self.lineup);
        let thousandths = scaling.map_or(UNSCALED, |scaling| scaling.at(party.highest_level()));
        Conditions {
            scripted: self.lineup.scripted,
            scaling: if thousandths == UNSCALED { None } else { Some(thousandths) },
            scaling_citation: scaling.map(|scaling| scaling.citation.clone()).unwrap_or_default(),
            scaled_rewards: scaling.is_some_and(|scaling| scaling.rewards),
            reward_items: self.lineup.reward_items.clone(),
            reward_gold: self.lineup.reward_gold,
            captures: self.legaia.captures(party, progress),
            scene: self.scene.clone(),
        }
    }
}

impl Shared {
    fn stand_ins(&self) -> Vec<String> {
        let Legaia { program, content, .. } = &*self.meeting.legaia;
        let monsters = program.with_summons(self.meeting.lineup.monsters());
        let records = monsters.iter().filter_map(|template| content.monster(*template));
        let scripted_spells = records.flat_map(|monster| monster_script::spells_of(monster.base));
        let listed_spells = program
            .moves_listed_by(&monsters)
            .filter_map(|(action, pack)| content.spells.find_value(action.get("spell")?, pack).ok());
        self.fight.stand_ins(monsters.iter().copied(), scripted_spells.chain(listed_spells))
    }
}

/// How a finished fight leaves the campaign.
struct Aftermath {
    party: Party,
    progress: Progress,
    /// What the party has come to qualify for.
    learned: Vec<Learned>,
}

impl Rules {
    fn legaia(&self) -> &Legaia {
        &self.shared.meeting.legaia
    }

    fn aftermath(&self, battle: &Battle) -> Aftermath {
        let lineup = &self.shared.meeting.lineup;
        let mut progress = self.shared.progress.clone();
        if lineup.once && battle.is_boss_beaten() {
            progress.cleared.insert(lineup.qualified());
        }
        let mut party = self.retail.party_after(battle);
        // Between fights there is no event to announce a lesson with, so the lesson waits for the next fight.
        let learned = if battle.is_in_field { Vec::new() } else { self.legaia().teach(&mut party, Some(&progress)) };
        Aftermath { party, progress, learned }
    }

    fn announce(&self, battle: &mut Battle, all_learned: &[Learned]) {
        for learned in all_learned {
            let (kind, name) = learned.describe(&self.legaia().content);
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
        self.announce(battle, &self.shared.learned_on_load);
    }

    fn after_end(&self, battle: &mut Battle) {
        if !self.legaia().has_lessons_for(&self.retail.party.borrow()) {
            return;
        }
        let learned = self.aftermath(battle).learned;
        // `end` must stay the last event.
        let end = battle.events.pop();
        self.announce(battle, &learned);
        battle.events.extend(end);
    }

    fn write_campaign(&self, battle: &Battle, campaign: &mut Campaign) {
        let aftermath = self.aftermath(battle);
        campaign.party = Some(self.legaia().keep(aftermath.party));
        campaign.progress = aftermath.progress;
    }
}
