//! `bosswright walk`

use std::collections::BTreeMap;

use clap::Args;
use serde_json::{Value, json};

use super::flags::{LevelFlag, PackFlags, PlayFlags};
use super::narrate::Narrator;
use super::saving::{SaveFlags, print_notes};
use super::terminal::{BOLD, Done, Terminal};
use crate::engine::{self, Encounter, HeroLevels};
use crate::text::counted;

/// The events that outlast a fight, which is all that a walk tells in words.
const TOLD: [&str; 6] = ["print", "give", "level_up", "spell_level", "learn", "end"];

/// Roll and play a scene's encounters
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright walk retail cave01 --steps 500 --level 6 --save party.json")]
pub(super) struct Walk {
    #[command(flatten)]
    pack: PackFlags,
    /// A scene of the pack's encounters, or a retail one (see `list PACK scenes`)
    scene: String,
    /// How far to walk
    #[arg(long, value_name = "N", default_value_t = 1000)]
    steps: u32,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    saving: SaveFlags,
    /// Print every fight's events and then the totals as JSON, one a line
    #[arg(long)]
    json: bool,
}

fn tallied(counts: &BTreeMap<String, impl std::fmt::Display>) -> impl Iterator<Item = String> {
    counts.iter().map(|(name, count)| format!("{name} x{count}"))
}

impl Walk {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let (game, setup) = (self.pack.load()?, self.play.setup(&self.scene, self.level.level));
        let scene = game.world().find_scene(&self.scene)?;
        let (mut walk, notes) =
            engine::Walk::new(&game, scene, &setup, self.saving.open(terminal)?, self.play.start.seed)?;
        print_notes(terminal, notes);
        let mut told = Ok(());
        // With a save to write, the walk outlasts a reader who has stopped listening.
        while (told.is_ok() && !terminal.is_closed()) || walk.has_save() {
            let next = walk.next_fight(self.steps.into());
            walk.debug_output.drain(..).for_each(|line| terminal.note(line));
            let Some(mut encounter) = next? else { break };
            told = told.and_then(|()| self.tell(&mut encounter, terminal));
            encounter.fight.fault().cloned().map_or(Ok(()), Err)?;
        }
        print_notes(terminal, walk.totals.stand_in_note());
        print_notes(terminal, walk.store(|| ())?);
        told.and_then(|()| self.sum_up(&walk, terminal))
    }

    fn tell(&self, Encounter { step, fight }: &mut Encounter, terminal: &mut Terminal) -> Done {
        let mut narrator = Narrator::new(self.json);
        if self.json {
            let (key, name) = (&fight.arena.opening().fight, fight.arena.title());
            terminal.json(
                &json!({ "event": "encounter", "round": 0, "step": step, "fight": key, "name": name, "seed": fight.seed }),
            )?;
            return narrator.tell_from(0, fight, terminal);
        }
        terminal.styled(BOLD, format_args!("Step {step}: {}", fight.arena.title()))?;
        fight.take_debug_output().into_iter().for_each(|aside| terminal.note(aside));
        fight.events_of(&TOLD).try_for_each(|event| {
            if event.get("actor").is_some() {
                narrator = Narrator::of(fight);
            }
            let (style, _, sentence) = narrator.sentence(&event);
            terminal.spans(&[(style, &["  ", &sentence].concat())])
        })
    }

    fn sum_up(&self, walk: &engine::Walk, terminal: &mut Terminal) -> Done {
        let (totals, levels) = (&walk.totals, walk.levels().into_iter());
        let fights: u64 = totals.met.values().sum();
        let player = walk.options.played_by();
        if self.json {
            let levels = levels.map(|HeroLevels { key, from, to, .. }| (key, json!({ "from": from, "to": to })));
            let mut event = json!({
                "event": "walk", "round": 0, "scene": self.scene, "steps": walk.walked, "defeated": walk.is_defeated,
                "fights": fights, "wins": totals.wins, "met": totals.met, "levels": Value::from_iter(levels),
                "gold": totals.gold, "items": totals.loot,
            });
            if player != "auto" {
                event["player"] = walk.options.player_name().into();
            }
            return terminal.json(&event);
        }
        let verb = if walk.is_defeated { "Defeated after" } else { "Walked" };
        let (steps, fights) = (counted(walk.walked, "step"), counted(fights, "fight"));
        terminal.styled(BOLD, format_args!("{verb} {steps} in {}: {fights}, {} won", self.scene, totals.wins))?;
        terminal.line(format_args!("  FaultResult by: {player}"))?;
        tallied(&totals.met).try_for_each(|met| terminal.line(format_args!("  Met: {met}")))?;
        let levels = levels.map(
            |HeroLevels { name, from, to, .. }| {
                if from == to { format!("{name} {to}") } else { format!("{name} {from} -> {to}") }
            },
        );
        terminal.line(format_args!("  Levels: {}", Vec::from_iter(levels).join(", ")))?;
        let loot = std::iter::once(format!("{} gold", totals.gold)).chain(tallied(&totals.loot));
        terminal.line(format_args!("  Loot: {}", Vec::from_iter(loot).join(", ")))
    }
}
