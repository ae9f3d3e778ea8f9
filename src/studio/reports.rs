//! The reports of the Balance tab: playing them, and their JSON. The page's side is `types/balance.d.ts`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::choice::Choice;
use crate::analysis::playtest::{self, Playtest};
use crate::analysis::report::as_heading;
use crate::analysis::review::{Brief, Called, Draft, Finding, FindingKind, Reviewer, Showing};
use crate::analysis::runner::Workers;
use crate::analysis::sim::{Summary, charts, percent};
use crate::engine::route::Style;
use crate::engine::{Error, Game, Loader, Setup, stand_in_note};

/// Each round of a playtest replaces the round before. The last has the runs of `bosswright playtest`.
const PLAYTEST_RUNS: [u64; 2] = [100, 1000];
const STYLES: [Style; 3] = [Style::Straight, Style::Fleeing, Style::Grinding];

/// The pack with the sliders' values, and what a long report needs besides.
pub(super) struct Reporter<'a> {
    game: Game,
    /// Loads `game`, for the findings' commands.
    loader: Loader,
    workers: Workers,
    /// Sends the page the report as it stands.
    send_draft: &'a dyn Fn(Value),
}

impl<'a> Reporter<'a> {
    pub(super) fn new(
        game: &Game,
        loader: &Loader,
        sets: &[String],
        workers: Workers,
        send_draft: &'a dyn Fn(Value),
    ) -> Result<Reporter<'a>, Error> {
        let mut loader = loader.clone();
        for set in sets {
            loader = loader.set(set);
        }
        Ok(Reporter { game: game.with_sets(sets)?, loader, workers, send_draft })
    }

    /// `setup` is that of `choice`.
    pub(super) fn review(&self, choice: &Choice, setup: Setup) -> Result<Value, Error> {
        let reviewer = Reviewer::new(&self.game, &self.loader, setup, Brief::from_seed(choice.seed()?), &self.workers)?;
        let (first_look, study) = reviewer.first_look()?;
        let review = reviewer.finish(first_look, study, &|draft| (self.send_draft)(draft_verdict(draft, choice)))?;
        Ok(json!({
            "stage": null,
            "level_matters": review.level_matters,
            "players": review.player_rows(),
            "remarks": review.remarks(),
            "findings": findings(&review.findings, choice),
        }))
    }

    pub(super) fn playtest(&self, route_key: &str) -> Result<Value, Error> {
        let mut reports = Vec::new();
        for runs in PLAYTEST_RUNS {
            for (index, style) in STYLES.into_iter().enumerate() {
                if !reports.is_empty() {
                    let stage = format!("playing {runs} {} runs", style.name());
                    (self.send_draft)(playtest_reports(&reports, Some(stage)));
                }
                let playtest = playtest_of(&self.game, &self.loader, route_key, style, &self.workers)?;
                let report = playtest.report(1..runs + 1, None)?;
                self.workers.stop_if_cancelled()?;
                match reports.get_mut(index) {
                    Some(rougher) => *rougher = report,
                    None => reports.push(report),
                }
            }
        }
        Ok(playtest_reports(&reports, None))
    }
}

/// The route's own party plays it, as in `bosswright playtest PACK ROUTE`.
pub(super) fn playtest_of(
    game: &Game,
    loader: &Loader,
    route_key: &str,
    style: Style,
    workers: &Workers,
) -> Result<Playtest, Error> {
    let route = Arc::new(game.find_route(route_key, None)?);
    Playtest::new(loader, route, &Setup::new(route_key), style, workers)
}

/// What `sim --json` prints, and its figures and charts as the other reports give them.
pub(super) fn simulation(summary: &Summary) -> Value {
    let moves = summary.moves.iter().filter(|row| !row.is_partys()).map(|row| {
        let [uses, _failures, damage, healing, ..] = row.figures();
        let damage_a_fight = format!("{:.0}", row.damage as f64 / summary.runs.max(1) as f64);
        let source = row.source.as_ref().map(ToString::to_string).unwrap_or_default();
        [row.title(), uses, damage, healing, damage_a_fight, source]
    });
    let falls = summary.falls.iter().map(|row| {
        let causes: Vec<String> =
            row.main_causes().map(|cause| format!("{} {}", row.share(cause), cause.name)).collect();
        [as_heading(&row.hero), summary.share(row.fights), causes.join("; ")]
    });
    let seeds = summary.seeds.iter();
    let outliers =
        seeds.map(|(name, fight)| json!({ "name": name, "seed": fight.seed.to_string(), "rounds": fight.rounds }));
    json!({
        "summary": summary,
        "win_rate": percent(summary.win_rate),
        "interval": summary.interval(),
        "rounds": summary.rounds.mean.shown(1),
        "hp_left": summary.hp_left.shown_in_percent(),
        "moves": moves.collect::<Vec<_>>(),
        "falls": falls.collect::<Vec<_>>(),
        "outliers": outliers.collect::<Vec<_>>(),
        "charts": [charts::hp(summary), charts::rounds(summary)],
        "by_level": charts::win_rates(&[summary], summary.level),
    })
}

fn draft_verdict(draft: &Draft, reviewed: &Choice) -> Value {
    json!({
        "stage": draft.stage,
        "level_matters": draft.level_matters,
        "players": draft.player_rows(),
        "remarks": draft.first_look.remarks(),
        "findings": findings(&draft.findings, reviewed),
    })
}

fn findings(findings: &[Finding], reviewed: &Choice) -> Vec<Value> {
    let mut cards = Vec::new();
    for finding in findings {
        let mut card = json!(finding.card());
        card["example"] = json!(example(finding, reviewed));
        cards.push(card);
    }
    cards
}

/// The fight that shows a finding, if one is known.
fn example(finding: &Finding, reviewed: &Choice) -> Option<Value> {
    let example = &finding.command.example;
    let player = match &example.showing {
        Showing::CountedFights(called) | Showing::OneFight(called) => match called {
            Called::Player(name) => name.clone(),
            Called::Policy(name) => format!("policy:{name}"),
        },
        // The expert's own fight need not meet a fault that its search met.
        Showing::Search(_) if finding.kind != FindingKind::Fault => "expert".to_owned(),
        Showing::Search(_) | Showing::Review => return None,
    };
    let mut choice = reviewed.clone();
    choice.level = example.level;
    choice.seed = example.seed.to_string();
    choice.give.extend_from_slice(&example.give);
    let is_about_winning = matches!(finding.kind, FindingKind::Cheese | FindingKind::Trivial);
    Some(json!({ "choice": choice, "player": player, "first_win": is_about_winning }))
}

fn playtest_finding(finding: &playtest::Finding) -> Value {
    let mut card = json!(finding.card());
    card["example"] = json!(finding.fight.map(|(run, fight)| json!({ "run": run, "fight": fight })));
    card
}

/// `stage` says what is still being played.
fn playtest_reports(reports: &[playtest::Report], stage: Option<String>) -> Value {
    let styles = reports.iter().map(|report| {
        json!({
            "style": report.style(),
            "name": as_heading(report.style().name()),
            "finished": percent(report.finished()),
            "headline": report.headline(),
            "tables": report.tables(),
            "findings": report.findings.iter().map(playtest_finding).collect::<Vec<_>>(),
        })
    });
    let stand_ins = reports.first().and_then(|report| stand_in_note(report.stand_ins()));
    let mut notes: Vec<String> =
        reports.iter().find_map(|report| report.trouble()).map(str::to_owned).into_iter().collect();
    notes.extend(stand_ins.map(|note| format!("This route {note}.")));
    json!({
        "stage": stage,
        "styles": styles.collect::<Vec<_>>(),
        "charts": playtest::charts(reports),
        "notes": notes,
    })
}
