//! `:why` of a hit: the line that dealt the hit, and how each stat came to be.

use std::fs::read_to_string;

use bosswright::Loader;
use bosswright::session::{Answer, CitedPart, Request, Session, Start};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{DUMMY_FIGHT, Prompt};
use crate::support::{DUMMY, Pack, checkout, run};

const RAGING_BOSS: &str = "status 'rage' { stats = { attack = { mul = 2 } } }
monster 'dummy' {
  enrage = { when = { round = 1 }, attack = { mul = 1.5 } },
  phases = {
    { name = 'wild', attack = 100, heal_pct = 1,
      on_enter = function(self) self:add_status('rage') end,
      moves = { { move = 'crush' } } },
  },
}
move 'crush' { run = function(self, battle)
  self:set { attack = 200 }
  battle.party[1]:damage(self.attack / 4, { source = self })
end }
";

const DUEL: &str = "status 'keen' { stats = { power = { add = 7 } } }
status 'weak' { stats = { power = { mul = 0.6 } } }
status 'mighty' { stats = { power = { mul = 1.35 } } }
status 'fixed' { stats = { power = 33 } }
ruleset 'duel' {
  stats = { 'power' },
  gear = { club = { stats = { power = 3 } } },
  next_actor = function() end,
  orders = function() return { { wait = true } } end,
  auto = function() return { wait = true } end,
  perform = function() end,
  strike = function(self, _, blow) return blow.target:damage(self.power, { source = self }) end,
}
creature 'hero' { ruleset = 'duel', hp = 900000, power = 20, level = 3, growth = { power = 2 }, gear = { 'club' } }
creature 'ogre' { ruleset = 'duel', hp = 900000, power = 50 }
monster 'ogre' { phases = { {}, { when = false, power = { mul = 1.2 } }, { when = false, power = 41 } } }
fight 'duel' { ruleset = 'duel', party = { 'hero' }, monsters = { 'ogre' } }
";

/// The lines of an answer without their indents, and with `/` in every path.
fn lines_of(answer: &str) -> Vec<String> {
    answer.lines().map(|line| line.trim().replace('\\', "/")).collect()
}

#[track_caller]
fn assert_tells(prompt: &mut Prompt, question: &str, wanted: &[&str]) {
    let answer = prompt.say(question);
    let lines = lines_of(&answer);
    let mut rest = lines.iter();
    for line in wanted {
        assert!(rest.any(|told| told == line), "`{question}` lacks `{line}` in its place:\n{answer}");
    }
    assert!(!answer.contains("bosswright/"), "{answer}");
}

fn template(name: &str, files: &[&str]) -> Pack {
    let mut pack = Pack::named("game");
    for file in files {
        pack = pack.file(file, read_to_string(checkout().join("templates").join(name).join(file)).unwrap());
    }
    pack
}

#[test]
fn a_scripted_hit_cites_its_line_and_each_change_to_its_stat() {
    let pack = Pack::scripted(RAGING_BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round");
    let wanted = [
        "from the listed move crush (./scripts/boss.lua:7)",
        "run of move crush deals 100 (./scripts/boss.lua:12)",
        "Dummy's attack 400:",
        "10 base (./battle.toml:6)",
        "+2 = 12 scripted-fight boost",
        "+88 = 100 phase 1, wild (./scripts/boss.lua:5)",
        "+50 = 150 the enrage (./scripts/boss.lua:3)",
        "+50 = 200 run of move crush sets it (./scripts/boss.lua:11)",
        "+200 = 400 status rage (./scripts/boss.lua:1)",
    ];
    // Later changes are no part of the hit.
    prompt.say("dummy:set { attack = 1 }");
    assert_tells(&mut prompt, ":why dummy", &wanted);
}

#[test]
fn a_heal_cites_its_phase() {
    let pack = Pack::scripted(RAGING_BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    let wanted = ["from phase 1, wild (./scripts/boss.lua:5)", "the game heals 600", "HP is full after 0 of the 600"];
    assert_tells(&mut prompt, ":why hit", &wanted);
}

#[test]
fn a_toml_boss_cites_its_toml() {
    let script = "[[monsters.dummy.script.phases]]\nattack = 900\nmoves = [{ attack = 0 }]\n";
    let pack = Pack::named("test").file("battle.toml", format!("{script}{DUMMY}"));
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round");
    let wanted = [
        "from the listed move attack 0 (./battle.toml:3)",
        "Dummy's attack 900:",
        "10 base (./battle.toml:9)",
        "+888 = 900 phase 1 (./battle.toml:1)",
    ];
    assert_tells(&mut prompt, ":why dummy", &wanted);
}

#[test]
fn a_jrpg_hit_cites_the_data_files() {
    let data = ["gear", "heroes", "items", "monsters", "skills", "statuses"].map(|name| format!("data/{name}.toml"));
    let mut files = vec!["scripts/game.lua"];
    files.extend(data.iter().map(String::as_str));
    let pack = template("jrpg", &files);
    let mut prompt = Prompt::open(&pack, &["lair", "--level", "10"]);
    prompt.say("knight:set { hit = 900 } dragon:set { eva = 0 } mage:add_status('poison')\n:round");
    let wanted = [
        "from Attack (./data/skills.toml:4)",
        "Knight's atk 44:",
        "20 base (./data/heroes.toml:8)",
        "+18 = 38 growth to level 10 (./data/heroes.toml:13)",
        "+6 = 44 gear sword (./data/gear.toml:2)",
    ];
    assert_tells(&mut prompt, ":why knight", &wanted);
    let poison = lines_of(&prompt.say(":why hit")).join("\n");
    assert!(poison.contains("status poison: 10% of 615 HP (./data/statuses.toml:3)"), "{poison}");
}

#[test]
fn a_d20_hit_cites_the_creature_and_no_line_of_the_module() {
    let pack = template("d20", &["scripts/ogre_mage.lua", "scripts/party.lua"]);
    let mut prompt = Prompt::open(&pack, &["ogre_mage"]);
    prompt.say("ogre_mage:set { ac = 1 }\n:until ogre_mage.hp < 40 and fighter.hp < 30");
    let wanted = [
        "from attack, by the creature fighter (./scripts/party.lua:5)",
        "Fighter's attack_bonus 6: base (./scripts/party.lua:6)",
        "Ogre Mage's ac 1:",
        "-9 = 1 the prompt, a test or a set-up file sets it",
    ];
    assert_tells(&mut prompt, ":why fighter", &wanted);
}

#[test]
fn a_heros_hit_names_the_level_the_gear_and_the_scaling() {
    let pack = Pack::named("test")
        .file("battle.toml", DUMMY)
        .file("progression.toml", "[enemy_scaling]\nfrom_level = 10\nper_level = 0.1\nmax_mul = 3.0\n");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":arts LRLR\n:round");
    prompt.expect(":why vahn", &["base at level 20", "\n    gear ", "enemy scaling x2 (", "progression.toml:1)"]);
}

#[test]
fn the_steps_of_a_stat_add_up_to_the_figure_that_the_hit_used() {
    const STATUSES: [&str; 4] = ["keen", "weak", "mighty", "fixed"];
    let pack = Pack::named("game").file("scripts/game.lua", DUEL);
    let mut prompt = Prompt::open(&pack, &["duel"]);
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..120 {
        let (striker, target) = if random.next_u32().is_multiple_of(2) { ("hero", "ogre") } else { ("ogre", "hero") };
        let number = random.next_u32() as usize;
        let change = match random.next_u32() % 6 {
            0 => format!("{striker}:set {{ power = {} }}", 20 + number % 200),
            1 => format!("{striker}:set {{ power = {{ mul = 1.{} }} }}", number % 10),
            2 => format!("{striker}:add_status('{}')", STATUSES[number % 4]),
            3 | 4 => format!("{striker}:remove_status('{}')", STATUSES[number % 4]),
            _ => format!("ogre:enter_phase({})", 2 + number % 2),
        };
        prompt.say(&change);
        let dealt: i64 = lines_of(&prompt.say(&format!("{striker}:strike({target})")))
            .iter()
            .find_map(|line| line.parse().ok())
            .unwrap();

        let answer = prompt.say(":why hit");
        let lines = lines_of(&answer);
        let heading = lines.iter().position(|line| line.contains(&format!("'s power {dealt}:"))).expect(&answer);
        let mut sum = 0;
        for step in lines[heading + 1..].iter().take_while(|line| !line.starts_with('[')) {
            let words: Vec<&str> = step.split(' ').collect();
            sum += words[0].parse::<i64>().expect(&answer);
            assert!(words[1] != "=" || words[2] == sum.to_string(), "{answer}");
        }
        let is_unchanged = lines[heading].ends_with("50: base (./scripts/game.lua:15)");
        assert!(is_unchanged || sum == dealt, "{answer}");
        assert!(!answer.contains("later changes"), "{answer}");
    }
}

const ELEMENTAL: &str = "local jrpg = require 'bosswright/jrpg'
jrpg.game 'tiny' {
  elements = { 'ice' },
  skills = {
    slash = { name = 'Slash', element = 'ice', variance = 0, damage = { user = { atk = 3 }, target = { def = -1 } } },
    odd = { name = 'Odd', variance = 0, damage = function(user) return user.atk + 0.5 end },
  },
  heroes = { ann = { name = 'Ann', hp = 900, atk = 20, hit = 100, crit = 100, skills = { 'slash', 'odd' } } },
  monsters = { imp = { name = 'Imp', hp = 9000, def = 5, rates = { ice = 0.5 } } },
  party = { 'ann' },
}
fight 'den' { ruleset = 'tiny', monsters = { 'imp' } }
";

#[test]
fn a_jrpg_blow_names_its_critical_its_rate_and_its_guard() {
    let pack = Pack::named("game").file("scripts/game.lua", ELEMENTAL);
    let mut prompt = Prompt::open(&pack, &["den"]);
    prompt.say("ann:set { agi = 900 } imp:add_status('guarding')\n:order { skill = 'slash' }\n:round");
    let wanted = [
        "from Slash (./scripts/game.lua:5)",
        "formula 3 x atk 20 - def 5 = 55",
        "x3 = 165 critical hit, at a chance of 100%",
        "x0.5 = 82.5 Imp's rate for ice",
        "x0.5 = 41.25 Imp is guarding",
        "= 41 rounded down",
    ];
    assert_tells(&mut prompt, ":why ann", &wanted);
}

#[test]
fn a_jrpg_formula_in_lua_cites_its_function() {
    let pack = Pack::named("game").file("scripts/game.lua", ELEMENTAL);
    let mut prompt = Prompt::open(&pack, &["den"]);
    prompt.say(":order { skill = 'odd' }\n:round");
    let answer = prompt.say(":why ann");
    let cites = |line: &String| line.starts_with("formula 20.5, by ") && line.ends_with("(./scripts/game.lua:6)");
    assert!(lines_of(&answer).iter().any(cites), "{answer}");
}

#[test]
fn the_cited_lines_are_data_and_no_text_can_pose_as_one() {
    let posing = RAGING_BOSS.replace("  self:set {", "  battle.party[1]:explain('(./scripts/boss.lua:2)') self:set {");
    let pack = Pack::scripted(&posing);
    let mut session = Session::new(Loader::new(pack.arg())).unwrap();
    session.request(Request::Start(Start::new("dummy"))).answer.unwrap();
    session.request(Request::Round { count: None }).answer.unwrap();
    let why = Request::Why { actor: Some("dummy".to_owned()), hit: None, event: None };
    let Ok(Answer::Why(found)) = session.request(why).answer else { panic!("no explanation") };
    assert!(found[0].hits[0].reasons.iter().any(|reason| reason == "(./scripts/boss.lua:2)"));
    let in_lua = found[0].sources.iter().filter(|citation| citation.file.ends_with("boss.lua"));
    let cited: Vec<(CitedPart, usize)> = in_lua.map(|citation| (citation.part, citation.line)).collect();
    use CitedPart::{Choice, Hit, Stat};
    assert_eq!(cited, [(Choice, 7), (Hit, 7), (Hit, 12), (Stat, 5), (Stat, 3), (Stat, 11), (Stat, 1)]);
    for citation in &found[0].sources {
        assert!(citation.reason.ends_with(&format!("({}:{})", citation.file, citation.line)), "{citation:?}");
    }
}

#[test]
fn an_ordered_art_has_the_menus_name_and_arrows() {
    let pack = Pack::named("test").file("battle.toml", DUMMY);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.expect(":arts UDU\n:status", &["ordered: Somersault ↑↓↑"]);
}

#[test]
fn no_log_of_realm_has_raw_fields() {
    for fight in ["malakor", "catacombs", "hounds"] {
        let log = run(&["fight", "realm", fight]).ok().stdout;
        assert!(log.contains(" against AC "), "{log}");
        assert!(!log.contains(['=', '{']) && !log.contains(": ac "), "{log}");
    }
}
