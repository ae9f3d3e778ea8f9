//! Where stats, gear and actions come from, for `:why`.

use super::Retail;
use super::seat::{self, RetailActor};
use crate::battle::{ActionKind, ActorId, AimedAction, Battle, Reason, StatStep};
use crate::games::legaia::rules::arrows::Arrow;
use crate::games::legaia::rules::content::Monster;
use crate::games::legaia::rules::formula::stats;
use crate::games::legaia::rules::party::Hero;
use crate::games::legaia::rules::party::loadout::{self, Giver};
use crate::games::legaia::rules::terms::Stat;
use crate::games::legaia::rules::{Label, action_kinds};

impl Retail {
    pub(super) fn steps_to_stat(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        let Some(stat) = seat::STATS.into_iter().find(|stat| seat::slot(*stat) == slot) else { return Vec::new() };
        if let Some(hero) = self.seated_hero(battle, actor) {
            return self.steps_of_hero(hero, stat);
        }
        match self.monster(&battle[actor]) {
            Some(monster) => self.steps_of_monster(monster, stat),
            None => Vec::new(),
        }
    }

    fn seated_hero(&self, battle: &Battle, actor: ActorId) -> Option<&Hero> {
        self.prepared.party.hero(battle[actor].who()?)
    }

    fn steps_of_hero(&self, hero: &Hero, stat: Stat) -> Vec<StatStep> {
        let mut value = hero.base[stat];
        let mut steps = vec![StatStep { value, cause: format!("base at level {}", hero.level).into() }];
        for (giver, gain) in loadout::gains_from_gear(self.content(), hero, stat) {
            value += gain;
            let cause = match giver {
                Giver::Item(item) => self.cite("items", &item.label).after("gear "),
                Giver::Set(set) => self.cite("sets", &set.label).after("set "),
            };
            steps.push(StatStep { value, cause });
        }
        steps.push(StatStep { value: value.max(0), cause: "no stat is below 0".into() });
        steps
    }

    fn steps_of_monster(&self, monster: &Monster, stat: Stat) -> Vec<StatStep> {
        let figure = if matches!(stat, Stat::Udf | Stat::Ldf) { "defence" } else { stat.name() };
        let label = &monster.label;
        let figure_citation = self.citation(label, &format!("monsters.{}.{figure}", label.key));
        let base_cause = if figure_citation.is_empty() {
            self.citation(label, &format!("monsters.{}", label.key)).after("base, from the retail record")
        } else {
            figure_citation.after("base")
        };
        let conditions = &self.prepared.conditions;
        let scaled = self.prepared.record(monster);
        let multiplier = conditions.scaling.unwrap_or(1000) as f64 / 1000.0;
        let boost = if conditions.scripted { "scripted-fight boost" } else { "random-fight boost" };
        vec![
            StatStep { value: monster.stats[stat], cause: base_cause },
            StatStep {
                value: scaled[stat],
                cause: conditions.scaling_citation.after(format!("enemy scaling x{multiplier}")),
            },
            StatStep { value: stats::installed(scaled, conditions.scripted)[stat], cause: boost.into() },
        ]
    }

    /// Notes the stats that a blow pits against one another.
    #[cold]
    pub(super) fn explain_blow_stats(battle: &mut Battle, source: ActorId, target: ActorId, is_upper: bool) {
        battle.explain_stat(target, source, seat::slot(Stat::Attack));
        let defence = if is_upper { Stat::Udf } else { Stat::Ldf };
        battle.explain_stat(target, target, seat::slot(defence));
    }

    /// Notes the gear whose attack goes into the swing of `arrow`, or with `None` into an art.
    #[cold]
    pub(super) fn explain_gear(&self, battle: &mut Battle, source: ActorId, target: ActorId, arrow: Option<Arrow>) {
        let Some(hero) = self.seated_hero(battle, source) else { return };
        for (slot, id) in hero.gear.into_iter().enumerate() {
            let Some(item) = id.and_then(|id| self.content().items.get(id)) else { continue };
            let attack = item.bonus.stats.attack;
            if attack != 0 && arrow.is_none_or(|arrow| loadout::slot_of(arrow) as usize == slot) {
                battle.explain_figure(target, self.cite("items", &item.label).after(format!("gear {attack}: ")));
            }
        }
    }

    /// The spell, the item or the arts of an action, if a pack declares any of them.
    pub(super) fn cite_declaration(&self, battle: &Battle, aimed: &AimedAction) -> Option<Reason> {
        let content = self.content();
        let subject = aimed.action.subject as u16;
        let mut declared = Vec::new();
        match aimed.action.kind {
            ActionKind::Spell => declared.push(("spells", &content.spells.get(subject)?.label)),
            action_kinds::ITEM => declared.push(("items", &content.items.get(subject)?.label)),
            _ => {
                let bank = &content.arts[battle[aimed.actor].who()?];
                for art in bank.performed(&aimed.steps) {
                    declared.push(("arts", bank.arts.get(art.into())?.as_ref()));
                }
            }
        }
        declared.retain(|(_, label)| label.pack.is_some());
        let mut cited = Reason::default();
        for (section, label) in declared {
            if !cited.is_empty() {
                cited.push(" + ");
            }
            cited.push(self.cite(section, label));
        }
        if cited.is_empty() { None } else { Some(cited) }
    }

    /// The name of an entry, and its line if a pack declares the entry in `section`.
    fn cite(&self, section: &str, label: &Label) -> Reason {
        self.citation(label, &format!("{section}.{}", label.key)).after(label.name.to_string())
    }

    /// ` (FILE:LINE)` of a TOML path in the pack of `label`. Empty if no pack writes the path.
    fn citation(&self, label: &Label, path: &str) -> Reason {
        let Some(pack) = &label.pack else { return Reason::default() };
        self.content().citations.get(&format!("{pack}/{path}")).cloned().unwrap_or_default()
    }
}
