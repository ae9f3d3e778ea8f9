//! Consumables.

use super::{Retail, afflict, seat};
use crate::battle::{ActorId, AimedAction, Battle, FaultResult, Hit, HitKind, Side};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::content::{Effect, Item};
use crate::games::legaia::rules::terms::ItemId;

impl Retail {
    /// Whether the bag holds more of `item` than the other heroes have been ordered to use. An ordered item stays in
    /// the bag until it is used, so nothing has to be given back when a hero falls first.
    pub(in crate::games::legaia::rules) fn has_unclaimed(&self, battle: &Battle, asker: ActorId, item: ItemId) -> bool {
        let others = battle.seats(Side::Party).iter().filter(|hero| **hero != asker);
        let orders = others.filter_map(|hero| battle[*hero].order);
        let claimed = orders.filter(|order| order.kind == action_kinds::ITEM && order.subject == u32::from(item));
        usize::from(self.party.borrow().bag.count(item)) > claimed.count()
    }

    pub(super) fn use_item(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let Some(item) = self.item_of(&aimed.action) else { return Ok(()) };
        if battle[aimed.actor].side == Side::Party {
            self.party.borrow_mut().bag.take(aimed.action.subject as ItemId);
        }
        if let Some(Effect::Cast(spell)) = item.effect
            && let Some(spell) = self.content().spells.get(spell)
        {
            self.cast(battle, aimed, spell, 1, HitKind::Item)?;
            return Ok(());
        }
        for &target in &aimed.targets {
            if !battle.is_acting(aimed.actor) {
                continue;
            }
            let had_effect = apply(battle, aimed.actor, item, target)?;
            if !had_effect && aimed.single {
                battle.miss(aimed.actor, target, "no effect");
            }
        }
        Ok(())
    }
}

/// Says whether the item did anything.
fn apply(battle: &mut Battle, user: ActorId, item: &Item, target: ActorId) -> FaultResult<bool> {
    let max_hp = battle[target].max_hp;
    let living = battle[target].living();
    let hit = |battle: &Battle, amount| battle.hit(Some(user), target, amount, HitKind::Item);
    match item.effect {
        Some(Effect::Revive { percent, draws }) if !living => {
            let extra = if draws { battle.roll(max_hp / 8) } else { 0 };
            return Ok(battle.revive(target, max_hp * percent / 100 + extra));
        }
        _ if !living => return Ok(false),
        Some(Effect::HealHp(amount)) if battle.is_standing(target) => {
            let amount = if amount == Effect::FULL { max_hp } else { amount };
            battle.explain_hit(target, move |_| format!("{} heals {amount}", item.label.name));
            return Ok(battle.restore_hp(hit(battle, amount))?.is_some());
        }
        Some(Effect::Cure(statuses)) => return afflict::cure(battle, target, statuses),
        Some(Effect::Damage(amount)) => {
            battle.explain_hit(target, |_| format!("{} deals a flat {amount}", item.label.name));
            let amount = afflict::land_hit(battle, hit(battle, amount))?.unwrap_or(0);
            battle.take_hp(Hit { amount, ..hit(battle, 0) })?;
            return Ok(amount > 0);
        }
        Some(Effect::HealMp(amount)) => afflict::restore_mp(battle, target, amount)?,
        Some(Effect::Buff(ref raised)) => afflict::buff(battle, target, raised),
        Some(Effect::Fury) => battle[target].stats[seat::FURY] = 1,
        Some(Effect::Revive { .. } | Effect::HealHp(_) | Effect::Cast(_)) | None => return Ok(false),
    }
    Ok(true)
}
