//! `:status`, `:why` and `:odds`.

use super::{BOSS, DUMMY_FIGHT, Prompt};
use crate::support::Pack;

#[test]
fn status_shows_bars_statuses_phases_charges_and_cooldowns() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say("dummy:set { hp = 15000 } noa:add_status('venom') dummy:label('fuse', '3 left')\n:spirit");
    prompt.expect(
        ":status",
        &["dummy #####............... 15000/60000", "venom", "[fuse: 3 left]", "ordered: Spirit", "Noa awaits"],
    );
    prompt.expect(":until dummy.charging\n:status", &["phase 2 (angry), charging Attack"]);
    prompt.expect(":until not dummy.charging\n:status", &["cooling for 4 turns: attack 0 (charged)\n"]);
}

#[test]
fn a_lone_actor_shows_its_fields() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.expect(":round\ndummy", &["dummy {\n", "max_hp = 60000", "state = { turns = 1 }"]);
    prompt.expect("battle", &["party = { vahn, noa, gala }"]);
    prompt.expect("status", &["the command is `:status`"]);
}

#[test]
fn why_gives_the_candidates_the_draw_the_rule_and_the_line() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.expect(":why", &["no monster has acted yet"]);
    prompt.say(":round 2");
    let answer =
        prompt.expect(":why", &["Round 2, Dummy", "weight 3", "weight 1", "from 0..3", "lowest_hp", "boss.lua:4"]);
    assert_eq!(answer.matches("drew").count(), 1, "{answer}");
}

#[test]
fn why_gives_a_hit_term_by_term() {
    let pack = Pack::scripted("monster 'dummy' { before_damage = function() return 7 end }");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":arts LR\n:spirit\n:spirit\n:round");
    let answer = prompt.expect(":why vahn", &["Vahn: Attack -> Dummy", "Dummy takes 14"]);
    assert_eq!(answer.matches("into 7").count(), 2, "{answer}");
    prompt.say("noa:damage(12)");
    assert_eq!(prompt.say(":why hit").lines().last(), Some("    the prompt, a test or a set-up file deals 12"));
}

#[test]
fn odds_count_the_futures_from_here() {
    let coin =
        "hooks { on_round_end = function(battle) battle:finish(battle:roll(4) == 0 and 'victory' or 'defeat') end }";
    let pack = Pack::scripted(coin);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    let answer = prompt.say(":odds");
    let percents: Vec<f64> =
        answer.split(' ').filter_map(|word| word.trim_matches(['(', ')']).strip_suffix('%')?.parse().ok()).collect();
    let [chance, _, low, high] = percents[..] else { panic!("{answer}") };
    assert!((20.0..30.0).contains(&chance) && low < chance && chance < high && high - low < 6.0, "{answer}");
    prompt
        .expect("dummy:set { hp = 1, udf = 0, ldf = 0 }\n:odds 50", &["wins 100.0% of 50 futures", "92.9% to 100.0%"]);
}

#[test]
fn looking_never_changes_the_fight() {
    let pack = Pack::scripted(BOSS);
    let flags = ["dummy", "--level", "20", "--policy", "fickle"];
    let (mut curious, mut plain) = (Prompt::open(&pack, &flags), Prompt::open(&pack, &flags));
    let looks =
        ":status\n:why\n:odds 3\n:orders\n:log\n:help\nprint(math.random(), dummy.state, vahn:orders(), storage)";
    for _ in 0..3 {
        assert_eq!(curious.say(":round"), plain.say(":round"));
        assert!(!curious.say(looks).contains("error"));
    }
    assert_eq!(curious.say(":run\nfight:events { event = 'end' }"), plain.say(":run\nfight:events { event = 'end' }"));
}
