//! Damaged scripts give an error or a fight, never a panic.

use bosswright::{Game, Setup};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::Pack;

const SCRIPT: &str =
    "status 'mark' { rounds = 2 , before_targeted = function ( self , battle ) return battle.party[1] end }
move 'sap' { run = function ( self , battle , target ) self:heal ( target:damage ( 3 , { source = self } ) ) end }
monster 'dummy' {
  immune = { 'sleep' } ,
  phases = {
    { moves = { { attack = 0 , hits = 2 , weight = 3 } , { move = 'sap' , cooldown = 1 , charge = true } } } ,
    { when = { round = 2 } , attack = { mul = 1.5 } , summon = { 'Gimard' } , heal_pct = 5 } ,
  } ,
  timeline = function ( self , battle ) self:act ( { spell = 0x81 , target = 'healer' } ) end ,
  on_damage = function ( self , battle , hit )
    hit.source:add_status ( 'mark' , 1 )
    self:set ( { speed = hit.amount , element = 2 , hp = 9999 } )
    self:react ( { attack = 0 , target = hit.source } )
    battle:emit ( 'note' , { n = battle:roll ( 6 ) } )
    hit.source:grow ( 'attack' , 1 )
    battle:give ( 'Healing Leaf' , 1 )
  end ,
}
hooks { on_round_end = function ( battle ) if battle.round > 2 then battle:finish ( 'victory' ) end end }";

const VALUES: [&str; 16] = [
    "nil", "false", "0", "-1", "255", "65536", "2^53", "-2^63", "0/0", "''", "'é'", "{}", "{{}}", "self", "battle",
    "print",
];

/// The places of the script's numbers and strings.
fn literals(tokens: &[&str]) -> Vec<usize> {
    (0..tokens.len()).filter(|at| tokens[*at].starts_with(|c: char| c == '\'' || c.is_ascii_digit())).collect()
}

fn plays(script: &str) -> Result<(), bosswright::Error> {
    let mut fight = Game::load(Pack::scripted(script).path())?.arena(&Setup::new("dummy").level(20))?.start(1);
    let played = fight.play();
    assert!(fight.events(0).all(|event| event["event"].is_string()));
    played.map(drop)
}

#[test]
fn the_undamaged_script_plays() {
    plays(SCRIPT).unwrap();
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_script_plays_or_names_its_line(
        place: Index,
        value in select(&VALUES[..]),
        dropped in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let mut tokens: Vec<&str> = SCRIPT.split(' ').collect();
        let literal = *place.get(&literals(&tokens));
        tokens[literal] = value;
        if let Some(dropped) = dropped {
            tokens.remove(dropped.index(tokens.len()));
        }
        if let Err(error) = plays(&tokens.join(" ")) {
            prop_assert!(error.to_string().contains("boss.lua:"), "{error}");
        }
    }
}
