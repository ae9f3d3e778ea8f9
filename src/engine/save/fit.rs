//! Parting a saved party into what the loaded packs can play and what sits out.

use super::gear::{Bag, settle_gear, take_owed};
use super::questions::{SaveQuestions, Thing};
use super::set_aside::{Belongings, Limited, SetAside, take_out};
use crate::engine::sheet::SheetFault;
use crate::engine::{HeroSheet, PartySheet};

/// A saved party, made to fit the loaded packs.
pub(super) struct Fitted {
    /// What plays. It lists no hero if every saved hero has gone and nobody joins.
    pub(super) sheet: PartySheet,
    pub(super) set_aside: SetAside,
    /// The heroes who play as they were saved, before any figure was limited. Those who join come after them.
    saved_heroes: Vec<HeroSheet>,
    /// The usual heroes who are not in a party that does not say whether it has known of them.
    pub(super) passed_over: Vec<String>,
    /// The pieces of `equip` that were neither in the bag nor taken off by anyone.
    pub(super) new_gear: Vec<String>,
}

impl Fitted {
    pub(super) fn new(mut sheet: PartySheet, game: &dyn SaveQuestions) -> Fitted {
        let mut set_aside = SetAside { party_tag: sheet.ruleset.clone(), ..SetAside::default() };
        let joining_level = sheet.heroes.iter().filter_map(|hero| hero.level).min();
        let newcomers = Newcomers::find(&sheet, game);

        let mut seats_taken = 0;
        set_aside.heroes = take_out(&mut sheet.heroes, |hero| {
            let sits_out = seats_taken == game.max_heroes() || game.is_gone(Thing::Hero, &hero.name);
            if !sits_out {
                seats_taken += 1;
            }
            sits_out
        });
        let saved_heroes = sheet.heroes.clone();

        let bag = sheet.bag.get_or_insert_default();
        set_aside.bag = bag.extract_if(.., |item, _| game.is_gone(Thing::Item, item)).collect();
        let mut owed = Vec::new();
        for hero in &mut sheet.heroes {
            set_aside.belongings.push(fit_hero(hero, bag, &mut owed, game));
        }
        let new_gear = take_owed(bag, owed, game);

        set_aside.known_heroes = newcomers.known_heroes;
        for name in newcomers.joining {
            // A hero who finds no seat stays unknown, and so joins once there is one.
            if sheet.heroes.len() < game.max_heroes() {
                set_aside.known_heroes.get_or_insert_default().push(name.clone());
                sheet.heroes.push(HeroSheet::newcomer(name, joining_level));
            }
        }
        if sheet.heroes.is_empty() {
            sheet.level = joining_level;
        }
        // Those who are standing may all have gone.
        if sheet.heroes.iter().all(|hero| hero.hp == Some(0)) {
            for hero in &mut sheet.heroes {
                hero.hp = Some(1);
            }
        }
        Fitted { sheet, set_aside, saved_heroes, passed_over: newcomers.passed_over, new_gear }
    }

    /// How many of the heroes who play were in the save. They have the first seats.
    pub(super) fn saved_hero_count(&self) -> usize {
        self.saved_heroes.len()
    }

    /// The seat that the save gives to the hero who plays in `seat`.
    pub(super) fn saved_seat(&self, mut seat: usize) -> usize {
        for (seat_left_empty, _) in &self.set_aside.heroes {
            if *seat_left_empty <= seat {
                seat += 1;
            }
        }
        seat
    }

    /// `fault`, which is in the sheet that plays, with the path that it has in the save.
    pub(super) fn as_saved(&self, fault: SheetFault) -> SheetFault {
        let Some((seat, rest)) = fault.path.strip_prefix("heroes[").and_then(|path| path.split_once(']')) else {
            return fault;
        };
        match seat.parse() {
            Ok(seat) => SheetFault { path: format!("heroes[{}]{rest}", self.saved_seat(seat)), ..fault },
            Err(_) => fault,
        }
    }

    /// Compares the saved heroes with `played`, which is what the game made of [`Fitted::sheet`]. Remembers each figure
    /// that the game limited, and refuses a hero who lacks a list that the game always saves.
    pub(super) fn compare_with(&mut self, played: &PartySheet) -> Result<(), String> {
        for (seat, (saved, played)) in self.saved_heroes.iter().zip(&played.heroes).enumerate() {
            if let Some(list) = lost_list(saved, played) {
                return Err(format!("heroes[{}] has no `{list}`", self.saved_seat(seat)));
            }
            let belongings = &mut self.set_aside.belongings[seat];
            for (stat, &saved) in &saved.stats {
                if let Some(&played) = played.stats.get(stat)
                    && played != saved
                {
                    belongings.limited_stats.insert(stat.clone(), Limited { saved, played });
                }
            }
            if !belongings.gear.is_empty() {
                belongings.limited_hp = lowered(saved.hp, played.hp);
                belongings.limited_mp = lowered(saved.mp, played.mp);
            }
        }
        Ok(())
    }
}

fn lost_list(saved: &HeroSheet, played: &HeroSheet) -> Option<&'static str> {
    if saved.is_new {
        None
    } else if saved.arts.is_none() && played.arts.is_some() {
        Some("arts")
    } else if saved.spells.is_none() && played.spells.is_some() {
        Some("spells")
    } else {
        None
    }
}

fn lowered(saved: Option<i64>, played: Option<i64>) -> Option<Limited> {
    let limited = Limited { saved: saved?, played: played? };
    if limited.played < limited.saved { Some(limited) } else { None }
}

/// Leaves on `hero` what the loaded packs can play, and returns the rest.
fn fit_hero(hero: &mut HeroSheet, bag: &mut Bag, owed: &mut Vec<String>, game: &dyn SaveQuestions) -> Belongings {
    let mut belongings = Belongings::default();
    // The gear of a hero whose name is wrong cannot be judged, and the party will be refused.
    if game.playable_name(Thing::Hero, &hero.name).is_none() {
        return belongings;
    }
    settle_gear(hero, bag, owed, &mut belongings, game);
    belongings.skills = take_out(&mut hero.skills, |skill| game.is_gone(Thing::Skill, skill));
    if let Some(arts) = &mut hero.arts {
        belongings.arts = take_out(arts, |art| game.is_gone(Thing::Art { hero: &hero.name }, art));
    }
    if let Some(spells) = &mut hero.spells {
        spells.reverse();
        belongings.spells = take_out(spells, |spell| game.is_gone(Thing::Spell, &spell.name));
        spells.reverse();
    }
    belongings.stats = hero.stats.extract_if(.., |stat, _| game.is_gone(Thing::Stat, stat)).collect();
    for (stat, value) in &mut hero.stats {
        if let Some(range) = game.stat_range(stat) {
            *value = (*value).min(*range.end()).max(*range.start());
        }
    }
    belongings
}

/// The game's usual heroes that a saved party has not known of.
#[derive(Default)]
struct Newcomers {
    /// The party's [`PartySheet::known_heroes`], before anyone joins.
    known_heroes: Option<Vec<String>>,
    joining: Vec<String>,
    passed_over: Vec<String>,
}

impl Newcomers {
    fn find(party: &PartySheet, game: &dyn SaveQuestions) -> Newcomers {
        let Some(usual_heroes) = game.usual_heroes() else { return Newcomers::default() };
        let mut newcomers = Newcomers::default();
        let mut known_heroes = party.known_heroes.clone().unwrap_or_default();
        let has_anyone_left = party.heroes.iter().any(|hero| !game.is_gone(Thing::Hero, &hero.name));
        for (place, name) in usual_heroes.iter().enumerate() {
            // A party may list one creature several times.
            let listed_so_far = usual_heroes[..=place].iter().filter(|other| *other == name).count();
            let known_count = known_heroes.iter().filter(|known| *known == name).count();
            let member_count = party.heroes.iter().filter(|hero| hero.name == *name).count();
            if known_count >= listed_so_far {
                continue;
            }
            if member_count >= listed_so_far {
                known_heroes.push(name.clone());
            } else if party.known_heroes.is_some() || !has_anyone_left {
                newcomers.joining.push(name.clone());
            } else {
                // With no record, the hero may have been left out on purpose.
                known_heroes.push(name.clone());
                newcomers.passed_over.push(name.clone());
            }
        }
        newcomers.known_heroes = Some(known_heroes);
        newcomers
    }
}
