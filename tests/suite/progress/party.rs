//! The party file.

use super::{arrival, column, farm};

#[test]
fn it_seats_one_to_three_heroes_in_its_own_order() {
    let (pack, names) = (farm(), ["gala", "vahn", "noa"]);
    for size in 1..=3 {
        let heroes = String::from_iter(names[..size].iter().map(|name| format!("[[heroes]]\nname = \"{name}\"\n")));
        pack.write("party.toml", heroes);
        let actors = column(&pack.events("fight hay --party party.toml"), "arrive", "actor");
        assert_eq!(actors, [&names[..size], &["straw"]].concat());
    }
}

#[test]
fn a_heros_own_level_wins_over_the_flag_which_wins_over_the_file() {
    let heroes = "level = 5\n[[heroes]]\nname = \"vahn\"\nlevel = 30\n[[heroes]]\nname = \"Noa\"";
    let events = farm().file("party.toml", heroes).events("fight hay --party party.toml --level 50");
    assert_eq!(["vahn", "noa"].map(|hero| arrival(&events, hero)["hp"].clone()), [1774, 3024]);
}

#[test]
fn each_fault_names_its_line() {
    for (line, cause) in [
        ("levle = 3", "did you mean `level`"),
        ("level = 100", "outside 1 to 99"),
        ("gear = [\"Short Sord\"]", "did you mean `Short Sword`"),
        ("gear = [\"Short Sword\", \"Survival Knife\"]", "the same slot"),
        ("equip = [\"Phoenix\"]", "not something to wear"),
        ("equip = [\"Life Ring\", \"Life Ring\", \"Life Ring\", \"Life Ring\"]", "three accessories"),
        ("arts = [\"Bird Step\"]", "unknown art"),
        ("spells = [{ name = \"Vera\", level = 10 }]", "outside 1 to 9"),
        ("stats = { luck = 1 }", "unknown stat"),
        ("hp = 0", "hp"),
    ] {
        let pack = farm().file("party.toml", format!("[[heroes]]\nname = \"vahn\"\n{line}\n"));
        pack.cli("fight hay --party party.toml").fails(1, &["party.toml:3:", cause]);
    }
    farm().file("party.toml", "\n").cli("fight hay --party party.toml").fails(1, &["party.toml", "empty"]);
    let twins = farm().file("party.toml", "[[heroes]]\nname = \"noa\"\n[[heroes]]\nname = \"noa\"");
    twins.cli("fight hay --party party.toml").fails(1, &["party.toml:4:", "twice"]);
}
