//! Everything about a fight that is settled before its seed.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::auto::{Playbook, Rankings};
use super::queues::Queues;
use super::seat::{self, MONSTER_SEATS};
use crate::battle::{self, Actor, OrderTiming, Reason, Side, StatSpec, Template, Vocabulary};
use crate::games::legaia::rules::catalog::{ArtKind, Stack};
use crate::games::legaia::rules::content::{Content, Monster};
use crate::games::legaia::rules::formula::stats;
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::party::{Hero, Party};
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Element, MAX_AP, SpellId, Stat, Stats, Status, Statuses, Trio, Who};

/// The highest that a script may set a stat.
const MAX_STAT: i64 = 32766;

/// The game's stats, elements and sizes. Its statuses are [`Status::NAMES`], which a `BattleConfig` must list first.
pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let ap = StatSpec { name: "ap".into(), least: 0, most: MAX_AP, continuous: false, announced: false, pool: true };
    let mut stats = vec![ap];
    for stat in seat::STATS {
        stats.push(StatSpec {
            name: stat.name().into(),
            least: 0,
            most: MAX_STAT,
            continuous: false,
            announced: true,
            pool: false,
        });
    }
    Vocabulary {
        stats,
        stat_groups: vec![("defence".into(), vec![seat::slot(Stat::Udf), seat::slot(Stat::Ldf)])],
        elements: Element::NAMES.iter().map(|name| (*name).into()).collect(),
        monster_seats: MONSTER_SEATS,
        incapacitating: battle::Statuses::NONE.with(Status::Stone.into()),
        helpless: Statuses::HELPLESS.iter().fold(battle::Statuses::NONE, |all, status| all.with(status.into())),
        timing: OrderTiming::RoundStart,
    }
});

/// A pack spell that capturing a monster teaches, in place of the Seru that it carries.
#[derive(Clone, Debug)]
pub(crate) struct Capture {
    pub(crate) monster: Template,
    pub(crate) spell: SpellId,
    /// The heroes who meet the spell's conditions.
    pub(crate) heroes: Vec<Who>,
}

/// What kind of fight it is. The default is a retail random encounter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    /// A boss fight: the greater boost, and no escape for either side.
    pub(crate) scripted: bool,
    /// Enemy scaling, in thousandths.
    pub(crate) scaling: Option<i64>,
    /// ` (FILE:LINE)` of the enemy scaling.
    pub(crate) scaling_citation: Reason,
    /// Whether enemy scaling reaches EXP and gold.
    pub(crate) scaled_rewards: bool,
    pub(crate) reward_items: Vec<Stack>,
    pub(crate) reward_gold: i64,
    pub(crate) captures: Vec<Capture>,
    /// The scene in which a walk rolled this fight. Empty outside a walk.
    pub(crate) scene: String,
}

/// The content, party and conditions of a fight. A thread builds one, and plays every seed on it.
pub(crate) struct PreparedFight {
    pub(crate) content: Arc<Content>,
    /// The party as it enters the fight.
    pub(crate) party: Party,
    pub(crate) conditions: Conditions,
    pub(in crate::games::legaia::rules) loadouts: Trio<Loadout>,
    pub(in crate::games::legaia::rules) playbooks: Trio<Playbook>,
    /// Whether the hero enters the fight with a normal art still to learn.
    pub(super) has_arts_to_learn: Trio<bool>,
    pub(super) queues: RefCell<Queues>,
    /// Prepared fights of one content may share this cache.
    pub(crate) rankings: Arc<Rankings>,
}

impl PreparedFight {
    pub(crate) fn new(content: Arc<Content>, party: Party, conditions: Conditions) -> Self {
        let loadouts = Trio::from_fn(|who| party.hero(who).map(|hero| Loadout::of(&content, hero)).unwrap_or_default());
        let has_arts_to_learn = Trio::from_fn(|who| {
            let mut normal = content.arts[who].arts().filter(|art| art.kind == ArtKind::Normal);
            party.hero(who).is_some_and(|hero| normal.any(|art| !hero.arts.has(art.token)))
        });
        PreparedFight {
            content,
            party,
            conditions,
            loadouts,
            has_arts_to_learn,
            playbooks: Trio::default(),
            queues: RefCell::default(),
            rankings: Arc::default(),
        }
    }

    /// The heroes in seat order, for the kernel's `BattleConfig`.
    pub(crate) fn party_templates(&self) -> Vec<Template> {
        self.party.heroes.iter().map(|hero| hero.who.template()).collect()
    }

    /// A monster's record under this fight's enemy scaling.
    pub(crate) fn record(&self, monster: &Monster) -> Stats {
        self.conditions.scaling.map_or(monster.stats, |thousandths| stats::scaled(monster.stats, thousandths))
    }

    /// A monster's EXP or gold under this fight's enemy scaling.
    pub(crate) fn reward(&self, record: i64) -> i64 {
        match self.conditions.scaling {
            Some(thousandths) if self.conditions.scaled_rewards => stats::scaled_pool(record, thousandths),
            _ => record,
        }
    }

    pub(super) fn create_actor(&self, template: Template, side: Side) -> Actor {
        let hero = Who::of_template(template).and_then(|who| self.party.hero(who));
        match (hero, self.content.monster(template)) {
            (Some(hero), _) => self.create_hero(hero, side),
            (None, Some(monster)) => {
                let stats = stats::installed(self.record(monster), self.conditions.scripted);
                seat::install(template, side, stats, monster.element)
            }
            (None, None) => seat::install(template, side, Stats::default(), Element::Neutral),
        }
    }

    fn create_hero(&self, hero: &Hero, side: Side) -> Actor {
        let Loadout { stats, passives, .. } = self.loadouts[hero.who];
        let mut actor = seat::install(hero.who.template(), side, stats, self.content.catalog.heroes[hero.who].element);
        actor.level = hero.level.into();
        actor.hp = hero.hp.clamp(1, actor.max_hp);
        actor.mp = hero.mp.clamp(0, actor.max_mp);
        actor.stats[seat::PASSIVES] = passives.0.cast_signed();
        if !passives.has(Passive::MaximumAp) {
            actor.stats[seat::AP] = hero.ap.clamp(0, MAX_AP);
        }
        actor
    }
}
