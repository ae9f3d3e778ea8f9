//! All that was noted of some watched fights. A "moment" is one time that a hero was asked for an order.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::deed::{Change, Deed, Form, Who};
use crate::analysis::player::strategy::{Filter, Named, Question, Sign};
use crate::battle::{ActorId, Battle, Side};

/// A monster may be seen to act this far below the share of HP that is still taken to bring on a form.
const LINE_TOLERANCE: f64 = 0.02;

pub(in crate::analysis) struct Moment {
    pub(super) fight: usize,
    pub(super) round: u32,
    /// The place in the menu of the order that was given.
    pub(super) entry: Option<usize>,
    /// Whom the order named.
    pub(super) target: Option<Who>,
    /// The order was the explorer's, and not the watched strategy's.
    pub(super) is_explored: bool,
    /// [`Deed::harm`] from this order to the hero's next. A defeat with heroes still standing counts as one hero more.
    pub(super) harm: f64,
}

/// How a watched fight ended.
pub(super) struct Ending {
    pub(super) round: u32,
    /// The fight was lost though heroes stood, so a script ended it.
    pub(super) is_scripted_defeat: bool,
    /// Who fell in the last step.
    pub(super) last_fallen: Vec<Who>,
}

#[derive(Default)]
pub(in crate::analysis) struct Record {
    pub(super) moments: Vec<Moment>,
    pub(super) deeds: Vec<Deed>,
    /// By fight.
    pub(super) endings: Vec<Ending>,
    /// For each question, the moments at which its answer was yes.
    pub(super) questions: IndexMap<Question, Vec<u32>, FxBuildHasher>,
    pub(in crate::analysis) heroes: IndexSet<Named>,
    /// Each kind of monster, with the maximum HP that one had when it was first seen.
    pub(in crate::analysis) monsters: IndexMap<Named, i64>,
    /// Two monsters stood at once.
    pub(in crate::analysis) has_crowd: bool,
    /// A filter for each sign that has set some of a side apart from the rest.
    pub(in crate::analysis) filters_by_sign: IndexSet<Filter>,
}

/// A form that a monster was seen to take once its HP was low enough.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FormChange {
    pub(in crate::analysis) monster: Named,
    pub(in crate::analysis) form: Form,
    /// The highest share of its HP at which the monster took the form.
    pub(in crate::analysis) hp_share: f64,
}

impl Record {
    /// Notes what `hero` can see as an order is due, and gives the new moment's number.
    pub(super) fn add_moment(&mut self, battle: &Battle, hero: ActorId) -> usize {
        let number = self.moments.len();
        let moment = Moment {
            fight: self.endings.len(),
            round: battle.round,
            entry: None,
            target: None,
            is_explored: false,
            harm: 0.0,
        };
        self.moments.push(moment);
        for question in Question::all_true(battle, hero) {
            let true_moments = self.questions.entry(question).or_default();
            if true_moments.last() != Some(&(number as u32)) {
                true_moments.push(number as u32);
            }
        }
        self.heroes.insert(Named::only(battle, hero));
        for monster in battle.standing(Side::Monsters) {
            self.monsters.entry(Named::kind_of(battle, monster)).or_insert(battle[monster].max_hp);
        }
        if battle.standing(Side::Monsters).nth(1).is_some() {
            self.has_crowd = true;
            self.note_telling_signs(battle);
        }
        number
    }

    fn note_telling_signs(&mut self, battle: &Battle) {
        let anyone = Filter::any(Side::Monsters);
        for sign in battle.standing(Side::Monsters).flat_map(|monster| Sign::all_on(battle, monster)) {
            let without_sign = anyone.showing(sign.clone(), false);
            let can_tell = matches!(sign, Sign::Status(_) | Sign::Label(..) | Sign::Charging | Sign::Name(_));
            if can_tell && without_sign.matches(battle).next().is_some() {
                self.filters_by_sign.insert(anyone.showing(sign, true));
                self.filters_by_sign.insert(without_sign);
            }
        }
    }

    /// The monster with the most HP.
    pub(in crate::analysis) fn boss(&self) -> Option<&Named> {
        self.monsters.iter().min_by_key(|(_, max_hp)| -**max_hp).map(|(named, _)| named)
    }

    /// The places in the menu of the orders that the watched strategy gave.
    pub(in crate::analysis) fn entries_given(&self) -> BTreeSet<usize> {
        self.moments.iter().filter(|moment| !moment.is_explored).filter_map(|moment| moment.entry).collect()
    }

    /// The place in the menu of the order that a hero's deed followed.
    pub(super) fn entry_of(&self, deed: &Deed) -> Option<usize> {
        deed.ordered_act()?;
        self.moments[deed.moment?].entry
    }

    /// Each form that was seen, with the highest share of HP at which it came.
    pub(super) fn forms(&self) -> Vec<FormChange> {
        let mut highest_shares: IndexMap<(Named, Form), f64> = IndexMap::new();
        for effect in self.deeds.iter().filter(|deed| deed.round > 0).flat_map(|deed| &deed.effects) {
            if let Change::NewForm { form, hp_share } = &effect.change
                && effect.on.is_monster()
            {
                let highest = highest_shares.entry((effect.on.named.clone(), form.clone())).or_default();
                *highest = hp_share.max(*highest);
            }
        }
        highest_shares.into_iter().map(|((monster, form), hp_share)| FormChange { monster, form, hp_share }).collect()
    }

    /// The forms that HP brings on, as against a round or a cue: the monster never acted with less HP before one came.
    pub(in crate::analysis) fn forms_by_hp(&self) -> Vec<FormChange> {
        let mut forms = self.forms();
        forms.retain(|change| change.hp_share < 1.0 && !self.acted_below(change));
        forms
    }

    fn acted_below(&self, change: &FormChange) -> bool {
        let mut changed_in_fight = None;
        for deed in &self.deeds {
            let is_early_act = deed.monster_act().is_some_and(|act| {
                act.by.named == change.monster && !act.is_reaction && act.hp_share < change.hp_share - LINE_TOLERANCE
            });
            let takes_form = deed.effects.iter().any(|effect| {
                effect.on.named == change.monster
                    && matches!(&effect.change, Change::NewForm { form, .. } if *form == change.form)
            });
            if takes_form {
                changed_in_fight = Some(deed.fight);
            } else if is_early_act && changed_in_fight != Some(deed.fight) {
                return true;
            }
        }
        false
    }
}
