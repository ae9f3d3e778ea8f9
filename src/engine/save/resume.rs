//! The party to play on with: a new campaign's, a saved one, a rested one, or that of a New Game+.

use std::path::Path;

use super::contents::damaged;
use super::fit::Fitted;
use super::questions::{SaveQuestions, Thing};
use super::renames::{add_learned, follow_renames};
use super::set_aside::SetAside;
use super::{NAME_WITHOUT_FILE, Save, refusal};
use crate::engine::kept_party::KeptParty;
use crate::engine::system::GameSystem;
use crate::engine::{Campaign, Error, HeroSheet, Opening, PartySheet, Progress, Setup};
use crate::pack::Diagnostic;

/// What to do to a saved party before it plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ResumeOptions {
    /// Fill HP and MP.
    pub(crate) rest: bool,
    /// Start over with the party of the set-up, keeping only the skills, arts and spells learned.
    pub(crate) new_game_plus: bool,
}

/// One save being opened for one game.
struct Resumption<'a> {
    save: &'a Save,
    system: &'a dyn GameSystem,
    /// Describes the party of a new campaign.
    setup: &'a Setup,
    /// The level of a new party that gives none.
    suited_level: u8,
    /// Where the save writes this game's party, for messages.
    party_key: String,
}

/// A party that is ready to play.
#[derive(Default)]
struct Ready {
    /// `None` if the fight brings its own party.
    party: Option<KeptParty>,
    set_aside: SetAside,
    notes: Vec<String>,
    /// Who has joined, and who has not.
    notes_on_roster: Vec<String>,
}

impl Save {
    /// Puts the saved campaign into `opening`, which `setup` gave. Returns notes for the player.
    pub(crate) fn resume_fight(
        &mut self,
        opening: &mut Opening,
        setup: &Setup,
        options: ResumeOptions,
    ) -> Result<Vec<String>, Error> {
        let (campaign, notes) = self.resume(opening.lineup.system(), setup, opening.suited_level, options)?;
        opening.campaign = campaign;
        opening.resumed = true;
        Ok(notes)
    }

    /// The saved campaign, and notes for the player. A campaign that has no party yet gets the one of `setup`.
    pub(crate) fn resume(
        &mut self,
        system: &dyn GameSystem,
        setup: &Setup,
        suited_level: u8,
        options: ResumeOptions,
    ) -> Result<(Campaign, Vec<String>), Error> {
        if !setup.gifts.is_empty() {
            return Err(Error::usage("--give cannot go with a save, which would keep the gift for good"));
        }
        let saved_party = self.party_of(system);
        let party_key = saved_party.map(|party| self.contents.key_of(party)).unwrap_or_default();
        let resumption = Resumption { save: self, system, setup, suited_level, party_key };

        let mut saved_party = saved_party.cloned();
        let mut campaign =
            Campaign { party: None, progress: self.contents.progress.clone(), storage: self.contents.storage.clone() };
        follow_renames(saved_party.as_mut(), &mut campaign.progress, system);

        let is_new_campaign = saved_party.is_none() || options.new_game_plus;
        let ready = match saved_party {
            Some(veterans) if options.new_game_plus => {
                let ready = resumption.new_game_plus(veterans, &campaign.progress)?;
                campaign = Campaign::default();
                ready
            }
            Some(party) => resumption.saved_party(party, &campaign.progress)?,
            None if options.new_game_plus => return Err(resumption.no_veterans().into()),
            None => resumption.new_party(&campaign.progress)?,
        };

        let mut notes = Vec::new();
        if let Some(party) = &ready.party {
            notes.extend(resumption.note_on_level(party, is_new_campaign));
        }
        if is_new_campaign && !options.new_game_plus {
            for ruleset in self.contents.parties().filter_map(|party| party.ruleset.as_ref()) {
                notes.push(format!("the save's party of the game `{ruleset}` is kept, but not in play"));
            }
        }
        notes.extend(ready.notes_on_roster);
        notes.extend(ready.notes);
        campaign.party = match ready.party {
            Some(party) if options.rest => resumption.rested(&party, &campaign.progress)?,
            None if options.rest => {
                return Err(Error::usage("this fight brings its own party, so there is none to rest"));
            }
            party => party,
        };
        self.set_aside = ready.set_aside;
        Ok((campaign, notes))
    }
}

impl Resumption<'_> {
    fn damaged(&self, fault: impl std::fmt::Display) -> Diagnostic {
        damaged(&self.save.path, format_args!("{}.{fault}", self.party_key))
    }

    fn no_veterans(&self) -> Diagnostic {
        refusal(&self.save.path, "has no party to start a New Game+ with")
    }

    fn new_party(&self, progress: &Progress) -> Result<Ready, Error> {
        let party = self.setup.read_party(|sheet| self.system.read_party(sheet, self.suited_level, Some(progress)))?;
        let set_aside = SetAside {
            party_tag: self.system.facts().party_tag.map(str::to_owned),
            known_heroes: self.system.usual_heroes(),
            ..SetAside::default()
        };
        Ok(Ready { party, set_aside, notes: Vec::new(), notes_on_roster: Vec::new() })
    }

    /// The part of a saved party that the loaded packs can play.
    fn saved_party(&self, saved: PartySheet, progress: &Progress) -> Result<Ready, Error> {
        let mut fitted = Fitted::new(saved, self.system);
        let mut party = None;
        // If every hero has gone, the game's usual heroes play, unless each of its fights brings its own.
        if !fitted.sheet.heroes.is_empty() || self.keeps_usual_party() {
            let read = self.system.read_party(&fitted.sheet, self.suited_level, Some(progress));
            party = read.map_err(|fault| self.damaged(fitted.as_saved(fault)))?;
        }
        if let Some(party) = &party {
            fitted.compare_with(party).map_err(|flaw| self.damaged(flaw))?;
        }
        let notes = notes_on_fit(&fitted, party.as_deref());
        let notes_on_roster = notes_on_roster(&fitted, party.as_deref());
        Ok(Ready { party, set_aside: fitted.set_aside, notes, notes_on_roster })
    }

    fn keeps_usual_party(&self) -> bool {
        matches!(self.system.new_party(&PartySheet::default(), self.suited_level), Ok(Some(_)))
    }

    /// The party of the set-up, whose heroes keep all that the `veterans` had learned, in play or not.
    fn new_game_plus(&self, veterans: PartySheet, saved_progress: &Progress) -> Result<Ready, Error> {
        // A damaged save is refused, not replaced.
        let before = self.saved_party(veterans.clone(), saved_progress)?;
        let playing = before.party.ok_or_else(|| self.no_veterans())?;

        let mut roster = PartySheet::default();
        for hero in &playing.heroes {
            roster.heroes.push(HeroSheet { name: hero.name.clone(), ..HeroSheet::default() });
        }
        let mut setup = self.setup.clone();
        // A party file, if the set-up has one, goes before this roster.
        setup.party = Some(roster);
        let progress = Progress::default();
        let fresh = setup.read_party(|sheet| self.system.read_party(sheet, self.suited_level, Some(&progress)))?;
        let mut sheet = fresh.ok_or_else(|| self.no_veterans())?.to_sheet();
        sheet.known_heroes = before.set_aside.known_heroes;

        let game: &dyn SaveQuestions = self.system;
        let new_level = sheet.heroes.iter().filter_map(|hero| hero.level).min();
        let mut unclaimed_seats: Vec<usize> = (0..sheet.heroes.len()).collect();
        let mut still_sitting_out = Vec::new();
        for (saved_seat, veteran) in veterans.heroes.into_iter().enumerate() {
            let HeroSheet { name, skills, arts, spells, .. } = veteran;
            let is_veteran = |seat: &usize| game.is_same(Thing::Hero, &sheet.heroes[*seat].name, &name);
            if let Some(index) = unclaimed_seats.iter().position(is_veteran) {
                add_learned(&mut sheet.heroes[unclaimed_seats.remove(index)], skills, arts, spells);
            } else if before.set_aside.heroes.iter().any(|(seat, _)| *seat == saved_seat) {
                let hero = HeroSheet { skills, arts, spells, ..HeroSheet::newcomer(name, new_level) };
                still_sitting_out.push((saved_seat, hero));
            } else {
                return Err(Error::usage(format!("the new party lacks {name}, whose skills or arts would be lost")));
            }
        }
        for (seat, hero) in still_sitting_out {
            sheet.heroes.insert(seat.min(sheet.heroes.len()), hero);
        }
        Ok(Ready { notes_on_roster: before.notes_on_roster, ..self.saved_party(sheet, &progress)? })
    }

    fn rested(&self, party: &KeptParty, progress: &Progress) -> Result<Option<KeptParty>, Error> {
        let mut sheet = party.to_sheet();
        sheet.rest();
        let rested = self.system.read_party(&sheet, self.suited_level, Some(progress));
        Ok(rested.map_err(|fault| self.damaged(fault))?)
    }

    fn note_on_level(&self, party: &PartySheet, is_new_campaign: bool) -> Option<String> {
        let path = self.save.path.display();
        let level = party.highest_level().unwrap_or(1);
        if is_new_campaign {
            let whereabouts =
                if self.save.path == Path::new(NAME_WITHOUT_FILE) { String::new() } else { format!(" in {path}") };
            return Some(format!("a new campaign begins at level {level}{whereabouts}"));
        }
        if !self.setup.describes_party() {
            return None;
        }
        let unused = if self.save.is_for_command_line { "--level and --party" } else { "`level` and `party`" };
        Some(format!("{unused} are not used: {path} has a party, of level {level}"))
    }
}

/// Tells the player who has joined the saved party, and who has not.
fn notes_on_roster(fitted: &Fitted, played: Option<&PartySheet>) -> Vec<String> {
    let mut notes = Vec::new();
    let heroes = played.map_or(&[][..], |party| &party.heroes);
    for hero in heroes.iter().skip(fitted.saved_hero_count()) {
        notes.push(format!("{} joins the party", hero.name));
    }
    for name in &fitted.passed_over {
        notes.push(format!(
            "{name} is not in this save's party; to have {name} join, take that name out of `known_heroes` once the save has been written"
        ));
    }
    notes
}

/// Tells the player how the belongings in play differ from the saved ones.
fn notes_on_fit(fitted: &Fitted, played: Option<&PartySheet>) -> Vec<String> {
    let mut notes = Vec::new();
    let heroes = played.map_or(&[][..], |party| &party.heroes);
    for piece in &fitted.new_gear {
        notes.push(format!("`equip` adds a new {piece}, since the party had none to spare"));
    }
    for (hero, belongings) in heroes.iter().zip(&fitted.set_aside.belongings) {
        for (stat, limited) in &belongings.limited_stats {
            let name = &hero.name;
            notes.push(format!("{name}'s {stat} is kept as {}, but plays as {}", limited.saved, limited.played));
        }
    }
    let names = fitted.set_aside.names();
    if !names.is_empty() {
        notes.push(format!("kept in the save, but not in play: {}", names.join(", ")));
    }
    notes
}
