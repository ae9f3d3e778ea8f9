//! The rules against recorded vectors, figures from the real game, and tiny fights.

mod arts;
mod auto_play;
mod caches;
mod catalog;
mod duel;
mod layers;
mod magic;
mod real_game;
mod rounds;
mod spoils;
mod statuses;
mod vectors;

use std::sync::LazyLock;

use super::{Arrows, ArtSet, Catalog, Content, Performer, Who};
use crate::battle::Roll;

static RETAIL: LazyLock<Content> = LazyLock::new(|| Content::new(Catalog::embedded()));

/// Hands out recorded draws in place of the generator.
struct Recorded {
    draws: Vec<u32>,
    taken: usize,
}

impl Recorded {
    fn new(draws: impl Into<Vec<u32>>) -> Self {
        Recorded { draws: draws.into(), taken: 0 }
    }
}

impl Roll for Recorded {
    fn draw(&mut self) -> u32 {
        let draw = *self.draws.get(self.taken).expect("the formula takes more draws than were recorded");
        self.taken += 1;
        draw
    }
}

/// A hero with a Ra-Seru who knows every art in `content`.
fn master(content: &Content, who: Who, ap: i64) -> Performer {
    let mut known = ArtSet::default();
    for art in content.arts[who].arts() {
        known.insert(art.token);
    }
    Performer { known, ra_seru: true, ap_used_down: false, ap }
}

fn arrows(text: &str) -> Arrows {
    Arrows::parse(text).unwrap()
}

/// The queue that `text` makes, in hexadecimal, and its AP cost.
fn queue(content: &Content, who: Who, text: &str, performer: &Performer) -> (String, i64) {
    let queue = content.arts[who].queue(arrows(text), performer);
    (queue.tokens.iter().map(|token| format!("{token:02X}")).collect::<Vec<_>>().join(" "), queue.ap_cost)
}
