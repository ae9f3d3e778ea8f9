//! What happens between fights, and the numbers that packs bring to them.

mod abilities;
mod growth;
mod inspect;
mod learning;
mod manual;
mod numbers;
mod party;
mod saves;
mod systems;
mod walks;

use bosswright::{Fight, Setup};
use serde_json::Value;

use crate::support::{DUMMY, Pack, Ran, of_kind};

/// A monster that falls to any blow, with a `once` boss fight of its own name.
const STRAW: &str = r#"
[monsters.straw]
base = { kind = "monster", id = 10 }
name = "Straw"
hp = 1
attack = 1
speed = 1
exp = 0
gold = 400
spells = []
drop = { item = 119, chance_pct = 0 }

[formations.hay]
monsters = ["straw"]

[formations.rick]
monsters = ["straw"]

[bosses.scarecrow]
formation = "rick"
once = true
reward_gold = 5000
reward_items = [{ item = 34, count = 2 }]
"#;

/// The pack `farm`, with [`STRAW`] and [`DUMMY`].
fn farm() -> Pack {
    Pack::named("farm").file("battle.toml", [STRAW, DUMMY].concat())
}

impl Pack {
    /// Runs a command whose arguments after the pack are `words`.
    fn cli(&self, words: &str) -> Ran {
        let words: Vec<&str> = words.split_whitespace().collect();
        self.run(words[0], &words[1..])
    }

    #[track_caller]
    fn events(&self, words: &str) -> Vec<Value> {
        self.cli(&format!("{words} --json")).ok().json()
    }

    fn text(&self, file: &str) -> String {
        std::fs::read_to_string(self.path().join(file)).unwrap()
    }

    /// The contents of `save.json`.
    fn saved(&self) -> Value {
        serde_json::from_str(&self.text("save.json")).unwrap()
    }

    fn edit_save(&self, edit: impl FnOnce(&mut Value)) {
        let mut save = self.saved();
        edit(&mut save);
        self.write("save.json", save.to_string());
    }

    /// A fight of Vahn alone, with these keys in his table of the party file.
    fn solo(&self, fight: &str, hero: &str, seed: u64) -> Fight {
        self.write("party.toml", format!("level = 20\n[[heroes]]\nname = \"vahn\"\n{hero}"));
        let arena = self.game().arena(&Setup::new(fight).party_file(self.path().join("party.toml")));
        let mut fight = arena.unwrap_or_else(|error| panic!("{error}")).start(seed);
        fight.advance().unwrap();
        fight
    }
}

/// Gives Vahn an order, and returns the events up to his next.
#[track_caller]
fn act(fight: &mut Fight, order: Value) -> Vec<Value> {
    let before = fight.events(0).len();
    fight.order("vahn", &order).and_then(|()| fight.advance()).unwrap_or_else(|error| panic!("{error}"));
    fight.events(before).collect()
}

fn column(events: &[Value], kind: &str, field: &str) -> Vec<Value> {
    of_kind(events, kind).into_iter().map(|event| event[field].clone()).collect()
}

#[track_caller]
fn arrival<'a>(events: &'a [Value], actor: &str) -> &'a Value {
    of_kind(events, "arrive").into_iter().find(|event| event["actor"] == actor).unwrap()
}

fn holds(list: &Value, item: &str) -> bool {
    list.as_array().unwrap().iter().any(|held| held == item)
}
