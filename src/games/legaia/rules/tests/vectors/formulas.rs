//! Calls each formula with a vector's inputs, and returns its results under the names that the vectors use.

use serde_json::{Value, json};

use super::given::Given;
use crate::battle::{Dice, Roll};
use crate::games::legaia::rules::tests::{RETAIL, Recorded, arrows};

use crate::games::legaia::rules::catalog::Growth;
use crate::games::legaia::rules::formula::ai;
use crate::games::legaia::rules::formula::gauges::{self, LastCommand};
use crate::games::legaia::rules::formula::magic::{self, Creature, Finish};
use crate::games::legaia::rules::formula::melee;
use crate::games::legaia::rules::formula::order::{self, Advantage};
use crate::games::legaia::rules::formula::{Fighter, OpposedRolls, escape, levels, spoils, stats, status};
use crate::games::legaia::rules::party::loadout::GearAttack;

use crate::games::legaia::rules::terms::MAX_DAMAGE;
use crate::games::legaia::rules::*;

fn rolls(rolls: OpposedRolls) -> Value {
    json!({ "offence": rolls.offence, "defence": rolls.defence, "margin": rolls.margin() })
}

/// The formulas of the generator, and the start of a fight or a round. `None` for any other formula.
pub(super) fn play_round(formula: &str, given: Given, roll: &mut Recorded) -> Option<Value> {
    Some(match formula {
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
            let advantage = order::advantage(roll, party, monsters, given.passives(), given.flag("forced_ambush"));
            json!({ "advantage": match advantage {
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
            let hero = given.flag("party");
            let fury = given.flag("fury");
            json!({ "gauge": gauges::next_gauge(hero, given.int("gauge"), given.int("agl"), last, fury) })
        }
        "initiative" => json!({ "key": order::initiative(roll, &given.fighter(given.flag("party"))) }),
        "dot" => json!({ "damage": status::poison_tick(&given.fighter(true)) }),
        _ => return None,
    })
}

/// The formulas of attacks. `None` for any other formula.
pub(super) fn play_attack(formula: &str, given: Given, roll: &mut Recorded) -> Option<Value> {
    Some(match formula {
        "block" => {
            let defender = Fighter { spirit: given.flag("spirit"), ..given.at("defender").fighter(true) };
            let blow = given.blow(given.flag("art"), 0);
            json!({ "blocked": melee::blocks(roll, &blow, &given.at("attacker").fighter(false), &defender) })
        }
        "melee" => play_melee(given, roll),
        "arts_queue" => play_queue(given),
        "spirit_gain" => {
            let ap = gauges::ap_after_hit(given.int("ap"), given.int("damage"), given.int("max_hp"), given.passives());
            json!({ "ap": ap })
        }
        "swing_budget" => {
            let costs = given.ints("costs");
            json!({ "swings": ai::swings(roll, given.int("gauge"), costs.len(), |swing| costs[swing]).to_vec() })
        }
        "status_roll" => {
            let landed = match given.text("kind") {
                "numb_wake" => return Some(json!({ "success": status::numb_wears_off(roll), "limb": null })),
                "opposed" => {
                    let success = status::overpowers(roll, given.int("attacker_int"), given.int("target_int"));
                    return Some(json!({ "success": success, "limb": null }));
                }
                name => {
                    let rider = Rider { status: Status::find(name).unwrap(), chance: None, spares_heroes: false };
                    status::rider_lands(roll, rider, &given.fighter(given.flag("target_party")))
                }
            };
            let limb = landed.and_then(u8::checked_ilog2).map(|limb| ["left", "right", "legs"][limb as usize]);
            json!({ "success": landed.is_some(), "limb": limb })
        }
        _ => return None,
    })
}

/// The formulas of spells. `None` for any other formula.
pub(super) fn play_magic(formula: &str, given: Given, roll: &mut Recorded) -> Option<Value> {
    Some(match formula {
        "mp_cost" => json!({ "cost": gauges::mp_cost(given.int("mp"), given.passives()) }),
        "buff" => json!({ "stat": stats::buffed(given.int("stat")) }),
        "monster_special" => {
            let kind = serde_json::from_value(given.0["kind"].clone()).unwrap();
            let caster = given.at("attacker").fighter(false);
            let defender = given.at("defender").fighter(true);
            rolls(magic::special(roll, kind, given.int("power"), given.int("affinity"), &caster, &defender))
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
            let is_guardable = !summon && !given.flag("piercing");
            let finish = Finish {
                guardable: if is_guardable { Some(Element::ALL[given.int("element") as usize]) } else { None },
                shield: given.flag("shield"),
                caster_pct: if summon { given.int("caster_pct") } else { 100 },
            };
            let defender = given.fighter(given.flag("defender_party"));
            json!({ "damage": magic::finish(roll, given.int("margin"), finish, &defender) })
        }
        "heal" => {
            let spell = RETAIL.spells.get(RETAIL.spells.find(given.text("spell"), None).unwrap()).unwrap();
            let full = magic::full_heal(spell.power, given.int("level") as u8);
            let lost = given.fighter(true).missing_hp();
            json!({ "healed": full.min(lost), "xp": magic::heal_xp(full, lost, spell.target.is_group()) })
        }
        "spell_xp" => {
            let target =
                Fighter { hp: given.int("target_hp"), max_hp: given.int("target_max_hp"), ..Fighter::default() };
            let gain = magic::summon_xp(given.int("damage"), &target, given.flag("group"));
            let slow = RETAIL.spells.get(given.int("spell") as SpellId).is_some_and(|spell| spell.slow);
            let thresholds = &RETAIL.catalog.tables.spell_xp;
            let level = given.int("level") as u8;
            json!({ "gain": gain, "level": levels::spell_level(thresholds, level, given.int("xp") + gain, slow) })
        }
        _ => return None,
    })
}

/// The formulas of escape, spoils and levels. `None` for any other formula.
pub(super) fn play_ending(formula: &str, given: Given, roll: &mut Recorded) -> Option<Value> {
    Some(match formula {
        "monster_flee" => {
            let own = given.list("monsters").nth(given.int("monster") as usize).unwrap().fighter(false);
            let own = Fighter { intelligence: given.int("int"), ..own };
            let flees =
                escape::monster_flees(roll, &own, given.seats(), given.flag("no_escape"), given.flag("scripted"));
            json!({ "flees": flees })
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
            let loot = given.loot("item", "chance");
            let held = given.int("held") as u8;
            let passives = given.passives();
            let tried = given.flag("first_kill") && given.flag("by_attack");
            let stolen = if tried { spoils::stolen(roll, loot, held, passives, passives) } else { None };
            json!({ "stolen": stolen.unwrap_or(0) })
        }
        "spoils" => {
            let monsters = given.list("monsters");
            let party = given.passives();
            let drops = monsters.clone().map(|monster| monster.loot("drop", "drop_pct"));
            let exp = monsters.clone().map(|monster| monster.int("exp")).sum();
            json!({
                "gold": spoils::gold(monsters.map(|monster| monster.int("gold")), party, 1000),
                "exp_each": spoils::exp_share(exp, given.int("living"), 1000),
                "drop": spoils::dropped(roll, drops, party).unwrap_or(0),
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
        _ => return None,
    })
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
