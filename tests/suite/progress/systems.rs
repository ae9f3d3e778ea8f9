//! Several games in one pack: finding a fight by name, listing, and handing one campaign between them.

use serde_json::json;

use super::{column, farm};
use crate::support::{DUMMY, Pack, run};

/// Two rulesets, whose creatures and fights are declared turn about.
const GAMES: &str = r#"
for _, name in { "a", "b" } do
  ruleset(name) {
    next_actor = function(battle) return battle.party[1], 0 end,
    orders = function() return {} end,
    auto = function() return { attack = "jab" } end,
    perform = function(actor, battle) storage.duels = (storage.duels or 0) + 1 battle:finish("victory") end,
  }
end
for number, name in { "b", "a", "b" } do
  creature("rat" .. number) { ruleset = name, hp = 5 }
  fight("duel" .. number) { ruleset = name, party = { "rat" .. number }, monsters = { "rat" .. number } }
end
"#;

#[test]
fn a_fight_takes_the_prefixes_that_show_does() {
    let pack = farm();
    let gold = |fight: &str| column(&pack.events(&format!("fight {fight} --level 5")), "end", "gold");
    for fight in ["boss:scarecrow", "bosses:scarecrow", "boss:farm:scarecrow"] {
        assert_eq!(gold(fight), gold("scarecrow"), "{fight}");
    }
    assert_ne!(gold("formation:rick"), gold("scarecrow"));
}

#[test]
fn a_pack_called_boss_keeps_its_prefix() {
    let pack = Pack::named("boss").file("battle.toml", format!("{DUMMY}\n[formations.pair]\nmonsters = [\"dummy\"]"));
    pack.cli("fight boss:pair --set monsters.dummy.hp=1").ok();
}

#[test]
fn a_wrong_prefix_is_named_in_the_refusal() {
    let pack = farm();
    for (prefix, key) in [("fram", "scarecrow"), ("formation", "scarecrow"), ("boss", "hay"), ("boss", "Gimard")] {
        let refusal = format!("unknown fight `{prefix}:{key}`; did you mean `{key}`?");
        pack.cli(&format!("fight {prefix}:{key}")).fails(2, &[&refusal]);
    }
    run(&["fight", "retail", "monster:10"]).fails(2, &["unknown fight `monster:10`; did you mean `10`?"]);
}

#[test]
fn the_entries_of_two_rulesets_are_listed_in_load_order() {
    let pack = farm().file("scripts/games.lua", GAMES);
    for (kind, stem) in [("fights", "duel"), ("creatures", "rat")] {
        let rows = pack.events(&format!("list {kind}"));
        let listed = Vec::from_iter(rows.iter().map(|row| json!([row["key"], row["about"]])));
        assert_eq!(
            listed,
            [(1, "b"), (2, "a"), (3, "b")].map(|(number, game)| json!([format!("{stem}{number}"), game]))
        );
    }
}

#[test]
fn a_lua_fight_in_a_walk_hands_the_party_on_untouched() {
    let scene =
        "[[encounters]]\nscene = \"field\"\nsteps = [10, 10]\nformations = [{ formation = \"hay\", weight = 1 }]";
    let pack = farm().append("battle.toml", scene);
    pack.cli("fight hay --level 5 --save save.json").ok();
    let before = pack.saved();
    pack.write("scripts/games.lua", format!("{GAMES}\nhooks {{ on_encounter = function() return 'duel2' end }}"));
    pack.cli("walk field --steps 30 --save save.json").ok();
    assert_eq!(pack.saved()["party"], before["party"]);
    assert_eq!(pack.saved()["storage"]["farm"]["duels"], 3);
}
