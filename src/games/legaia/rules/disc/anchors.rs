//! Published facts of the retail disc. One that does not match shows a patched disc, or a mistake in the reader.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};

use sha2::{Digest, Sha256};

use super::archive::ENTRIES;
use super::bytes::Bytes;
use super::image::SECTOR;
use super::monsters::{self, CAST_TAG, Monster};
use super::{BATTLE_ENTRY, Disc, executable, spells};
use crate::games::legaia::rules::arrows::Arrow;
use crate::games::legaia::rules::catalog::{Catalog, Loot, MonsterRecord};
use crate::games::legaia::rules::terms::{Power, Stat, Who};

/// A scene that an anchor reads, whether or not it has fights.
pub(super) const TOWN: &str = "town01";
const EXECUTABLE_SHA_256: &str = "292256e2e66db42727f613406785e444254d3f699569e611f65fcf1c6d2f3482";
/// How many of the records that differ are named.
const MAX_NAMED: usize = 8;

/// One entry for each fact checked: `None` if the disc matches, and otherwise how it differs.
#[derive(Default)]
struct Anchors(Vec<Option<String>>);

/// `built_in` is the embedded catalog, and `imported` that with the disc's overlay.
pub(super) fn check(disc: &Disc, built_in: &Catalog, imported: &Catalog) -> Vec<Option<String>> {
    let mut anchors = Anchors::default();
    anchors.files(disc);
    anchors.monsters(disc, built_in, imported);
    anchors.spells(disc);
    anchors.tables(disc, built_in, imported);
    anchors.heroes(disc, built_in, imported);
    anchors.scenes(disc);
    anchors.0
}

impl Anchors {
    fn expect<T: Debug + PartialEq>(&mut self, what: &str, found: T, wanted: T) {
        self.expect_present(what, Some(found), wanted);
    }

    fn expect_present<T: Debug + PartialEq>(&mut self, what: &str, found: Option<T>, wanted: T) {
        self.0.push(match found {
            Some(found) if found == wanted => None,
            Some(found) => Some(format!("{what}: {found:?}, not {wanted:?}")),
            None => Some(format!("{what}: missing")),
        });
    }

    fn expect_none(&mut self, what: &str, differing: impl IntoIterator<Item = impl Display>) {
        let mut names: Vec<String> = differing.into_iter().map(|name| name.to_string()).collect();
        if names.len() > MAX_NAMED {
            let rest = names.split_off(MAX_NAMED);
            names.push(format!("and {} more", rest.len()));
        }
        let mismatch = if names.is_empty() { None } else { Some(format!("{what}: {}", names.join(", "))) };
        self.0.push(mismatch);
    }

    fn files(&mut self, disc: &Disc) {
        let hash: String = Sha256::digest(&disc.executable.file).iter().map(|byte| format!("{byte:02x}")).collect();
        let changed_files: &[&str] = if hash == EXECUTABLE_SHA_256 { &[] } else { &[executable::NAME] };
        self.expect_none("files with another SHA-256", changed_files);
        self.expect("the size of PROT.DAT", disc.archive.file.size, 121_253_888);
        let starts = &disc.archive.starts;
        self.expect("the sectors that its entries span", starts[0]..starts[ENTRIES], 121..59_206);
        self.expect("the first sector of its monsters", starts[monsters::ENTRY], 0x38A_F000 / SECTOR);
        self.expect("the sectors of its battle code", starts[BATTLE_ENTRY + 1] - starts[BATTLE_ENTRY], 81);
    }

    fn monsters(&mut self, disc: &Disc, built_in: &Catalog, imported: &Catalog) {
        let ids = || built_in.monsters.keys();
        self.expect_none("monsters with no record", ids().filter(|id| !disc.monsters.contains_key(id)));
        let published = |record: &MonsterRecord| {
            let loot = [record.drop, record.steal].map(|loot| loot.filter(|loot| loot.item != 0));
            (record.stats(), record.element, record.height, record.exp, record.gold, record.seru, loot)
        };
        let differs = |id: &&u8| built_in.monsters.get(id).map(published) != imported.monsters.get(id).map(published);
        self.expect_none("monsters unlike their published figures", ids().filter(differs));

        let count = |holds: &dyn Fn(&Monster) -> bool| disc.monsters.values().filter(|monster| holds(monster)).count();
        let heights = [0, 1, 2, 3].map(|height| count(&|monster| monster.height == height));
        self.expect("monsters of each height", heights, [127, 1, 52, 6]);
        self.expect("monsters with a Seru", count(&|monster| monster.seru.is_some()), 63);
        self.expect("monsters with no spell", count(&|monster| monster.spells().is_empty()), 95);
        let cast: BTreeSet<_> = disc.monsters.values().flat_map(Monster::spells).collect();
        self.expect("different spells in their slots", cast.len(), 46);

        let monster = |id| disc.monsters.get(&id);
        let costs = |id| -> Option<Vec<u16>> {
            let swings = monster(id)?.swings.as_ref()?;
            Some(swings.iter().map(|swing| swing.cost).collect())
        };
        let gimard = monster(10);
        let striking = |monster: &Monster| -> Vec<u8> {
            monster.tags.iter().copied().filter(|tag| Power::from_byte(*tag).is_some()).collect()
        };
        let casting = |monster: &Monster| -> Vec<usize> {
            (2..monster.tags.len()).filter(|index| monster.tags[*index] == CAST_TAG).collect()
        };
        self.expect_present("Gimard's animations", gimard.map(|record| record.tags.len()), 9);
        self.expect_present("Gimard's swings", gimard.map(striking), vec![0x0D, 0x0F]);
        self.expect_present("Gimard's swing costs", costs(10), vec![28, 32]);
        self.expect_present("Gimard's casting animations", gimard.map(casting), vec![8]);
        self.expect_present("Gimard's spells", gimard.map(Monster::spells), vec![0x27]);
        self.expect_present(
            "whether Gimard blocks, and is large",
            gimard.map(|record| (record.blocks(), record.large)),
            (true, false),
        );
        self.expect_present("Hornet's swing costs", costs(61), vec![88, 88]);
        self.expect_present("Zeto's spell slots", monster(75).map(|record| record.spell_slots), [0x28, 1, 0]);
        self.expect_present("whether Tetsu is large", monster(79).map(|record| record.large), true);
        let steal = monster(13).and_then(|record| record.steal).map(|Loot { item, chance }| (item, chance));
        self.expect_present("the item and chance of Skeleton's steal", steal, (0x8A, 0x1E));
    }

    fn spells(&mut self, disc: &Disc) {
        let tail_fire = &disc.spells[0x27];
        let gimard = &disc.spells[0x81];
        let found = (tail_fire.name.as_str(), tail_fire.class, tail_fire.mp);
        self.expect("the name, class and MP of spell 0x27", found, ("Tail Fire", 0x14, 16));
        self.expect("the class, aim and MP of spell 0x81", (gimard.class, gimard.aim, gimard.mp), (0x32, 0x44, 10));
        self.expect_present("the heals' amounts", spells::heal_amounts(&disc.executable).ok(), [200, 800, 9999]);
        let rows =
            [0x04, 0x05, 0x06, 0x07, 0x19, 0x25, 0x46, 0x74].map(|id| disc.spells[id].row.map_or(0, |row| row.number));
        self.expect("the rows of eight moves", rows, [1, 2, 3, 4, 9, 16, 16, 40]);
        let quarter = |row| spells::move_row(Bytes::new(&disc.battle_code, ""), row).map_or(0, |row| row.power / 4);
        self.expect("a quarter of six rows' power", [1, 2, 3, 9, 16, 43].map(quarter), [187, 625, 1500, 250, 15, 249]);
    }

    fn tables(&mut self, disc: &Disc, built_in: &Catalog, imported: &Catalog) {
        let sums = disc.growth_curves.iter().map(|curve| curve.iter().map(|weight| u32::from(*weight)).sum::<u32>());
        self.expect("the sums of the growth curves", sums.collect(), vec![9408; 3]);
        self.expect("the ends of the first curve", [0, 1, 97].map(|level| disc.growth_curves[0][level]), [80, 82, 64]);
        self.expect("the ends of `spell_xp`", [0, 1, 2, 7].map(|level| disc.spell_xp[level]), [17, 50, 92, 536]);
        let ours = &built_in.tables;
        let theirs = &imported.tables;
        let tables = [
            ("affinity", ours.affinity == theirs.affinity),
            ("exp_divisors", ours.exp_divisors == theirs.exp_divisors),
        ];
        self.expect_none(
            "tables unlike the published ones",
            tables.iter().filter(|(_, same)| !same).map(|(name, _)| name),
        );
    }

    fn heroes(&mut self, disc: &Disc, built_in: &Catalog, imported: &Catalog) {
        let hp = &imported.heroes.noa.growth.hp;
        let gala = &imported.heroes.gala;
        self.expect("the start, end and jitter of Noa's HP", (hp.start, hp.end, hp.jitter), (150, 4500, 4));
        let apart = Stat::ALL.into_iter().filter(|stat| gala.growth[*stat].start != gala.first_level[*stat]);
        self.expect_none("stats of Gala's whose growth starts off his first level", apart.map(Stat::name));
        let published = |catalog: &Catalog, who: Who| {
            let hero = &catalog.heroes[who];
            (hero.element, hero.first_level, hero.summon_power)
        };
        let unlike = Who::ALL.into_iter().filter(|who| published(built_in, *who) != published(imported, *who));
        self.expect_none("heroes unlike their published figures", unlike.map(Who::title));

        let each =
            |figure: fn(&super::heroes::Hero) -> usize| -> Vec<usize> { disc.heroes.iter().map(figure).collect() };
        self.expect("the offsets of the gear lists", each(|hero| hero.gear_list_offset), vec![0x55F4, 0x75C4, 0x6C68]);
        self.expect("the rows of the gear lists", each(|hero| hero.gear_list_rows), vec![54, 50, 43]);
        self.expect("the heroes' art records", each(|hero| hero.arts.len()), vec![33, 35, 32]);
        let arts = Who::ALL
            .into_iter()
            .flat_map(|who| built_in.heroes[who].arts.values().zip(imported.heroes[who].arts.values()));
        let unlike = arts.filter(|(ours, theirs)| ours.stand_in.is_empty() && ours.power != theirs.power);
        self.expect_none("arts unlike their published power", unlike.map(|(art, _)| &art.name));

        let cost = |who: Who, item, arrow| Some(disc.heroes[who as usize].arrows.get(&item)?.get(&arrow)?.cost);
        self.expect_present("Gala's arm cost with item 0x21", cost(Who::Gala, 0x21, Arrow::Left), 30);
        self.expect_present("Gala's arm cost with item 0x28", cost(Who::Gala, 0x28, Arrow::Left), 42);
        self.expect_present("Vahn's arm cost with item 0xBA", cost(Who::Vahn, 0xBA, Arrow::Left), 54);
        let clubs = built_in.items.iter().filter(|(_, item)| item.suits == Some(Who::Gala));
        let costs: BTreeSet<u8> = clubs.filter_map(|(item, _)| cost(Who::Noa, *item, Arrow::Right)).collect();
        self.expect("Noa's arm costs with clubs and axes", costs.into_iter().collect(), vec![54]);
    }

    fn scenes(&mut self, disc: &Disc) {
        let town = disc.scenes.get(TOWN);
        let mountain = disc.scenes.get("rikuroa");
        self.expect_present("the number and entry of town01", town.map(|scene| (scene.number, scene.entry)), (3, 4));
        self.expect_present("the entry of rikuroa", mountain.map(|scene| scene.entry), 157);
        let row = mountain.and_then(|scene| scene.formations.get(17));
        self.expect_present("whether rikuroa's row 17 is scripted, and its monsters", row, &(true, vec![73]));
    }
}
