//! `bosswright walk`

use std::collections::BTreeMap;

use clap::Args;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::flags::{LevelFlag, PackFlags, PlayFlags};
use super::narrate::Narrator;
use super::saving::{self, SaveFlags};
use super::terminal::{BOLD, Done, Terminal};
use crate::game::{self, Encounter, Game};
use crate::retail::Party;
use crate::text::counted;

/// The events that outlast a fight, which is all that a walk tells in words.
const TOLD: [&str; 6] = ["print", "give", "level_up", "spell_level", "learn", "end"];

/// Roll and auto-play a scene's encounters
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

#[derive(Default)]
struct Totals {
    /// By the fight's title.
    met: BTreeMap<String, u64>,
    wins: u64,
    gold: i64,
    loot: BTreeMap<String, i64>,
    stand_ins: IndexSet<String>,
}

impl Totals {
    fn count(&mut self, fight: &game::Fight) {
        *self.met.entry(fight.arena.title().to_owned()).or_default() += 1;
        self.stand_ins.extend(fight.arena.stand_ins());
        for event in fight.events(0) {
            let mut gain = |item: &Value, count: i64| {
                *self.loot.entry(item.as_str().unwrap_or_default().to_owned()).or_default() += count;
            };
            if event["event"] == "give" {
                gain(&event["item"], event["count"].as_i64().unwrap_or(0));
            } else if event["event"] == "end" {
                event["items"].as_array().into_iter().flatten().for_each(|item| gain(item, 1));
                self.gold = self.gold.saturating_add(event["gold"].as_i64().unwrap_or(0));
                self.wins += u64::from(event["outcome"] == "victory");
            }
        }
    }
}

fn tallied(counts: &BTreeMap<String, impl std::fmt::Display>) -> impl Iterator<Item = String> {
    counts.iter().map(|(name, count)| format!("{name} x{count}"))
}

impl Walk {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let (game, setup) = (self.pack.load()?, self.play.setup(&self.scene, self.level.level));
        let grounds = game.world().grounds(&self.scene)?;
        let suited = grounds.suited_level(game.world());
        let (save, campaign) = match self.saving.resume(terminal, &game, &setup, suited)? {
            Some((save, campaign)) => (Some(save), campaign),
            None => (None, setup.campaign(&game, suited)?),
        };
        if save.is_none() && setup.leaves_level_open() {
            terminal.note(format_args!("note: level {suited} suits this scene; choose another with --level"));
        }
        let mut totals = Totals { stand_ins: grounds.stand_ins.iter().cloned().collect(), ..Totals::default() };
        let before = campaign.party.clone();
        let mut walk = game::Walk::new(&game, grounds, (campaign, save.is_some()), setup.options()?, self.play.seed);
        let mut told = Ok(());
        // With a save to write, the walk outlasts a reader who has stopped listening.
        while (told.is_ok() && !terminal.is_closed()) || save.is_some() {
            let next = walk.next_fight(self.steps.into());
            walk.debug_output.drain(..).for_each(|aside| terminal.note(aside));
            let Some(mut encounter) = next? else { break };
            told = told.and_then(|()| self.tell(&mut encounter, terminal));
            encounter.fight.fault().cloned().map_or(Ok(()), Err)?;
            totals.count(&encounter.fight);
        }
        if !totals.stand_ins.is_empty() {
            let stand_ins = Vec::from_iter(totals.stand_ins.iter().map(String::as_str));
            terminal.note(format_args!("note: leans on stand-in figures: {}", stand_ins.join("; ")));
        }
        if let Some(save) = save {
            saving::store(terminal, save, &game, walk.campaign.clone(), walk.is_defeated)?;
        }
        told.and_then(|()| self.sum_up(&game, &walk, &before, &totals, terminal))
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
        // Telling no event still passes on what a policy printed, and teaches the narrator the names.
        narrator.tell_from(usize::MAX, fight, terminal)?;
        fight.events(0).filter(|event| TOLD.iter().any(|kind| event["event"] == *kind)).try_for_each(|event| {
            let (style, _, sentence) = narrator.sentence(&event);
            terminal.styled(style, format_args!("  {sentence}"))
        })
    }

    fn sum_up(&self, game: &Game, walk: &game::Walk, before: &Party, totals: &Totals, terminal: &mut Terminal) -> Done {
        let levels = before.heroes.iter().zip(&walk.campaign.party.heroes);
        let levels = levels.map(|(before, after)| (before.who, before.level, after.level));
        let fights: u64 = totals.met.values().sum();
        if self.json {
            let levels = levels.map(|(who, from, to)| (who.name(), json!({ "from": from, "to": to })));
            return terminal.json(&json!({
                "event": "walk", "round": 0, "scene": self.scene, "steps": walk.walked, "defeated": walk.is_defeated,
                "fights": fights, "wins": totals.wins, "met": totals.met, "levels": Value::from_iter(levels),
                "gold": totals.gold, "items": totals.loot,
            }));
        }
        let verb = if walk.is_defeated { "Defeated after" } else { "Walked" };
        let (steps, fights) = (counted(walk.walked, "step"), counted(fights, "fight"));
        terminal.styled(BOLD, format_args!("{verb} {steps} in {}: {fights}, {} won", self.scene, totals.wins))?;
        tallied(&totals.met).try_for_each(|met| terminal.line(format_args!("  Met: {met}")))?;
        let levels = levels.map(|(who, from, to)| {
            let name = &game.world().content.catalog.heroes[who].name;
            if from == to { format!("{name} {to}") } else { format!("{name} {from} -> {to}") }
        });
        terminal.line(format_args!("  Levels: {}", Vec::from_iter(levels).join(", ")))?;
        let loot = std::iter::once(format!("{} gold", totals.gold)).chain(tallied(&totals.loot));
        terminal.line(format_args!("  Loot: {}", Vec::from_iter(loot).join(", ")))
    }
}
