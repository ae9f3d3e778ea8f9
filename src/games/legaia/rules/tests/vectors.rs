//! Every formula against values computed by the legend-of-legaia-re project, results and draws alike.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{RETAIL, Recorded, arrows};
use crate::battle::{Dice, Roll};
use crate::games::legaia::rules::Named;
use crate::games::legaia::rules::catalog::Growth;
use crate::games::legaia::rules::formula::ai::{self, Aim, Chooser, Habit, SpellSlot};
use crate::games::legaia::rules::formula::gauges::{self, LastCommand};
use crate::games::legaia::rules::formula::magic::{self, Creature, Finish};
use crate::games::legaia::rules::formula::melee::{self, Blow};
use crate::games::legaia::rules::formula::order::{self, Advantage};
use crate::games::legaia::rules::formula::{Fighter, OpposedRolls, escape, levels, spoils, stats, status};
use crate::games::legaia::rules::party::loadout::GearAttack;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::MAX_DAMAGE;
use crate::games::legaia::rules::*;

/// A vector's inputs, or one table of them.
#[derive(Clone, Copy)]
pub(super) struct Given<'a>(pub(super) &'a Value);

impl<'a> Given<'a> {
    fn at(self, key: &str) -> Given<'a> {
        Given(&self.0[key])
    }

    pub(super) fn int(self, key: &str) -> i64 {
        self.0[key].as_i64().unwrap_or_else(|| panic!("no number `{key}`"))
    }

    pub(super) fn flag(self, key: &str) -> bool {
        self.0[key].as_bool().unwrap_or_else(|| panic!("no flag `{key}`"))
    }

    pub(super) fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().unwrap()
    }

    pub(super) fn list(self, key: &str) -> impl Iterator<Item = Given<'a>> + Clone + use<'a> {
        self.0[key].as_array().into_iter().flatten().map(Given)
    }

    pub(super) fn ints(self, key: &str) -> Vec<i64> {
        self.list(key).map(|entry| entry.0.as_i64().unwrap()).collect()
    }

    pub(super) fn statuses(self, key: &str) -> Statuses {
        Statuses::of(&self.list(key).map(|name| Status::find(name.0.as_str().unwrap()).unwrap()).collect::<Vec<_>>())
    }

    /// Those in its `passives` list, and those that it gives as flags.
    fn passives(self) -> Passives {
        use Passive::*;
        #[rustfmt::skip]
        let all = [
            AllGuard, AmbushDown, ApBoost1, ApBoost2, ArtsPower, BullsEye, Counterattack, EscapeBoost, FirstAttack,
            FirstDraw, GoldBoost, GreatEscape, ItemsUp, LastAttack, MasterGuard, MpDown1, MpDown2, RotGuard,
            ShieldBoost, StealAttack, ZeroDefense,
        ];
        let number = |name: &str| {
            let same = |passive: &Passive| format!("{passive:?}").eq_ignore_ascii_case(&name.replace('_', ""));
            all.into_iter().find(same).map(|passive| passive as u8)
        };
        let listed = self.list("passives").map(|name| number(name.0.as_str().unwrap()).unwrap());
        let flagged =
            self.0.as_object().unwrap().iter().filter(|(_, on)| **on == true).filter_map(|(key, _)| number(key));
        let guards = self.ints("element_guards").into_iter().map(|id| Passives::guard(Element::ALL[id as usize]));
        guards.fold(Passives::numbered(listed.chain(flagged)), |all, guard| all | guard)
    }

    fn fighter(self, hero: bool) -> Fighter {
        let int = |key: &str| self.0[key].as_i64().unwrap_or(0);
        Fighter {
            hero,
            hp: int("hp"),
            max_hp: int("max_hp"),
            attack: int("atk"),
            udf: int("udf"),
            ldf: int("ldf"),
            speed: int("spd"),
            intelligence: int("int"),
            statuses: self.statuses("statuses"),
            passives: self.passives(),
            spirit: self.0["spirit"] == true,
        }
    }

    fn seats(self) -> impl Iterator<Item = Fighter> {
        let party = self.list("party").map(|hero| hero.fighter(true));
        party.chain(self.list("monsters").map(|monster| monster.fighter(false)))
    }

    fn blow(self, art: bool, gear: i64) -> Blow {
        let power = Power::from_byte(self.int("power_byte") as u8).unwrap();
        Blow {
            power,
            multiplier: power.multiplier(),
            art,
            gear,
            affinity: self.0["affinity"].as_i64().unwrap_or(100),
            juggle: self.0["juggle"].as_i64().unwrap_or(1),
            angle: self.int("angle"),
            distance: self.int("distance"),
        }
    }

    fn loot(self, item: &str, chance: &str) -> Loot {
        Loot { item: self.int(item) as ItemId, chance: self.int(chance) as u8 }
    }
}

fn rolls(rolls: OpposedRolls) -> Value {
    json!({ "offence": rolls.offence, "defence": rolls.defence, "margin": rolls.margin() })
}

fn play(formula: &str, given: Given, roll: &mut Recorded) -> Value {
    match formula {
        "rng" => {
            let mut dice = Dice { state: given.int("seed") as u32 };
            let values: Vec<u32> = (0..given.int("count")).map(|_| dice.draw()).collect();
            json!({ "values": values, "state": dice.state })
        }
        "install_stats" => {
            let keys = ["", "", "agl", "atk", "udf", "ldf", "spd", "int"];
            let record = Stats::from_fn(|stat| given.0[keys[stat as usize]].as_i64().unwrap_or(0));
            let installed = stats::installed(record, given.flag("scripted"));
            Stat::ALL.into_iter().map(|stat| (keys[stat as usize], installed[stat])).collect()
        }
        "formation_advantage" => {
            let [party, monsters] =
                ["party_spd", "monster_spd"].map(|key| order::mean_speed(given.ints(key).into_iter()));
            json!({ "advantage": match order::advantage(roll, party, monsters, given.passives(), given.flag("forced_ambush")) {
                Advantage::None => "none",
                Advantage::BackAttack => "back_attack",
                Advantage::Preemptive => "preemptive",
            }})
        }
        "gauge_reset" => {
            let last = match given.text("last_command") {
                "attack" => LastCommand::Attack,
                "spirit" => LastCommand::Spirit,
                _ => LastCommand::Other,
            };
            let (hero, fury) = (given.flag("party"), given.flag("fury"));
            json!({ "gauge": gauges::next_gauge(hero, given.int("gauge"), given.int("agl"), last, fury) })
        }
        "initiative" => json!({ "key": order::initiative(roll, &given.fighter(given.flag("party"))) }),
        "mp_cost" => json!({ "cost": gauges::mp_cost(given.int("mp"), given.passives()) }),
        "buff" => json!({ "stat": stats::buffed(given.int("stat")) }),
        "block" => {
            let defender = Fighter { spirit: given.flag("spirit"), ..given.at("defender").fighter(true) };
            let blow = given.blow(given.flag("art"), 0);
            json!({ "blocked": melee::blocks(roll, &blow, &given.at("attacker").fighter(false), &defender) })
        }
        "melee" => play_melee(given, roll),
        "arts_queue" => play_queue(given),
        "spirit_gain" => {
            json!({ "ap": gauges::ap_after_hit(given.int("ap"), given.int("damage"), given.int("max_hp"), given.passives()) })
        }
        "monster_special" => {
            let special = (serde_json::from_value(given.0["kind"].clone()).unwrap(), given.int("power"));
            let (caster, defender) = (given.at("attacker").fighter(false), given.at("defender").fighter(true));
            rolls(magic::special(roll, special, given.int("affinity"), &caster, &defender))
        }
        "summon" => {
            let creature = Creature {
                hp: given.int("seru_hp"),
                intelligence: given.int("seru_int"),
                level: given.int("level") as u8,
            };
            let defender = given.at("defender").fighter(false);
            rolls(magic::summon(roll, creature, given.int("caster_int"), given.int("affinity"), &defender))
        }
        "finisher" => {
            let summon = given.text("source") == "summon";
            let finish = Finish {
                guardable: (!summon && !given.flag("piercing")).then(|| Element::ALL[given.int("element") as usize]),
                shield: given.flag("shield"),
                caster_pct: if summon { given.int("caster_pct") } else { 100 },
            };
            let defender = given.fighter(given.flag("defender_party"));
            json!({ "damage": magic::finish(roll, given.int("margin"), finish, &defender) })
        }
        "heal" => {
            let spell = RETAIL.spells.get(RETAIL.spells.find(given.text("spell"), None).unwrap()).unwrap();
            let (full, lost) = (magic::full_heal(spell.power, given.int("level") as u8), given.fighter(true).lost());
            json!({ "healed": full.min(lost), "xp": magic::heal_xp(full, lost, spell.target.is_group()) })
        }
        "spell_xp" => {
            let target =
                Fighter { hp: given.int("target_hp"), max_hp: given.int("target_max_hp"), ..Fighter::default() };
            let gain = magic::summon_xp(given.int("damage"), &target, given.flag("group"));
            let slow = RETAIL.spells.get(given.int("spell") as SpellId).is_some_and(|spell| spell.slow);
            let (thresholds, level) = (&RETAIL.catalog.tables.spell_xp, given.int("level") as u8);
            json!({ "gain": gain, "level": levels::spell_level(thresholds, level, given.int("xp") + gain, slow) })
        }
        "monster_pick" => play_pick(given, 0, Habit::Ordinary, roll),
        "swing_budget" => {
            let costs = given.ints("costs");
            json!({ "swings": ai::swings(roll, given.int("gauge"), costs.len(), |swing| costs[swing]).to_vec() })
        }
        "monster_flee" => {
            let own = given.list("monsters").nth(given.int("monster") as usize).unwrap().fighter(false);
            let own = Fighter { intelligence: given.int("int"), ..own };
            json!({ "flees": escape::monster_flees(roll, &own, given.seats(), given.flag("no_escape"), given.flag("scripted")) })
        }
        "dot" => json!({ "damage": status::poison_tick(&given.fighter(true)) }),
        "status_roll" => {
            let landed = match given.text("kind") {
                "numb_wake" => status::numb_wears_off(roll).then_some(0),
                "opposed" => status::overpowers(roll, given.int("attacker_int"), given.int("target_int")).then_some(0),
                name => {
                    let rider = Rider { status: Status::find(name).unwrap(), chance: None };
                    status::rider_lands(roll, rider, &given.fighter(given.flag("target_party")))
                }
            };
            let limb = landed.and_then(u8::checked_ilog2).map(|limb| ["left", "right", "legs"][limb as usize]);
            json!({ "success": landed.is_some(), "limb": limb })
        }
        "escape" => {
            let scores = escape::scores(given.seats());
            let escaped = escape::party_escapes(
                roll,
                scores,
                given.passives(),
                given.flag("preemptive_round"),
                given.flag("scripted"),
            );
            json!({ "party_score": scores.0, "monster_score": scores.1, "escaped": escaped })
        }
        "steal" => {
            let (loot, held, passives) = (given.loot("item", "chance"), given.int("held") as u8, given.passives());
            let tried = given.flag("first_kill") && given.flag("by_attack");
            json!({ "stolen": tried.then(|| spoils::stolen(roll, loot, held, passives, passives)).flatten().unwrap_or(0) })
        }
        "spoils" => {
            let (monsters, party) = (given.list("monsters"), given.passives());
            let exp = monsters.clone().map(|monster| monster.int("exp")).sum();
            json!({
                "gold": spoils::gold(monsters.clone().map(|monster| monster.int("gold")), party, 1000),
                "exp_each": spoils::exp_share(exp, given.int("living"), 1000),
                "drop": spoils::dropped(roll, monsters.map(|monster| monster.loot("drop", "drop_pct")), party).unwrap_or(0),
            })
        }
        "xp_curve" => {
            json!({ "next": RETAIL.exp_to_leave(Who::find(given.text("hero")).unwrap(), given.int("level") as u8) })
        }
        "growth" => {
            let gains = given.list("stats").map(|stat| {
                let [start, end, jitter, weight] = ["start", "end", "jitter", "weight"].map(|key| stat.int(key) as u16);
                levels::GrowthRate::new(&Growth { start, end, jitter: jitter as u8, ..Growth::default() }, weight)
                    .gain(roll)
            });
            json!({ "gains": gains.collect::<Vec<_>>() })
        }
        _ => panic!("no handler for the vectors of `{formula}`"),
    }
}

fn play_melee(given: Given, roll: &mut Recorded) -> Value {
    let worn = GearAttack(given.ints("gear_atk").try_into().unwrap());
    let gear = match given.text("kind") {
        "monster" => 0,
        "art" => worn.of_art(),
        direction => worn.of_swing(arrows(&direction[..1]).iter().next().unwrap()),
    };
    let [attacker, defender] = ["attacker_statuses", "defender_statuses"]
        .map(|key| Fighter { statuses: given.statuses(key), ..given.fighter(true) });
    let blow = given.blow(given.text("kind") == "art", gear);
    json!({ "damage": melee::strike(roll, &blow, &attacker, &defender, given.flag("spirit")).margin().min(MAX_DAMAGE) })
}

fn play_queue(given: Given) -> Value {
    let bank = &RETAIL.arts[Who::find(given.text("hero")).unwrap()];
    let mut known = ArtSet::default();
    for art in bank.arts().filter(|art| !given.ints("unknown").contains(&art.token.into())) {
        known.insert(art.token);
    }
    let performer =
        Performer { known, ra_seru: given.flag("ra_seru"), ap_used_down: given.flag("ap_used_down"), ap: 9999 };
    let queue = bank.queue(arrows(given.text("arrows")), &performer);
    json!({ "queue": queue.tokens.to_vec(), "ap_cost": queue.ap_cost })
}

/// The code that the vectors give a target.
pub(super) fn target_code(aim: Aim) -> usize {
    match aim {
        Aim::Hero(seat) => seat,
        Aim::Monster(seat) => 3 + seat,
        Aim::Party => 8,
        Aim::Monsters => 9,
    }
}

pub(super) fn play_pick(given: Given, blanks: usize, habit: Habit, roll: &mut impl Roll) -> Value {
    let slot = |spell: Given| {
        let target = match spell.text("aim") {
            "foe" => Shape::OneEnemy,
            "all_foes" => Shape::AllEnemies,
            "self" => Shape::Caster,
            "heal_ally" | "buff_ally" => Shape::OneAlly,
            _ => Shape::AllAllies,
        };
        SpellSlot { target, heals: spell.text("aim").starts_with("heal"), mp: spell.int("mp") }
    };
    let chooser = Chooser {
        spells: &given.list("spells").map(slot).collect::<Vec<_>>(),
        blanks,
        habit,
        cast_clips: given.int("cast_clips") as usize,
        mp: given.int("mp"),
        party_size: given.int("party_size") as usize,
        monsters: &given.list("monsters").map(|monster| (monster.int("hp"), monster.int("max_hp"))).collect::<Vec<_>>(),
        own: given.int("monster") as usize,
    };
    let choice = chooser.choose(roll);
    let action = if choice.spell.is_some() { "spell" } else { "attack" };
    json!({ "action": action, "spell": choice.spell, "target": target_code(choice.aim) })
}

/// Plays every line of a file, and returns how many there were.
fn check_file(path: &Path) -> usize {
    let formula = path.file_stem().unwrap().to_str().unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    for (number, line) in (1..).zip(text.lines()) {
        let vector: Value = serde_json::from_str(line).unwrap();
        let mut roll = Recorded::new(serde_json::from_value::<Vec<u32>>(vector["rolls"].clone()).unwrap());
        let got = play(formula, Given(&vector["in"]), &mut roll);
        for (key, wanted) in vector["out"].as_object().unwrap() {
            if key != "ap_cost" || !wanted.is_null() {
                assert_eq!(got.get(key), Some(wanted), "`{key}` of {formula}:{number}\n{line}");
            }
        }
        assert_eq!(vector["draws"], roll.taken, "draws of {formula}:{number}\n{line}");
    }
    text.lines().count()
}

#[test]
fn every_file_matches_in_results_and_draws() {
    let chosen = std::env::var_os("BOSSWRIGHT_VECTORS").map(PathBuf::from);
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let Some(folder) = chosen.or_else(|| shared.is_dir().then(|| shared.join("retail/vectors"))) else {
        return eprintln!("skipped: no vectors; set BOSSWRIGHT_VECTORS to their folder");
    };
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let counts: Vec<usize> = files
        .filter(|path| path.extension().is_some_and(|kind| kind == "jsonl"))
        .map(|path| check_file(&path))
        .collect();
    assert!(!counts.is_empty(), "{} holds no vectors", folder.display());
    eprintln!("{} vectors in {} files match", counts.iter().sum::<usize>(), counts.len());
}
