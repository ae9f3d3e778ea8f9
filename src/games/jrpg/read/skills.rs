//! Skills, items and their formulas.

use smallvec::{SmallVec, smallvec};

use super::{PERCENT, number_at, rate_named, read_choice};
use crate::battle::{MAX_POINTS, Reach, Shape, Site, Status, Statuses};
use crate::games::jrpg::data::{Dispel, Figure, Formula, Infliction, MAX_HITS, Skill, SkillKind, Sum, stat};
use crate::script::{Node, Program};
use crate::text;

const KEYS: [&str; 24] = [
    "reach",
    "either_side",
    "mp",
    "tp",
    "magic",
    "damage",
    "mp_damage",
    "heal",
    "restore_mp",
    "element",
    "hits",
    "accuracy",
    "variance",
    "drain",
    "death",
    "revive",
    "inflict",
    "cure",
    "dispel",
    "scan",
    "priority",
    "run",
    "battle",
    "field",
];
const POOLS: [(&str, Figure); 5] = [
    ("level", Figure::Level),
    ("hp", Figure::Hp),
    ("max_hp", Figure::MaxHp),
    ("mp", Figure::Mp),
    ("max_mp", Figure::MaxMp),
];
const LARGEST: f64 = 1e9;
const MAX_DRAIN: f64 = 1000.0;
const MAX_PRIORITY: i64 = 99;

fn plain_attack() -> Sum {
    Sum {
        base: 0.0,
        of_user: smallvec![(Figure::Stat(stat::ATK), 4.0)],
        of_target: smallvec![(Figure::Stat(stat::DEF), -2.0)],
    }
}

pub(super) fn plain_spell() -> Sum {
    Sum {
        base: 100.0,
        of_user: smallvec![(Figure::Stat(stat::MAT), 2.0)],
        of_target: smallvec![(Figure::Stat(stat::MDF), -2.0)],
    }
}

pub(super) struct SkillReader<'a> {
    pub(super) program: &'a mut Program,
    pub(super) ruleset: usize,
    pub(super) rate_names: &'a [String],
    /// The game's variance, for a skill that gives none.
    pub(super) variance: f64,
    pub(super) has_formula_function: bool,
}

impl SkillReader<'_> {
    /// The plain attack, and then the other skills and the items that have an effect.
    pub(super) fn read_all(&mut self, game: &Node) -> Vec<Skill> {
        let mut attack = self.blank("attack", SkillKind::Attack, game.site());
        attack.name = "Attack".to_owned();
        attack.damage = Some(Formula::Sum(plain_attack()));
        let mut skills = vec![attack];
        for (key, node) in game.entries_of("skills") {
            if key == "attack" {
                skills[0] = self.read(key, SkillKind::Attack, &node);
            } else {
                skills.push(self.read(key, SkillKind::Physical, &node));
            }
        }
        for (key, node) in game.entries_of("items") {
            let item = self.read(key, SkillKind::Item, &node);
            if item.has_effect() {
                skills.push(item);
            }
        }
        skills
    }

    fn blank(&self, key: &str, kind: SkillKind, site: Site) -> Skill {
        Skill {
            key: key.to_owned(),
            name: key.to_owned(),
            kind,
            is_magic: false,
            is_for_fights: true,
            is_for_field: true,
            site,
            reach: Reach { shape: Some(Shape::OneEnemy), ..Reach::default() },
            mp: 0,
            tp: 0,
            priority: 0,
            hits: 1,
            accuracy: 100.0,
            variance: if kind == SkillKind::Item { 0.0 } else { self.variance },
            element: None,
            damage: None,
            mp_damage: None,
            drain: 0.0,
            death: 0.0,
            heal: None,
            restore_mp: None,
            revive: None,
            inflict: Vec::new(),
            cure: Statuses::NONE,
            dispel: None,
            scans: false,
            run: None,
        }
    }

    /// A skill with faults is still returned, so that its uses are not reported too.
    fn read(&mut self, key: &str, kind: SkillKind, node: &Node) -> Skill {
        let mut skill = self.blank(key, kind, node.clone().at_its_table().site());
        let faults_before = node.fault_count();
        if Program::check_entry_keys(node, &KEYS).is_none() {
            return skill;
        }
        if let Some(name) = node.value["name"].as_str() {
            skill.name = name.to_owned();
        }
        skill.is_magic = node.flag_at("magic");
        if skill.is_magic && kind == SkillKind::Physical {
            skill.kind = SkillKind::Magic;
        }
        skill.is_for_fights = node.get("battle").and_then(|flag| flag.flag()).unwrap_or(true);
        skill.is_for_field = node.get("field").and_then(|flag| flag.flag()).unwrap_or(true);
        skill.mp = node.whole_at("mp", 0..=MAX_POINTS).unwrap_or(0);
        skill.tp = node.whole_at("tp", 0..=MAX_POINTS).unwrap_or(0);
        skill.priority = node.whole_at("priority", -MAX_PRIORITY..=MAX_PRIORITY).unwrap_or(0);
        skill.hits = node.whole_at("hits", 1..=MAX_HITS).unwrap_or(1) as u8;
        skill.accuracy = number_at(node, "accuracy", PERCENT).unwrap_or(skill.accuracy);
        skill.variance = number_at(node, "variance", PERCENT).unwrap_or(skill.variance);
        self.read_effects(&mut skill, node);
        skill.reach = read_reach(&skill, node);
        if node.fault_count() == faults_before {
            check_whole(&skill, node);
        }
        skill
    }

    fn read_effects(&mut self, skill: &mut Skill, node: &Node) {
        let noun = if skill.kind == SkillKind::Item { "item" } else { "skill" };
        let owner = format!("{noun} {}", skill.key);
        let elements = &self.program.vocabulary(Some(self.ruleset)).elements;
        let element = node.get("element").and_then(|element| read_choice(&element, "element", elements));
        skill.element = element.map(|element| element as u8);
        skill.damage = self.read_formula(node, "damage", &owner);
        skill.mp_damage = self.read_formula(node, "mp_damage", &owner);
        skill.heal = self.read_formula(node, "heal", &owner);
        skill.restore_mp = self.read_formula(node, "restore_mp", &owner);
        skill.drain = number_at(node, "drain", 0.0..=MAX_DRAIN).unwrap_or(0.0);
        skill.death = number_at(node, "death", PERCENT).unwrap_or(0.0);
        skill.revive = number_at(node, "revive", PERCENT);
        skill.scans = node.flag_at("scan");
        let dispel = node.get("dispel").and_then(|dispel| read_choice(&dispel, "dispel", &["good", "bad", "all"]));
        skill.dispel = dispel.map(|choice| [Dispel::Good, Dispel::Bad, Dispel::All][choice]);
        skill.run = node.get("run").and_then(|run| self.program.read_function(&run, &owner));

        for (name, chance) in node.entries_of("inflict") {
            if let Some(status) = self.read_status(name, &chance)
                && let Some(chance) = chance.number_in(PERCENT)
            {
                skill.inflict.push(Infliction { status, rate: rate_named(self.rate_names, name), chance });
            }
        }
        // The order of the rolls must not depend on how the file is laid out.
        skill.inflict.sort_by_key(|infliction| &self.rate_names[usize::from(infliction.rate.0)]);
        for (name, item) in node.get("cure").map(|list| list.names()).unwrap_or_default() {
            if let Some(status) = self.read_status(name, &item) {
                skill.cure = skill.cure.with(status);
            }
        }
    }

    fn read_status(&self, name: &str, node: &Node) -> Option<Status> {
        node.or_refuse(self.program.find_status_of(Some(self.ruleset), name))
    }

    fn read_formula(&mut self, skill: &Node, key: &str, owner: &str) -> Option<Formula> {
        let node = skill.get(key)?;
        if node.is_function() {
            self.has_formula_function = true;
            return self.program.read_function(&node, owner).map(Formula::Function);
        }
        if node.value.is_number() {
            return Some(Formula::Sum(Sum { base: node.number_in(0.0..=LARGEST)?, ..Sum::default() }));
        }
        if !node.is_record() {
            return node.expected("a number, a function, or a table of `base`, `user` and `target`");
        }
        node.record(&["base", "user", "target"])?;
        Some(Formula::Sum(Sum {
            base: number_at(&node, "base", -LARGEST..=LARGEST).unwrap_or(0.0),
            of_user: self.read_factors(&node, "user"),
            of_target: self.read_factors(&node, "target"),
        }))
    }

    fn read_factors(&self, formula: &Node, key: &str) -> SmallVec<[(Figure, f64); 2]> {
        let stats = &self.program.vocabulary(Some(self.ruleset)).stats;
        let mut written = formula.entries_of(key);
        // The order of the terms can change the last bit of the sum.
        written.sort_by_key(|(name, _)| *name);
        let mut factors = SmallVec::new();
        for (name, node) in written {
            let Some(factor) = node.number_in(-LARGEST..=LARGEST) else { continue };
            if let Some(slot) = stats.iter().position(|stat| stat.name == name) {
                factors.push((Figure::Stat(slot), factor * stats[slot].shown(1)));
            } else if let Some((_, figure)) = POOLS.iter().find(|(pool, _)| *pool == name) {
                factors.push((*figure, factor));
            } else {
                let known = stats.iter().map(|stat| stat.name.as_str()).chain(POOLS.map(|(pool, _)| pool));
                node.error(&text::unknown("stat", name, known));
            }
        }
        factors
    }
}

fn read_reach(skill: &Skill, node: &Node) -> Reach {
    let written = node.get("reach").and_then(|reach| reach.or_refuse(Shape::named(reach.text()?)));
    let usual = if skill.helps() && !skill.harms() { Shape::OneAlly } else { Shape::OneEnemy };
    Reach {
        shape: Some(written.unwrap_or(usual)),
        fallen: skill.revive.is_some(),
        either_side: node.flag_at("either_side"),
    }
}

/// Refuses keys that are each right, and make no sense together.
fn check_whole(skill: &Skill, node: &Node) {
    let key = &skill.key;
    let drains_nothing = node.get("drain").is_some() && skill.damage.is_none() && skill.mp_damage.is_none();
    if drains_nothing || (skill.kind == SkillKind::Attack && skill.damage.is_none()) {
        node.error_at_key("drain", &format!("`{key}` needs `damage`"));
    } else if skill.kind != SkillKind::Item && !skill.has_effect() {
        node.error(&format!("`{key}` has no effect; give it `damage`, `heal`, `inflict` or the like"));
    } else if skill.revive.is_some() && !matches!(skill.reach.shape, Some(Shape::OneAlly | Shape::AllAllies)) {
        node.error_at_key("revive", "`revive` needs the reach `one_ally` or `all_allies`");
    } else if skill.reach.either_side && skill.reach.shape == Some(Shape::Caster) {
        node.error_at_key("either_side", "`either_side` needs a `reach` of others, such as \"one_ally\"");
    }
}
