//! `bosswright walk`

use clap::Args;
use serde_json::{Map, json};

use super::flags::{LevelFlag, PackFlags, PlayFlags};
use super::narrate::{print_fight, style_of};
use super::saving::{SaveFlags, print_notes};
use super::terminal::{BOLD, Done, Terminal};
use crate::battle::Event;
use crate::engine::camp::Use;
use crate::engine::{self, Encounter, HeroLevels};
use crate::session::narration::Narrator;
use crate::text::counted;

/// A walk tells in words only the events that outlast a fight.
fn is_told(event: &Event) -> bool {
    match event {
        Event::Print(_) | Event::Give { .. } | Event::LevelUp { .. } | Event::Learn { .. } | Event::End { .. } => true,
        Event::Other { kind, .. } => &**kind == "spell_level",
        _ => false,
    }
}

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

impl Walk {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let setup = self.play.setup(&self.scene, self.level.level);
        let scene = game.world().find_scene(&self.scene)?;
        let save = self.saving.open(terminal)?;
        let (mut walk, notes) = engine::Walk::new(&game, scene, &setup, save, self.play.start.seed)?;
        print_notes(terminal, notes);

        let mut printed = Ok(());
        // With a save to write, the walk goes on even if nobody reads its output any more.
        while walk.has_save() || (printed.is_ok() && !terminal.is_closed()) {
            let next = walk.next_fight(self.steps.into());
            for line in walk.rolls.debug_output.drain(..) {
                terminal.note(line);
            }
            let Some(mut encounter) = next? else { break };
            if printed.is_ok() {
                printed = self.print_encounter(&mut encounter, terminal);
            }
            if let Some(fault) = encounter.fight.fault() {
                return Err(fault.clone().into());
            }
        }
        print_notes(terminal, &walk.totals.trouble);
        print_notes(terminal, walk.totals.stand_in_note());
        print_notes(terminal, walk.store(|| ())?);
        printed?;
        if self.json { self.print_totals_as_json(&walk, terminal) } else { self.print_totals(&walk, terminal) }
    }

    fn print_encounter(&self, encounter: &mut Encounter, terminal: &mut Terminal) -> Done {
        let Encounter { step, uses, fight } = encounter;
        let mut narrator = Narrator::default();
        if self.json {
            for Use { hero: (hero, _), kind, name, target } in uses {
                let target = target.as_ref().map(|(id, _)| id);
                terminal.json(&json!({
                    "event": "use", "round": 0, "actor": hero, "kind": kind, "name": name, "target": target,
                }))?;
            }
            terminal.json(&json!({
                "event": "encounter", "round": 0, "step": step,
                "fight": fight.arena.opening().fight, "name": fight.arena.title(), "seed": fight.seed,
            }))?;
            return print_fight(fight, true, terminal);
        }
        for used in uses {
            terminal.line(format_args!("  {used}."))?;
        }
        terminal.styled(BOLD, format_args!("Step {step}: {}", fight.arena.title()))?;
        for line in fight.take_debug_output() {
            terminal.note(line);
        }
        for event in fight.events_where(is_told) {
            // Learning the actors' names takes time, and most fights tell no event that names an actor.
            if event.get("actor").is_some() {
                narrator = Narrator::knowing(fight.roster());
            }
            let sentence = narrator.sentence(&event);
            terminal.spans(&[(style_of(sentence.tone), &["  ", &sentence.text].concat())])?;
        }
        Ok(())
    }

    fn print_totals_as_json(&self, walk: &engine::Walk, terminal: &mut Terminal) -> Done {
        let totals = &walk.totals;
        let fights: u64 = totals.met.values().sum();
        let mut levels = Map::new();
        for HeroLevels { key, from, to, .. } in walk.levels() {
            levels.insert(key.to_owned(), json!({ "from": from, "to": to }));
        }
        let mut event = json!({
            "event": "walk", "round": 0, "scene": self.scene, "steps": walk.rolls.walked, "defeated": walk.is_defeated,
            "fights": fights, "wins": totals.wins, "met": totals.met, "levels": levels,
            "gold": totals.gold, "items": totals.loot, "used": totals.used,
        });
        if walk.options.played_by() != "auto" {
            event["player"] = walk.options.player_name().into();
        }
        terminal.json(&event)
    }

    fn print_totals(&self, walk: &engine::Walk, terminal: &mut Terminal) -> Done {
        let totals = &walk.totals;
        let verb = if walk.is_defeated { "Defeated after" } else { "Walked" };
        let steps = counted(walk.rolls.walked, "step");
        let fights = counted(totals.met.values().sum::<u64>(), "fight");
        terminal.styled(BOLD, format_args!("{verb} {steps} in {}: {fights}, {} won", self.scene, totals.wins))?;
        terminal.line(format_args!("  Played by: {}", walk.options.played_by()))?;
        for (title, count) in &totals.met {
            terminal.line(format_args!("  Met: {title} x{count}"))?;
        }
        let mut levels = Vec::new();
        for HeroLevels { name, from, to, .. } in walk.levels() {
            levels.push(if from == to { format!("{name} {to}") } else { format!("{name} {from} -> {to}") });
        }
        terminal.line(format_args!("  Levels: {}", levels.join(", ")))?;
        if !totals.used.is_empty() {
            let used: Vec<String> = totals.used.iter().map(|(name, count)| format!("{name} x{count}")).collect();
            terminal.line(format_args!("  Used between fights: {}", used.join(", ")))?;
        }
        let mut loot = vec![format!("{} gold", totals.gold)];
        for (item, count) in &totals.loot {
            loot.push(format!("{item} x{count}"));
        }
        terminal.line(format_args!("  Loot: {}", loot.join(", ")))
    }
}
