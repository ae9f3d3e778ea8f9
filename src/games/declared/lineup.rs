//! One fight of such a game, declared or not: who takes part, and what the fight hands on.

use std::rc::Rc;
use std::sync::Arc;

use super::DeclaredGame;
use crate::battle::{Battle, BattleConfig, DrawRule, Ruleset, Wave};
use crate::engine::lineup::{FightRules, Lineup, PreparedLineup, heading_of};
use crate::engine::{ArenaOptions, Campaign, Error, Opening, PartySheet};
use crate::pack::Diagnostic;
use crate::script::{FightingParty, Hero, LuaFight, LuaParty, Pool};

/// A hero who takes part in a fight.
struct Entrant {
    hero: Hero,
    /// The hero's place in the campaign's party. A guest has none.
    place: Option<usize>,
}

/// What the fights of every seed share.
struct Shared {
    game: Arc<DeclaredGame>,
    /// Who fights, and the bag.
    fighting_party: LuaParty,
    /// The campaign's party, if the campaign has one.
    kept_party: Option<LuaParty>,
    /// Each seat's [`Entrant::place`].
    places: Vec<Option<usize>>,
}

struct Rules {
    shared: Rc<Shared>,
    party: FightingParty,
    ruleset: Rc<dyn Ruleset>,
}

impl DeclaredGame {
    pub(super) fn lineup_of(&self, fight: LuaFight) -> Arc<Lineup> {
        let stated_level = self.program.intended_level(fight.waves.iter().flatten().copied());
        let choice = self.choose_level(&fight);
        let game = self.copy_for(&fight, stated_level.or(choice.level));
        Arc::new(Lineup { stated_level, level_reason: choice.reason, ..game.into_lineup(fight) })
    }

    /// A line-up with no monsters. It has this copy's usual heroes, so that each keeps what a `party` list altered.
    pub(super) fn camp_lineup(&self) -> Arc<Lineup> {
        let fight = LuaFight { ruleset: self.ruleset, party: self.usual_heroes.clone(), ..LuaFight::default() };
        let game = DeclaredGame { always_keeps_party: true, ..self.copy_for(&fight, self.stated_level) };
        Arc::new(game.into_lineup(LuaFight { party: Vec::new(), ..fight }))
    }

    fn into_lineup(self, fight: LuaFight) -> Lineup {
        let creatures = fight.waves.iter().flatten().filter_map(|template| self.program.creature(*template));
        let names = creatures.map(|creature| creature.name.as_str());
        let heading = if fight.name == fight.key { heading_of(names) } else { fight.name.clone() };
        let game = Arc::new(self);
        let fight = Arc::new(fight);
        Lineup {
            system: game.clone(),
            key: fight.key.clone(),
            title: fight.name.clone(),
            heading,
            waves: fight.waves.clone(),
            stated_level: None,
            suited_level: game.suited_level(),
            level_reason: String::new(),
            cleared_as: None,
            prepare: Box::new(move |opening, options| game.prepare(&fight, opening, options)),
        }
    }

    fn prepare(
        self: &Arc<Self>,
        fight: &Arc<LuaFight>,
        opening: &Opening,
        options: &ArenaOptions,
    ) -> Result<PreparedLineup, Error> {
        let misfit = |fault| Diagnostic::error(format!("the party does not fit these packs: {fault}"));
        let kept_party = match opening.own_party() {
            Some(sheet) => Some(self.party_of(sheet, None).map_err(misfit)?),
            None => None,
        };
        let entrants = self.entrants(fight, kept_party.as_ref(), opening);
        if entrants.is_empty() {
            let refusal = format!("nobody fights in `{}`: it needs a party of `{}`", fight.key, self.name());
            return Err(Diagnostic::error(refusal)
                .help("give the ruleset a `party`, or bring a party of your own")
                .into());
        }
        let places = entrants.iter().map(|entrant| entrant.place).collect();
        let heroes = entrants.into_iter().map(|entrant| entrant.hero).collect();
        let fighting_party = match &kept_party {
            Some(kept) => LuaParty { heroes, bag: kept.bag.clone(), gold: kept.gold },
            None => LuaParty { heroes, bag: self.rules().bag.clone(), gold: 0 },
        };

        let config = self.config(fight, &fighting_party);
        let program = Arc::clone(&self.program);
        let script_pool = Pool::for_fight(program, fight, options.profiling, Arc::clone(&options.cancel));
        let shared = Rc::new(Shared { game: Arc::clone(self), fighting_party, kept_party, places });
        Ok(PreparedLineup {
            config: Rc::new(config),
            script_pool: Rc::new(script_pool),
            cues: Vec::new(),
            level: opening.own_party().and_then(PartySheet::highest_level),
            enemy_scaling: None,
            auto_play_draws: self.turn_rules.auto_play_draws(),
            list_stand_ins: Box::new(Vec::new),
            new_rules: Box::new(move |scripts| {
                let party = FightingParty::new(Rc::clone(scripts), shared.fighting_party.clone());
                let ruleset = Arc::clone(&shared.game.turn_rules).for_fight(party.clone());
                Box::new(Rules { shared: Rc::clone(&shared), party, ruleset })
            }),
        })
    }

    /// Who fights. The campaign's whole party does, unless both the ruleset and the fight name a `party`: the fight's
    /// list then picks members of the campaign's party, and adds guests, who have the party's level unless the list gives one.
    fn entrants(&self, fight: &LuaFight, kept: Option<&LuaParty>, opening: &Opening) -> Vec<Entrant> {
        let program = &self.program;
        let mut members = Vec::new();
        if let Some(kept) = kept {
            for (place, hero) in kept.heroes.iter().enumerate() {
                members.push(Entrant { hero: hero.clone(), place: Some(place) });
            }
            if fight.party.is_empty() || !self.has_party() {
                return members;
            }
        }
        let mut entrants = Vec::new();
        for &template in &fight.party {
            let creature = program.original(template);
            let found = members.iter().position(|member| program.original(member.hero.template) == creature);
            let mut entrant = match found {
                Some(index) => members.remove(index),
                None => {
                    // Where each fight brings its own party, `--level` is for all of it.
                    let asked_level = if self.has_party() { None } else { opening.asked_level.map(i64::from) };
                    let level = asked_level.or(self.entrant_level(template)).or(opening.level().map(i64::from));
                    Entrant { hero: Hero::new(program, template, level), place: None }
                }
            };
            // The fight's list may alter the creature's figures.
            entrant.hero.template = template;
            entrants.push(entrant);
        }
        entrants
    }

    fn config(&self, fight: &LuaFight, party: &LuaParty) -> BattleConfig {
        let heroes = party.heroes.iter().map(|hero| hero.template).collect();
        let waves = fight.waves.iter().map(|monsters| Wave { monsters: monsters.clone(), refill: None }).collect();
        let config = self.program.config(heroes, waves);
        BattleConfig {
            draw_rule: DrawRule::Unbiased,
            ending_at_turn: self.turn_rules.status_ending_at_turn(),
            ..config
        }
    }
}

impl FightRules for Rules {
    fn ruleset(&self) -> Rc<dyn Ruleset> {
        Rc::clone(&self.ruleset)
    }

    fn write_campaign(&self, battle: &Battle, campaign: &mut Campaign) {
        let Some(kept) = &self.shared.kept_party else { return };
        let fought = self.party.party_after(battle);
        let mut heroes = kept.heroes.clone();
        for (hero, place) in fought.heroes.into_iter().zip(&self.shared.places) {
            if let Some(place) = *place {
                heroes[place] = Hero { template: kept.heroes[place].template, ..hero };
            }
        }
        // A party with nobody standing could never fight again.
        if heroes.iter().all(|hero| hero.hp == 0) {
            for hero in &mut heroes {
                hero.hp = 1;
            }
        }
        let party = LuaParty { heroes, bag: fought.bag, gold: fought.gold };
        campaign.party = Some(self.shared.game.sheet_of(&party).into());
    }
}
