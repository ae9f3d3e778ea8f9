//! The REPL, through the binary.

mod looking;
mod manual;
mod orders;
mod saving;
#[cfg(unix)]
mod terminal;
mod time;
mod why;

use std::io::{BufRead, BufReader, PipeReader, Write};
use std::process::{Child, Command, Stdio};

use crate::support::{Pack, Ran, binary};

/// Swings or rests at random, counts its turns, and has a second phase with a charge and a cooldown.
pub const BOSS: &str = r#"
monster "dummy" {
  phases = {
    { moves = { { attack = 0, weight = 3, target = "lowest_hp" }, { wait = true } } },
    { name = "angry", when = { hp_below_pct = 50 }, moves = { { attack = 0, charge = true, cooldown = 4 } } },
  },
  on_action = function(self)
    self.state.turns = (self.state.turns or 0) + 1
    print("roll", math.random(1000))
  end,
}
policy "fickle" { on_turn = function() return math.random(2) == 1 and { spirit = true } or nil end }
"#;

/// A game whose heroes are asked at their own turns. Its `auto` gives an order that its `can` would refuse.
pub const DUEL: &str = r#"
ruleset "duel" {
  stats = { "might" },
  next_actor = function(battle)
    local everyone = battle:actors { alive = true }
    return everyone[battle.time / 2000 % #everyone + 1], battle.time + 2000
  end,
  orders = function(actor, battle) return { { poke = 1, targets = battle.monsters }, { wait = true } } end,
  can = function(actor, battle, action) return action.poke == 1, "one poke at a time" end,
  perform = function(actor, battle, action)
    action.targets[1]:damage(actor.might * action.poke + battle:roll(3), { source = actor })
  end,
  auto = function(actor, battle)
    return { poke = math.random(2), target = (actor.side == "party" and battle.monsters or battle.party)[1] }
  end,
  describe = function() return { "the floor is sand" } end,
}
creature "fencer" { ruleset = "duel", hp = 900, might = 9 }
creature "rat" { ruleset = "duel", hp = 600, might = 2 }
fight "bout" { ruleset = "duel", party = { "fencer" }, monsters = { "rat" } }
"#;

pub const DUMMY_FIGHT: [&str; 3] = ["dummy", "--level", "20"];

pub fn piped(pack: &Pack, arguments: &[&str], input: &str) -> Ran {
    Ran::of(binary(["repl", "."].iter().chain(arguments)).current_dir(pack.path()), input)
}

/// A running REPL that answers one line at a time, with stdout and stderr in the order that a user sees them.
pub struct Prompt {
    child: Child,
    output: BufReader<PipeReader>,
    /// What it said before the first line.
    pub greeting: String,
}

impl Prompt {
    pub fn open(pack: &Pack, arguments: &[&str]) -> Prompt {
        let mut command = binary(["repl", "."].iter().chain(arguments));
        command.current_dir(pack.path());
        Prompt::run(command)
    }

    pub fn run(mut command: Command) -> Prompt {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut prompt =
            Prompt { child: command.spawn().unwrap(), output: BufReader::new(reader), greeting: String::new() };
        drop(command);
        prompt.greeting = prompt.say("");
        prompt
    }

    pub fn say(&mut self, lines: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}\nprint('<answered>')").unwrap();
        let mut answer = String::new();
        while !answer.ends_with("<answered>\n") {
            assert_ne!(self.output.read_line(&mut answer).unwrap(), 0, "the REPL stopped after:\n{answer}");
        }
        answer.trim_end_matches("<answered>\n").trim_end().to_owned()
    }

    #[track_caller]
    pub fn expect(&mut self, lines: &str, parts: &[&str]) -> String {
        let answer = self.say(lines);
        parts.iter().for_each(|part| assert!(answer.contains(part), "`{lines}` did not say {part:?}:\n{answer}"));
        answer
    }

    /// All that can be seen of the fight.
    pub fn snapshot(&mut self) -> String {
        self.say("fight:events()\n:status\n:history")
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
