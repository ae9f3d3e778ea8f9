//! The cheats that `review` names, each planted in a small JRPG, and the tricks that are no cheats.

use serde_json::{Value, json};

use crate::support::{Pack, Ran, binary};

/// Two heroes who beat the ogre at level 12 by attacking, and who lose at level 9. `SKILLS` are the mage's.
const GAME: &str = r#"require("bosswright/jrpg").game "g" {
  defaults = { hit = 100, eva = 0, crit = 0 },
  heroes = {
    mage = { name = "Mage", hp = 100, mp = 60, atk = 3, agi = 20, growth = { hp = 30, atk = 1 }, skills = { SKILLS } },
    squire = { name = "Squire", hp = 100, atk = 5, agi = 15, growth = { hp = 30, atk = 2 } },
  },
  monsters = { ogre = { name = "Ogre", hp = 1500, mp = 200, atk = 17, agi = 1 } },
  skills = {
    slay = { name = "Slay", death = 100 },
    daze = { name = "Daze", inflict = { dazed = 100 } },
    rot = { name = "Rot", inflict = { rotten = 100 } },
    sap = { name = "Sap", inflict = { sapped = 100 } },
    leech = { name = "Leech", mp_damage = 100 },
    mark = { name = "Mark", inflict = { marked = 100 } },
    reap = { name = "Reap", run = function(_, _, foe) if foe:has_status("marked") then foe:damage(foe.hp) end end },
    blast = { name = "Blast", mp = 5, damage = 68 },
  },
  items = { ITEMS },
  statuses = {
    dazed = { rounds = 1, cannot_act = true },
    rotten = { damage_pct = 15 },
    sapped = { stacks = 20, stats = { atk = { mul = 0.6 } } },
    marked = {},
  },
}
fight "ogre" { ruleset = "g", monsters = { "ogre" } }
monster "ogre" { intended_level = 12 }
"#;

fn game(skills: &str, lua: &str) -> Pack {
    Pack::named("g").file("scripts/game.lua", GAME.replace("SKILLS", skills).replace("ITEMS", "") + lua)
}

fn review(pack: &Pack) -> Value {
    pack.run("review", &["ogre", "--json"]).ok().json().remove(0)
}

fn cheese(review: &Value) -> Vec<&Value> {
    review["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == "cheese").collect()
}

/// The review must name one cheat, whose command wins as it says, and give a strategy that does without `order`.
fn assert_cheat_is_named(pack: &Pack, how: &str, order: &str) {
    let review = review(pack);
    let [cheat] = cheese(&review)[..] else { panic!("{review}") };
    let text = cheat["text"].as_str().unwrap();
    assert!(cheat["how"] == how && text.contains(order) && text.contains("To mend it"), "{cheat}");
    assert!(cheat["level"].as_u64() <= Some(9) && cheat["win_rate"].as_f64() >= Some(0.5), "{cheat}");

    let words = shlex::split(cheat["command"].as_str().unwrap()).unwrap();
    let shown = Ran::of(binary(&words[1..]).arg("--json").current_dir(pack.path()), "").ok().json().remove(0);
    assert_eq!((&shown["win_rate"], &shown["level"]), (&cheat["win_rate"], &cheat["level"]));

    pack.write("scripts/solved.lua", review["policy"].as_str().unwrap());
    let honest = pack.run("sim", &["ogre", "--policy", "solved", "--runs", "400", "--json"]).ok().json().remove(0);
    assert_eq!(honest["wins"], review["strategy"]["wins"]);
    assert!(honest["win_rate"].as_f64() > Some(0.9) && !honest["moves"].to_string().contains(order), "{honest}");
}

#[test]
fn an_order_that_kills_outright_is_a_cheat() {
    assert_cheat_is_named(&game("'slay'", ""), "one_order", "Slay");
}

#[test]
#[ignore = "slow: five reviews"]
fn each_way_to_break_a_boss_is_named() {
    let caster = r#"monster "ogre" { on_turn = function(self) return self.mp >= 5 and { skill = "blast" } or { guard = true } end }"#;
    for (skills, lua, how, order) in [
        ("'mark', 'reap'", "", "combination", "Reap"),
        ("'daze'", "", "lock", "Daze"),
        ("'rot'", "", "percentage", "Rot"),
        ("'sap'", "", "stacking", "Sap"),
        ("'leech'", caster, "mp_drain", "Leech"),
    ] {
        assert_cheat_is_named(&game(skills, lua), how, order);
    }
}

#[test]
#[ignore = "slow: a review with a search for each level"]
fn a_burst_past_a_form_is_a_cheat() {
    let two_forms = r#"monster "ogre" { phases = {
      { moves = { { wait = true } } },
      { when = { hp_below_pct = 6 }, max_hp = 1500, hp = 1500, moves = { { attack = true } } },
    } }"#;
    let review = review(&game("'blast'", two_forms));
    assert_eq!(
        cheese(&review).iter().map(|cheat| &cheat["how"]).collect::<Vec<_>>(),
        [&json!("phase_skip")],
        "{review}"
    );
}

#[test]
#[ignore = "slow: two reviews"]
fn what_the_boss_is_immune_to_and_what_its_author_means_are_no_cheats() {
    let immune = game("'slay', 'daze'", r#"monster "ogre" { immune = { "death", "dazed" } }"#);
    assert_eq!(cheese(&review(&immune)).len(), 0);
    let meant = r#"monster "ogre" { intended_policy = "daze" }
      policy "daze" { on_turn = function(hero) return hero.key == "mage" and { skill = "daze" } or nil end }"#;
    assert_eq!(cheese(&review(&game("'daze'", meant))).len(), 0);
}

#[test]
#[ignore = "slow: a review"]
fn an_item_that_the_party_lacks_is_tried_as_an_extra() {
    let game = GAME.replace("SKILLS", "").replace("ITEMS", "skull = { name = 'Skull', death = 100 }");
    let review = review(&Pack::named("g").file("scripts/game.lua", game));
    let [extra] = cheese(&review)[..] else { panic!("{review}") };
    assert!(extra["how"] == "extra" && extra["command"].as_str().unwrap().contains("--give skull"), "{extra}");
}

#[test]
fn a_cheat_that_the_fight_does_not_have_is_refused() {
    let flags = ["ogre", "--level", "6", "--player", "cheat:Slai"];
    game("'slay'", "").run("fight", &flags).fails(2, &["did you mean `Slay`"]);
}

#[test]
fn a_plain_blow_that_fells_a_frail_boss_is_no_cheat() {
    let lua = r#"monster "ogre" { on_down = function(_, battle) battle:finish("victory") end }
      monster "imp" { on_damage = function(_, battle) battle:finish("defeat") end }"#;
    let game = GAME.replace("SKILLS", "'blast'").replace("ITEMS", "").replace("hp = 1500", "hp = 90");
    let with_imp = game
        .replace("monsters = { ogre", "monsters = { imp = { hp = 9 }, ogre")
        .replace(r#"{ "ogre" }"#, r#"{ "imp", "ogre" }"#);
    let solved = Pack::named("g")
        .file("scripts/game.lua", with_imp + lua)
        .run("solve", &["ogre", "--json"])
        .ok()
        .json()
        .remove(0);
    assert_eq!((&solved["win_rate"], &solved["cheats_left_out"]), (&json!(1.0), &json!([])));
}

#[test]
#[ignore = "slow: two reviews"]
fn guarding_alone_is_a_cheat_and_a_weakness_that_the_boss_needs_is_not() {
    let riposte = r#"monster "ogre" { on_turn = function(self, battle)
      if battle.party[1].guarding then self:damage(400, { source = battle.party[1] }) end
    end }"#;
    let parried = review(&game("", riposte));
    let [guarding] = cheese(&parried)[..] else { panic!("{parried}") };
    assert!(guarding["command"].as_str().unwrap().contains("only:Guard"), "{guarding}");

    let weakness = r#"monster "ogre" {
      before_damage = function(_, _, hit) return hit.action.name == "Blast" and 400 or hit.amount // 9 end,
    }"#;
    let weak = review(&game("'blast'", weakness));
    assert!(cheese(&weak).is_empty() && weak["strategy"]["win_rate"].as_f64() > Some(0.9), "{weak}");
}
