//! `actor:strike`: a script's blow through the game's own formulas.

use super::Retail;
use super::cast::{Casting, SpellHit};
use crate::battle::{Battle, FaultResult, HitKind, Strike};
use crate::games::legaia::rules::content::Spell;
use crate::games::legaia::rules::terms::{Element, Power};

/// The power of a magical strike that names none. A stand-in: the game's early spells have about this much.
const USUAL_SPELL_POWER: i64 = 48;

impl Retail {
    pub(super) fn scripted_strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        let Strike { source, target, power, .. } = strike;
        let element = strike.element.and_then(|element| Element::ALL.get(usize::from(element)).copied());
        if strike.kind == HitKind::Attack {
            return self.unblockable_hit(battle, source, target, power.unwrap_or(Power::U20.multiplier()), element);
        }
        let spell = Spell::plain("a script's strike", element);
        let casting = Casting::new(battle, source, &spell, 1, HitKind::Spell);
        let lost =
            self.deal_spell_hit(battle, casting, SpellHit::whole(power.unwrap_or(USUAL_SPELL_POWER)), target, &mut 0)?;
        Ok(lost.unwrap_or(0))
    }
}
