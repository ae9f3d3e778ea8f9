//! The ways into a fight: by name, from a replay, and from a test.

use clap::Parser;

use super::commands::{file, last_word, unquoted};
use super::session::{Past, Session, refusal};
use crate::cli::flags::{LevelFlag, note_assumptions};
use crate::cli::narrate::Narrator;
use crate::cli::replay::{findings, record};
use crate::cli::terminal::{Done, GREEN, RED, Terminal};
use crate::game::{Arena, ArenaOptions, Error, Fight, Game, Opening, OpeningSheet, Replay, Setup};
use crate::pack::Diagnostic;
use crate::text;

/// What a fight was opened from, so that `:reload` can open it again under other packs.
pub(super) enum Origin {
    /// `earlier` has the level that was chosen for the user, which an edit to the boss must not move.
    Setup {
        setup: Setup,
        earlier: Opening,
    },
    Sheet(OpeningSheet),
}

impl Origin {
    pub(super) fn opening(&self, game: &Game) -> Result<Opening, Error> {
        match self {
            Origin::Setup { setup, earlier } => game.reopening(setup, earlier),
            Origin::Sheet(sheet) => sheet.resolve(game),
        }
    }
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct StartLine {
    fight: Vec<String>,
    #[command(flatten)]
    level: LevelFlag,
    #[arg(long)]
    seed: Option<u64>,
}

impl Session {
    pub(super) fn start(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        if text.is_empty() {
            let fights = self.game.world().fight_names();
            let listed = if fights.is_empty() { String::new() } else { format!("{}, or ", fights.join(", ")) };
            return terminal.line(format_args!("Fights: {listed}monsters joined by commas"));
        }
        let line = StartLine::try_parse_from(text.split_whitespace()).ok();
        let line = line.ok_or_else(|| refusal("write `:start FIGHT [--level 1..99] [--seed N]`"))?;
        let same_fight = self.fight.as_ref().map(|fight| fight.arena.opening().fight.clone());
        let name = same_fight.filter(|_| line.fight.is_empty()).unwrap_or_else(|| line.fight.join(" "));
        self.open_fight(unquoted(&name), line.level.level, line.seed, terminal)
    }

    pub(super) fn open_fight(
        &mut self,
        name: &str,
        level: Option<u8>,
        seed: Option<u64>,
        terminal: &mut Terminal,
    ) -> Done {
        let setup = self.play.setup(name, level.or(self.level));
        let opening = self.game.opening(&setup)?;
        let earlier = opening.clone();
        let arena =
            Arena::new(&self.game, opening, ArenaOptions { script: setup.options()?.script, ..self.options() })?;
        note_assumptions(terminal, &setup, &arena);
        let mut fight = arena.start(seed.unwrap_or(self.play.seed));
        fight.play_to_round(1)?;
        Narrator::new(false).tell_from(0, &mut fight, terminal)?;
        self.adopt(fight, Origin::Setup { setup, earlier });
        self.tell_position(terminal)
    }

    /// Makes `fight` the one at the prompt, and its game the one that is loaded.
    fn adopt(&mut self, fight: Fight, origin: Origin) {
        self.past = Past { origin: Some(origin), furthest: fight.history(), ..Past::default() };
        self.replace_fight(fight);
    }

    pub(super) fn replace_fight(&mut self, fight: Fight) {
        self.replace_game(fight.game().clone());
        self.fight = Some(fight);
    }

    pub(super) fn replace_game(&mut self, game: Game) {
        self.driver.replace_game(&game);
        self.game = game;
    }

    pub(super) fn record(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        record(self.fight()?, terminal.claim(&file(text)?, Replay::KIND)?, terminal)
    }

    pub(super) fn open(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        let (front, word) = last_word(text);
        let round = word.parse().ok().filter(|_| !front.is_empty());
        let replay = Replay::read(&file(if round.is_some() { front } else { text })?)?;
        self.open_replay(&replay, round, terminal)
    }

    pub(super) fn open_replay(&mut self, replay: &Replay, round: Option<u32>, terminal: &mut Terminal) -> Done {
        let playback = replay.play(&replay.game()?, self.options())?;
        self.stop_if_interrupted()?;
        let (findings, mut fight) = (findings(replay, &playback), playback.fight);
        if !findings.is_empty() {
            let message = format!("the replay no longer plays as recorded\n{}", findings.join("\n"));
            terminal.report(&Diagnostic::warning(message));
        }
        fight.make_whole()?;
        let whole = fight.history();
        if let Some(round) = round {
            fight.rewind(super::time::start_of_played_round(&whole, round)?);
        } else if replay.faulted {
            terminal.note("the recording ends just before a script's fault; `:step` meets it");
        }
        self.adopt(fight, Origin::Sheet(replay.opening.clone()));
        self.past.furthest = whole;
        self.status("", terminal)
    }

    /// Of the tests that `name` is the name of, or else a part of the name of, it opens the first that fails.
    pub(super) fn open_test(&mut self, name: &str, terminal: &mut Terminal) -> Done {
        let (mut tests, mut unloadable) = (Vec::new(), None);
        for (file, _) in self.console.test_files() {
            match self.console.test_names(file) {
                Ok(names) => tests.extend(names.into_iter().enumerate().map(|(number, name)| (name, file, number))),
                Err(fault) => unloadable = Some(fault),
            }
        }
        let is_exact = tests.iter().any(|(known, ..)| known == name);
        let is_meant = |known: &str| if is_exact { known == name } else { known.contains(name) };
        let meant: Vec<_> = tests.iter().filter(|(known, ..)| is_meant(known)).collect();
        if meant.is_empty() {
            let unknown = || refusal(text::unknown("test", name, tests.iter().map(|(known, ..)| known)));
            return Err(unloadable.map_or_else(unknown, Into::into));
        }
        let mut opened = None;
        for (name, file, number) in meant {
            self.console.take_output();
            let fault = self.console.run_test(*file, *number).err();
            if opened.is_none() || fault.is_some() {
                opened = Some((name, self.console.take_output(), fault.clone(), self.driver.clear()));
            }
            self.driver.clear();
            if fault.is_some() {
                break;
            }
        }
        let Some((name, output, fault, fight)) = opened else { return Ok(()) };
        output.iter().try_for_each(|line| terminal.line(line))?;
        let (style, verdict) = if fault.is_some() { (RED, "fails") } else { (GREEN, "passes") };
        terminal.styled(style, format_args!("The test `{name}` {verdict}."))?;
        fault.inspect(|fault| terminal.report(fault));
        let mut fight =
            fight.ok_or_else(|| Diagnostic::error("that test starts no fight, so there is none to open"))?;
        fight.make_whole()?;
        let origin = Origin::Sheet(OpeningSheet::of(&fight.arena));
        self.adopt(fight, origin);
        self.status("", terminal)
    }
}
