//! Who takes which seat and when: the opening line-up, waves and summons.

use std::sync::Arc;

use super::{Actor, ActorId, Battle, Event, FaultResult, Hook, Milestone, STAT_SLOTS, Side, Template};

/// More than 16 full waves with summons could bring.
const MAX_ACTORS: usize = 2000;

#[derive(Clone, Debug)]
pub(crate) struct Wave {
    pub(crate) monsters: Vec<Template>,
    /// With no refill, the wave arrives together, once the field is clear.
    pub(crate) refill: Option<Refill>,
}

/// A wave that sends `count` monsters in all, one at a time, whenever fewer than `max_standing` stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refill {
    pub(crate) count: usize,
    pub(crate) max_standing: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WaveProgress {
    /// The number of the latest wave to begin, from 1.
    current: usize,
    /// The index of the first wave with monsters still to send.
    next: usize,
    /// How many monsters that wave has sent.
    sent: usize,
}

/// Whether any monster stands, as the next waves are considered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Contested,
    Cleared,
}

/// An actor as it was on arrival. The `arrive` event is written later, when the actor may have changed.
pub(super) struct Arrival {
    pub(super) renamed: Option<Arc<str>>,
    pub(super) hp: i64,
    pub(super) max_hp: i64,
    pub(super) stats: [i64; STAT_SLOTS],
}

impl Battle {
    /// Seats the opening line-up.
    pub(crate) fn begin(&mut self) -> FaultResult {
        let config = self.config.clone();
        self.waves = WaveProgress { current: 1, next: 1, sent: 0 };
        // Everyone is seated before any hook runs, so that `on_arrive` can see the whole line-up.
        for (seat, hero) in config.party.iter().enumerate() {
            self.seat(*hero, Side::Party, seat)?;
        }
        if let Some(opening_wave) = config.waves.first() {
            for (seat, monster) in opening_wave.monsters.iter().enumerate() {
                self.seat(*monster, Side::Monsters, seat)?;
            }
        }
        self.announce_arrivals()?;
        self.rules.clone().begin(self)?;
        self.announce(Milestone::BattleStart)?;
        self.settle()
    }

    /// The number of the latest wave to begin, from 1.
    pub(crate) fn wave(&self) -> usize {
        self.waves.current
    }

    /// Makes a new actor and seats it, without yet announcing it.
    pub(super) fn seat(&mut self, template: Template, side: Side, seat: usize) -> FaultResult<ActorId> {
        if self.actors.len() >= MAX_ACTORS {
            return Err(format!("past the limit of {MAX_ACTORS} actors in one fight").into());
        }
        let actor = ActorId(self.actors.len() as u16);
        self.actors.push(self.rules.create_actor(self, template, side));
        let key = self.key(actor);
        let earlier_twins = (0..actor.0).filter(|earlier| self.key(ActorId(*earlier)) == key).count();
        self[actor].duplicate_index = earlier_twins as u16;
        if self.is_explained() {
            self.begin_stat_history(actor);
        }
        self.occupy(actor, seat);
        self.refresh_interest(actor);
        Ok(actor)
    }

    fn occupy(&mut self, actor: ActorId, seat: usize) {
        let side = self[actor].side as usize;
        if let Some(&previous_holder) = self.seats[side].get(seat) {
            self[previous_holder].gone = true;
            self.seats[side][seat] = actor;
        } else {
            self.seats[side].push(actor);
        }
        self[actor].seat = seat;
        self[actor].gone = false;
    }

    /// Runs `on_arrive` and records the arrival of everyone seated but not yet announced.
    pub(super) fn announce_arrivals(&mut self) -> FaultResult {
        // A summon from inside `on_arrive` waits for this loop, so arrivals are announced in order.
        if self.announcing_arrivals {
            return Ok(());
        }
        self.announcing_arrivals = true;
        while self.arrivals.len() < self.actors.len() {
            let actor = ActorId(self.arrivals.len() as u16);
            self.ask(actor, Hook::OnArrive, (), |hooks, battle| hooks.on_arrive(battle, actor))?;
            let Actor { ref renamed, hp, max_hp, stats, .. } = self[actor];
            self.arrivals.push(Arrival { renamed: renamed.clone(), hp, max_hp, stats });
            self.emit(Event::Arrive(actor));
        }
        self.announcing_arrivals = false;
        Ok(())
    }

    /// Whether `actor`'s `arrive` event is still to be recorded.
    pub(super) fn is_arriving(&self, actor: ActorId) -> bool {
        actor.index() >= self.arrivals.len()
    }

    /// The lowest monster seat, of the first `among`, where nobody stands.
    fn free_seat(&self, among: usize) -> Option<usize> {
        let seats = self.seats(Side::Monsters);
        (0..among).find(|seat| seats.get(*seat).is_none_or(|holder| !self.is_standing(*holder)))
    }

    /// Finds a seat for a fallen monster whose own was taken; `false` if no seat is free.
    pub(super) fn reseat(&mut self, actor: ActorId) -> bool {
        let Some(seat) = self.free_seat(self.rules.vocabulary().monster_seats) else { return false };
        self.occupy(actor, seat);
        true
    }

    /// Seats a monster at once, if a seat is free and the fight is not decided.
    pub(crate) fn summon(&mut self, monster: Template) -> FaultResult<Option<ActorId>> {
        if self.decided.is_some() {
            return Ok(None);
        }
        let Some(seat) = self.free_seat(self.rules.vocabulary().monster_seats) else { return Ok(None) };
        let actor = self.seat(monster, Side::Monsters, seat)?;
        self.announce_arrivals()?;
        Ok(Some(actor))
    }

    /// Seats another of `monster`'s kind, with its HP, if a seat has never been filled.
    pub(crate) fn divide(&mut self, monster: ActorId) -> FaultResult<Option<ActorId>> {
        let seat = self.seats(Side::Monsters).len();
        if self[monster].side != Side::Monsters || seat >= self.rules.vocabulary().monster_seats {
            return Ok(None);
        }
        let copy = self.seat(self[monster].template, Side::Monsters, seat)?;
        self[copy].hp = self[monster].hp.min(self[copy].max_hp);
        self.announce_arrivals()?;
        Ok(Some(copy))
    }

    /// Seats a monster before initiative or when this turn ends, unless `summoner` has fallen by then.
    pub fn summon_later(&mut self, summoner: ActorId, monster: Template) {
        if self.is_standing(summoner) {
            self.summons.push((summoner, monster));
        }
    }

    pub(super) fn seat_summons(&mut self) -> FaultResult {
        while !self.summons.is_empty() {
            let (_, monster) = self.summons.remove(0);
            self.summon(monster)?;
        }
        Ok(())
    }

    /// Brings in whatever the waves have due.
    pub(super) fn send_waves(&mut self, mut field: Field) -> FaultResult {
        if self.waves.next >= self.config.waves.len() {
            return Ok(());
        }
        let config = self.config.clone();
        while let Some(wave) = config.waves.get(self.waves.next) {
            match wave.refill {
                Some(refill) => {
                    let has_sent_all = self.send_refill(wave, refill)?;
                    if !has_sent_all {
                        break;
                    }
                    field = Field::Contested;
                }
                None if field == Field::Cleared => return self.send_together(wave),
                None => break,
            }
        }
        Ok(())
    }

    fn send_together(&mut self, wave: &Wave) -> FaultResult {
        self.open_wave();
        self.waves.next += 1;
        for (seat, monster) in wave.monsters.iter().enumerate() {
            self.seat(*monster, Side::Monsters, seat)?;
        }
        self.announce_arrivals()?;
        self.announce(Milestone::Wave)
    }

    /// Fills free seats from a refill wave; `true` once it has sent its count.
    fn send_refill(&mut self, wave: &Wave, refill: Refill) -> FaultResult<bool> {
        let is_opening = self.waves.sent == 0;
        for monster in wave.monsters.iter().cycle().take(refill.count).skip(self.waves.sent) {
            if self.standing(Side::Monsters).count() >= refill.max_standing {
                break;
            }
            let Some(seat) = self.free_seat(refill.max_standing) else { break };
            if self.waves.sent == 0 {
                self.open_wave();
            }
            self.waves.sent += 1;
            self.seat(*monster, Side::Monsters, seat)?;
        }
        self.announce_arrivals()?;
        if is_opening && self.waves.sent > 0 {
            self.announce(Milestone::Wave)?;
        }
        let has_sent_all = self.waves.sent >= refill.count;
        if has_sent_all {
            self.waves.next += 1;
            self.waves.sent = 0;
        }
        Ok(has_sent_all)
    }

    fn open_wave(&mut self) {
        self.waves.current = self.waves.next + 1;
        self.emit(Event::Wave { wave: self.waves.current });
    }
}
