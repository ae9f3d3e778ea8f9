//! The state of one fight, and ways to look at it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::buffers::Buffers;
use super::seating::{Arrival, WaveProgress};
use super::sight::Sightings;
use super::{
    Action, Actor, ActorId, AimedAction, AimedActionId, Dice, DrawRule, Event, Explanations, FaultResult, HitCause,
    Hooks, Logged, MoveRules, OrderTiming, Outcome, Ruleset, Side, Status, StatusModifier, Statuses, Streams,
    TargetRule, Targets, Template, Vocabulary, Wave, actor_title,
};

const MAX_EVENTS: usize = 200_000;

/// Who fights, and the names that scripts add to the game. A config is the same for every seed.
#[derive(Clone, Debug, Default)]
pub(crate) struct BattleConfig {
    pub(crate) party: Vec<Template>,
    /// The opening line-up first.
    pub(crate) waves: Vec<Wave>,
    /// The name of each [`super::Status`].
    pub(crate) statuses: Arc<[String]>,
    /// The statuses whose holders lose their turns.
    pub(crate) helpless: Statuses,
    /// The statuses whose holders draw their enemies' aim.
    pub(crate) taunting: Statuses,
    /// The statuses that end when their holder loses HP to anything but a status.
    pub(crate) ending_on_damage: Statuses,
    /// A status that ends as its holder's next turn comes, whether or not the holder can use the turn.
    pub(crate) ending_at_turn: Option<Status>,
    /// Each status that stacks, with its most stacks.
    pub(crate) stack_limits: Arc<[(Status, u8)]>,
    pub(crate) modifiers: Arc<[StatusModifier]>,
    pub(crate) moves: Arc<[MoveRules]>,
    /// How [`Battle::roll`] draws.
    pub(crate) draw_rule: DrawRule,
}

/// One fight in progress, as [`Hooks`] see it.
pub struct Battle {
    /// A copy of [`Vocabulary::incapacitating`].
    incapacitating: Statuses,
    /// The incapacitating statuses, and the statuses whose holders lose their turns.
    pub(super) disabling: Statuses,
    /// Everyone who ever took a seat, by [`ActorId`].
    pub(crate) actors: Vec<Actor>,
    /// The holder of each seat, by [`Side`].
    pub(super) seats: [Vec<ActorId>; 2],
    pub(crate) explanations: Option<Box<Explanations>>,
    pub(crate) round: u32,
    /// The fallen actor whose last attack is resolving.
    pub(super) last_attacker: Option<ActorId>,
    /// The outcome, which may be decided while an action is still resolving.
    pub(super) decided: Option<Outcome>,
    /// The fight was won because no monster was left standing, and not because a script said so.
    pub(super) is_won_by_empty_field: bool,
    /// The outcome is decided, and nothing more will be played.
    pub(super) is_over: bool,
    /// The party is between fights, with no monster to beat.
    pub(crate) is_in_field: bool,
    /// A copy of [`Vocabulary::timing`].
    pub(super) timing: OrderTiming,
    pub(crate) streams: Streams,
    pub(crate) rules: Rc<dyn Ruleset>,
    pub(super) hooks: Rc<dyn Hooks>,
    pub(crate) config: Rc<BattleConfig>,
    /// By [`ActorId`], for each actor whose `arrive` event has been recorded.
    pub(super) arrivals: Vec<Arrival>,
    pub(super) waves: WaveProgress,
    /// The monsters that wait for a seat, each after its summoner.
    pub(super) summons: Vec<(ActorId, Template)>,
    /// Milliseconds on the ruleset's clock, if it has one.
    pub(crate) time: i64,
    /// Steps taken since the round opened.
    pub(super) step: u32,
    /// The hero whose turn has come but who has no order yet.
    pub(super) awaiting_order: Option<ActorId>,
    pub(super) extra_turns: VecDeque<ActorId>,
    pub(super) reactions: VecDeque<(ActorId, Action)>,
    /// Extra turns and reactions since the ruleset last gave a turn.
    pub(super) bonus_actions: u32,
    /// The action in progress.
    pub(super) resolving: Option<AimedActionId>,
    /// The actor whose `on_lethal` or `on_down` is running.
    pub(super) falling: Option<ActorId>,
    /// What the ruleset's hits are put down to.
    pub(super) hit_cause: HitCause,
    pub(super) announcing_arrivals: bool,
    /// The name of the handler that has just cancelled the action in progress.
    pub(crate) cancelled_by: Option<Rc<str>>,
    pub(crate) aimed_actions: Vec<AimedAction>,
    /// The actions that were chosen and could not be aimed or paid for. No event names them.
    pub(crate) unplayed_actions: Vec<AimedAction>,
    pub(crate) events: Vec<Logged>,
    /// Brought up to date only when a player asks.
    pub(super) sightings: RefCell<Sightings>,
}

impl Index<ActorId> for Battle {
    type Output = Actor;

    fn index(&self, actor: ActorId) -> &Actor {
        &self.actors[actor.index()]
    }
}

impl IndexMut<ActorId> for Battle {
    fn index_mut(&mut self, actor: ActorId) -> &mut Actor {
        &mut self.actors[actor.index()]
    }
}

impl Battle {
    /// A battle with no actors; [`Battle::begin`] seats the opening line-up.
    pub(crate) fn new(
        rules: Rc<dyn Ruleset>,
        hooks: Rc<dyn Hooks>,
        config: Rc<BattleConfig>,
        streams: Streams,
    ) -> Self {
        let Vocabulary { incapacitating, helpless, timing, .. } = *rules.vocabulary();
        let Buffers { actors, arrivals, seats, aimed_actions, events } = Buffers::take();
        Battle {
            incapacitating,
            disabling: incapacitating.union(helpless).union(config.helpless),
            timing,
            rules,
            hooks,
            config,
            streams,
            actors,
            arrivals,
            announcing_arrivals: false,
            seats,
            waves: WaveProgress::default(),
            summons: Vec::new(),
            round: 0,
            step: 0,
            time: 0,
            awaiting_order: None,
            extra_turns: VecDeque::new(),
            reactions: VecDeque::new(),
            bonus_actions: 0,
            resolving: None,
            hit_cause: HitCause::Action,
            falling: None,
            last_attacker: None,
            cancelled_by: None,
            decided: None,
            is_won_by_empty_field: false,
            is_over: false,
            is_in_field: false,
            aimed_actions,
            unplayed_actions: Vec::new(),
            events,
            explanations: None,
            sightings: RefCell::default(),
        }
    }

    /// The battle stream.
    pub(crate) fn dice(&mut self) -> &mut Dice {
        &mut self.streams.battle
    }

    /// A number from 0 to `n - 1` from the battle stream, drawn as the game draws: the remainder of one draw, or
    /// under a Lua ruleset without bias.
    pub fn roll(&mut self, n: i64) -> i64 {
        self.config.draw_rule.below(&mut self.streams.battle, n)
    }

    /// As [`Battle::roll`], except that an `n` beyond the range of one draw is rolled without bias in every game.
    pub(crate) fn roll_whole_range(&mut self, n: i64) -> i64 {
        self.config.draw_rule.reaching(n).below(&mut self.streams.battle, n)
    }

    /// The round in progress, from 1.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// An actor's HP, and its maximum.
    pub fn hp(&self, actor: ActorId) -> (i64, i64) {
        (self[actor].hp, self[actor].max_hp)
    }

    /// As [`Battle::hp`], but without what the end of the fight has brought, such as a new level. Reports use this.
    pub(crate) fn fighting_hp(&self, actor: ActorId) -> (i64, i64) {
        self[actor].hp_at_end.unwrap_or(self.hp(actor))
    }

    /// The key of the hero or monster that an actor was made from.
    pub fn key(&self, actor: ActorId) -> &str {
        self.rules.key(self[actor].template)
    }

    pub(crate) fn name(&self, actor: ActorId) -> &str {
        self[actor].renamed.as_deref().unwrap_or_else(|| self.rules.name(self[actor].template))
    }

    /// An actor's name, with the `#2` of its id if the id has one.
    pub(crate) fn title(&self, actor: ActorId) -> String {
        actor_title(&self.borrowed_id(actor), self.name(actor))
    }

    /// An actor's key. Later actors with that key add `#2`, `#3` and so on.
    pub(crate) fn id(&self, actor: ActorId) -> String {
        self.borrowed_id(actor).into_owned()
    }

    pub(crate) fn borrowed_id(&self, actor: ActorId) -> Cow<'_, str> {
        let key = self.key(actor);
        match self[actor].duplicate_index {
            0 => key.into(),
            earlier => format!("{key}#{}", earlier + 1).into(),
        }
    }

    /// The actor with this id.
    pub(crate) fn find(&self, id: &str) -> Option<ActorId> {
        let (key, duplicate_index) = match id.rsplit_once('#') {
            Some((key, number)) => {
                let number: usize = number.parse().ok()?;
                (key, number.checked_sub(1)?)
            }
            None => (id, 0),
        };
        self.everyone().filter(|actor| self.key(*actor) == key).nth(duplicate_index)
    }

    /// The actor with this id, or a message that suggests the nearest id.
    pub(crate) fn require(&self, id: &str) -> Result<ActorId, String> {
        self.find(id).ok_or_else(|| crate::text::unknown("actor", id, self.everyone().map(|actor| self.id(actor))))
    }

    /// An actor as plain data.
    pub(crate) fn actor_value(&self, actor: ActorId) -> Value {
        Value::from_iter([("$actor", self.id(actor))])
    }

    /// Everyone who ever took a seat, in order of arrival.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len() as u16).map(ActorId)
    }

    /// A side's filled seats in order, the fallen included.
    pub(crate) fn seats(&self, side: Side) -> &[ActorId] {
        &self.seats[side as usize]
    }

    /// Those on the field in seat order, the party first and the fallen included.
    pub(crate) fn seated(&self) -> impl Iterator<Item = ActorId> {
        Side::BOTH.into_iter().flat_map(|side| self.seats(side)).copied()
    }

    /// Whether an actor is still in the fight.
    #[inline]
    pub fn is_standing(&self, actor: ActorId) -> bool {
        self[actor].living() && !self.is_incapacitated(actor)
    }

    #[inline]
    pub(super) fn is_incapacitated(&self, actor: ActorId) -> bool {
        self[actor].statuses.intersects(self.incapacitating)
    }

    /// A side's standing actors in seat order.
    pub fn standing(&self, side: Side) -> impl Iterator<Item = ActorId> + Clone {
        self.seats(side).iter().copied().filter(|actor| self.is_standing(*actor))
    }

    pub(crate) fn living(&self, side: Side) -> impl Iterator<Item = ActorId> + Clone {
        self.seats(side).iter().copied().filter(|actor| self[*actor].living())
    }

    /// How many of a side's actors, of all that ever arrived, no longer stand.
    pub fn fallen(&self, side: Side) -> usize {
        self.everyone().filter(|actor| self[*actor].side == side && !self.is_standing(*actor)).count()
    }

    /// Those of `side` who stand and are not hidden.
    pub(crate) fn targetable(&self, side: Side) -> Targets {
        self.standing(side).filter(|actor| self[*actor].targetable).collect()
    }

    /// One of [`Battle::targetable`].
    pub(crate) fn pick(&mut self, side: Side, rule: TargetRule) -> Option<ActorId> {
        self.pick_among(self.targetable(side), rule)
    }

    /// Ties go to the earliest candidate.
    pub(crate) fn pick_among(&mut self, candidates: Targets, rule: TargetRule) -> Option<ActorId> {
        if rule == TargetRule::Random {
            let drawn = self.roll(candidates.len() as i64);
            return candidates.get(drawn as usize).copied();
        }
        candidates.into_iter().min_by_key(|actor| match rule {
            TargetRule::LowestHp => self[*actor].hp,
            _ => -self.rules.target_priority(self, *actor, rule),
        })
    }

    pub(crate) fn aimed_action(&self, aimed: AimedActionId) -> Option<&AimedAction> {
        self.aimed_actions.get(aimed.0 as usize)
    }

    /// How the fight ended, once it has.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        if self.is_over { self.decided } else { None }
    }

    #[inline]
    pub(crate) fn emit(&mut self, event: Event) {
        self.events.push(Logged { round: self.round, time: self.time, event });
    }

    /// Stops a fight that has recorded too many events.
    pub(crate) fn check_record(&self) -> FaultResult {
        if self.events.len() > MAX_EVENTS {
            return Err(format!("past the output limit of {MAX_EVENTS} events in one fight").into());
        }
        Ok(())
    }

    /// Shows a banner.
    pub fn say(&mut self, text: impl Into<Rc<str>>) {
        self.emit(Event::Banner(text.into()));
    }

    /// Shows a lasting note on `actor`, or with no `text` removes the note.
    pub(crate) fn set_label(&mut self, actor: ActorId, key: &str, text: Option<&str>) {
        let labels = &mut self[actor].labels;
        let count_before = labels.len();
        labels.retain(|(known_key, _)| **known_key != *key);
        match text {
            Some(text) => labels.push((key.into(), text.into())),
            None if labels.len() == count_before => return,
            None => {}
        }
        self.emit(Event::Label { actor, key: key.into(), text: text.map(Into::into) });
    }

    /// Marks that `actor` has begun a phase, counted from 1.
    pub fn begin_phase(&mut self, actor: ActorId, phase: u32, name: Option<Rc<str>>) {
        self[actor].phase = phase;
        self[actor].phase_name = name.as_deref().map(Into::into);
        self.emit(Event::Phase { actor, phase, name });
    }
}
