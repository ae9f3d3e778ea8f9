//! The party between fights: a battle with only the heroes seated, which has no rounds and never ends.
//!
//! A skill or an item is used here by the same rules as in a fight, so no game writes its formulas twice.

use super::{Action, ActorId, Aim, AimedAction, Battle, FaultResult, Side};

impl Battle {
    /// Seats the heroes alone, in place of [`Battle::begin`].
    pub(crate) fn begin_in_field(&mut self) -> FaultResult {
        self.is_in_field = true;
        let config = self.config.clone();
        for (seat, hero) in config.party.iter().enumerate() {
            self.seat(*hero, Side::Party, seat)?;
        }
        let pools: Vec<(i64, i64)> = self.actors.iter().map(|hero| (hero.hp, hero.mp)).collect();
        self.announce_arrivals()?;
        // A ruleset's `on_arrive` runs to set up `state`. What it gives as a fight opens must not last.
        for (hero, (hp, mp)) in self.actors.iter_mut().zip(pools) {
            hero.hp = hp;
            hero.mp = mp;
        }
        self.events.clear();
        Ok(())
    }

    /// The skills and items of `hero` that have a use outside a fight, whether or not the hero can pay for them now.
    pub(crate) fn field_actions(&mut self, hero: ActorId) -> FaultResult<Vec<Action>> {
        self.rules.clone().field_actions(self, hero)
    }

    /// Why `hero` cannot take `action` outside a fight, if there is a reason.
    pub(crate) fn field_objection(&mut self, hero: ActorId, action: &Action) -> FaultResult<Option<String>> {
        if !self.is_standing(hero) {
            return Ok(Some(format!("{} has fallen", self.name(hero))));
        }
        if let Some(objection) = self.objection(hero, action)? {
            return Ok(Some(objection));
        }
        let own_keys = |battle: &Battle, action: &Action| Action::own_keys(battle.rules.write_action(action));
        let wanted_keys = own_keys(self, action);
        let usable = self.field_actions(hero)?;
        if action.charge || !usable.iter().any(|known| own_keys(self, known) == wanted_keys) {
            let name = self.label(&AimedAction::untargeted(hero, *action)).name;
            return Ok(Some(format!("{name} has no use outside a fight")));
        }
        Ok(None)
    }

    /// The heroes at whom `hero` may aim one of its [`Battle::field_actions`] now.
    pub(crate) fn field_targets(&mut self, hero: ActorId, action: &Action) -> FaultResult<Vec<ActorId>> {
        let mut targets = Vec::new();
        for target in self.everyone() {
            if self.objection(hero, &Action { aim: Aim::At(target), ..*action })?.is_none() {
                targets.push(target);
            }
        }
        Ok(targets)
    }

    /// Has `hero` take a legal action at once.
    pub(crate) fn act_in_field(&mut self, hero: ActorId, action: Action) -> FaultResult {
        self.act(&mut AimedAction::untargeted(hero, action))
    }
}
