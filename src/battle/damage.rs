//! Damage, healing, death and revival.

use super::{ActorId, AimedActionId, Battle, Event, Fault, FaultResult, Hook, MAX_POINTS, Status, Verdict};

/// The `kind` of a hit, as events and hooks show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitKind {
    Attack,
    Spell,
    Item,
    /// Poison, or a lasting effect that heals.
    Status,
    Script,
}

impl HitKind {
    pub(crate) const ALL: [HitKind; 5] =
        [HitKind::Attack, HitKind::Spell, HitKind::Item, HitKind::Status, HitKind::Script];

    pub(crate) fn name(self) -> &'static str {
        match self {
            HitKind::Attack => "attack",
            HitKind::Spell => "spell",
            HitKind::Item => "item",
            HitKind::Status => "status",
            HitKind::Script => "script",
        }
    }
}

/// What a report credits a hit to. No hook shows the cause, and an event shows only a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitCause {
    /// The rules or a move: the work of the action in progress, if there is one.
    Action,
    Hook,
    Status(Status),
}

/// HP on its way to or from an actor.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Who caused it, if anyone did.
    pub source: Option<ActorId>,
    /// Who receives it.
    pub target: ActorId,
    /// How much HP.
    pub amount: i64,
    pub(crate) element: Option<u8>,
    pub(crate) kind: HitKind,
    pub(crate) cause: HitCause,
    pub(crate) aimed: Option<AimedActionId>,
    /// The HP that the target really lost, once it has.
    pub(crate) lost: u32,
}

/// A script's blow, for the ruleset's own formula.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub(crate) source: ActorId,
    pub(crate) target: ActorId,
    /// `Attack` or `Spell`.
    pub(crate) kind: HitKind,
    /// With `None`, the ruleset uses its usual power.
    pub(crate) power: Option<i64>,
    pub(crate) element: Option<u8>,
}

impl Battle {
    /// A hit with no element, as part of the action in progress.
    pub(crate) fn hit(&self, source: Option<ActorId>, target: ActorId, amount: i64, kind: HitKind) -> Hit {
        Hit { source, target, amount, element: None, kind, cause: self.hit_cause, aimed: self.resolving, lost: 0 }
    }

    /// Deals a script's blow, and gives the HP lost. Its hits are put down to `cause`.
    pub(crate) fn strike(&mut self, strike: Strike, cause: HitCause) -> FaultResult<i64> {
        if !self.is_standing(strike.target) {
            return Ok(0);
        }
        let outer_cause = std::mem::replace(&mut self.hit_cause, cause);
        let lost = self.rules.clone().strike(self, strike);
        self.hit_cause = outer_cause;
        lost
    }

    /// Shows one rolled hit to `before_damage`, and gives the amount to deal. `None` cancels the hit, and any status
    /// that the hit carries.
    #[inline(always)]
    pub(crate) fn review_hit(&mut self, hit: Hit) -> FaultResult<Option<i64>> {
        if self.wants(hit.target, Hook::BeforeDamage) { self.run_before_damage(hit) } else { Ok(Some(hit.amount)) }
    }

    #[inline(never)]
    fn run_before_damage(&mut self, hit: Hit) -> FaultResult<Option<i64>> {
        let verdict = self.apart_from_hit(hit.target, |battle| battle.hooks.clone().before_damage(battle, &hit))?;
        Ok(reviewed(verdict, hit.amount))
    }

    /// Takes a total of reviewed hits from the target's HP, and gives the HP that it lost.
    pub(crate) fn take_hp(&mut self, hit: Hit) -> FaultResult<i64> {
        let target = hit.target;
        if hit.amount <= 0 || !self.is_standing(target) {
            self.explain_misses(Some(target));
            return Ok(0);
        }
        let survives = hit.amount >= self[target].hp && self.survives_lethal_hit(hit)?;
        // `on_lethal` may itself have killed or healed the target.
        if !self[target].living() {
            return Ok(0);
        }
        let hp_kept = if survives { 1 } else { 0 };
        let lost = hit.amount.min(self[target].hp - hp_kept);
        self[target].hp -= lost;
        let hit = Hit { lost: lost as u32, ..hit };
        self.explain_next_event(target);
        self.emit(Event::Damage { hit, hp: self[target].hp });
        self.after_hp_loss(target, if lost > 0 { Some(hit) } else { None })?;
        Ok(lost)
    }

    /// Asks `on_lethal` whether the target of a lethal hit stays standing.
    #[cold]
    fn survives_lethal_hit(&mut self, hit: Hit) -> FaultResult<bool> {
        self.apart_from_hit(hit.target, |battle| {
            battle.ask(hit.target, Hook::OnLethal, false, |hooks, battle| {
                battle.with_last_attack_allowed(hit.target, |battle| hooks.on_lethal(battle, &hit))
            })
        })
    }

    /// Runs the hooks that follow a loss of HP, and the death if no HP is left. `hit` is `None` if no hit took HP.
    pub(super) fn after_hp_loss(&mut self, actor: ActorId, hit: Option<Hit>) -> FaultResult {
        let fell = self[actor].hp == 0;
        let statuses_at_fall = self[actor].statuses;
        if fell {
            self.emit(Event::Down(actor));
            self.cancel_pending(actor);
        }
        if let Some(hit) = hit {
            if !fell && hit.kind != HitKind::Status && statuses_at_fall.intersects(self.config.ending_on_damage) {
                self.end_statuses_on_damage(actor)?;
            }
            self.ask(actor, Hook::OnDamage, (), |hooks, battle| hooks.on_damage(battle, &hit))?;
            if let Some(source) = hit.source
                && source != actor
            {
                self.ask(source, Hook::OnDealt, (), |hooks, battle| hooks.on_dealt(battle, source, &hit))?;
            }
        }
        if fell {
            // Statuses end last, so that their own `on_down` runs.
            self.ask(actor, Hook::OnDown, (), |hooks, battle| {
                battle.with_last_attack_allowed(actor, |battle| hooks.on_down(battle, actor))
            })?;
            self.clear_statuses(actor, statuses_at_fall)?;
            self.update_fallen_status(actor);
        }
        Ok(())
    }

    /// Drops everything that `actor` was about to do, but for a last attack.
    pub(super) fn cancel_pending(&mut self, actor: ActorId) {
        self.interrupt(actor);
        self[actor].plan = None;
        self.summons.retain(|(summoner, _)| *summoner != actor);
        let has_fled = self[actor].fled;
        self.reactions.retain(|(reactor, action)| *reactor != actor || (action.is_last && !has_fled));
        self.extra_turns.retain(|owner| *owner != actor);
    }

    /// Damage from a script: one whole hit. `raw` skips `before_damage`.
    pub(crate) fn inflict_damage(&mut self, hit: Hit, raw: bool) -> FaultResult<i64> {
        if !self.is_standing(hit.target) {
            return Ok(0);
        }
        let amount = if raw { Some(hit.amount) } else { self.review_hit(hit)? };
        let amount = amount.unwrap_or(0);
        if amount <= 0 {
            self.explain_misses(Some(hit.target));
            return Ok(0);
        }
        self.rules.clone().before_script_damage(self, hit.target)?;
        self.take_hp(Hit { amount, ..hit })
    }

    /// Heals a standing target and gives the HP that it gained. `None` cancels the heal, and any cure that the heal
    /// carries.
    pub(crate) fn restore_hp(&mut self, hit: Hit) -> FaultResult<Option<i64>> {
        let target = hit.target;
        if !self.is_standing(target) {
            return Ok(Some(0));
        }
        let verdict = self.apart_from_hit(target, |battle| {
            battle.ask(target, Hook::BeforeHeal, Verdict::Keep, |hooks, battle| hooks.before_heal(battle, &hit))
        })?;
        let amount = match reviewed(verdict, hit.amount) {
            // `before_heal` may itself have felled the target.
            Some(amount) if self.is_standing(target) => amount,
            _ => {
                self.explain_misses(Some(target));
                return Ok(None);
            }
        };
        let hit = Hit { amount: amount.min(self[target].max_hp - self[target].hp), ..hit };
        self[target].hp += hit.amount;
        if hit.amount < amount {
            self.explain_hit(target, move |_| format!("HP is full after {} of the {amount}", hit.amount));
        }
        self.explain_next_event(target);
        self.emit(Event::Heal { hit, hp: self[target].hp });
        self.ask(target, Hook::OnHeal, (), |hooks, battle| hooks.on_heal(battle, &hit))?;
        Ok(Some(hit.amount))
    }

    /// Has `actor` heal itself by `amount`.
    ///
    /// # Errors
    /// When a hook that this runs fails.
    pub fn heal(&mut self, actor: ActorId, amount: i64) -> Result<(), Fault> {
        let hit = self.hit(Some(actor), actor, amount.clamp(0, MAX_POINTS), HitKind::Script);
        self.explain_hit(actor, |_| format!("the host heals {}", hit.amount));
        self.restore_hp(hit)?;
        Ok(())
    }

    /// Revives a dead actor. `false` if it is not down, has fled or finds no seat.
    pub(crate) fn revive(&mut self, actor: ActorId, hp: i64) -> bool {
        if self[actor].hp > 0 || self[actor].fled {
            return false;
        }
        if self[actor].gone && !self.reseat(actor) {
            return false;
        }
        self[actor].hp = hp.min(self[actor].max_hp).max(1);
        self.emit(Event::Revive { actor, hp: self[actor].hp });
        self.update_fallen_status(actor);
        true
    }

    /// Takes a standing actor out of the fight without defeating it; `false` if the actor was not standing.
    pub(crate) fn flee(&mut self, actor: ActorId) -> bool {
        let standing = self.is_standing(actor);
        if standing {
            self[actor].gone = true;
            self[actor].fled = true;
            self.cancel_pending(actor);
            self.emit(Event::Flee(actor));
        }
        standing
    }
}

/// The amount of a hit or a heal after a hook's verdict; `None` if the hook cancelled it.
fn reviewed(verdict: Verdict<i64>, amount: i64) -> Option<i64> {
    match verdict {
        Verdict::Keep => Some(amount),
        Verdict::Replace(amount) => Some(amount.clamp(0, MAX_POINTS)),
        Verdict::Cancel => None,
    }
}
