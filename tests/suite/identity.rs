//! Retail identity: what does not interfere with a fight leaves it as it was, draw for draw.

use bosswright::{Game, Loader, Setup};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use crate::support::{Pack, of_kind, play, run};

const MONSTERS: u32 = 186;

/// Listens to every hook, looks at all it can, and prints each hook's name the first time that it runs.
const WATCHERS: &str = r#"
local seen = {}
local function note(name)
  if not seen[name] then
    seen[name] = true
    print(name)
  end
  math.random()
end
local block = {}
for _, name in ipairs { "on_arrive", "on_round", "on_turn", "on_action", "before_targeted", "on_lethal", "on_damage",
    "on_dealt", "on_heal", "before_status", "on_down", "on_level_up" } do
  block[name] = function(self, battle)
    note(name)
    self.state.looked = { self.hp, self.attack, self.element, #battle.party, battle:pick("lowest_hp") }
  end
end
for _, name in ipairs { "on_battle_start", "on_round_start", "on_round_end", "on_spoils", "on_battle_end" } do
  block[name] = function() note(name) end
end
block.before_action = function(self, _, action) note("before_action") self:can(action) return action end
block.before_damage = function(_, _, hit) note("before_damage") return hit.action and hit.amount end
block.before_heal = function(_, _, hit) note("before_heal") return hit.amount end
hooks(block)
"#;

/// Changes the curve, the spoils and every fight while it is loaded.
const MEDDLING: &str = "xp_mul = 9\ngold_mul = 9\n[xp_curve]\nkind = \"scaled\"\nmul = 0.1\n\
                        [enemy_scaling]\nper_level = 0.5\nscope = \"all\"\n";

/// Each monster, beside a random other, against a party of a random level, on a random seed.
fn cases() -> Vec<(Setup, u64)> {
    let mut random = Pcg32::seed_from_u64(186);
    let case = |monster| {
        let (companion, level) = (1 + random.next_u32() % MONSTERS, 1 + random.next_u32() % 60);
        let fight = if monster % 2 == 0 { format!("{monster},{companion}") } else { format!("{monster}") };
        (Setup::new(fight).level(level as u8), random.next_u64())
    };
    (1..=MONSTERS).map(case).collect()
}

fn play_all(game: &Game) -> Vec<Vec<Value>> {
    cases().iter().map(|(setup, seed)| play(game, setup, *seed)).collect()
}

#[test]
fn packs_that_do_not_interfere_change_no_event_and_no_draw() {
    let retail = play_all(&Game::load("retail").unwrap());
    assert!(retail.iter().all(|events| events.last().unwrap()["rng"].is_u64()));

    assert!(play_all(&Pack::named("empty").game()) == retail);

    let meddler = Pack::named("meddler").file("progression.toml", MEDDLING);
    let (setup, seed) = &cases()[40];
    assert!(play(&meddler.game(), setup, *seed) != retail[40]);
    assert!(play_all(&Game::load("retail").unwrap()) == retail);

    let mut watched = play_all(&Pack::named("watchers").file("scripts/watch.lua", WATCHERS).game());
    let prints = watched.iter().flat_map(|events| of_kind(events, "print"));
    let hooks_that_ran: std::collections::BTreeSet<String> = prints.map(|print| print["text"].to_string()).collect();
    assert_eq!(hooks_that_ran.len(), 20, "{hooks_that_ran:?}");
    for (events, bare) in watched.iter_mut().zip(&retail) {
        assert!(!of_kind(events, "print").is_empty());
        events.retain(|event| event["event"] != "print");
        assert_eq!(events, bare);
    }
}

#[test]
fn one_more_point_of_damage_is_a_different_fight() {
    let control = "hooks { before_damage = function(_, _, hit) return hit.amount + 1 end }";
    let control = Pack::named("control").file("scripts/add.lua", control).game();
    let retail = Game::load("retail").unwrap();
    for (setup, seed) in cases().iter().step_by(10) {
        assert_ne!(play(&control, setup, *seed), play(&retail, setup, *seed), "{setup:?}");
    }
}

#[test]
fn a_scripted_pack_leaves_other_monsters_alone() {
    let (retail, beside_ember) = (Game::load("retail").unwrap(), Loader::new("retail").with("ember").load().unwrap());
    for (setup, seed) in cases().iter().step_by(10) {
        assert_eq!(play(&beside_ember, setup, *seed), play(&retail, setup, *seed), "{setup:?}");
    }
}

#[test]
fn a_lone_gimard_pays_15_gold() {
    let events = run(&["fight", "retail", "Gimard", "--level", "3", "--json"]).ok().json();
    let end = events.last().unwrap();
    assert_eq!((end["outcome"].as_str(), end["gold"].as_i64()), (Some("victory"), Some(15)));
}

/// A thread keeps its last fight's lists and VM for the next fight, and a new thread has neither.
#[test]
fn a_fight_plays_the_same_on_a_used_thread_as_on_a_new_one() {
    let game = Game::load("ember").unwrap();
    for (seed, fight) in (1..).zip(["gauntlet", "twins", "imps", "twins"]) {
        let events = || play(&game, &Setup::new(fight), seed);
        let on_new_thread = std::thread::scope(|scope| scope.spawn(events).join().unwrap());
        assert_eq!(events(), on_new_thread, "{fight}");
    }
}
