//! What only the crate can see: when a VM is made, when a save is locked, and how a party is kept.

use crate::engine::{Arena, Game, Opening, ResumeOptions, Save, Setup};
use crate::script::VMS_MADE;

fn vms_made_by(work: impl FnOnce()) -> usize {
    let before = VMS_MADE.get();
    work();
    VMS_MADE.get() - before
}

fn play(game: &Game, fight: &str, seeds: u64) {
    let arena = game.arena(&Setup::new(fight)).unwrap();
    for seed in 0..seeds {
        arena.start(seed).play().unwrap();
    }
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

#[test]
fn an_unlocked_save_is_stored_again_and_again_until_another_holder_changes_it() {
    let game = Game::load("retail").unwrap();
    let setup = Setup::new("Gimard");
    let folder = tempfile::tempdir().unwrap();
    let open = || Save::open(&folder.path().join("save.json"), || panic!("it is locked")).unwrap();
    let fight_with = |save: &mut Save| {
        let mut opening = game.opening(&setup)?;
        save.resume_fight(&mut opening, &setup, ResumeOptions::default())?;
        let mut fight = Arena::new(&game, opening, setup.options()?)?.start(1);
        fight.play()?;
        save.store_fight(&fight, || panic!("it is locked"))
    };
    let mut held = open();
    held.unlock();
    drop(open());
    fight_with(&mut held).unwrap();
    fight_with(&mut held).unwrap();
    fight_with(&mut open()).unwrap();
    assert!(fight_with(&mut held).unwrap_err().to_string().contains("something else changed it"));
}

#[test]
fn every_ejected_retail_script_plays_as_the_table_does() {
    let retail = Game::load("retail").unwrap();
    let script = |id: u8| Some((id, retail.world().built_in_script(retail.monster(&id.to_string()).unwrap())?));
    let scripts: Vec<(u8, String)> = (1..=186).filter_map(script).collect();
    assert_eq!(scripts.len(), 72);
    let lua = scripts.iter().map(|(_, lua)| lua.as_str()).collect::<Vec<_>>().join("\n");
    let manifest = "id = 'p'\nname = 'P'\nversion = '1.0.0'\ndescription = 'd'\nauthors = ['a']\nlicense = 'MIT'";
    let files = [("pack.toml", manifest), ("scripts/all.lua", &lua)];
    let ejected = crate::Loader::from_files("p", files).load().unwrap_or_else(|error| panic!("{error}"));
    assert!(ejected.world().warnings.is_empty(), "{:?}", ejected.world().warnings);
    for (id, _) in scripts {
        let arenas = [&retail, &ejected].map(|game| game.arena(&Setup::new(format!("{id},{id}"))).unwrap());
        for seed in 0..6 {
            let [table, lua] = arenas.each_ref().map(|arena| {
                let mut fight = arena.start(seed);
                fight.play().unwrap_or_else(|error| panic!("{error}"));
                fight.events(0).collect::<Vec<_>>()
            });
            assert!(table == lua, "monster {id}, seed {seed}");
        }
    }
}

#[test]
fn a_party_that_is_handed_on_in_its_games_own_form_plays_as_its_sheet_does() {
    let game = Game::load("ember").unwrap();
    let setup = Setup::new("imps").level(9);
    let play = |opening: &Opening, seed| {
        let mut fight = Arena::new(&game, opening.clone(), setup.options().unwrap()).unwrap().start(seed);
        fight.play().unwrap();
        (fight.events(0).collect::<Vec<_>>(), fight.campaign_after().unwrap())
    };
    let mut opening = game.opening(&setup).unwrap();
    for seed in 0..12 {
        let mut from_sheet = opening.clone();
        from_sheet.campaign.party = opening.campaign.party.as_ref().map(|party| party.to_sheet().into());
        let (events, campaign) = play(&opening, seed);
        assert!((events, campaign.clone()) == play(&from_sheet, seed), "seed {seed}");
        opening.campaign = campaign;
    }
}
