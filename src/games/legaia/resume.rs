//! Playing on from a save: its party, a rest, and New Game+.

use super::party::sheet_of;
use super::{Legaia, absent};
use crate::engine::save::{Absent, ResumeRequest, Resumed};
use crate::engine::{Campaign, Error, HeroSheet, PartySheet, Progress};
use crate::games::legaia::rules::{Named, Party, Who};

pub(super) fn resume(legaia: &Legaia, mut campaign: Campaign, request: &ResumeRequest) -> Result<Resumed, Error> {
    let ResumeRequest { setup, suited_level, options, .. } = *request;
    let is_new = options.new_game_plus || campaign.party.is_none();
    if options.new_game_plus {
        campaign = Campaign { party: Some(new_game_plus(legaia, campaign, request)?.into()), ..Campaign::default() };
    }
    let progress = &campaign.progress;
    let (mut party, absent) = match &campaign.party {
        Some(sheet) => saved_party(legaia, sheet, progress, request)?,
        None => (setup.read_party(|sheet| legaia.party_of(sheet, suited_level, Some(progress)))?, Absent::default()),
    };
    if options.rest {
        party.heroes.iter_mut().for_each(|hero| hero.rest(&legaia.content));
    }
    let notes = Vec::from_iter(request.note(is_new, party.highest_level()));
    Ok(Resumed {
        campaign: Campaign { party: Some(sheet_of(&legaia.content, &party).into()), ..campaign },
        absent,
        notes,
    })
}

/// The part of a saved party that the loaded packs can play, and the rest.
fn saved_party(
    legaia: &Legaia,
    saved: &PartySheet,
    progress: &Progress,
    request: &ResumeRequest,
) -> Result<(Party, Absent), Error> {
    let mut sheet = saved.clone();
    let absent = absent::take_from(&mut sheet, legaia);
    let party = legaia.party_of(&sheet, 1, Some(progress));
    Ok((party.map_err(|fault| request.damaged(format_args!("party.{fault}")))?, absent))
}

/// The party of the set-up, whose heroes keep the arts and spells that they had learned.
fn new_game_plus(legaia: &Legaia, saved: Campaign, request: &ResumeRequest) -> Result<PartySheet, Error> {
    let veterans = saved.party.ok_or_else(|| request.refusal("has no party to start a New Game+ with"))?.to_sheet();
    // A damaged save is refused, not replaced.
    saved_party(legaia, &veterans, &saved.progress, request)?;
    let roster = veterans.heroes.iter().map(|hero| HeroSheet { name: hero.name.clone(), ..HeroSheet::default() });
    let mut setup = request.setup.clone();
    setup.party = Some(PartySheet { heroes: roster.collect(), ..PartySheet::default() });
    let party = setup.read_party(|sheet| legaia.party_of(sheet, request.suited_level, Some(&Progress::default())))?;
    let mut sheet = sheet_of(&legaia.content, &party);
    for veteran in veterans.heroes {
        let Some(hero) = sheet.heroes.iter_mut().find(|hero| Who::find(&hero.name) == Who::find(&veteran.name)) else {
            return Err(Error::usage(format!("the new party lacks {}, whose arts would be lost", veteran.name)));
        };
        hero.arts.get_or_insert_default().extend(veteran.arts.unwrap_or_default());
        // Of two entries for one spell the first counts, so the veteran's level wins.
        hero.spells.get_or_insert_default().splice(..0, veteran.spells.unwrap_or_default());
    }
    Ok(sheet)
}
