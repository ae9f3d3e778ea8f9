//! Random boss scripts that the format accepts.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::Serialize;

pub const KEYS: [&str; 2] = ["boss", "minion"];
pub const DIALOG: &str = "[lines.roar]\ntext = \"Roar!\"\n[lines.boss_charging]\ntext = \"<name> hums.\"\n";

/// The swings of the base that both monsters are built on.
pub const SWINGS: u32 = 3;
pub const AT_ONE: u32 = 0x5A;
pub const AT_ALL: u32 = 0x4A;
pub const AT_SELF: u32 = 0x72;
pub const NUMBING: u32 = 0x75;
pub const NO_SPELL: u32 = 0xF0;

const RULES: [&str; 4] = ["random", "lowest_hp", "highest_attack", "healer"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Move {
    pub attack: Option<u32>,
    pub hits: Option<u8>,
    pub spell: Option<u32>,
    pub ignore_mp: Option<bool>,
    pub weight: i64,
    pub cooldown: u32,
    pub target: Option<&'static str>,
    pub charge: bool,
    pub charge_line: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Stat {
    Set(i64),
    Scale { mul: f64 },
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct When {
    pub hp_below_pct: Option<i64>,
    pub round: Option<u32>,
    pub allies_down: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Phase {
    pub when: Option<When>,
    pub line: Option<&'static str>,
    pub target: Option<&'static str>,
    pub attack: Option<Stat>,
    pub defence: Option<Stat>,
    pub speed: Option<Stat>,
    pub element: Option<u8>,
    pub heal_pct: Option<i64>,
    pub summon: Vec<&'static str>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LastStand {
    pub line: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Script {
    pub target: Option<&'static str>,
    pub immune: Vec<&'static str>,
    pub last_stand: Option<LastStand>,
    pub enrage: Option<Phase>,
    pub phases: Vec<Phase>,
}

/// A script for each of [`KEYS`].
pub struct Bestiary(pub [Script; 2]);

struct Generator(Pcg32);

impl Generator {
    fn below(&mut self, count: u32) -> u32 {
        self.0.next_u32() % count
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    fn maybe<T>(&mut self, one_in: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(one_in) == 0).then(|| make(self))
    }

    fn target(&mut self) -> Option<&'static str> {
        self.maybe(2, |generator| generator.one_of(&RULES))
    }

    fn stat(&mut self) -> Option<Stat> {
        self.maybe(3, |generator| {
            generator.one_of(&[Stat::Set(180), Stat::Scale { mul: 1.3 }, Stat::Scale { mul: 0.7775 }])
        })
    }

    fn action(&mut self) -> Move {
        let spell = self.maybe(2, |generator| generator.one_of(&[AT_ONE, AT_ONE, AT_ALL, AT_SELF, NUMBING, NO_SPELL]));
        let charge = self.below(4) == 0;
        Move {
            attack: spell.is_none().then(|| self.below(SWINGS + 1)),
            hits: spell.is_none().then(|| 1 + self.below(3) as u8),
            spell,
            ignore_mp: spell.map(|_| self.below(3) == 0),
            weight: 1 + i64::from(self.below(4)),
            cooldown: self.one_of(&[0, 0, 1, 2, 3, 255]),
            target: self.target(),
            charge,
            charge_line: self.maybe(2, |_| "roar").filter(|_| charge),
        }
    }

    /// Draws its moves from `repertoire`, so that identical moves and lists come up.
    fn phase(&mut self, when: Option<When>, repertoire: &[Move], summons: bool) -> Phase {
        let count = if when.is_some() && self.below(4) == 0 { 0 } else { 1 + self.below(4) };
        let moves = if self.below(3) == 0 {
            repertoire[..2].to_vec()
        } else {
            (0..count).map(|_| self.one_of(repertoire)).collect()
        };
        Phase {
            when,
            line: self.maybe(2, |_| "roar"),
            target: self.target().and(self.target()),
            attack: self.stat(),
            defence: self.stat(),
            speed: self.stat(),
            element: self.maybe(4, |generator| generator.below(8) as u8),
            heal_pct: self.maybe(4, |generator| generator.one_of(&[1, 15, 60])),
            summon: vec![KEYS[1]; if summons { self.one_of(&[0, 0, 1, 4]) } else { 0 }],
            moves,
        }
    }

    fn script(&mut self, summons: bool) -> Script {
        let repertoire: Vec<Move> = (0..5).map(|_| self.action()).collect();
        let mut phases = vec![self.phase(None, &repertoire, summons)];
        let mut threshold = 100;
        for _ in 0..self.below(6) {
            threshold -= 1 + i64::from(self.below(18));
            let when = When {
                hp_below_pct: Some(threshold).filter(|_| self.below(4) > 0),
                round: self.maybe(3, |generator| 1 + generator.below(8)),
                allies_down: self.maybe(3, |generator| 1 + generator.below(3) as usize),
            };
            let holds_some_day = when.hp_below_pct.is_some() || when.round.is_some();
            let when = if holds_some_day { when } else { When { allies_down: Some(1), ..when } };
            phases.push(self.phase(Some(when), &repertoire, summons));
        }
        let enrage = self.maybe(2, |generator| {
            let when = When { round: Some(1 + generator.below(6)), ..When::default() };
            generator.phase(Some(when), &repertoire, summons)
        });
        Script {
            target: self.target(),
            immune: self.one_of(&[vec![], vec!["venom"], vec!["sleep", "venom"]]),
            last_stand: self.maybe(2, |generator| LastStand { line: generator.maybe(2, |_| "roar") }),
            enrage,
            phases,
        }
    }
}

impl Bestiary {
    pub fn generate(seed: u64) -> Bestiary {
        let mut generator = Generator(Pcg32::seed_from_u64(seed));
        Bestiary([generator.script(true), generator.script(false)])
    }

    /// A `battle.toml` with the fight `lair`.
    pub fn toml(&self, with_scripts: bool) -> String {
        let mut text = "formations.lair = { monsters = [\"minion\", \"boss\"], scripted = true }\n".to_owned();
        // The format allows one version of a base in a fight, and these two have three swings each.
        for ((key, script), (base, hp)) in KEYS.iter().zip(&self.0).zip([(172, 20000), (138, 2500)]) {
            text += &format!("[monsters.{key}]\nbase = {{ kind = \"monster\", id = {base} }}\nname = \"{key}\"\n");
            text += &format!("hp = {hp}\nmp = 400\nattack = 170\ndefence = 80\nintelligence = 60\n");
            if with_scripts {
                text += &format!("script = {}\n", toml::Value::try_from(script).unwrap());
            }
        }
        text
    }
}
