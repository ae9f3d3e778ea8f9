//! What a monster with no script does, and a hero who has been charmed.

use smallvec::SmallVec;

use super::Options;
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::games::jrpg::data::GameData;
use crate::games::jrpg::fight::{Command, JrpgRules};

impl JrpgRules {
    /// A monster tends its side as a hero would. Otherwise its attack and its other skills are all equally likely.
    pub(in crate::games::jrpg) fn unscripted_action(
        &self,
        battle: &mut Battle,
        actor: ActorId,
    ) -> FaultResult<Option<Action>> {
        if let Some(auto) = self.data().auto {
            return self.party.scripts.ask_auto_for_turn(battle, auto, actor);
        }
        let attack = Command::Use(GameData::ATTACK).action();
        let skills = self.skills_of(actor);
        if skills.is_empty() || battle[actor].is_charmed {
            return Ok(Some(attack));
        }
        let mut care = Options::default();
        self.add_care(battle, actor, &self.menu(battle, actor), &mut care)?;
        while let Some(action) = care.take_best() {
            if battle.objection(actor, &action)?.is_none() {
                battle.explain_choice(actor, |_| "has no script, and tends its side".to_owned());
                return Ok(Some(action));
            }
        }
        let mut choices: SmallVec<[Action; 8]> = SmallVec::from_slice(&[attack]);
        for id in skills {
            let skill = self.data().skill(id);
            let is_for_care = !skill.is_hostile() && skill.helps() && skill.restore_mp.is_none();
            let action = Command::Use(id).action();
            if !is_for_care && battle.objection(actor, &action)?.is_none() {
                choices.push(action);
            }
        }
        let count = choices.len();
        battle.explain_choice(actor, |_| format!("has no script, and picks at random among {count} actions"));
        let drawn = if count == 1 { 0 } else { battle.roll(count as i64) };
        Ok(Some(choices[drawn as usize]))
    }
}
