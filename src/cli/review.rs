//! `bosswright review`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;

use super::flags::{LevelFlag, PackFlags, PartyFlags, PlayedPartyFlags, SearchFlags};
use super::html::review::page;
use super::html::{claim_page, write_page};
use super::saving::print_notes;
use super::sim::chosen_fights;
use super::sim::running::{Progress, ThreadsFlag};
use super::terminal::{BOLD, DIM, Done, Failure, GREEN, PLAIN, Terminal, YELLOW};
use crate::analysis::review::{self, Brief, FindingKind, FirstLook, PlayerRow, Reviewer};
use crate::engine::stand_in_note;
use crate::pack::Diagnostic;

/// Say whether a boss is fair: who can beat it, how, and how it can be cheated
#[derive(Args)]
#[command(after_help = "Examples:
  bosswright review ember kiln_tyrant
  bosswright review my-pack --deny cheese,unsolved,unwinnable --html review.html")]
pub(super) struct Review {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation, or monsters joined by commas [default: every boss]
    fight: Option<String>,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    party: PartyFlags,
    #[command(flatten)]
    played_party: PlayedPartyFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Exit with 1 on a finding of this kind (repeatable, or joined by commas)
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    deny: Vec<FindingKind>,
    /// Also write the review as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print JSON: one object a line, for each fight
    #[arg(long)]
    json: bool,
}

impl Review {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let loader = self.pack.loader();
        let game = loader.load()?;
        let html = claim_page(self.html.as_deref(), terminal)?;
        let mut reviews = Vec::new();
        for fight in chosen_fights(&game, self.fight.as_deref())? {
            let setup = self.played_party.apply_to(self.party.setup(&fight, self.level.level));
            let progress = Progress::new(None);
            let brief =
                Brief { seed: self.party.seed, effort: self.search.effort(), policy: self.search.policy.clone() };
            let reviewer = Reviewer::new(&game, &loader, setup, brief, &progress.workers(&self.threads))?;
            progress.make_room_for(|| print_notes(terminal, reviewer.notes_on_party()));
            let (first_look, study) = reviewer.first_look()?;
            if !self.json {
                progress.make_room_for(|| print_first_look(&first_look, reviews.is_empty(), terminal))?;
            }
            let review = reviewer.finish(first_look, study, &|draft| progress.show_stage(draft.stage));
            progress.clear();
            let review = review?;
            if self.json {
                terminal.json(&review)?;
            } else {
                print_rest(&review, terminal)?;
            }
            terminal.flush()?;
            reviews.push(review);
        }
        let stand_ins: BTreeSet<&String> = reviews.iter().flat_map(|review| &review.stand_ins).collect();
        let stand_ins: Vec<String> = stand_ins.into_iter().cloned().collect();
        print_notes(terminal, stand_in_note(&stand_ins));
        if let Some(output) = html {
            write_page(output, &page(&game, &reviews), terminal)?;
        }
        self.report_denied_findings(&reviews, terminal)
    }

    fn report_denied_findings(&self, reviews: &[review::Review], terminal: &mut Terminal) -> Done {
        let mut verdict = Ok(());
        for review in reviews {
            for finding in review.findings.iter().filter(|finding| self.deny.contains(&finding.kind)) {
                let message = format!(
                    "`{}` has a denied finding, {}: {}",
                    review.first_look.fight,
                    finding.kind.name(),
                    finding.text
                );
                terminal.report(&Diagnostic::error(message).help(format!("see it with: {}", finding.command)));
                verdict = Err(Failure::Reported);
            }
        }
        verdict
    }
}

fn print_first_look(first_look: &FirstLook, is_first: bool, terminal: &mut Terminal) -> Done {
    if !is_first {
        terminal.line("")?;
    }
    terminal.spans(&[(BOLD, &first_look.heading), (PLAIN, &first_look.level_words())])?;
    print_remarks(first_look.remarks(), terminal)?;
    for row in first_look.player_rows() {
        print_row(&row, terminal)?;
    }
    terminal.flush()
}

fn print_rest(review: &review::Review, terminal: &mut Terminal) -> Done {
    if let Some(expert) = review.player_rows().last() {
        print_row(expert, terminal)?;
    }
    print_remarks(review.advice(), terminal)?;
    print_remarks(vec![review.levels_remark()], terminal)?;
    if review.findings.is_empty() {
        terminal.styled(GREEN, "  No findings.")?;
    }
    for finding in &review.findings {
        terminal.spans(&[(YELLOW, &format!("  {}: ", finding.kind.name())), (PLAIN, &finding.text)])?;
        for (number, rule) in (1..).zip(finding.rules()) {
            terminal.line(format_args!("    {number}. {rule}"))?;
        }
        terminal.styled(DIM, format_args!("    {}", finding.command))?;
    }
    Ok(())
}

fn print_row(row: &PlayerRow, terminal: &mut Terminal) -> Done {
    terminal.spans(&[
        (PLAIN, &format!("  {:<10} ", row.player)),
        (BOLD, &format!("{:<6}", row.win_rate)),
        (DIM, &format!("  ({})", row.interval)),
    ])
}

fn print_remarks(remarks: Vec<(&str, String)>, terminal: &mut Terminal) -> Done {
    for (label, text) in remarks {
        terminal.line(format_args!("  {label:<10} {text}"))?;
    }
    Ok(())
}
