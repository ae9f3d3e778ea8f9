//! What the party takes away from a fight: spoils, levels, arts, Seru and loot.

use serde_json::Value;

use super::seat::{self, RetailActor};
use super::{Retail, afflict};
use crate::battle::{ActorId, Battle, Dice, Event, FaultResult, Milestone, Roll, Side, Spoils};
use crate::games::legaia::rules::arrows::Token;
use crate::games::legaia::rules::catalog::ArtKind;
use crate::games::legaia::rules::content::Monster;
use crate::games::legaia::rules::formula::spoils;
use crate::games::legaia::rules::party::Hero;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{ItemId, MAX_EXP, MAX_GOLD, MAX_LEVEL, SpellId, Stat, Stats, Who};
use crate::text;

/// The names that `grow` takes, and what each raises.
const GROWABLE: [(&str, &[Stat]); 9] = [
    ("max_hp", &[Stat::Hp]),
    ("max_mp", &[Stat::Mp]),
    ("attack", &[Stat::Attack]),
    ("udf", &[Stat::Udf]),
    ("ldf", &[Stat::Ldf]),
    ("defence", &[Stat::Udf, Stat::Ldf]),
    ("agility", &[Stat::Agility]),
    ("speed", &[Stat::Speed]),
    ("intelligence", &[Stat::Intelligence]),
];

impl Retail {
    /// Calls `change` on the party's record of the actor `id`. `None` if that actor is not a hero.
    fn with_hero<T>(&self, battle: &Battle, id: ActorId, change: impl FnOnce(&mut Hero) -> T) -> Option<T> {
        self.party.borrow_mut().hero_mut(battle[id].who()?).map(change)
    }

    /// The monsters that pay spoils. The last Cort's fall ends the game, so then none do.
    fn defeated<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = &'a Monster> {
        let pays_spoils = !self.has_last_cort_fallen(battle);
        let is_beaten = move |id: &ActorId| pays_spoils && !battle[*id].fled && !battle.is_standing(*id);
        battle.everyone().filter(is_beaten).filter_map(|id| self.monster(&battle[id]))
    }

    fn roll_drop(&self, battle: &Battle, dice: &mut Dice) -> Option<ItemId> {
        let drops = self.defeated(battle).map(|monster| monster.drop.unwrap_or_default());
        spoils::dropped(dice, drops, seat::party_passives(battle))
    }

    /// Predicts the drop on a copy of the dice, skipping the draws that the level-ups from a `share` of EXP will take.
    fn foresee_drop(&self, battle: &Battle, share: i64) -> Option<ItemId> {
        let mut dice = battle.streams.battle;
        for id in battle.living(Side::Party) {
            let levels = self.with_hero(battle, id, |hero| {
                let exp = exp_after(battle, id, hero.exp, share);
                let is_due = |level: &u8| self.content().exp_to_leave(hero.who, *level).is_some_and(|need| exp >= need);
                (hero.level..MAX_LEVEL).take_while(is_due).count()
            });
            for _ in 0..levels.unwrap_or(0) * Stat::ALL.len() {
                dice.draw();
            }
        }
        self.roll_drop(battle, &mut dice)
    }

    /// The EXP for each living hero, and the gold for the party.
    fn exp_and_gold(&self, battle: &Battle) -> (i64, i64) {
        let content = self.content();
        let prepared = &self.prepared;
        let total_exp = self.defeated(battle).map(|monster| prepared.reward(monster.exp)).sum();
        let living_heroes = battle.living(Side::Party).count() as i64;
        let purses = self.defeated(battle).map(|monster| prepared.reward(monster.gold));
        let gold = spoils::gold(purses, seat::party_passives(battle), content.gold_mul);
        (spoils::exp_share(total_exp, living_heroes, content.xp_mul), gold)
    }

    /// Pays the spoils. Scripts review them before any level is gained, and must see the drop. The game draws the drop
    /// after the level-ups, so the drop is predicted first and its draws are taken later.
    pub(super) fn pay_victory(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        self.recover_loot(battle);
        let items = &self.content().items;
        let (exp, mut gold) = self.exp_and_gold(battle);
        let mut offered: Vec<(ItemId, String)> = Vec::new();
        if let Some(item) = self.foresee_drop(battle, exp) {
            offered.push((item, items.spelling(item)));
        }
        if battle.is_boss_beaten() {
            gold += self.prepared.conditions.reward_gold;
            for stack in &self.prepared.conditions.reward_items {
                for _ in 0..stack.count {
                    offered.push((stack.item, items.spelling(stack.item)));
                }
            }
        }
        let mut spoils = Spoils { exp, gold, items: offered.iter().map(|(_, name)| name.clone()).collect() };
        battle.review_spoils(&mut spoils)?;

        spoils.exp = spoils.exp.clamp(0, MAX_EXP);
        spoils.gold = spoils.gold.clamp(0, MAX_GOLD);
        self.party.borrow_mut().earn(spoils.gold);
        for seat in 0..battle.seats(Side::Party).len() {
            let id = battle.seats(Side::Party)[seat];
            if battle[id].living() {
                self.with_hero(battle, id, |hero| hero.exp = exp_after(battle, id, hero.exp, spoils.exp));
                self.gain_levels(battle, id)?;
            }
        }
        // Only the draws matter here: the predicted drop is the one that is paid.
        let mut dice = *battle.dice();
        self.roll_drop(battle, &mut dice);
        *battle.dice() = dice;

        // The result lists only the items that fit in the bag.
        for name in std::mem::take(&mut spoils.items) {
            let item = match offered.iter().find(|(_, offered_name)| *offered_name == name) {
                Some((item, _)) => *item,
                None => items.find(&name, None).map_err(|problem| format!("in `spoils.items`: {problem}"))?,
            };
            if self.party.borrow_mut().bag.add(item, 1) > 0 {
                spoils.items.push(name);
            }
        }
        Ok(spoils)
    }

    fn gain_levels(&self, battle: &mut Battle, id: ActorId) -> FaultResult {
        loop {
            let mut dice = *battle.dice();
            let grown = self.with_hero(battle, id, |hero| {
                let before = hero.base;
                if !hero.level_up(self.content(), &mut dice) {
                    return None;
                }
                let gains = Stats::from_fn(|stat| hero.base[stat] - before[stat]);
                Some((hero.level.into(), gains))
            });
            let Some((level, gains)) = grown.flatten() else { return Ok(()) };
            *battle.dice() = dice;
            let actor = &mut battle[id];
            actor.level = level;
            actor.max_hp += gains.hp;
            actor.max_mp += gains.mp;
            for stat in seat::STATS {
                actor.stats[seat::slot(stat)] += gains[stat];
            }
            battle.emit(Event::LevelUp { actor: id, level });
            battle.announce(Milestone::LevelUp { hero: id, level })?;
        }
    }

    fn teach_spell(&self, battle: &mut Battle, id: ActorId, spell: SpellId) -> bool {
        let is_new = self.with_hero(battle, id, |hero| hero.learn_spell(spell)) == Some(true);
        if is_new {
            battle.emit(Event::Learn { actor: id, kind: "spell", name: self.content().spells.name(spell).into() });
        }
        is_new
    }

    fn teach_art(&self, battle: &mut Battle, id: ActorId, who: Who, art: Token) -> bool {
        let is_new = self.with_hero(battle, id, |hero| hero.learn_art(art)) == Some(true);
        if is_new {
            battle.emit(Event::Learn {
                actor: id,
                kind: "art",
                name: self.content().arts[who].arts.name(art.into()).into(),
            });
        }
        is_new
    }

    /// A normal art is learned by performing it.
    #[inline(never)]
    pub(super) fn learn_by_doing(&self, battle: &mut Battle, id: ActorId, who: Who, tokens: &[Token]) {
        let bank = &self.content().arts[who];
        for token in bank.performed(tokens) {
            if bank.art(token).is_some_and(|art| art.kind == ArtKind::Normal) {
                self.teach_art(battle, id, who, token);
            }
        }
    }

    /// `what` names an art or a spell; `{ art = ... }` and `{ spell = ... }` say which.
    pub(super) fn teach(
        &self,
        battle: &mut Battle,
        id: ActorId,
        what: &Value,
        from: Option<&str>,
    ) -> Result<bool, String> {
        let who = battle[id].who().ok_or_else(|| format!("{} is not a hero, so it cannot learn", battle.name(id)))?;
        Ok(match self.find_lesson(who, what, from)? {
            Lesson::Art(art) => self.teach_art(battle, id, who, art as Token),
            Lesson::Spell(spell) => self.teach_spell(battle, id, spell),
        })
    }

    /// A bare name is tried as an art, and then as a spell. A bare number is a spell.
    fn find_lesson(&self, who: Who, what: &Value, from: Option<&str>) -> Result<Lesson, String> {
        let arts = &self.content().arts[who].arts;
        let spells = &self.content().spells;
        if let Some(art) = what.get("art") {
            return arts.find_value(art, from).map(Lesson::Art);
        }
        if let Some(spell) = what.get("spell") {
            return spells.find_value(spell, from).map(Lesson::Spell);
        }
        let Some(name) = what.as_str() else { return spells.find_value(what, from).map(Lesson::Spell) };
        match (arts.find(name, from), spells.find(name, from)) {
            (Ok(art), _) => Ok(Lesson::Art(art)),
            (Err(_), Ok(spell)) => Ok(Lesson::Spell(spell)),
            (Err(no_art), Err(no_spell)) => Err(format!("{no_art} ({no_spell})")),
        }
    }

    /// Raises the stat called `name` in this fight and in the party's record.
    pub(super) fn raise_for_good(
        &self,
        battle: &mut Battle,
        id: ActorId,
        name: &str,
        amount: i64,
    ) -> Result<(), String> {
        let found = GROWABLE.iter().find(|(known, _)| *known == name);
        let (_, stats) = found.ok_or_else(|| text::unknown("stat", name, GROWABLE.map(|(name, _)| name)))?;
        for &stat in *stats {
            let gain = self.with_hero(battle, id, |hero| {
                let before = hero.stats(self.content())[stat];
                hero.grow(stat, amount);
                hero.stats(self.content())[stat] - before
            });
            let gain = gain.ok_or_else(|| format!("{} is not a hero, so it cannot grow", battle.name(id)))?;
            afflict::alter(battle, id, &[stat], |value| value + gain).map_err(|fault| fault.to_string())?;
        }
        Ok(())
    }

    /// `captor` has captured `monster`, which carries `seru`. A pack's spell on that monster takes the Seru's place.
    pub(super) fn capture(&self, battle: &mut Battle, captor: ActorId, monster: ActorId, seru: SpellId) {
        let template = battle[monster].template;
        let mut has_pack_spell = false;
        for capture in &self.prepared.conditions.captures {
            if capture.monster != template {
                continue;
            }
            has_pack_spell = true;
            for id in battle.everyone() {
                if battle[id].who().is_some_and(|who| capture.heroes.contains(&who)) {
                    self.teach_spell(battle, id, capture.spell);
                }
            }
        }
        let wears_ra_seru = battle[captor].who().is_some_and(|who| self.prepared.loadouts[who].ra_seru);
        if wears_ra_seru && !has_pack_spell {
            self.teach_spell(battle, captor, seru);
        }
    }

    pub(super) fn steal(&self, battle: &mut Battle, thief: ActorId, monster: &Monster) {
        let loot = monster.steal.unwrap_or_default();
        let held = self.party.borrow().bag.count(loot.item);
        let thief_passives = battle[thief].passives();
        let party_passives = seat::party_passives(battle);
        if let Some(item) = spoils::stolen(battle.dice(), loot, held, thief_passives, party_passives) {
            self.party.borrow_mut().bag.add(item, 1);
            battle.emit(Event::Give { item: self.content().items.spelling(item).into(), count: 1 });
        }
    }
}

enum Lesson {
    Art(u16),
    Spell(SpellId),
}

fn exp_after(battle: &Battle, hero: ActorId, exp: i64, share: i64) -> i64 {
    let earned = if battle[hero].passives().has(Passive::ExpBoost) { 2 * share } else { share };
    exp.saturating_add(earned).min(MAX_EXP)
}
