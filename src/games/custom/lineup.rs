//! One fight of a Lua ruleset, declared or not.

use std::rc::Rc;
use std::sync::Arc;

use super::CustomGame;
use crate::battle::{Battle, BattleConfig, DrawRule, Ruleset, Template, Wave};
use crate::engine::system::{FightRules, GameSystem, Lineup, PreparedLineup};
use crate::engine::{ArenaOptions, Campaign, Error, Opening, PartySheet};
use crate::pack::Diagnostic;
use crate::script::{Hero, LuaFight, LuaParty, LuaRules, Pool, Scripts};

#[derive(Clone)]
pub(super) struct CustomLineup {
    /// With this fight's usual party and level.
    game: Arc<CustomGame>,
    fight: Arc<LuaFight>,
}

struct Prepared {
    lineup: CustomLineup,
    /// Who fights, and the bag.
    party: LuaParty,
    /// The campaign's party, if it has one.
    kept: Option<LuaParty>,
    /// By seat, each hero's place in `kept`. A guest has none.
    places: Vec<Option<usize>>,
}

struct Rules {
    prepared: Rc<Prepared>,
    rules: Rc<LuaRules>,
}

impl CustomLineup {
    pub(super) fn of(game: &CustomGame, fight: LuaFight) -> Arc<dyn Lineup> {
        let level = game.program.intended_level(fight.waves.iter().flatten().copied());
        Arc::new(CustomLineup { game: Arc::new(game.as_seen_by(&fight, level)), fight: Arc::new(fight) })
    }

    /// A walk may bring the party of another game, which sits out.
    fn own_party<'a>(&self, campaign: &'a Campaign) -> Option<&'a PartySheet> {
        campaign.party.as_deref().filter(|party| party.ruleset.as_deref() == self.game.ruleset_name())
    }

    /// Who fights when the campaign has `kept`: those, unless this fight names its own from a game that has a party.
    fn seat(&self, kept: Option<&LuaParty>, level: Option<u8>) -> (Vec<Hero>, Vec<Option<usize>>) {
        let (program, mut waiting) =
            (&self.game.program, Vec::from_iter(kept.iter().flat_map(|it| &it.heroes).enumerate()));
        if kept.is_some() && (self.fight.party.is_empty() || self.game.rules().heroes.is_empty()) {
            return waiting.into_iter().map(|(place, hero)| (hero.clone(), Some(place))).unzip();
        }
        let seated = self.fight.party.iter().map(|&template| {
            let found = waiting.iter().position(|(_, it)| program.original(it.template) == program.original(template));
            match found.map(|at| waiting.remove(at)) {
                Some((place, hero)) => (Hero { template, ..hero.clone() }, Some(place)),
                None => (Hero::new(program, template, level.map(i64::from)), None),
            }
        });
        seated.unzip()
    }
}

impl Lineup for CustomLineup {
    fn system(&self) -> &dyn GameSystem {
        &*self.game
    }

    fn key(&self) -> &str {
        &self.fight.key
    }

    fn title(&self) -> &str {
        &self.fight.name
    }

    fn stated_level(&self) -> Option<u8> {
        self.game.stated_level
    }

    fn suited_level(&self) -> u8 {
        self.game.suited_level()
    }

    fn party_level(&self, opening: &Opening) -> Option<u8> {
        let kept = self.own_party(&opening.campaign).and_then(PartySheet::highest_level);
        kept.or(opening.asked_level).or(self.stated_level())
    }

    fn waves(&self) -> Vec<&[Template]> {
        self.fight.waves.iter().map(Vec::as_slice).collect()
    }

    fn expected_callbacks(&self, cast: &[Template]) -> Vec<usize> {
        self.game.program.expected_callbacks(Some(self.game.ruleset), cast)
    }

    fn prepare(&self, opening: &Opening) -> Result<Rc<dyn PreparedLineup>, Error> {
        let kept = self.own_party(&opening.campaign).map(|sheet| self.game.party_of(sheet, None)).transpose();
        let kept = kept.map_err(|fault| Diagnostic::error(format!("the party does not fit these packs: {fault}")))?;
        let (heroes, places) = self.seat(kept.as_ref(), self.party_level(opening));
        if heroes.is_empty() {
            let refusal = format!("nobody fights in `{}`: it needs a party of `{}`", self.key(), self.game.name());
            return Err(Diagnostic::error(refusal).help("give the ruleset a `party`, or use --party").into());
        }
        let unkept = LuaParty { bag: self.game.rules().bag.clone(), ..LuaParty::default() };
        let party = LuaParty { heroes, ..kept.clone().unwrap_or(unkept) };
        Ok(Rc::new(Prepared { lineup: self.clone(), party, kept, places }))
    }
}

impl PreparedLineup for Prepared {
    fn config(&self) -> BattleConfig {
        let CustomLineup { game, fight } = &self.lineup;
        let waves = fight.waves.iter().map(|monsters| Wave { monsters: monsters.clone(), refill: None });
        let config = game.program.config(self.party.heroes.iter().map(|it| it.template).collect(), waves.collect());
        BattleConfig { draw_rule: DrawRule::Unbiased, ..config }
    }

    fn script_pool(&self, options: &ArenaOptions) -> Pool {
        let CustomLineup { game, fight } = &self.lineup;
        Pool::for_fight(Arc::clone(&game.program), fight, options.profiling, Arc::clone(&options.cancel))
    }

    fn level(&self) -> Option<u8> {
        self.kept.as_ref()?.heroes.iter().filter_map(|hero| hero.level.try_into().ok()).max()
    }

    fn rules(self: Rc<Self>, scripts: &Rc<Scripts>) -> Box<dyn FightRules> {
        let rules = Rc::new(LuaRules::new(Rc::clone(scripts), self.party.clone()));
        Box::new(Rules { prepared: self, rules })
    }
}

impl FightRules for Rules {
    fn ruleset(&self) -> Rc<dyn Ruleset> {
        self.rules.clone()
    }

    fn write_campaign(&self, battle: &Battle, campaign: &mut Campaign) {
        let Prepared { lineup, kept: Some(kept), places, .. } = &*self.prepared else { return };
        let mut party = self.rules.party_after(battle);
        let fought = std::mem::replace(&mut party.heroes, kept.heroes.clone());
        for (hero, place) in fought.into_iter().zip(places).filter_map(|(hero, place)| Some((hero, (*place)?))) {
            party.heroes[place] = Hero { template: kept.heroes[place].template, ..hero };
        }
        // A party with nobody standing could never fight again.
        if party.heroes.iter().all(|hero| hero.hp == 0) {
            party.heroes.iter_mut().for_each(|hero| hero.hp = 1);
        }
        campaign.party = Some(lineup.game.sheet_of(&party).into());
    }
}
