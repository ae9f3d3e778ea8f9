//! `--story` and `--open`: one playthrough, told or entered.

use super::Playtest;
use crate::analysis::playtest::{self, party_in_words};
use crate::analysis::runner::Workers;
use crate::cli::repl::open_prompt;
use crate::cli::saving::print_notes;
use crate::cli::terminal::{BOLD, DIM, Done, PLAIN, RED, Terminal};
use crate::engine::Error;
use crate::engine::route::{Happening, Route, Visit, Witness};
use crate::session::Session;
use crate::text::counted;

impl Playtest {
    pub(super) fn follow_one_run(&self, terminal: &mut Terminal) -> Done {
        let [style] = Vec::from_iter(self.styles())[..] else {
            return Err(Error::usage("one run has one --style").into());
        };
        let session = Session::new(self.pack.loader())?;
        let playtest = self.prepare(&self.pack, session.game(), style, &Workers::default())?;
        print_notes(terminal, &playtest.notes);
        let run = self.play.start.seed;
        match self.open {
            Some(number) => open_fight(&playtest, run, number, session, terminal),
            None => tell_story(&playtest, run, terminal),
        }
    }
}

fn tell_story(playtest: &playtest::Playtest, run: u64, terminal: &mut Terminal) -> Done {
    let mut storyteller = Storyteller { route: &playtest.traveller.route, terminal, printed: Ok(()) };
    let played = playtest.traveller.play(run, &mut storyteller);
    storyteller.printed?;
    played.map_err(|mishap| playtest.explain(run, mishap))?;
    terminal.styled(DIM, format_args!("Open fight N with: {}", playtest.open_command(run, "N")))
}

struct Storyteller<'a> {
    route: &'a Route,
    terminal: &'a mut Terminal,
    printed: Done,
}

impl Witness for Storyteller<'_> {
    fn see(&mut self, visit: Visit, happening: Happening) {
        let (style, line) = match happening {
            Happening::Arrived(camp) => {
                let again = if visit.earlier_tries > 0 { ", again" } else { "" };
                (BOLD, format!("At {}{again}: {}", self.route.stop_in_words(visit.stop), party_in_words(camp)))
            }
            Happening::Used(used) => (DIM, format!("    {used}.")),
            Happening::Met(..) => return,
            Happening::Fought(meeting, fight) => {
                let step = meeting.step.map(|step| format!(", step {step}")).unwrap_or_default();
                let grinding = if meeting.is_grinding { ", grinding" } else { "" };
                let dry = if meeting.is_dry { "; the party had run dry" } else { "" };
                let outcome = fight.outcome().map_or("", |outcome| outcome.name());
                let (title, rounds) = (fight.arena.title(), counted(fight.round(), "round"));
                (PLAIN, format!("  Fight {}{step}{grinding}: {title}; {outcome} in {rounds}{dry}", meeting.number))
            }
            Happening::Bought { purchase, bought, unaffordable } => {
                let lack =
                    if unaffordable > 0 { format!(", and cannot pay for {unaffordable} more") } else { String::new() };
                (PLAIN, format!("  Buys {} x{bought}{lack}.", purchase.ware.name))
            }
            Happening::Wore { hero, piece } => (PLAIN, format!("  {hero} wears {}.", piece.name)),
            Happening::Wiped { gives_up: false } => (RED, "  Wiped out; back to the last rest.".to_owned()),
            Happening::Wiped { gives_up: true } => (RED, "  Wiped out, and gives up.".to_owned()),
            Happening::Finished(camp) => (BOLD, format!("At the end: {}", party_in_words(camp))),
            Happening::Trouble(note) => (DIM, format!("    Note: {note}")),
        };
        if self.printed.is_ok() {
            self.printed = self.terminal.styled(style, line);
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.printed.is_err()
    }
}

fn open_fight(
    playtest: &playtest::Playtest,
    run: u64,
    number: u64,
    mut session: Session,
    terminal: &mut Terminal,
) -> Done {
    let met = playtest.met_fight(run, number)?;
    terminal.note(format_args!("note: {}; `:run` plays it as the run did", met.words));
    session.open_met_fight(met.opening, met.options, met.seed)?;
    open_prompt(session, terminal)
}
