//! Who takes which seat and when: the opening line-up, waves and summons.

use std::sync::Arc;

use super::{Actor, ActorId, Battle, Event, FaultResult, Hook, Milestone, STAT_SLOTS, Side, Template};

/// More than 16 full waves with summons could bring.
const MAX_ACTORS: usize = 2000;

#[derive(Clone, Debug)]
pub(crate) struct Wave {
    pub(crate) monsters: Vec<Template>,
    /// Without it the wave arrives together, once the field is clear.
    pub(crate) refill: Option<Refill>,
}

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
    sent: usize,
}

/// What an `arrive` event says of an actor that may have changed since.
pub(super) struct Arrival {
    pub(super) renamed: Option<Arc<str>>,
    pub(super) hp: i64,
    pub(super) max_hp: i64,
    pub(super) stats: [i64; STAT_SLOTS],
}

impl Battle {
    /// Seats the opening line-up.
    pub(crate) fn begin(&mut self) -> FaultResult {
        let setting = self.config.clone();
        self.actors.reserve(8);
        self.arrivals.reserve(8);
        self.aimed_actions.reserve(64);
        self.events.reserve(192);
        self.waves = WaveProgress { current: 1, next: 1, sent: 0 };
        let party = setting.party.iter().map(|hero| (*hero, Side::Party));
        let monsters = setting.waves.iter().take(1).flat_map(|wave| &wave.monsters);
        // Everyone is seated before any hook runs, so that `on_arrive` can see the whole line-up.
        for (template, side) in party.chain(monsters.map(|monster| (*monster, Side::Monsters))) {
            self.seat(template, side, self.seats(side).len())?;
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

    fn seat(&mut self, template: Template, side: Side, seat: usize) -> FaultResult<ActorId> {
        if self.actors.len() >= MAX_ACTORS {
            return Err(format!("past the limit of {MAX_ACTORS} actors in one fight").into());
        }
        let actor = ActorId(self.actors.len() as u16);
        self.actors.push(self.rules.create_actor(self, template, side));
        let key = self.key(actor);
        self[actor].duplicate_index = (0..actor.0).filter(|earlier| self.key(ActorId(*earlier)) == key).count() as u16;
        self.occupy(actor, seat);
        self.refresh_interest(actor);
        Ok(actor)
    }

    fn occupy(&mut self, actor: ActorId, seat: usize) {
        let seats = &mut self.seats[self.actors[actor.index()].side as usize];
        match seats.get_mut(seat) {
            Some(holder) => self.actors[std::mem::replace(holder, actor).index()].gone = true,
            None => seats.push(actor),
        }
        self[actor].seat = seat;
        self[actor].gone = false;
    }

    /// Runs `on_arrive` and records the arrival of everyone seated but not yet announced.
    fn announce_arrivals(&mut self) -> FaultResult {
        // A summon from inside `on_arrive` waits for this loop, so arrivals are announced in order.
        if std::mem::replace(&mut self.announcing_arrivals, true) {
            return Ok(());
        }
        while self.arrivals.len() < self.actors.len() {
            let actor = ActorId(self.arrivals.len() as u16);
            self.ask(actor, Hook::OnArrive, (), |hooks, battle| hooks.on_arrive(battle, actor))?;
            let Actor { ref renamed, hp, max_hp, stats, .. } = self[actor];
            self.arrivals.push(Arrival { renamed: renamed.clone(), hp, max_hp, stats });
            self.emit_with(|| Event::Arrive(actor));
        }
        self.announcing_arrivals = false;
        Ok(())
    }

    pub(super) fn is_arriving(&self, actor: ActorId) -> bool {
        actor.index() >= self.arrivals.len()
    }

    /// The lowest monster seat, of the first `among`, where nobody stands.
    fn free_seat(&self, among: usize) -> Option<usize> {
        let seats = self.seats(Side::Monsters);
        (0..among).find(|seat| seats.get(*seat).is_none_or(|holder| !self.is_standing(*holder)))
    }

    /// Finds a seat for a fallen monster whose own was taken.
    pub(super) fn reseat(&mut self, actor: ActorId) -> bool {
        self.free_seat(self.rules.vocabulary().monster_seats).map(|seat| self.occupy(actor, seat)).is_some()
    }

    /// Seats a monster at once, if a seat is free and the fight is not decided.
    pub(crate) fn summon(&mut self, monster: Template) -> FaultResult<Option<ActorId>> {
        let seat = self.free_seat(self.rules.vocabulary().monster_seats).filter(|_| self.decided.is_none());
        let actor = seat.map(|seat| self.seat(monster, Side::Monsters, seat)).transpose()?;
        self.announce_arrivals()?;
        Ok(actor)
    }

    /// Seats another of `monster`'s kind, with its HP, if a seat has never been filled.
    pub(crate) fn divide(&mut self, monster: ActorId) -> FaultResult<Option<ActorId>> {
        let seat = self.seats(Side::Monsters).len();
        if self[monster].side != Side::Monsters || seat >= self.rules.vocabulary().monster_seats {
            return Ok(None);
        }
        let copy = self.seat(self[monster].template, Side::Monsters, seat)?;
        self[copy].hp = self[monster].hp.min(self[copy].max_hp);
        self.announce_arrivals().map(|()| Some(copy))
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

    /// Brings in whatever the waves have due. `wiped` says that no monster stands.
    pub(super) fn send_waves(&mut self, mut wiped: bool) -> FaultResult {
        if self.waves.next >= self.config.waves.len() {
            return Ok(());
        }
        let setting = self.config.clone();
        while let Some(wave) = setting.waves.get(self.waves.next) {
            match wave.refill {
                Some(refill) if self.send_refill(wave, refill)? => wiped = false,
                None if wiped => return self.send_together(wave),
                _ => break,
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
        let opening = self.waves.sent == 0;
        for monster in wave.monsters.iter().cycle().take(refill.count).skip(self.waves.sent) {
            let has_room = self.standing(Side::Monsters).count() < refill.max_standing;
            let Some(seat) = self.free_seat(refill.max_standing).filter(|_| has_room) else { break };
            if self.waves.sent == 0 {
                self.open_wave();
            }
            self.waves.sent += 1;
            self.seat(*monster, Side::Monsters, seat)?;
        }
        self.announce_arrivals()?;
        if opening && self.waves.sent > 0 {
            self.announce(Milestone::Wave)?;
        }
        let spent = self.waves.sent >= refill.count;
        if spent {
            self.waves.next += 1;
            self.waves.sent = 0;
        }
        Ok(spent)
    }

    fn open_wave(&mut self) {
        self.waves.current = self.waves.next + 1;
        self.emit(Event::Wave { wave: self.waves.current });
    }
}
