//! What hits, spells and items do to an actor besides moving its HP.

use super::seat::{self, RetailActor};
use crate::battle::{ActorId, Amount, Battle, Change, Event, FaultResult, Hit, Quantity};
use crate::games::legaia::rules::arrows::Limbs;
use crate::games::legaia::rules::formula::status;
use crate::games::legaia::rules::formula::{gauges, stats};
use crate::games::legaia::rules::terms::{Rider, Stat, Status, Statuses};

pub(super) const ALL_LIMBS: Limbs = 0b111;

/// Gives a status unless a guard or a script stops it, and says whether the status took hold.
/// Rot with no `limb` named takes the first healthy limb.
pub(super) fn inflict(
    battle: &mut Battle,
    target: ActorId,
    status: Status,
    limb: Option<Limbs>,
    rounds: Option<u32>,
) -> FaultResult<bool> {
    if battle[target].passives().immunities().has(status) {
        return Ok(false);
    }
    let rotten = battle[target].rotten();
    let held = battle.add_status(target, status.into(), rounds)?;
    if held && status == Status::Rot {
        // `rotten | (rotten + 1)` sets the lowest bit that is still clear.
        let now_rotten = rotten | limb.unwrap_or(rotten + 1);
        battle[target].stats[seat::ROTTEN] = (now_rotten & ALL_LIMBS).into();
    }
    Ok(held)
}

/// Rolls a rider, and says whether it took hold. A rider with its own chance is rolled only if the hit
/// `wounded`: it did damage and left the target alive.
pub(super) fn roll_rider(battle: &mut Battle, target: ActorId, rider: Rider, wounded: bool) -> FaultResult<bool> {
    if (rider.chance.is_some() && !wounded) || (rider.spares_heroes && battle[target].who().is_some()) {
        return Ok(false);
    }
    let fighter = battle[target].fighter();
    match status::rider_lands(battle.dice(), rider, &fighter) {
        Some(limb) => inflict(battle, target, rider.status, Some(limb), None),
        None => Ok(false),
    }
}

/// Ends whichever of `statuses` the target has, and says whether it had any.
#[inline(always)]
pub(super) fn cure(battle: &mut Battle, target: ActorId, statuses: Statuses) -> FaultResult<bool> {
    let held = Statuses(battle[target].ailments().0 & statuses.0);
    if held == Statuses::NONE {
        return Ok(false);
    }
    end_all(battle, target, held)?;
    Ok(true)
}

#[cold]
fn end_all(battle: &mut Battle, target: ActorId, held: Statuses) -> FaultResult {
    for status in held.iter() {
        battle.remove_status(target, status.into())?;
    }
    Ok(())
}

/// One rolled hit reaches its target: scripts review it, and the target gains AP and wakes. Gives the damage that is
/// still to be taken from HP, or `None` if a script cancelled the hit.
#[inline(always)]
pub(super) fn land_hit(battle: &mut Battle, hit: Hit) -> FaultResult<Option<i64>> {
    let is_stone = battle[hit.target].has(Status::Stone.into());
    // A Stone target takes no damage, so scripts are not asked. It still gains AP.
    let reviewed = if is_stone { Some(hit.amount) } else { battle.review_hit(hit)? };
    let Some(amount) = reviewed else { return Ok(None) };
    let target = &mut battle[hit.target];
    target.stats[seat::AP] = gauges::ap_after_hit(target.stats[seat::AP], amount, target.max_hp, target.passives());
    if is_stone || amount == 0 {
        return Ok(Some(0));
    }
    cure(battle, hit.target, Statuses::FRAGILE)?;
    Ok(Some(amount))
}

pub(super) fn set(battle: &mut Battle, target: ActorId, quantity: Quantity, value: i64) -> FaultResult {
    battle.change(target, Change { quantity, amount: Amount::Exactly(value) })
}

pub(super) fn restore_mp(battle: &mut Battle, target: ActorId, amount: i64) -> FaultResult {
    set(battle, target, Quantity::Mp, battle[target].mp.saturating_add(amount))
}

/// Empties MP and its maximum.
pub(super) fn drain_mp(battle: &mut Battle, target: ActorId) -> FaultResult {
    set(battle, target, Quantity::Mp, 0)?;
    set(battle, target, Quantity::MaxMp, 0)
}

/// Replaces each of `stats` with `change` of its value. The multipliers of a pack's statuses are left out of the value.
pub(super) fn alter(battle: &mut Battle, target: ActorId, stats: &[Stat], change: impl Fn(i64) -> i64) -> FaultResult {
    battle.beneath_statuses(target, |battle| {
        for &stat in stats {
            let value = change(battle[target].stat(stat));
            set(battle, target, seat::quantity(stat), value)?;
        }
        Ok(())
    })
}

pub(super) fn lose_turn(battle: &mut Battle, target: ActorId) {
    battle.interrupt(target);
    battle[target].stats[seat::INITIATIVE] = 0;
}

/// Gives a status that also costs the target its turn, and says whether it took hold.
pub(super) fn stun(battle: &mut Battle, target: ActorId, status: Status) -> FaultResult<bool> {
    let held = inflict(battle, target, status, None, None)?;
    if held {
        lose_turn(battle, target);
    }
    Ok(held)
}

/// Raises each stat by one step. A buff may pass the limit that [`set`] enforces, so this writes the stat directly.
pub(super) fn buff(battle: &mut Battle, target: ActorId, raised: &[Stat]) {
    battle.beneath_statuses(target, |battle| {
        for &stat in raised {
            let value = stats::buffed(battle[target].stat(stat));
            battle[target].stats[seat::slot(stat)] = value;
            battle.explain_stat_change(target, seat::slot(stat));
            battle.emit(Event::Set { actor: target, quantity: seat::quantity(stat), value });
        }
    });
}
