use super::{bog, line, loaded, manifest, sole};
use crate::games::legaia::format::{LegaiaPack, join};

fn pack(id: &str, more: &str, files: &[(&str, &str)]) -> LegaiaPack {
    loaded(bog(&[files, &[("pack.toml", &manifest(id, more))]].concat()), &[])
}

#[test]
fn dependencies_load_first_and_then_ids_in_any_input_order() {
    let mut packs = vec![
        pack("a", "requires = ['c@>= 1.1 <2']", &[]),
        pack("b", "conflicts = ['c@2']", &[]),
        pack("c", "", &[]),
        pack("d", "", &[]),
    ];
    for _ in 0..packs.len() {
        packs.rotate_left(1);
        assert_eq!(join(packs.clone()).unwrap().iter().map(LegaiaPack::id).collect::<Vec<_>>(), ["b", "c", "a", "d"]);
    }
}

#[test]
fn packs_that_cannot_load_together_are_refused() {
    let cases: [(&[(&str, &str)], &str); 5] = [
        (&[("a", "requires = ['b']")], "add `--with`"),
        (&[("a", "requires = ['b@1.3']"), ("b", "")], "at ^1.3, not 1.2.0"),
        (&[("a", "conflicts = ['b']"), ("b", "")], "`a` conflicts with the pack `b`"),
        (&[("a", ""), ("a", "")], "two packs have the id `a`"),
        (&[("a", "requires = ['b']"), ("b", "requires = ['c']"), ("c", "requires = ['b']")], "circle: b -> c -> b"),
    ];
    for (packs, words) in cases {
        sole(&join(packs.iter().map(|(id, more)| pack(id, more, &[])).collect()).unwrap_err(), words);
    }
}

#[test]
fn references_into_a_required_pack_are_checked_against_it() {
    let hop = "[arts.hop]\ncharacter = 'noa'\nname = 'Hop'\ncommands = 'UUD'\nsegments = [{ art = 0x20 }]";
    let chain_ending_in = |hero: &str, finisher: &str| {
        let chain = format!("[chains.a]\ncharacter = '{hero}'\narts = [0x20]\nfinisher = '{finisher}'");
        join(vec![pack("bog", "requires = ['fen']", &[("arts.toml", &chain)]), pack("fen", "", &[("arts.toml", hop)])])
    };
    assert!(chain_ending_in("noa", "fen:hop").is_ok());
    let words = "`chains.a.finisher` looks in `fen` for an unknown art `hip`; did you mean `hop`?";
    assert_eq!(line(sole(&chain_ending_in("noa", "fen:hip").unwrap_err(), words)), 4);
    sole(&chain_ending_in("gala", "fen:hop").unwrap_err(), "of Noa's in a chain of Gala's");
}
