//! The numbers of monsters and heroes.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::json;

use super::{Inspector, Layers, PackTable};
use crate::battle::Template;
use crate::engine::{Fact, PartySheet};
use crate::games::legaia::compile::{Lineup, LineupKind, Scaling};
use crate::games::legaia::format::schema::{BATTLE, PROGRESSION};
use crate::games::legaia::rules::{Conditions, Content, Loot, Monster, Party, PreparedFight, Stat, Who, installed};
use crate::pack::Place;

const DEFAULT_HERO_LEVEL: u8 = 1;

/// A monster, and the fight that its numbers are shown for.
struct MonsterInFight<'a> {
    template: Template,
    monster: &'a Monster,
    layers: Layers<'a>,
    fight: Lineup,
    party_level: u8,
}

impl Inspector<'_> {
    pub(in crate::games::legaia) fn monster(&self, template: Template) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let monster = content.monster(template)?;
        let pack_table = self.pack_table(&monster.label, BATTLE, "monsters");
        let layers = self.layers(pack_table, |catalog| json!(catalog.monsters.get(&monster.base)));
        let fight = self.fight_to_show(template, monster)?;
        let party_level = self.level.unwrap_or_else(|| self.legaia.level_of(&fight));
        let shown = MonsterInFight { template, monster, layers, fight, party_level };

        let mut facts = self.figure_facts(&shown)?;
        facts.extend(trait_facts(monster, &shown.layers, content));
        facts.extend(self.move_list_facts(template));
        facts.extend(self.callbacks_fact(template));
        Some(facts)
    }

    /// A pack monster's first boss fight, or else its first formation. Any other monster is shown fighting alone.
    fn fight_to_show(&self, template: Template, monster: &Monster) -> Option<Lineup> {
        let legaia = self.legaia;
        if monster.label.pack.is_some() {
            let has_monster = |lineup: &&Lineup| legaia.program.with_summons(lineup.monsters()).contains(&template);
            let fights = legaia.lineups.iter().filter(has_monster);
            if let Some(fight) = fights.min_by_key(|lineup| lineup.kind != LineupKind::Boss) {
                return Some(fight.clone());
            }
        }
        legaia.lineup_of(&monster.label.key, vec![template]).ok()
    }

    /// The stats and the rewards, each followed from the retail record to the value that the fight uses.
    fn figure_facts(&self, shown: &MonsterInFight) -> Option<Vec<Fact>> {
        let MonsterInFight { monster, layers, fight, party_level, .. } = shown;
        let record = self.legaia.content.catalog.monsters.get(&monster.base)?;
        let scaling = self.legaia.scaling_of(fight);
        let scaling_source = scaling.map(|scaling| self.scaling_source(scaling, *party_level)).unwrap_or_default();
        let boost_source = if fight.scripted { "scripted-fight boost" } else { "random-encounter boost" };

        let mut facts = vec![Fact::new("fight", &fight.key, format!("decides the scaling and the {boost_source}"))];
        if scaling.is_some() {
            let source = if self.level.is_some() { "--level" } else { "suits the fight; choose another with --level" };
            facts.push(Fact::new("level", party_level, source));
        }
        if let Some(table) = &layers.pack_table {
            facts.push(table.fact("base", format!("{} ({})", record.name, monster.base)));
        }

        let conditions = Conditions {
            scaling: scaling.map(|scaling| scaling.at(*party_level)),
            scaled_rewards: scaling.is_some_and(|scaling| scaling.rewards),
            ..Conditions::default()
        };
        let prepared = PreparedFight::new(Arc::clone(&self.legaia.content), Party::default(), conditions);
        let scaled_stats = prepared.record(monster);
        let boosted_stats = installed(scaled_stats, fight.scripted);
        for stat in Stat::ALL {
            let key = if matches!(stat, Stat::Udf | Stat::Ldf) { "defence" } else { stat.name() };
            let mut fact = layers.fact_from_record(stat.name(), stat.name(), record.stats()[stat]);
            if let Some(source) = self.source_of_change(shown, key) {
                fact = fact.then(monster.stats[stat], source);
            }
            facts.push(fact.changed(scaled_stats[stat], &scaling_source).changed(boosted_stats[stat], boost_source));
        }
        for (key, recorded, written) in [("exp", record.exp, monster.exp), ("gold", record.gold, monster.gold)] {
            let mut fact = layers.fact_from_record(key, key, recorded);
            if let Some(source) = self.source_of_change(shown, key) {
                fact = fact.then(written, source);
            }
            facts.push(fact.changed(prepared.reward(written), &scaling_source));
        }
        Some(facts)
    }

    fn scaling_source(&self, scaling: &Scaling, party_level: u8) -> String {
        let place = self.world.pack(&scaling.pack).map(|pack| pack.place(PROGRESSION, "enemy_scaling"));
        format!("enemy scaling at level {party_level} ({})", source_or_nothing(place))
    }

    /// The line of the pack, or else the `--set`, that changes the monster's figure `key`.
    fn source_of_change(&self, shown: &MonsterInFight, key: &str) -> Option<String> {
        if let Some(source) = shown.layers.source_in_pack(key) {
            return Some(source);
        }
        self.world.cite_set(|change| {
            let named = self.legaia.content.find_monster(change.key(1).unwrap_or_default(), None);
            named == Ok(shown.template) && change.key(2) == Some(key)
        })
    }

    /// One fact for each list of moves in the monster's script, such as the moves of a phase.
    fn move_list_facts(&self, template: Template) -> Vec<Fact> {
        let program = &self.legaia.program;
        let mut lists = IndexMap::<&str, Vec<_>>::new();
        for listed in program.listed_moves.iter().filter(|listed| listed.owner == template) {
            lists.entry(&listed.list).or_default().push(listed);
        }
        let mut facts = Vec::new();
        for (list_name, moves) in lists {
            let labels: Vec<_> = moves.iter().map(|listed| &listed.label).collect();
            let place = moves.first().and_then(|first| program.place(&first.site));
            facts.push(Fact::new(list_name, labels, source_or_nothing(place)));
        }
        facts
    }

    fn callbacks_fact(&self, template: Template) -> Option<Fact> {
        let program = &self.legaia.program;
        let callbacks = program.callbacks.iter().filter(|callback| callback.owner == Some(template));
        let written: Vec<_> = callbacks.filter(|callback| callback.is_written()).collect();
        let place = program.callback_place(written.first()?);
        let names: Vec<_> = written.iter().map(|callback| callback.name.split(' ').next()).collect();
        Some(Fact::new("callbacks", names, source_or_nothing(place)))
    }

    pub(in crate::games::legaia) fn hero(&self, who: Who) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let level = self.level.unwrap_or(DEFAULT_HERO_LEVEL);
        let party = self.legaia.party_of(&PartySheet::default(), level, None).ok()?;
        let hero = party.hero(who)?;
        let curve_source = self.exp_curve_source();
        let mut facts = vec![
            Fact::new("level", level, if self.level.is_some() { "--level" } else { "choose another with --level" }),
            Fact::new("exp", hero.exp, &curve_source),
            Fact::new("next_level_at", content.exp_to_leave(who, level), &curve_source),
        ];

        let growth = self.layers(None, |catalog| json!(catalog.heroes[who].growth));
        for stat in Stat::ALL {
            let is_stand_in = level > 1 && !content.catalog.heroes[who].growth[stat].stand_in.is_empty();
            let fact = growth.fact_from_record(stat.name(), stat.name(), hero.base[stat]);
            facts.push(fact.changed(hero.stats(content)[stat], "with gear").marked(is_stand_in));
        }

        let outfit = self.layers(None, |catalog| json!(catalog.outfit(level)));
        let gear: Vec<&str> = hero.worn().map(|item| content.items.name(item)).collect();
        let arts = hero.arts.iter().filter_map(|token| content.arts[who].art(token));
        let art_names: Vec<_> = arts.map(|art| &art.label.name).collect();
        let spells = hero.spells.iter().map(|known| format!("{} {}", content.spells.name(known.spell), known.level));
        facts.push(outfit.fact("gear", gear));
        facts.push(outfit.fact_from_record("arts", "hypers", art_names));
        facts.push(outfit.fact_from_record("spells", "seru", spells.collect::<Vec<_>>()));
        Some(facts)
    }

    /// The last pack to write a curve decides the curve.
    fn exp_curve_source(&self) -> String {
        for pack in self.world.packs.iter().rev() {
            let progression = PackTable { pack, file: PROGRESSION, path: String::new() };
            if let Some(source) = progression.source_of("xp_curve") {
                return source;
            }
        }
        "retail curve".to_owned()
    }
}

/// What no fight changes about a monster.
fn trait_facts(monster: &Monster, layers: &Layers, content: &Content) -> Vec<Fact> {
    let seru = monster.seru.map(|seru| format!("{} {}%", content.spells.name(seru.spell), seru.chance));
    let spells: Vec<&str> = monster.spells.iter().map(|&spell| content.spells.name(spell)).collect();
    let swings: Vec<String> =
        monster.swings.iter().map(|swing| format!("{} for {}", swing.power, swing.cost)).collect();
    vec![
        layers.fact("element", monster.element),
        layers.fact("drop", describe_loot(monster.drop, content)),
        layers.fact("steal", describe_loot(monster.steal, content)),
        layers.fact("seru", seru),
        layers.fact("spells", spells),
        layers.fact("swings", swings),
        layers.fact("height", monster.height),
        layers.fact("blocks", monster.blocks),
        layers.fact("large", monster.large),
    ]
}

fn describe_loot(loot: Option<Loot>, content: &Content) -> Option<String> {
    match loot {
        // A record writes item 0 for no item.
        None | Some(Loot { item: 0, .. }) => None,
        Some(Loot { item, chance }) => Some(format!("{} {chance}%", content.items.name(item))),
    }
}

fn source_or_nothing(place: Option<Place>) -> String {
    place.map(|place| place.source()).unwrap_or_default()
}
