//! What in a playtest the author should look at.

use serde::Serialize;

use super::Playtest;
use super::tally::{BoutTally, Example, Share, StopTally, Tally, mean_of_parts};
use crate::analysis::report::{FindingCard, as_heading};
use crate::analysis::sim::{Line, Sums, percent};
use crate::engine::Scene;
use crate::engine::lineup::Lineup;
use crate::engine::route::{Errand, Purchase, Stop};
use crate::pack::Place;
use crate::text::{counted, listed};

/// The share of the parties at a stop that must run dry, or lack gold, for a finding.
const NOTABLE_SHARE: f64 = 0.2;
/// The share that must give up.
const WALL_SHARE: f64 = 0.1;
/// The share that must be wiped out.
const DEADLY_SHARE: f64 = 0.25;
/// A spike costs this many times the HP of the scene's other fights.
const SPIKE_FACTOR: f64 = 2.0;
/// A fight that costs less of the party's HP than this is no spike, however mild the others are.
const LEAST_SPIKE_COST: f64 = 0.15;
/// A boss is met off its level if the gap is at least one level, and this share of the intended one.
const LEVEL_TOLERANCE: f64 = 0.1;
/// A finding names this many rewards, and counts the rest.
const NAMED_REWARDS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: &'static str,
    /// The name of the stop, if the finding is about one.
    pub(crate) stop: Option<String>,
    pub(crate) text: String,
    /// Opens a fight, or tells a run, that shows it.
    pub(crate) command: String,
    /// The line to change.
    pub(crate) source: Option<Line>,
    /// The run and the number of the fight that `command` opens, if it opens a run's fight.
    #[serde(skip)]
    pub(crate) fight: Option<(u64, u64)>,
}

impl Finding {
    pub(crate) fn card(&self) -> FindingCard {
        FindingCard {
            heading: as_heading(self.kind),
            text: self.text.clone(),
            rules: Vec::new(),
            source: self.source.as_ref().map(Line::to_string),
            command: Some(self.command.clone()),
        }
    }
}

impl Playtest {
    pub(super) fn findings(&self, tally: &Tally) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (stop, seen) in self.route().stops.iter().zip(&tally.stops).filter(|(_, seen)| seen.reached() > 0) {
            let inspector = StopInspector { playtest: self, stop, seen };
            match &stop.errand {
                Errand::Walk { scene, steps } => {
                    findings.extend(inspector.dry(Some(*steps)).or_else(|| inspector.deadly()));
                    findings.extend(seen.bouts.values().filter_map(|bouts| inspector.spike(bouts)));
                    findings.extend(inspector.unmet_encounters(scene, tally));
                }
                Errand::Fight { lineup, .. } => {
                    findings.extend(inspector.dry(None));
                    findings.extend(inspector.off_level(lineup));
                    findings.extend(inspector.deadly());
                }
                Errand::Buy(purchases) => findings.extend(inspector.unaffordable(purchases)),
                _ => {}
            }
            findings.extend(inspector.wall(tally.runs));
        }
        findings.extend(self.unreached_rewards(tally));
        findings
    }

    fn unreached_rewards(&self, tally: &Tally) -> Option<Finding> {
        let last_fight = tally.last_fights.first?;
        let unreached: Vec<_> = tally.rewards.iter().filter(|(_, reward)| reward.earned() == 0).collect();
        let (_, lowest) = unreached.first()?;
        let mut names = Vec::new();
        for (reward, _) in unreached.iter().take(NAMED_REWARDS) {
            let owner = reward.hero.as_ref().map(|hero| format!("{hero}'s ")).unwrap_or_default();
            names.push(format!("{owner}{} (level {})", reward.name, reward.level));
        }
        if unreached.len() > NAMED_REWARDS {
            names.push(format!("{} more", unreached.len() - NAMED_REWARDS));
        }
        let end_level = mean_of_parts(tally.end.level).mean?;
        Some(Finding {
            kind: "unreached_reward",
            stop: None,
            text: format!("the route ends at level {end_level:.1}, and no party earns {}", listed(names, "or")),
            command: self.example_command(last_fight),
            source: lowest.place.clone().map(Line::from),
            fight: last_fight.run_and_fight(),
        })
    }

    /// An example that has no fight is shown by its run's story.
    fn example_command(&self, example: Example) -> String {
        match example.run_and_fight() {
            Some((run, fight)) => self.open_command(run, fight),
            None => self.story_command(example.run),
        }
    }
}

impl Example {
    fn run_and_fight(self) -> Option<(u64, u64)> {
        if self.fight == 0 { None } else { Some((self.run, self.fight)) }
    }
}

struct StopInspector<'a> {
    playtest: &'a Playtest,
    stop: &'a Stop,
    seen: &'a StopTally,
}

impl StopInspector<'_> {
    fn finding(&self, kind: &'static str, text: String, example: Example) -> Finding {
        let command = self.playtest.example_command(example);
        Finding { fight: example.run_and_fight(), ..self.finding_at(self.stop.place.as_ref(), kind, text, command) }
    }

    fn finding_at(&self, place: Option<&Place>, kind: &'static str, text: String, command: String) -> Finding {
        let source = place.cloned().map(Line::from);
        Finding { kind, stop: Some(self.stop.name.clone()), text, command, source, fight: None }
    }

    /// `steps` is the length of a walk.
    fn dry(&self, steps: Option<u64>) -> Option<Finding> {
        let share = self.seen.dry.of(self.seen.reached()).share();
        if share < NOTABLE_SHARE {
            return None;
        }
        let whereabouts = match steps {
            Some(steps) => {
                format!("in {}, at step {:.0} of {steps} on average", self.stop.name, self.seen.dry_step.mean().mean?)
            }
            None => format!("before {}", self.stop.name),
        };
        let text = format!(
            "{} of the parties run dry {whereabouts}: a hero is down or under half HP, and the party has nothing that mends that between fights; \
             {} are wiped out there",
            percent(share),
            percent(self.seen.wiped_share().share()),
        );
        Some(self.finding("dry", text, self.seen.dry.first?))
    }

    fn deadly(&self) -> Option<Finding> {
        let share = self.seen.wiped_share().share();
        if share < DEADLY_SHARE {
            return None;
        }
        let text = format!("{} of the parties are wiped out on their first try at {}", percent(share), self.stop.name);
        Some(self.finding("deadly", text, self.seen.wiped.first?))
    }

    fn wall(&self, runs: u64) -> Option<Finding> {
        let share = self.seen.gave_up.of(runs).share();
        if share < WALL_SHARE {
            return None;
        }
        let wipes = counted(self.playtest.traveller.most_wipes, "wipe");
        let text = format!("{} of all the parties give up at {}, after {wipes} there", percent(share), self.stop.name,);
        Some(self.finding("wall", text, self.seen.gave_up.first?))
    }

    fn spike(&self, bouts: &BoutTally) -> Option<Finding> {
        let mut of_others = Sums::default();
        for other in self.seen.bouts.values().filter(|other| other.lineup.key != bouts.lineup.key) {
            of_others.merge(other.hp_lost);
        }
        let (own, usual) = (mean_of_parts(bouts.hp_lost), mean_of_parts(of_others).mean?);
        let cost = own.mean?;
        // Luck alone must not make a spike of a fight that was met only a few times.
        let is_beyond_luck = cost - 2.0 * own.error? > usual;
        if cost < SPIKE_FACTOR * usual || cost < LEAST_SPIKE_COST || !is_beyond_luck {
            return None;
        }
        let wipes = match bouts.wipes.of(bouts.met.count) {
            Share { count: 0, .. } => String::new(),
            wiped => format!(", and wipes out {} of those who meet it", percent(wiped.share())),
        };
        let text = format!(
            "in {}, {} costs {} of the party's HP, against {} for the other fights{wipes}",
            self.stop.name,
            bouts.lineup.title(),
            percent(cost),
            percent(usual),
        );
        Some(self.finding("spike", text, bouts.wipes.first.or(bouts.met.first)?))
    }

    fn off_level(&self, lineup: &Lineup) -> Option<Finding> {
        let intended = f64::from(lineup.stated_level()?);
        let level = mean_of_parts(self.seen.arrival.level).mean?;
        if (level - intended).abs() < (intended * LEVEL_TOLERANCE).max(1.0) {
            return None;
        }
        let bouts = self.seen.bouts.get(&lineup.key)?;
        let text = format!(
            "{} is meant for level {intended}, and is met at {level:.1}; those parties win {}",
            lineup.title(),
            percent(bouts.win_share().share()),
        );
        if level < intended {
            Some(self.finding("under_level", text, bouts.wipes.first.or(bouts.met.first)?))
        } else {
            Some(self.finding("over_level", text, bouts.met.first?))
        }
    }

    /// A scene that is walked more than once is judged at its first stop, by all of them.
    fn unmet_encounters(&self, scene: &Scene, tally: &Tally) -> Vec<Finding> {
        let route = self.playtest.route();
        let is_in_scene =
            |stop: &Stop| matches!(&stop.errand, Errand::Walk { scene: other, .. } if other.name == scene.name);
        let walks: Vec<(&Stop, &StopTally)> =
            route.stops.iter().zip(&tally.stops).filter(|(stop, _)| is_in_scene(stop)).collect();
        if !walks.first().is_some_and(|(first, _)| std::ptr::eq(*first, self.stop)) {
            return Vec::new();
        }
        let level = mean_of_parts(self.seen.arrival.level).mean.unwrap_or(1.0);
        let mut findings = Vec::new();
        for lineup in scene.written_fights() {
            if walks.iter().any(|(_, seen)| seen.met.contains(&lineup.key)) {
                continue;
            }
            let mut command = self.playtest.command("repl", &route.game.world().name_of(lineup));
            command.add_flag("level", &format!("{:.0}", level.max(1.0)));
            let text = format!("no party meets {} in {}", lineup.title(), self.stop.name);
            findings.push(self.finding_at(self.stop.place.as_ref(), "unreached_encounter", text, command.to_string()));
        }
        findings
    }

    /// The finding has the line of the first entry that the gold does not reach.
    fn unaffordable(&self, purchases: &[Purchase]) -> Option<Finding> {
        let mut shortfalls = Vec::new();
        let mut first_shortfall = None;
        for (purchase, seen) in purchases.iter().zip(&self.seen.purchases) {
            let share = seen.short.of(self.seen.reached()).share();
            if share >= NOTABLE_SHARE {
                first_shortfall = first_shortfall.or(seen.short.first.map(|example| (purchase, example)));
                shortfalls.push(format!("{} x{} ({} of them)", purchase.ware.name, purchase.count, percent(share)));
            }
        }
        let (purchase, example) = first_shortfall?;
        let cost = |purchase: &Purchase| purchase.ware.price.unwrap_or(0).saturating_mul(purchase.count);
        let text = format!(
            "the list costs {} gold, and the parties come with {:.0}; they cannot pay for {}",
            purchases.iter().map(cost).fold(0, i64::saturating_add),
            self.seen.arrival.gold.mean().mean?,
            listed(shortfalls, "or"),
        );
        Some(self.finding_at(purchase.place.as_ref(), "unaffordable", text, self.playtest.example_command(example)))
    }
}
