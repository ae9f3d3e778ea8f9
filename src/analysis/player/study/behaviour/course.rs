//! The turns that a fight takes: how it can be lost, who rises or joins, and what the monsters become or inflict.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{MIN_SIGHTINGS, rough_percent};
use crate::analysis::player::strategy::Named;
use crate::analysis::player::study::Study;
use crate::analysis::player::study::deed::{Change, Deed, Effect, Form, Who};
use crate::battle::Side;
use crate::text::{counted, listed};

impl Study {
    pub(super) fn scripted_defeats(&self) -> Vec<String> {
        let defeats: Vec<_> = self.record.endings.iter().filter(|ending| ending.is_scripted_defeat).collect();
        let Some(first) = defeats.first().filter(|_| defeats.len() >= MIN_SIGHTINGS) else { return Vec::new() };
        let fell_each_time =
            |who: &&Who| defeats.iter().all(|ending| ending.last_fallen.iter().any(|other| other.named == who.named));
        if let Some(who) = first.last_fallen.iter().find(fell_each_time) {
            return vec![format!("the fight is lost when {} falls", who.named.name)];
        }
        if defeats.iter().all(|ending| ending.round == first.round) {
            return vec![format!("the fight is lost in round {}, though heroes still stand", first.round)];
        }
        vec!["a script can end the fight in defeat, though heroes still stand".to_owned()]
    }

    pub(super) fn revivals(&self) -> Vec<String> {
        // For each monster that rose: the most rounds that it lay, and whose action raised it.
        let mut risings: IndexMap<&Named, (u32, Option<&Named>)> = IndexMap::new();
        let mut rounds_of_falls = BTreeMap::new();
        for (deed, effect) in self.effects().filter(|(_, effect)| effect.on.is_monster()) {
            if matches!(effect.change, Change::Fell) {
                rounds_of_falls.insert((deed.fight, effect.on.id), deed.round);
            } else if matches!(effect.change, Change::Revived)
                && let Some(round_of_fall) = rounds_of_falls.get(&(deed.fight, effect.on.id))
            {
                let (longest, reviver) = risings.entry(&effect.on.named).or_default();
                *longest = (deed.round - round_of_fall).max(*longest);
                // A revival outside any action is put down to the one other monster whom the same event changed.
                let others: IndexSet<&Named> = deed
                    .effects
                    .iter()
                    .filter(|other| other.on.is_monster() && other.on != effect.on)
                    .map(|other| &other.on.named)
                    .collect();
                let only_other = others.first().copied().filter(|_| others.len() == 1);
                *reviver =
                    deed.monster_act().map(|act| &act.by.named).or(only_other).filter(|by| **by != effect.on.named);
            }
        }
        let mut sentences = Vec::new();
        for (monster, (longest, reviver)) in &risings {
            let when =
                if *longest == 0 { "at once".to_owned() } else { format!("within {}", counted(longest, "round")) };
            sentences.push(match reviver {
                Some(reviver) => format!("when {} falls, {} revives it {when}", monster.name, reviver.name),
                None => format!("when {} falls, it can rise again {when}", monster.name),
            });
        }
        sentences
    }

    pub(super) fn forms(&self) -> Vec<String> {
        let by_hp = self.record.forms_by_hp();
        let all = self.record.forms();
        let mut sentences = Vec::new();
        for change in &all {
            let has_form = |deed: &Deed, test: &dyn Fn(&Form) -> bool| {
                deed.effects.iter().any(|effect| matches!(&effect.change, Change::NewForm { form, .. } if test(form)))
            };
            let mut its_deeds = self.record.deeds.iter().filter(|deed| has_form(deed, &|form| *form == change.form));
            let comes_with_a_name = its_deeds.any(|deed| has_form(deed, &|form| matches!(form, Form::Name(_))));
            let deed = match &change.form {
                Form::Name(name) => format!("becomes {name}"),
                Form::Phase(_) if comes_with_a_name => continue,
                Form::Phase(phase) => format!("enters phase {phase}"),
            };
            let monster = &change.monster.name;
            sentences.push(match change.hp_share {
                _ if !by_hp.contains(change) => format!("later, {monster} {deed}"),
                ..0.01 => format!("in place of falling, {monster} {deed}"),
                share => format!("at about {} HP, {monster} {deed}", rough_percent(share)),
            });
        }
        sentences
    }

    pub(super) fn summons(&self) -> Vec<String> {
        let arrivals = self.effects().filter(|(deed, effect)| {
            deed.round > 0 && effect.on.is_monster() && matches!(effect.change, Change::Arrived)
        });
        let names: IndexSet<&Arc<str>> = arrivals.map(|(_, effect)| &effect.on.named.name).collect();
        if names.is_empty() {
            Vec::new()
        } else {
            vec![format!("more enemies join the fight: {}", listed(names, "and"))]
        }
    }

    /// The statuses that the monsters' actions give.
    pub(super) fn statuses(&self) -> Vec<String> {
        let mut counts: IndexMap<(&Arc<str>, &Arc<str>, Side), usize> = IndexMap::new();
        for (deed, effect) in self.effects() {
            if let (Some(act), Change::Status(status)) = (deed.monster_act(), &effect.change)
                && act.targets.contains(&effect.on)
                && !act.is_charge
            {
                *counts.entry((&act.name, status, effect.on.side)).or_default() += 1;
            }
        }
        counts.retain(|_, count| *count >= 2 * MIN_SIGHTINGS);
        let sentence = |(action, status, side): (&Arc<str>, &Arc<str>, Side)| match side {
            Side::Party => format!("{action} inflicts {status}"),
            Side::Monsters => format!("{action} gives the enemy {status}"),
        };
        counts.into_keys().map(sentence).collect()
    }

    pub(super) fn mp_drain(&self) -> Vec<String> {
        let is_drain = |(deed, effect): &(&Deed, &Effect)| {
            deed.ordered_act().is_none() && !effect.on.is_monster() && matches!(effect.change, Change::MpLost)
        };
        let is_usual = self.effects().filter(is_drain).count() >= self.record.endings.len();
        if is_usual { vec!["the enemy drains the heroes' MP".to_owned()] } else { Vec::new() }
    }

    pub(super) fn enrages(&self) -> Vec<String> {
        let enrages = self.effects().filter(|(_, effect)| matches!(effect.change, Change::Enraged));
        let first = enrages.min_by_key(|(deed, _)| deed.round);
        let sentence = |(deed, effect): (&Deed, &Effect)| {
            format!("{} becomes enraged as early as round {}", effect.on.named.name, deed.round)
        };
        first.map(sentence).into_iter().collect()
    }

    pub(super) fn charges(&self) -> Vec<String> {
        let acts = self.record.deeds.iter().filter_map(Deed::monster_act).filter(|act| act.is_charge);
        let charged: IndexSet<(&Named, &Arc<str>)> = acts.map(|act| (&act.by.named, &act.name)).collect();
        charged
            .into_iter()
            .map(|(monster, action)| format!("{} spends a turn charging {action}", monster.name))
            .collect()
    }
}
