//! What a game must say for the kernel to play it.

use std::rc::Rc;

use serde_json::Value;

use super::{
    Action, Actor, ActorId, AimedAction, Battle, FaultResult, Fields, MapDetails, OrderDetails, Reach, Reason, Side,
    Spoils, StatStep, Status, Statuses, Strike, TargetRule, Template, Without,
};

/// One stat that scripts may read and set.
#[derive(Clone, Debug)]
pub(crate) struct StatSpec {
    pub(crate) name: String,
    pub(crate) least: i64,
    pub(crate) most: i64,
    /// The stat is kept in thousandths and changes without an event, as a position does.
    pub(crate) continuous: bool,
    /// The `arrive` event lists the stat.
    pub(crate) announced: bool,
    /// Heroes spend the stat as they do MP, so a display shows the stat beside their HP.
    pub(crate) pool: bool,
}

/// When heroes are told what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OrderTiming {
    RoundStart,
    OwnTurn,
}

/// A game's names and sizes.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    /// Stat `n` is slot `n` of [`Actor::stats`].
    pub(crate) stats: Vec<StatSpec>,
    /// Names that set several stats at once, with their slots.
    pub(crate) stat_groups: Vec<(String, Vec<usize>)>,
    pub(crate) elements: Vec<String>,
    pub(crate) monster_seats: usize,
    /// A living actor with one of these counts as fallen, and takes no damage.
    pub(crate) incapacitating: Statuses,
    /// An actor with one of these can neither use a turn nor react.
    pub(crate) helpless: Statuses,
    pub(crate) timing: OrderTiming,
}

/// How events and scripts name an action.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub(crate) kind: String,
    pub(crate) name: String,
    /// The named techniques that the action is made of, in order.
    pub(crate) parts: Vec<String>,
}

/// The rules of one game, for one fight. Hooks re-enter it, so it holds no borrow across a call into the battle.
///
/// `from` is the id of the pack that wrote a name; its own keys win.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub(crate) trait Ruleset {
    fn vocabulary(&self) -> &Vocabulary;

    /// The kinds of [`super::Event::Other`] that the ruleset records, and that scripts may not.
    fn event_kinds(&self) -> &[&str] {
        &[]
    }

    /// The key of a hero or a monster. An actor's id begins with its key.
    fn key(&self, template: Template) -> &str;

    fn name(&self, template: Template) -> &str;

    /// An actor with its stats installed, about to be seated.
    fn create_actor(&self, battle: &Battle, template: Template, side: Side) -> Actor;

    /// The opening line-up is seated.
    fn begin(&self, battle: &mut Battle) -> FaultResult;

    /// The last part of a round's opening. Under [`OrderTiming::RoundStart`], the kernel has just dropped any orders
    /// left from the round before.
    fn open_round(&self, battle: &mut Battle) -> FaultResult;

    /// Whose turn it is, or `None` to close the round.
    fn next_actor(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>>;

    fn close_round(&self, battle: &mut Battle) -> FaultResult;

    /// Plays the turn of a standing actor who cannot act.
    fn pass(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        Ok(())
    }

    /// Whether a hero who can act is to be asked for an order.
    fn takes_orders(&self, battle: &Battle, hero: ActorId) -> bool;

    /// Why `actor` may not be told to do this, if it may not. It changes nothing and draws nothing.
    fn objection(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>>;

    /// Whether [`Ruleset::listed_move_objection`] ever objects.
    fn judges_listed_moves(&self) -> bool {
        false
    }

    /// Why a monster's draw must leave out this move of its list, such as a cost that the monster cannot pay. It
    /// changes nothing and draws nothing.
    fn listed_move_objection(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        action: &Action,
    ) -> FaultResult<Option<String>> {
        Ok(None)
    }

    /// `hero` has been given an order. Any effect that comes before the hero's turn, such as a guard, begins here.
    fn accept(&self, battle: &mut Battle, hero: ActorId) {}

    /// An accepted order will not be carried out.
    fn withdraw(&self, battle: &mut Battle, hero: ActorId) {}

    /// The legal actions, each the JSON of an [`super::Order`]: the keys that `write_action` gives, then `kind`,
    /// `name`, `cost` and `targets`. A target is made with [`Battle::actor_value`].
    fn orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>>;

    /// The actions that `actor` knows or carries and that `orders` leaves out, for a menu to show greyed out. It may
    /// also give some that `orders` lists.
    fn unlisted_actions(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Action>> {
        Ok(Vec::new())
    }

    /// For a menu: the orders that `actor` could give with more of a pool, where the same keys are legal now and do
    /// something less. Each has its `kind`, `name` and `reason`.
    fn unaffordable_orders(&self, battle: &Battle, actor: ActorId) -> Vec<Value> {
        Vec::new()
    }

    /// For a menu: what to show beside one of [`Battle::orders`].
    fn order_details(&self, battle: &mut Battle, actor: ActorId, order: &Value) -> FaultResult<OrderDetails> {
        Ok(OrderDetails::default())
    }

    /// For a map: what to show beside the actors.
    fn map_details(&self, battle: &mut Battle) -> FaultResult<MapDetails> {
        Ok(MapDetails::default())
    }

    /// The name for people of one of [`Ruleset::bag`] or [`Ruleset::gear`], if it has one beside its key.
    fn item_title(&self, item: &str) -> Option<String> {
        None
    }

    /// See [`Battle::field_actions`]. The actions have no aim.
    fn field_actions(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Vec<Action>> {
        Ok(Vec::new())
    }

    /// A legal action as `orders` would list it, for a game whose orders are too many to list.
    fn as_listed(&self, _battle: &Battle, _actor: ActorId, _action: &Action) -> Option<Value> {
        None
    }

    /// Auto-play: a legal order for a hero. It changes nothing and draws only from the player stream.
    fn auto(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action>;

    /// What auto-play or the AI would do if `refused`, its first choice, were forbidden.
    fn second_choice(&self, battle: &mut Battle, hero: ActorId, refused: &Action) -> Option<Action> {
        None
    }

    /// Auto-play's order when some are ruled out. With `None`, the kernel takes the first listed order that is not.
    fn auto_without(&self, battle: &mut Battle, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        Ok(None)
    }

    /// The order with which auto-play would revive, heal or cure, if it sees a need. It changes nothing.
    fn care(&self, battle: &mut Battle, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        battle.usual_order_for_party(hero, without)
    }

    /// A first-timer's order.
    fn novice(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action>;

    /// Whether `orders` lists this legal action with this target. By default it lists every legal action but moves.
    fn lists(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<bool> {
        Ok(action.kind != super::ActionKind::Move)
    }

    /// The AI: what an actor with no script and no order does. `aimed` comes in as a wait, and leaves as the chosen
    /// action with its targets. `false` loses the turn.
    fn choose(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool>;

    /// Whom an action of the ruleset's own is for, if it says.
    fn reach(&self, action: &Action) -> Reach {
        Reach::default()
    }

    /// Gives an action the steps that it would have now, as far as that takes no draw.
    fn fill_steps(&self, battle: &Battle, aimed: &mut AimedAction) {}

    /// Settles the targets and steps of an order or a script's action, which need not be legal. `false` loses the
    /// turn. The kernel aims charges, `Wait` and `Move` itself.
    fn aim(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool>;

    /// Resolves an action of any kind but `Wait` and `Move`. Hooks may have changed or removed targets since it
    /// was aimed. It stops once [`Battle::is_acting`] no longer holds.
    fn perform(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult;

    /// An action of any kind has resolved, and the fight is yet to be judged.
    fn after_action(&self, battle: &mut Battle, aimed: &AimedAction) {}

    /// How well `actor` suits a rule that the kernel cannot judge. The highest is picked.
    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64;

    /// Deals a script's blow to a standing target by the game's own formula, and gives the HP lost.
    fn strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        Err("this ruleset has no `strike`; use `damage`".into())
    }

    /// Sorts `waiting`, the actors who have had no turn this round, into turn order, and drops any who will get none.
    fn order_upcoming(&self, battle: &mut Battle, waiting: &mut Vec<ActorId>) -> FaultResult {
        Ok(())
    }

    /// For `why`: the steps from the base of the stat in `slot` to the value that `create_actor` has just given it.
    fn stat_origin(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        Vec::new()
    }

    /// For `why`: `NAME (FILE:LINE)` for an action that an author has declared.
    fn cite_action(&self, battle: &Battle, aimed: &AimedAction) -> Option<Reason> {
        None
    }

    /// The names of what `actor` wears.
    fn gear(&self, battle: &Battle, actor: ActorId) -> Vec<String> {
        Vec::new()
    }

    fn is_guarding(&self, battle: &Battle, actor: ActorId) -> bool {
        false
    }

    /// A script's damage is about to land on `actor`.
    fn before_script_damage(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        Ok(())
    }

    /// The status that a hero has for as long as it is down, if the game has one.
    fn fallen_status(&self) -> Option<Status> {
        None
    }

    /// A script inflicts a status; the ruleset's guards have their say.
    fn inflict(&self, battle: &mut Battle, actor: ActorId, status: Status, rounds: Option<u32>) -> FaultResult<bool> {
        battle.add_status(actor, status, rounds)
    }

    /// Pays for a victory. It shows the spoils to [`Battle::review_spoils`] first, and announces each level gained.
    fn pay(&self, battle: &mut Battle) -> FaultResult<Spoils>;

    /// Reads an action table. The kernel has taken out `target`, `charge`, `wait` and `move`, and the descriptive
    /// keys. Any key left that the ruleset does not know is an error with the nearest one.
    fn read_action(&self, actor: &Actor, fields: &Fields, from: Option<&str>) -> Result<Action, String>;

    /// Gives an action the `name` that its table had.
    fn name_action(&self, action: Action, name: &str) -> Result<Action, String> {
        Ok(action)
    }

    /// The inverse of `read_action`. Replays store this, so it names things in a way that outlasts a pack's edits.
    fn write_action(&self, action: &Action) -> Fields;

    /// A text that identifies an action across fights, for a ruleset that numbers its actions afresh in each fight.
    fn action_text(&self, _action: &Action) -> Option<Rc<str>> {
        None
    }

    /// The key by which scripts write the action's skill or item, if that is not its name.
    fn action_key(&self, _action: &Action) -> Option<&str> {
        None
    }

    /// A charged action comes here unaimed, with no targets or steps.
    fn label(&self, battle: &Battle, aimed: &AimedAction) -> Label;

    /// The banner that the game shows as the action is performed. The banner warns of nothing, so it is not a cue.
    fn banner(&self, _battle: &Battle, _aimed: &AimedAction) -> Option<&'static str> {
        None
    }

    /// The steps that an action's name depends on, besides its actor's template, its kind and its subject. With these,
    /// a report can reuse one name for many fights. `None` if the name must be worked out again in each fight.
    fn naming_steps<'a>(&self, aimed: &'a AimedAction) -> Option<&'a [u8]> {
        None
    }

    /// How a display names an action that is ordered or charged, and not yet aimed.
    fn pending_name(&self, battle: &Battle, actor: ActorId, action: Action) -> String {
        battle.label(&AimedAction::untargeted(actor, action)).name
    }

    /// A spell's `id`, `name`, `mp`, `target`, `element` and `power`.
    fn spell(&self, spell: &Value, from: Option<&str>) -> Result<Value, String> {
        Err("this ruleset keeps no table of spells".to_owned())
    }

    /// An item's name for [`Spoils::items`] and events, as `give` takes it back.
    fn item_name(&self, item: &Value, from: Option<&str>) -> Result<String, String> {
        item.as_str().map(str::to_owned).ok_or_else(|| "this ruleset takes items by name".to_owned())
    }

    /// Puts items in the bag.
    fn give(&self, item: &Value, count: i64, from: Option<&str>) -> Result<(), String> {
        Ok(())
    }

    /// Takes up to `count` of an item out of the bag, and gives how many it took.
    fn take(&self, item: &Value, count: i64, from: Option<&str>) -> Result<i64, String> {
        Ok(0)
    }

    /// What the bag holds, by [`Ruleset::item_name`].
    fn bag(&self) -> Vec<(String, i64)> {
        Vec::new()
    }

    /// Teaches a hero a skill permanently, with a `Learn` event. `false` if it was known.
    fn learn(&self, battle: &mut Battle, hero: ActorId, what: &Value, from: Option<&str>) -> Result<bool, String> {
        Err("heroes learn nothing in this ruleset".to_owned())
    }

    /// Raises `max_hp`, `max_mp` or a stat of a hero, now and permanently.
    fn grow(&self, battle: &mut Battle, hero: ActorId, stat: &str, amount: i64) -> Result<(), String> {
        Err("heroes do not grow in this ruleset".to_owned())
    }

    fn gold(&self) -> i64;

    /// Whether events tell the time even when it is 0.
    fn has_clock(&self) -> bool {
        false
    }

    /// Extra lines for a status display.
    fn describe(&self, battle: &mut Battle) -> FaultResult<Vec<String>>;
}
