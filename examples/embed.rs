//! A game hosting a fight: it gives the orders, and draws the events.
//!
//! Run it with `cargo run --example embed`.

use bosswright::{Error, Fight, Game, Setup};
use serde_json::json;

fn main() -> Result<(), Error> {
    let game = Game::load("ember")?;
    let mut fight = game.arena(&Setup::new("kiln_tyrant").level(24))?.start(7);
    let mut drawn = 0;
    while fight.outcome().is_none() {
        if let Err(fault) = take_turn(&mut fight) {
            // A broken mod need not end the player's game.
            eprintln!("{fault}");
            fight.drop_scripts();
            take_turn(&mut fight)?;
        }
        for event in fight.events(drawn) {
            println!("{event}");
            drawn += 1;
        }
    }
    Ok(())
}

/// Gives the awaited order, if there is one, and plays on until the next is needed.
fn take_turn(fight: &mut Fight) -> Result<(), Error> {
    match fight.awaiting().as_deref() {
        Some("gala") if fight.round() == 1 => fight.order("gala", &json!({ "spirit": true }))?,
        Some("noa") => {
            // A real game would show these as a menu.
            let menu = fight.orders("noa")?;
            fight.order("noa", &menu[0])?;
        }
        _ => fight.auto_order()?,
    }
    fight.advance()
}
