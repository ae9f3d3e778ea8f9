//! Legaia's kinds of action, besides the kernel's `Attack` (one of a monster's swings) and `Spell`.

use crate::battle::ActionKind;

/// An attack whose blows the rules choose.
pub(super) const AUTO_ATTACK: ActionKind = ActionKind::Custom(0);
/// The subject is the packed arrows.
pub(super) const ARTS: ActionKind = ActionKind::Custom(1);
pub(super) const ITEM: ActionKind = ActionKind::Custom(2);
pub(super) const SPIRIT: ActionKind = ActionKind::Custom(3);
pub(super) const ESCAPE: ActionKind = ActionKind::Custom(4);

pub(super) fn is_attack(kind: ActionKind) -> bool {
    matches!(kind, ActionKind::Attack | AUTO_ATTACK | ARTS)
}
