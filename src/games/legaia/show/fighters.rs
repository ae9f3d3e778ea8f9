//! The numbers of monsters and heroes.

use std::sync::Arc;

use serde_json::json;

use super::{Entry, Inspector, Layers, cite};
use crate::battle::Template;
use crate::engine::{Fact, PartySheet};
use crate::games::legaia::compile::{Lineup, LineupKind};
use crate::games::legaia::format::schema::{BATTLE, PROGRESSION};
use crate::games::legaia::rules::{Conditions, Loot, Monster, Party, PreparedFight, Stat, Who, installed};

const DEFAULT_HERO_LEVEL: u8 = 1;

impl Inspector<'_> {
    /// The fight that a monster's numbers are shown for: its first boss fight, else its first formation, else itself.
    fn home_of(&self, template: Template, monster: &Monster) -> Option<Lineup> {
        let legaia = self.legaia;
        let homes = legaia.lineups.iter().filter(|lineup| {
            monster.label.pack.is_some() && legaia.program.with_summons(lineup.monsters()).contains(&template)
        });
        let home = homes.min_by_key(|lineup| lineup.kind != LineupKind::Boss).cloned();
        home.or_else(|| legaia.lineup_of(&monster.label.key, vec![template]).ok())
    }

    /// A figure as the record has it, and then as the pack's `key` or a `--set` leaves it.
    fn figure(&self, layers: &Layers, template: Template, [name, key]: [&str; 2], [base, own]: [i64; 2]) -> Fact {
        let set = self.world.cite_set(|change| {
            let named = self.legaia.content.find_monster(change.key(1).unwrap_or_default(), None);
            named == Ok(template) && change.key(2) == Some(key)
        });
        let source = layers.written(key).or(set);
        source.into_iter().fold(layers.recorded(name, name, base), |fact, source| fact.then(own, source))
    }

    pub(in crate::games::legaia) fn monster(&self, template: Template) -> Option<Vec<Fact>> {
        let (legaia, content) = (self.legaia, &self.legaia.content);
        let monster = content.monster(template)?;
        let record = content.catalog.monsters.get(&monster.base)?;
        let entry = self.entry(&monster.label, BATTLE, "monsters");
        let layers = self.layers(entry, |catalog| json!(catalog.monsters.get(&monster.base)));
        let home = self.home_of(template, monster)?;
        let level = self.level.unwrap_or_else(|| legaia.level_of(&home));
        let scaling = legaia.scaling_of(&home);
        let conditions = Conditions {
            scaling: scaling.map(|scaling| scaling.at(level)),
            scaled_rewards: scaling.is_some_and(|scaling| scaling.rewards),
            ..Conditions::default()
        };
        let place =
            scaling.and_then(|scaling| self.world.pack(&scaling.pack)).map(|it| it.place(PROGRESSION, "enemy_scaling"));
        let scaled = format!("enemy scaling at level {level} ({})", place.as_ref().map(cite).unwrap_or_default());
        let prepared = PreparedFight::new(Arc::clone(content), Party::default(), conditions);
        let boost = if home.scripted { "scripted-fight boost" } else { "random-encounter boost" };
        let chosen = if self.level.is_some() { "--level" } else { "suits the fight; choose another with --level" };

        let mut facts = vec![Fact::new("fight", &home.key, format!("decides the scaling and the {boost}"))];
        facts.extend(scaling.map(|_| Fact::new("level", level, chosen)));
        facts.extend(
            layers.entry.as_ref().map(|entry| entry.fact("base", format!("{} ({})", record.name, monster.base))),
        );
        facts.extend(Stat::ALL.map(|stat| {
            let key = if matches!(stat, Stat::Udf | Stat::Ldf) { "defence" } else { stat.name() };
            self.figure(&layers, template, [stat.name(), key], [record.stats()[stat], monster.stats[stat]])
                .changed(prepared.record(monster)[stat], &scaled)
                .changed(installed(prepared.record(monster), home.scripted)[stat], boost)
        }));
        facts.extend([("exp", record.exp, monster.exp), ("gold", record.gold, monster.gold)].map(
            |(key, base, own)| {
                self.figure(&layers, template, [key, key], [base.into(), own]).changed(prepared.reward(own), &scaled)
            },
        ));
        let loot = |loot: Option<Loot>| {
            loot.filter(|loot| loot.item != 0).map(|loot| format!("{} {}%", content.items.name(loot.item), loot.chance))
        };
        let seru = monster.seru.map(|seru| format!("{} {}%", content.spells.name(seru.spell), seru.chance));
        let swings = monster.swings.iter().map(|swing| format!("{} for {}", swing.power, swing.cost));
        facts.extend([
            layers.fact("element", monster.element),
            layers.fact("drop", loot(monster.drop)),
            layers.fact("steal", loot(monster.steal)),
            layers.fact("seru", seru),
            layers.fact("spells", Vec::from_iter(monster.spells.iter().map(|spell| content.spells.name(*spell)))),
            layers.fact("swings", Vec::from_iter(swings)),
            layers.fact("height", monster.height),
            layers.fact("blocks", monster.blocks),
            layers.fact("large", monster.large),
        ]);
        facts.extend(self.phases(template).chain(self.callbacks(template)));
        Some(facts)
    }

    fn phases(&self, template: Template) -> impl Iterator<Item = Fact> {
        let program = &self.legaia.program;
        let mut lists: indexmap::IndexMap<&str, (Vec<&str>, String)> = indexmap::IndexMap::new();
        for listed in program.listed_moves.iter().filter(|listed| listed.owner == template) {
            let source = || program.place(&listed.site).as_ref().map(cite).unwrap_or_default();
            let (moves, _) = lists.entry(&listed.list).or_insert_with(|| (Vec::new(), source()));
            moves.push(&listed.label);
        }
        lists.into_iter().map(|(list, (moves, source))| Fact::new(list, moves, source))
    }

    fn callbacks(&self, template: Template) -> Option<Fact> {
        let program = &self.legaia.program;
        let own = program.callbacks.iter().filter(|it| it.owner == Some(template) && it.is_written());
        let (names, places): (Vec<_>, Vec<_>) =
            own.map(|it| (it.name.split(' ').next(), program.callback_place(it))).unzip();
        places.first().map(|first| Fact::new("callbacks", names, first.as_ref().map(cite).unwrap_or_default()))
    }

    pub(in crate::games::legaia) fn hero(&self, who: Who) -> Option<Vec<Fact>> {
        let (legaia, content) = (self.legaia, &self.legaia.content);
        let level = self.level.unwrap_or(DEFAULT_HERO_LEVEL);
        let party = legaia.party_of(&PartySheet::default(), level, None).ok()?;
        let hero = party.hero(who)?;
        let curves = self.world.packs.iter().map(|pack| Entry { pack, file: PROGRESSION, path: String::new() });
        let curve = curves.rev().find_map(|entry| entry.written("xp_curve")).unwrap_or("retail curve".to_owned());
        let mut facts = vec![
            Fact::new("level", level, if self.level.is_some() { "--level" } else { "choose another with --level" }),
            Fact::new("exp", hero.exp, &curve),
            Fact::new("next_level_at", content.exp_to_leave(who, level), &curve),
        ];
        let growth = self.layers(None, |catalog| json!(catalog.heroes[who].growth));
        facts.extend(Stat::ALL.map(|stat| {
            let is_guessed = level > 1 && !content.catalog.heroes[who].growth[stat].stand_in.is_empty();
            let grown = growth.recorded(stat.name(), stat.name(), hero.base[stat]);
            grown.changed(hero.stats(content)[stat], "with gear").marked(is_guessed)
        }));
        let outfit = self.layers(None, |catalog| json!(catalog.outfit(level)));
        let arts = hero.arts.iter().filter_map(|token| content.arts[who].art(token)).map(|art| &art.label.name);
        let spells = hero.spells.iter().map(|known| format!("{} {}", content.spells.name(known.spell), known.level));
        facts.extend([
            outfit.fact("gear", Vec::from_iter(hero.worn().map(|item| content.items.name(item)))),
            outfit.recorded("arts", "hypers", Vec::from_iter(arts)),
            outfit.recorded("spells", "seru", Vec::from_iter(spells)),
        ]);
        Some(facts)
    }
}
