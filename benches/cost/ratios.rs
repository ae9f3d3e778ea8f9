//! Ratios between benchmarks. Criterion times one after another, and a shared machine's speed drifts by more than
//! some of these ratios in that time, so they are timed again here in turns of a few milliseconds.

use std::collections::BTreeMap;
use std::time::Instant;

use criterion::Criterion;

const TURNS: usize = 200;

/// In bare calls: the most that each may cost, and the aim.
const BUDGETS: [(&str, f64, f64); 4] = [
    ("overhead/toml", 250.0, 100.0),
    ("overhead/lua", 600.0, 400.0),
    ("callback/before_action", 30.0, 10.0),
    ("callback/on_action", 30.0, 10.0),
];

fn against_budget(name: &str, calls: f64) -> String {
    let verdict = |limit: f64| if calls <= limit { "met" } else { "missed" };
    let budget = BUDGETS.iter().find(|(budgeted, ..)| *budgeted == name);
    budget.map_or_else(String::new, |(_, most, aim)| {
        format!(" (budget {most}: {}; aim {aim}: {})", verdict(*most), verdict(*aim))
    })
}

struct Routine {
    name: String,
    iterations_a_turn: u64,
    run: Box<dyn FnMut()>,
}

pub struct Bench {
    pub criterion: Criterion,
    /// Those that the command line's filter let through.
    routines: Vec<Routine>,
}

impl Bench {
    pub fn new(criterion: Criterion) -> Bench {
        Bench { criterion, routines: Vec::new() }
    }

    pub fn add(&mut self, name: &str, iterations_a_turn: u64, mut run: impl FnMut() + 'static) {
        let mut samples = 0;
        self.criterion.bench_function(name, |bencher| {
            samples += 1;
            bencher.iter(&mut run);
        });
        // A test run takes one sample, and measures nothing.
        if samples > 1 {
            self.routines.push(Routine { name: name.to_owned(), iterations_a_turn, run: Box::new(run) });
        }
    }

    /// Each routine's median nanoseconds an iteration.
    fn time_in_turns(&mut self) -> BTreeMap<String, f64> {
        let mut times = vec![Vec::new(); self.routines.len()];
        for _ in 0..TURNS {
            for (routine, times) in self.routines.iter_mut().zip(&mut times) {
                let began = Instant::now();
                (0..routine.iterations_a_turn).for_each(|_| (routine.run)());
                times.push(began.elapsed().as_nanos() as f64 / routine.iterations_a_turn as f64);
            }
        }
        times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        self.routines.iter().zip(times).map(|(routine, times)| (routine.name.clone(), times[TURNS / 2])).collect()
    }

    /// `calls` is how often each hook runs in a fight.
    pub fn print_ratios(mut self, calls: &BTreeMap<&str, f64>) {
        let times = self.time_in_turns();
        times.iter().for_each(|(name, time)| println!("in turns: {name} takes {time:.0} ns"));
        let both = |a: &str, b: &str| times.get(a).zip(times.get(b));
        for name in ["overhead/toml", "overhead/lua", "overhead/timeline"] {
            if let Some(((scripted, native), call)) = both(name, "overhead/native").zip(times.get("floor/call")) {
                let (extra, ratio) = ((scripted - native) / call, scripted / native);
                let budget = against_budget(name, extra);
                println!("{name}: {extra:.0} bare calls more than native, {ratio:.2} times its time{budget}");
            }
        }
        if let Some((loaded, bare)) = both("identity/loaded", "identity/bare") {
            println!("identity/loaded: {:.3} times identity/bare", loaded / bare);
        }
        if let Some((fresh, kept)) = both("arena/fresh", "arena/kept") {
            println!("arena/fresh: {:.2} times arena/kept", fresh / kept);
        }
        if let Some((reset, none)) = both("callback/reset", "callback/none") {
            println!("callback/reset: {:.0} ns a fight", reset - none);
        }
        for (hook, calls) in calls {
            let name = format!("callback/{hook}");
            if let Some(((hooked, reset), call)) = both(&name, "callback/reset").zip(times.get("floor/call")) {
                let each = (hooked - reset) / calls;
                let (bare, budget) = (each / call, against_budget(&name, each / call));
                println!("{name}: {each:.0} ns or {bare:.0} bare calls a call, {calls:.0} calls a fight{budget}");
            }
        }
    }
}
