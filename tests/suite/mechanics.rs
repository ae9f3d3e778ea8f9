//! Scripts do what their author meant. What one fight can show is tested in Lua, in `tests/packs/conformance`.

use std::collections::{BTreeMap, BTreeSet};

use bosswright::Setup;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use crate::support::{Pack, Ran, binary, play};

fn at_the_prompt(pack: &Pack, input: &str) -> String {
    Ran::of(binary(["repl", ".", "dummy", "--level", "12"]).current_dir(pack.path()), input).ok().stdout
}

#[test]
fn why_shows_each_handler_in_order_with_its_pack_and_line() {
    let hook = |sum| format!("hooks {{ before_damage = function(_, _, hit) return hit.amount {sum} end }}\n");
    let told = at_the_prompt(&Pack::scripted(&(hook("* 2") + &hook("+ 5"))), "vahn:damage(10)\n:why hit\n");
    let lines = Vec::from_iter(told.lines().filter(|line| line.contains("before_damage")).map(str::trim));
    let wanted = [("10 into 20", 1), ("20 into 25", 2)]
        .map(|(effect, line)| format!("before_damage of test makes {effect} (pack test, ./scripts/boss.lua:{line})"));
    assert_eq!(lines, wanted);
}

#[test]
fn why_explains_a_cancelled_action() {
    let pack = Pack::scripted("hooks { before_action = function(self) return self.key ~= 'noa' end }");
    let told = at_the_prompt(&pack, ":round\n:why noa\n");
    assert!(told.contains("before_action of test cancels it (pack test, ./scripts/boss.lua:1)"), "{told}");
}

#[test]
fn check_warns_when_every_move_can_be_cooling() {
    for (cooldowns, warns) in [(&[3][..], true), (&[1, 2], true), (&[1, 1], false), (&[0, 9], false)] {
        let moves = String::from_iter(cooldowns.iter().map(|turns| format!("{{ attack = 0, cooldown = {turns} }},")));
        let pack = Pack::scripted(&format!("monster 'dummy' {{ phases = {{ {{ moves = {{ {moves} }} }} }} }}"));
        assert_eq!(pack.run("check", &[]).ok().stderr.contains("cooling at once"), warns, "{cooldowns:?}");
    }
}

#[test]
fn check_refuses_a_misdeclared_move_or_status() {
    for (script, cause) in [
        ("move 'm' { reach = 'all_enemy', run = print }", "one_enemy, all_enemies"),
        ("move 'm' { menu = true, users = 'monsters', run = print }", "its `users` are the monsters"),
        ("move 'm' { fallen = true, run = print }", "`fallen` needs a `reach`"),
        (
            "move 'm' { users = 'party', run = print } monster 'dummy' { phases = { { moves = { { move = 'm' } } } } }",
            "only the party",
        ),
        ("status 's' { stats = { atack = { mul = 2 } } }", "did you mean `attack`"),
        ("status 's' { stats = { max_hp = { mul = 2 } } }", "cannot carry `max_hp`"),
        ("status 's' { stats = { attack = { times = 2 } } }", "`{ mul = x }`"),
        ("hooks { on_round = function(self, battle) battle:take('Phenix') end }", "did you mean `Phoenix`"),
    ] {
        Pack::scripted(script).run("check", &[]).fails(1, &[cause, "boss.lua:1:"]);
    }
}

/// Statuses that declare different hooks, so that the manual leaves nothing to their load order.
const STATUSES: [&str; 7] = [
    "on_turn = function() return { wait = true } end",
    "before_targeted = function(self, battle) return battle:actor('dummy#2') or battle:actor('noa') end",
    "before_affected = function(self, battle, action) return action.actor end",
    "on_expire = function(self) self:damage(self.max_hp / 2) end",
    "cannot_act = true, stats = { attack = { mul = 1.3 } }",
    "stats = { attack = { mul = 0.7 } }, can_use = function(_, _, action) if action.kind == 'spell' then return false end end",
    "on_apply = function(self) self:set { fights_for = 'monsters' } end, on_remove = function(self) self:set { fights_for = self.side } end",
];

/// Each is the body of a function of `self` and `battle`. `anyone` may give an actor that is long gone.
const EFFECTS: [&str; 10] = [
    "anyone(battle):add_status('s' .. math.random(0, 6))",
    "anyone(battle):add_status('s' .. math.random(0, 6))",
    "if math.random(4) == 1 then self:react { move = 'Hit', target = enemy(self, battle) } end",
    "if math.random(4) == 1 then self:react { attack = 0, target = enemy(self, battle) } end",
    "if math.random(4) == 1 then self:react { move = 'Sweep' } end",
    "if #battle:actors() < 9 then battle:summon('dummy') end",
    "if math.random(4) == 1 then anyone(battle):revive(200) end",
    "if math.random(12) == 1 then anyone(battle):flee() end",
    "if math.random(3) == 1 then anyone(battle):damage(300) end",
    "if math.random(6) == 1 and battle.round ~= self.state.extra then self.state.extra = battle.round self:add_turn() end",
];

const BOSS: &str = "
local function anyone(battle) local all = battle:actors() return all[math.random(#all)] end
local function enemy(_, battle) local all = battle:actors { side = 'party' } return all[math.random(#all)] end
move 'Hit' { run = function(self, _, target) self:strike(target, { power = 60 }) end }
move 'Sweep' { reach = 'all_enemies', run = function(self, _, target) target:damage(120, { source = self }) end }
monster 'dummy' {
  on_arrive = function(self) self:set { max_hp = 900, attack = 150 } end,
  on_turn = function(self, battle)
    return { move = 'Hit', target = enemy(self, battle), charge = math.random(3) == 1 }
  end,
";

/// A boss, and the statuses in a file of their own.
fn random_scripts(case: u64) -> (String, String) {
    let mut dice = Pcg32::seed_from_u64(case);
    let mut effect = || EFFECTS[dice.next_u32() as usize % EFFECTS.len()];
    let hooks = ["on_round", "on_damage", "on_action", "on_lethal", "on_down", "before_action"]
        .map(|hook| format!("{hook} = function(self, battle) {} {} end,\n", effect(), effect()));
    let statuses = STATUSES.iter().enumerate().map(|(n, body)| format!("status 's{n}' {{ rounds = 2, {body} }}\n"));
    (format!("{BOSS}{}}}", hooks.concat()), statuses.collect())
}

/// Checks one fight's events, and notes which kinds it had.
fn check_invariants(events: &[Value], seen: &mut BTreeSet<String>) -> Result<(), String> {
    let mut present = BTreeMap::new();
    for (number, event) in events.iter().enumerate() {
        let (kind, actor) = (event["event"].as_str().unwrap(), event["actor"].as_str().unwrap_or_default());
        let stands = |id: &str| present.get(id) != Some(&false);
        let holds = match kind {
            "action" => {
                // A target's own `before_affected` has run by the time that the event's targets are final.
                let targets_stand = event["targets"].as_array().unwrap().iter().all(|id| stands(id.as_str().unwrap()));
                let is_for_allies = event["kind"] == "item" || event["kind"] == "spell";
                (stands(actor) || event["reaction"] == true) && (targets_stand || is_for_allies)
            }
            "damage" | "heal" | "status" | "down" | "flee" => stands(actor),
            "revive" => !stands(actor),
            "end" => number + 1 == events.len(),
            _ => true,
        };
        if !holds {
            return Err(format!("event {number} is impossible: {event}"));
        }
        if kind == "action" && !stands(actor) {
            seen.insert("last attack".to_owned());
        }
        if matches!(kind, "down" | "flee" | "revive") {
            present.insert(actor, kind == "revive");
        }
        seen.insert(event["outcome"].as_str().unwrap_or(kind).to_owned());
    }
    events.last().filter(|last| last["event"] == "end").map(drop).ok_or_else(|| "it has no end".to_owned())
}

#[test]
fn random_bosses_keep_the_invariants_in_either_load_order() {
    let mut seen = BTreeSet::new();
    for case in 0..24 {
        let (boss, statuses) = random_scripts(case);
        let games = ["a", "z"].map(|name| Pack::scripted(&boss).file(&format!("scripts/{name}.lua"), &statuses).game());
        for seed in 1..5 {
            let [events, reordered] =
                games.each_ref().map(|game| play(game, &Setup::new("dummy,dummy").level(12), seed));
            let verdict = check_invariants(&events, &mut seen);
            assert_eq!(verdict, Ok(()), "case {case}, seed {seed}:\n{boss}");
            assert!(events == reordered, "load order shows in case {case}, seed {seed}:\n{boss}");
        }
    }
    for kind in ["cancel", "flee", "revive", "fights_for", "last attack", "victory", "defeat"] {
        assert!(seen.contains(kind), "no fight had a {kind}");
    }
}
