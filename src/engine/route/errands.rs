//! The stops that have no fight: a shop, a hero who comes or goes, and a script.

use serde_json::{Value, json};

use super::Purchase;
use super::journey::{Happening, Journey};
use super::resolve::fault_at;
use crate::engine::camp::{Camp, Wearing};
use crate::engine::system::Ware;
use crate::engine::{Arena, Campaign, Error, HeroSheet, PartySheet, Progress, host_json};
use crate::script::CallbackId;

impl Journey<'_> {
    /// An error at the line of the stop in hand.
    fn refusal(&self, message: impl Into<String>) -> Error {
        fault_at(message, self.traveller.route.stops[self.visit.stop].place.as_ref()).into()
    }

    pub(super) fn buy(&mut self, camp: &mut Camp, purchases: &[Purchase]) -> Result<(), Error> {
        for purchase in purchases {
            let (bought, unaffordable) = camp.buy(&purchase.ware, purchase.count)?;
            self.tell(Happening::Bought { purchase, bought, unaffordable });
            self.wear(camp, &purchase.ware, bought, Wearing::UnlessPlainlyWorse)?;
        }
        Ok(())
    }

    /// Puts on up to `count` of a thing in the bag. Nobody can wear what is not gear.
    fn wear(&mut self, camp: &mut Camp, piece: &Ware, count: i64, wearing: Wearing) -> Result<(), Error> {
        for _ in 0..count {
            let Some(seat) = camp.wear_where_best(piece, wearing)? else { break };
            self.tell(Happening::Wore { hero: camp.system().hero_name(&camp.sheet().heroes[seat].name), piece });
        }
        Ok(())
    }

    /// Puts on the gear that the bag has gained since `before`, where that is better than what is worn.
    pub(super) fn wear_loot(&mut self, before: &Campaign) -> Result<(), Error> {
        let system = self.traveller.route.system();
        let Some((old_party, party)) = before.party.as_ref().zip(self.company.campaign.party.clone()) else {
            return Ok(());
        };
        for (item, count) in party.bag.iter().flatten() {
            let gained = count - old_party.bag.as_ref().and_then(|bag| bag.get(item)).unwrap_or(&0);
            if gained > 0
                && party.heroes.iter().any(|hero| system.slot_of(&hero.name, item).is_some())
                && let Ok(piece) = system.find_ware(item, None)
            {
                let mut camp = self.open_camp()?;
                self.wear(&mut camp, &piece, gained, Wearing::OnlyIfBetter)?;
                self.company.campaign = camp.leave();
            }
        }
        Ok(())
    }

    /// A hero who has left comes back as it was, unless `level` is given. A new one has the party's highest level.
    pub(super) fn join(&mut self, camp: &mut Camp, hero: &str, level: Option<u8>) -> Result<(), Error> {
        let Some(key) = self.traveller.stand_in_for(hero) else { return Ok(()) };
        let mut sheet = camp.sheet();
        if sheet.heroes.iter().any(|member| member.name == key) {
            return Err(self.refusal(format!("`{key}` is in the party already")));
        }
        let most_heroes = camp.system().max_heroes();
        if sheet.heroes.len() >= most_heroes {
            return Err(
                self.refusal(format!("the party has {most_heroes} heroes; have one `leave` before `{key}` joins"))
            );
        }
        let bench = &mut self.company.bench;
        let veteran = bench.iter().position(|benched| benched.name == key).map(|index| bench.remove(index));
        let newcomer = match veteran {
            Some(veteran) if level.is_none() => veteran,
            _ => {
                let level = level.or(sheet.highest_level()).map(i64::from);
                HeroSheet { name: key.to_owned(), level, ..HeroSheet::default() }
            }
        };
        sheet.heroes.push(newcomer);
        *camp = camp.with_party(&sheet)?;
        Ok(())
    }

    pub(super) fn leave(&mut self, camp: &mut Camp, hero: &str) -> Result<(), Error> {
        let Some(key) = self.traveller.stand_in_for(hero) else { return Ok(()) };
        let mut sheet = camp.sheet();
        let Some(seat) = sheet.heroes.iter().position(|member| member.name == key) else {
            return Err(self.refusal(format!("`{key}` is not in the party")));
        };
        if sheet.heroes.len() == 1 {
            // With another hero left out on purpose, the last one has to stay.
            if self.traveller.substitution.is_some() {
                return Ok(());
            }
            return Err(self.refusal(format!("`{key}` is the party's last hero; have another `join` first")));
        }
        self.company.bench.push(sheet.heroes.remove(seat));
        // The hero who leaves may be the only one who was standing.
        if sheet.heroes.iter().all(|member| member.hp == Some(0)) {
            sheet.heroes[0].hp = Some(1);
        }
        *camp = camp.with_party(&sheet)?;
        Ok(())
    }

    /// Gives `callback` the party's sheet, with the campaign's `progress`, and keeps what it makes of them.
    pub(super) fn run(&mut self, camp: Camp, callback: CallbackId) -> Result<Camp, Error> {
        let route = &self.traveller.route;
        let before = with_own_keys_bare(camp.sheet(), route.game.world().main.as_deref());
        let mut campaign = camp.leave();
        let mut table = json!(before);
        table["progress"] = json!(campaign.progress);

        let ruleset = route.system().facts().ruleset;
        let scripts =
            Arena::standalone_scripts(&route.game, ruleset, &campaign.storage, self.traveller.cancel().clone());
        let edited = scripts.edit_party(callback, &table, &mut self.dice);
        let edited = edited.map_err(|fault| route.game.program().library.diagnose(&fault))?;
        campaign.storage = (*scripts.storage()).clone();
        drop(scripts);

        let unreadable = |fault: String| self.refusal(format!("`run` has left a party that cannot be read: {fault}"));
        let (mut sheet, progress) = read_table(edited).map_err(unreadable)?;
        campaign.progress = progress;
        follow_new_levels(&before, &mut sheet);
        let camp = self.traveller.open_camp(campaign)?;
        camp.with_party(&sheet).map_err(|error| self.refusal(format!("after `run`, {}", error.brief())))
    }
}

/// A sheet may have a pack's items as `pack:key`, and the pack's own scripts know them as `key`.
fn with_own_keys_bare(mut sheet: PartySheet, pack: Option<&str>) -> PartySheet {
    let prefix = format!("{}:", pack.unwrap_or_default());
    let bare = |(item, count): (String, i64)| (item.strip_prefix(&prefix).unwrap_or(&item).to_owned(), count);
    sheet.bag = sheet.bag.map(|bag| bag.into_iter().map(bare).collect());
    sheet
}

/// Rounds each figure down, as the API does. A hero's `data` is the scripts' own.
fn round_down(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                round_down(item);
            }
        }
        Value::Object(fields) => {
            for (_, field) in fields.iter_mut().filter(|(key, _)| *key != "data") {
                round_down(field);
            }
        }
        Value::Number(number) if number.is_f64() => *value = json!(number.as_f64().map(|figure| figure.floor() as i64)),
        _ => {}
    }
}

fn read_table(mut table: Value) -> Result<(PartySheet, Progress), String> {
    round_down(&mut table);
    let progress = table.as_object_mut().and_then(|keys| keys.shift_remove("progress")).unwrap_or(json!({}));
    let progress = host_json::read(progress).map_err(|fault| format!("progress: {fault}"))?;
    Ok((host_json::read(table)?, progress))
}

/// A hero whose `level` a script has changed, or the party's, gets that level's figures, but for those that the script
/// changed too.
fn follow_new_levels(before: &PartySheet, sheet: &mut PartySheet) {
    for hero in &mut sheet.heroes {
        let Some(old) = before.heroes.iter().find(|old| old.name == hero.name) else { continue };
        if hero.level == old.level {
            hero.level = sheet.level.or(old.level);
        }
        if hero.level == old.level {
            continue;
        }
        hero.stats.retain(|stat, value| old.stats.get(stat) != Some(value));
        for (figure, old_figure) in [(&mut hero.exp, old.exp), (&mut hero.hp, old.hp), (&mut hero.mp, old.mp)] {
            figure.take_if(|value| Some(*value) == old_figure);
        }
    }
}
