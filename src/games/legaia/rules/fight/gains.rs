//! What the party takes away from a fight: spoils, levels, arts, Seru and loot.

use serde_json::Value;

use super::seat::{self, Seated};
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
    fn with_hero<T>(&self, battle: &Battle, id: ActorId, change: impl FnOnce(&mut Hero) -> T) -> Option<T> {
        self.party.borrow_mut().hero_mut(battle[id].who()?).map(change)
    }

    fn defeated<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = &'a Monster> {
        let pays = !self.has_last_cort_fallen(battle);
        let beaten = battle.everyone().filter(move |id| pays && !battle[*id].fled && !battle.is_standing(*id));
        beaten.filter_map(|id| self.monster(&battle[id]))
    }

    fn roll_drop(&self, battle: &Battle, dice: &mut Dice) -> Option<ItemId> {
        spoils::dropped(
            dice,
            self.defeated(battle).map(|monster| monster.drop.unwrap_or_default()),
            seat::party_has(battle),
        )
    }

    /// The drop that is drawn once the heroes have made their growth draws for a `share` of EXP.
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

    /// Scripts review the spoils before any level is gained, yet must see the drop, which the game draws afterwards.
    pub(super) fn pay_victory(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        self.recover_loot(battle);
        let (content, prepared) = (self.content(), &self.prepared);
        let purses = self.defeated(battle).map(|monster| prepared.reward(monster.gold));
        let gold = spoils::gold(purses, seat::party_has(battle), content.gold_mul) + prepared.conditions.reward_gold;
        let earned = self.defeated(battle).map(|monster| prepared.reward(monster.exp)).sum();
        let exp = spoils::exp_share(earned, battle.living(Side::Party).count() as i64, content.xp_mul);
        let rewards = prepared
            .conditions
            .reward_items
            .iter()
            .flat_map(|stack| std::iter::repeat_n(stack.item, stack.count.into()));
        let due: Vec<_> = self
            .foresee_drop(battle, exp)
            .into_iter()
            .chain(rewards)
            .map(|id| (id, content.items.spelling(id)))
            .collect();
        let mut spoils = Spoils { exp, gold, items: due.iter().map(|(_, name)| name.clone()).collect() };
        battle.review_spoils(&mut spoils)?;

        (spoils.exp, spoils.gold) = (spoils.exp.clamp(0, MAX_EXP), spoils.gold.clamp(0, MAX_GOLD));
        self.party.borrow_mut().earn(spoils.gold);
        for seat in 0..battle.seats(Side::Party).len() {
            let id = battle.seats(Side::Party)[seat];
            if battle[id].living() {
                self.with_hero(battle, id, |hero| hero.exp = exp_after(battle, id, hero.exp, spoils.exp));
                self.gain_levels(battle, id)?;
            }
        }
        let mut dice = *battle.dice();
        self.roll_drop(battle, &mut dice);
        *battle.dice() = dice;

        for name in std::mem::take(&mut spoils.items) {
            let item = match due.iter().find(|(_, known)| *known == name) {
                Some((item, _)) => *item,
                None => content.items.find(&name, None).map_err(|problem| format!("in `spoils.items`: {problem}"))?,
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
                let gained = hero.level_up(self.content(), &mut dice);
                gained.then(|| (hero.level.into(), Stats::from_fn(|stat| hero.base[stat] - before[stat])))
            });
            let Some((level, gains)) = grown.flatten() else { return Ok(()) };
            *battle.dice() = dice;
            let actor = &mut battle[id];
            (actor.level, actor.max_hp, actor.max_mp) = (level, actor.max_hp + gains.hp, actor.max_mp + gains.mp);
            for stat in seat::STATS {
                actor.stats[seat::slot(stat)] += gains[stat];
            }
            battle.emit(Event::LevelUp { actor: id, level });
            battle.announce(Milestone::LevelUp { hero: id, level })?;
        }
    }

    fn teach_spell(&self, battle: &mut Battle, id: ActorId, spell: SpellId) -> bool {
        let new = self.with_hero(battle, id, |hero| hero.learn_spell(spell)) == Some(true);
        if new {
            battle.emit(Event::Learn { actor: id, kind: "spell", name: self.content().spells.name(spell).into() });
        }
        new
    }

    fn teach_art(&self, battle: &mut Battle, id: ActorId, who: Who, art: Token) -> bool {
        let new = self.with_hero(battle, id, |hero| hero.learn_art(art)) == Some(true);
        if new {
            battle.emit(Event::Learn {
                actor: id,
                kind: "art",
                name: self.content().arts[who].arts.name(art.into()).into(),
            });
        }
        new
    }

    /// A normal art is learned by performing it.
    #[inline(never)]
    pub(super) fn learn_by_doing(&self, battle: &mut Battle, id: ActorId, who: Who, tokens: &[Token]) {
        let bank = &self.content().arts[who];
        for art in bank.performed(tokens).filter(|art| bank.art(*art).is_some_and(|art| art.kind == ArtKind::Normal)) {
            self.teach_art(battle, id, who, art);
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
        let (arts, spells) = (&self.content().arts[who].arts, &self.content().spells);
        let lesson = match (what.get("art"), what.get("spell")) {
            (Some(art), _) => Lesson::Art(arts.find_value(art, from)?),
            (None, Some(spell)) => Lesson::Spell(spells.find_value(spell, from)?),
            (None, None) => match (what.as_str().map(|name| arts.find(name, from)), spells.find_value(what, from)) {
                (Some(Ok(art)), _) => Lesson::Art(art),
                (_, Ok(spell)) => Lesson::Spell(spell),
                (Some(Err(no_art)), Err(no_spell)) => return Err(format!("{no_art} ({no_spell})")),
                (None, Err(no_spell)) => return Err(no_spell),
            },
        };
        Ok(match lesson {
            Lesson::Art(art) => self.teach_art(battle, id, who, art as Token),
            Lesson::Spell(spell) => self.teach_spell(battle, id, spell),
        })
    }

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
        let mut lessons =
            self.prepared.conditions.captures.iter().filter(|capture| capture.monster == template).peekable();
        if lessons.peek().is_none() && battle[captor].who().is_some_and(|who| self.prepared.loadouts[who].ra_seru) {
            self.teach_spell(battle, captor, seru);
        }
        for capture in lessons {
            for id in battle.everyone() {
                if battle[id].who().is_some_and(|who| capture.heroes.contains(&who)) {
                    self.teach_spell(battle, id, capture.spell);
                }
            }
        }
    }

    pub(super) fn steal(&self, battle: &mut Battle, thief: ActorId, monster: &Monster) {
        let loot = monster.steal.unwrap_or_default();
        let (held, own, party) =
            (self.party.borrow().bag.count(loot.item), battle[thief].passives(), seat::party_has(battle));
        if let Some(item) = spoils::stolen(battle.dice(), loot, held, own, party) {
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
    exp.saturating_add(share << u8::from(battle[hero].passives().has(Passive::ExpBoost))).min(MAX_EXP)
}
