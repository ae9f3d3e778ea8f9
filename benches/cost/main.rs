//! What scripts cost. Every fight runs with the sandbox's limits on, and includes the reset of its scripts.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_names,
    clippy::from_iter_instead_of_collect,
    reason = "these house rules of style are for the product's code"
)]

mod native;
mod ratios;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use bosswright::{Arena, Fight, Game, Loader, Setup};
use criterion::{BatchSize, Criterion};
use serde_json::{Value, json};

use self::ratios::Bench;

/// Fights cycle through this many seeds, so that no one fight's luck decides the figure.
const SEEDS: u64 = 64;
const LEVEL: u8 = 30;

/// One hook for each way that the kernel calls Lua.
const HOOKS: [&str; 6] = ["on_round", "on_turn", "before_damage", "on_damage", "before_action", "on_action"];

fn boss_pack(variant: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/boss").join(variant)
}

fn arena(loader: &Loader, fight: &str) -> Arena {
    loader.load().unwrap().arena(&Setup::new(fight).level(LEVEL)).unwrap()
}

fn events(start: &impl Fn(u64) -> Fight) -> Vec<Value> {
    let played = |seed| {
        let mut fight = start(seed);
        fight.play().unwrap();
        fight.events(0).collect::<Vec<_>>()
    };
    (0..SEEDS).flat_map(played).collect()
}

/// Measures whole fights, once they are known to be `expected`, final dice and all.
fn measure(bench: &mut Bench, name: &str, expected: &[Value], start: impl Fn(u64) -> Fight + 'static) {
    assert!(events(&start) == expected, "{name} plays a different fight from its baseline");
    let mut seeds = (0..SEEDS).cycle();
    bench.add(name, SEEDS, move || _ = black_box(start(seeds.next().unwrap()).play().unwrap()));
}

fn floor(bench: &mut Bench) {
    let lua = mlua::Lua::new();
    let empty: mlua::Function = lua.load("return function() end").eval().unwrap();
    bench.add("floor/call", 20_000, move || {
        let _kept_alive = &lua;
        empty.call::<()>(()).unwrap();
    });
}

fn overhead(bench: &mut Bench) {
    let toml = Loader::new(boss_pack("toml"));
    let (lair, minion) = (arena(&toml, "lair"), toml.load().unwrap().monster("minion").unwrap());
    let unscripted = lair.clone();
    let native = move |seed| unscripted.start_with(seed, Rc::new(native::Boss::new(minion)));
    let expected = events(&native);
    let mean = |kind: &str, field: &str| {
        let of_kind = expected.iter().filter(|event| event["event"] == kind);
        of_kind.map(|event| event[field].as_f64().unwrap_or(1.0)).sum::<f64>() / SEEDS as f64
    };
    println!("The boss fight lasts {:.1} rounds and {:.1} actions.", mean("end", "round"), mean("action", "actor"));
    measure(bench, "overhead/native", &expected, native);
    measure(bench, "overhead/toml", &expected, move |seed| lair.start(seed));
    for variant in ["lua", "timeline"] {
        let lair = arena(&toml.clone().with(boss_pack(variant)), "lair");
        measure(bench, &format!("overhead/{variant}"), &expected, move |seed| lair.start(seed));
    }
}

fn identity(bench: &mut Bench) {
    let [bare, loaded] = ["retail", "ember"].map(|pack| arena(&Loader::new(pack), "Dohati"));
    let expected = events(&|seed| bare.start(seed));
    measure(bench, "identity/bare", &expected, move |seed| bare.start(seed));
    measure(bench, "identity/loaded", &expected, move |seed| loaded.start(seed));
}

/// A walk or a host makes a new arena for each fight, where `sim` makes one for them all.
fn hosting(bench: &mut Bench) {
    let (game, setup) = (Game::load("ember").unwrap(), Setup::new("twins"));
    let kept = game.arena(&setup).unwrap();
    let expected = events(&|seed| kept.start(seed));
    measure(bench, "arena/kept", &expected, move |seed| kept.start(seed));
    measure(bench, "arena/fresh", &expected, move |seed| game.arena(&setup).unwrap().start(seed));
}

/// A retail fight with `lua` as its only script.
fn watched(lua: &str) -> Arena {
    let pack = tempfile::tempdir().unwrap();
    std::fs::write(pack.path().join("pack.toml"), "id = \"watcher\"\nname = \"Watcher\"\nversion = \"1.0.0\"").unwrap();
    std::fs::create_dir(pack.path().join("scripts")).unwrap();
    std::fs::write(pack.path().join("scripts/watch.lua"), lua).unwrap();
    arena(&Loader::new(pack.path()), "Dohati")
}

/// Gives how often each hook runs in a fight.
fn callbacks(bench: &mut Bench) -> BTreeMap<&'static str, f64> {
    let (none, reset) = (watched(""), watched("hooks { on_battle_start = function() end }"));
    let expected = events(&|seed| none.start(seed));
    measure(bench, "callback/none", &expected, move |seed| none.start(seed));
    measure(bench, "callback/reset", &expected, move |seed| reset.start(seed));
    let calls = HOOKS.map(|hook| {
        let [empty, counting] =
            ["", "print()"].map(|body| watched(&format!("hooks {{ {hook} = function() {body} end }}")));
        measure(bench, &format!("callback/{hook}"), &expected, move |seed| empty.start(seed));
        (hook, (events(&|seed| counting.start(seed)).len() - expected.len()) as f64 / SEEDS as f64)
    });
    calls.into()
}

fn load(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    group.bench_function("toml", |bencher| bencher.iter(|| Game::load(black_box(boss_pack("toml"))).unwrap()));
    group.bench_function("ember", |bencher| bencher.iter(|| Game::load(black_box("ember")).unwrap()));
}

fn undo(criterion: &mut Criterion) {
    // A scripted boss, in a fight that nobody can win.
    let lair = watched(
        "monster 'Dohati' { phases = { { moves = { { attack = 0 }, { attack = 1, cooldown = 2 } } } } }
         hooks { on_round = function(self) self:heal(self.max_hp) end }",
    );
    let at_round_50 = || {
        let mut fight = lair.start(1);
        while fight.round() < 50 {
            fight.auto_order().and_then(|()| fight.advance()).unwrap();
            assert_eq!(fight.outcome(), None);
        }
        fight.order(&fight.awaiting().unwrap(), &json!({ "spirit": true })).unwrap();
        fight
    };
    criterion.benchmark_group("undo").bench_function("round_50", |bencher| {
        let undo = |fight: &mut Fight| assert!(fight.undo() && fight.round() == 50);
        bencher.iter_batched_ref(at_round_50, undo, BatchSize::PerIteration);
    });
}

fn main() {
    let criterion = Criterion::default().warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(2));
    let mut bench = Bench::new(criterion.configure_from_args());
    floor(&mut bench);
    overhead(&mut bench);
    identity(&mut bench);
    hosting(&mut bench);
    let calls = callbacks(&mut bench);
    load(&mut bench.criterion);
    undo(&mut bench.criterion);
    bench.print_ratios(&calls);
}
