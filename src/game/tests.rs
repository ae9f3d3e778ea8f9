//! What only the crate can see: when a VM is made.

use super::{Game, Setup};
use crate::script::VMS_MADE;

fn vms_made_by(work: impl FnOnce()) -> usize {
    let before = VMS_MADE.get();
    work();
    VMS_MADE.get() - before
}

fn play(game: &Game, fight: &str, seeds: u64) {
    let arena = game.arena(&Setup::new(fight)).unwrap();
    (0..seeds).for_each(|seed| _ = arena.start(seed).play().unwrap());
}

#[test]
fn a_retail_fight_makes_no_vm() {
    assert_eq!(vms_made_by(|| play(&Game::load("retail").unwrap(), "Gimard", 3)), 0);
}

#[test]
fn only_fights_with_a_scripted_monster_take_a_vm_and_they_share_it() {
    let ember = Game::load("ember").unwrap();
    assert_eq!(vms_made_by(|| play(&ember, "imps", 3)), 0);
    assert_eq!(vms_made_by(|| play(&ember, "kiln_tyrant", 3)), 1);
}

#[test]
fn a_game_can_be_shared_between_threads() {
    let game = crate::Game::load("retail").unwrap();
    let play = || game.arena(&crate::Setup::new("Gimard").level(3)).unwrap().start(1).play().unwrap();
    assert_eq!(std::thread::scope(|scope| scope.spawn(play).join().unwrap()), play());
}
