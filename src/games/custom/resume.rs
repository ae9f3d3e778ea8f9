//! Playing on from a save: its party, a rest, and New Game+.

use super::CustomGame;
use crate::battle::MAX_POINTS;
use crate::engine::save::{Absent, Belongings, ResumeOptions, ResumeRequest, Resumed};
use crate::engine::system::GameSystem;
use crate::engine::{Campaign, Error, HeroSheet, PartySheet};

impl CustomGame {
    pub(super) fn resume_campaign(&self, mut campaign: Campaign, request: &ResumeRequest) -> Result<Resumed, Error> {
        let ResumeRequest { setup, suited_level, options, .. } = *request;
        let mut saved = campaign.party.take().as_deref().cloned();
        if options.new_game_plus {
            let veterans = saved.ok_or_else(|| request.refusal("has no party to start a New Game+ with"))?;
            (saved, campaign) = (Some(self.new_game_plus(veterans, request)?), Campaign::default());
        }
        let is_new = saved.is_none() || options.new_game_plus;
        let sheet = match saved {
            None => setup.read_party(|it| self.read_party(it, suited_level, None))?.as_deref().cloned(),
            saved => saved,
        };
        let Some(mut sheet) = sheet else {
            if options != ResumeOptions::default() {
                return Err(Error::usage("this fight brings its own party, so there is none to rest"));
            }
            return Ok(Resumed { campaign, ..Resumed::default() });
        };
        let absent = self.take_absent(&mut sheet);
        for hero in sheet.heroes.iter_mut().filter(|_| options.rest) {
            (hero.hp, hero.mp) = (Some(MAX_POINTS), Some(MAX_POINTS));
        }
        let party = self.party_of(&sheet, None).map_err(|fault| request.damaged(format_args!("party.{fault}")))?;
        let sheet = self.sheet_of(&party);
        let notes = Vec::from_iter(request.note(is_new, sheet.highest_level().unwrap_or(1)));
        Ok(Resumed { campaign: Campaign { party: Some(sheet.into()), ..campaign }, absent, notes })
    }

    /// Takes out whatever the loaded packs do not declare.
    fn take_absent(&self, sheet: &mut PartySheet) -> Absent {
        let rules = self.rules();
        let bag = sheet.bag.get_or_insert_default().extract_if(.., |item, _| rules.check_item(item).is_err()).collect();
        let heroes = sheet.heroes.iter_mut().map(|hero| Belongings {
            gear: hero.gear.get_or_insert_default().extract_if(.., |name| rules.find_gear(name).is_err()).collect(),
            skills: hero.skills.extract_if(.., |name| rules.check_skill(name).is_err()).collect(),
            ..Belongings::default()
        });
        Absent { bag, heroes: heroes.collect() }
    }

    /// The party of the set-up, whose heroes keep the skills that they had learned.
    fn new_game_plus(&self, veterans: PartySheet, request: &ResumeRequest) -> Result<PartySheet, Error> {
        let roster = veterans.heroes.iter().map(|hero| HeroSheet { name: hero.name.clone(), ..HeroSheet::default() });
        let mut setup = request.setup.clone();
        setup.party = Some(PartySheet { heroes: roster.collect(), ..PartySheet::default() });
        let mut sheet =
            setup.read_party(|it| self.read_party(it, request.suited_level, None))?.unwrap_or_default().to_sheet();
        for veteran in veterans.heroes {
            let hero = sheet.heroes.iter_mut().find(|hero| hero.name == veteran.name);
            let lost = || Error::usage(format!("the new party lacks {}, whose skills would be lost", veteran.name));
            hero.ok_or_else(lost)?.skills.extend(veteran.skills);
        }
        Ok(sheet)
    }
}
