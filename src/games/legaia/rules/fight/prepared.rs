//! Everything about a fight that is settled before its seed.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::aim::Queues;
use super::auto::{Playbook, Rankings};
use super::seat::{self, MONSTER_SEATS};
use crate::battle::{self, Actor, OrderTiming, Side, StatSpec, Template, Vocabulary};
use crate::games::legaia::rules::catalog::{ArtKind, Stack};
use crate::games::legaia::rules::content::{Content, Monster};
use crate::games::legaia::rules::formula::stats;
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::party::{Hero, Party};
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Element, MAX_AP, SpellId, Stat, Stats, Status, Statuses, Trio, Who};

/// The highest that a script may set a stat.
const MAX_STAT: i64 = 32766;

/// The game's stats, elements and sizes. Its statuses are [`Status::NAMES`], which a setting must list first.
pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let spec = |name: &str, most, announced| StatSpec {
        name: name.into(),
        least: 0,
        most,
        continuous: false,
        announced,
        pool: !announced,
    };
    let stats = seat::STATS.map(|stat| spec(stat.name(), MAX_STAT, true));
    Vocabulary {
        stats: [spec("ap", MAX_AP, false)].into_iter().chain(stats).collect(),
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
    /// Those who meet the spell's conditions.
    pub(crate) heroes: Vec<Who>,
}

/// What kind of fight it is. The default is a retail random encounter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    /// A boss fight: the greater boost, and no escape for either side.
    pub(crate) scripted: bool,
    /// Enemy scaling, in thousandths.
    pub(crate) scaling: Option<i64>,
    /// Whether enemy scaling reaches EXP and gold.
    pub(crate) scaled_rewards: bool,
    pub(crate) reward_items: Vec<Stack>,
    pub(crate) reward_gold: i64,
    pub(crate) captures: Vec<Capture>,
    /// Where a walk rolled it; otherwise empty.
    pub(crate) scene: String,
}

/// Build it once a thread, and share it among that thread's fights.
pub(crate) struct PreparedFight {
    pub(crate) content: Arc<Content>,
    /// As it enters the fight.
    pub(crate) party: Party,
    pub(crate) conditions: Conditions,
    pub(in crate::games::legaia::rules) loadouts: Trio<Loadout>,
    pub(in crate::games::legaia::rules) playbooks: Trio<Playbook>,
    /// Whether some normal art is still unknown.
    pub(super) has_arts_to_learn: Trio<bool>,
    pub(super) queues: RefCell<Queues>,
    /// Fights of the same content may share them.
    pub(crate) rankings: Arc<Rankings>,
}

impl PreparedFight {
    pub(crate) fn new(content: Arc<Content>, party: Party, conditions: Conditions) -> Self {
        let loadouts = Trio::from_fn(|who| party.hero(who).map(|hero| Loadout::of(&content, hero)).unwrap_or_default());
        let has_arts_to_learn = Trio::from_fn(|who| {
            let mut normal = content.arts[who].arts().filter(|art| art.kind == ArtKind::Normal);
            party.hero(who).is_some_and(|hero| normal.any(|art| !hero.arts.has(art.token)))
        });
        let (playbooks, queues, rankings) = Default::default();
        PreparedFight { content, party, conditions, loadouts, playbooks, has_arts_to_learn, queues, rankings }
    }

    /// The heroes in seat order, for the kernel's setting.
    pub(crate) fn party_templates(&self) -> Vec<Template> {
        self.party.heroes.iter().map(|hero| hero.who.template()).collect()
    }

    /// A monster's record under this fight's enemy scaling.
    pub(crate) fn record(&self, monster: &Monster) -> Stats {
        self.conditions.scaling.map_or(monster.stats, |thousandths| stats::scaled(monster.stats, thousandths))
    }

    /// A monster's EXP or gold under this fight's enemy scaling.
    pub(crate) fn reward(&self, record: i64) -> i64 {
        let scaling = self.conditions.scaling.filter(|_| self.conditions.scaled_rewards);
        scaling.map_or(record, |thousandths| stats::scaled_pool(record, thousandths))
    }

    pub(super) fn create_actor(&self, template: Template, side: Side) -> Actor {
        let hero = Who::of_template(template).and_then(|who| self.party.hero(who));
        match (hero, self.content.monster(template)) {
            (Some(hero), _) => self.recruit_hero(hero, side),
            (None, Some(monster)) => {
                let stats = stats::installed(self.record(monster), self.conditions.scripted);
                seat::install(template, side, stats, monster.element)
            }
            (None, None) => seat::install(template, side, Stats::default(), Element::Neutral),
        }
    }

    fn recruit_hero(&self, hero: &Hero, side: Side) -> Actor {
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
