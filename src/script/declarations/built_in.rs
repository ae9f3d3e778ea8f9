//! What scripts need to know of the built-in game: the game of every fight that names no Lua `ruleset`.

use super::program::RenameSection;
use crate::battle::{Action, Fields, Shape, Template, Vocabulary};
use crate::text::Unknown;

/// The built-in game, with all that the loaded packs' TOML adds to it.
///
/// `from_pack` is always the id of the pack whose script asks. That pack's own keys win over other names.
pub(crate) trait BuiltInGame: Send + Sync {
    fn vocabulary(&self) -> &Vocabulary;

    /// The game's own statuses, in the order that the kernel numbers them.
    fn status_names(&self) -> &'static [&'static str];

    /// Every key that an action table may have, beside `target` and the keys of a charge.
    fn action_keys(&self) -> &'static [&'static str];

    /// Every text that one field of a performed action can hold, such as its `name` or its `item`. `None` if the game
    /// has no list for that field.
    fn action_texts(&self, field: &str) -> Option<Vec<String>>;

    fn find_monster(&self, name: &str, from_pack: Option<&str>) -> Result<Template, Unknown>;

    fn find_monster_by_id(&self, id: i64) -> Result<Template, String>;

    /// `None` if `template` is no monster of this game.
    fn identify_monster(&self, template: Template) -> Option<MonsterIdentity<'_>>;

    /// Refuses a name that does not find exactly one spell.
    fn check_spell(&self, name: &str, from_pack: Option<&str>) -> Result<(), String>;

    /// Refuses a name that does not find exactly one item.
    fn check_item(&self, name: &str, from_pack: Option<&str>) -> Result<(), String>;

    /// Reads a monster's action table, less the keys that the kernel reads.
    fn read_monster_action(&self, fields: &Fields, from_pack: Option<&str>) -> Result<Action, String>;

    /// Judges an action that stands in a list of `monster`'s moves.
    fn review_move(&self, monster: Template, action: &Action) -> MoveReview;

    /// The keys of one section that a save can hold and that `pack` defines. Heroes belong to the game, not to a pack.
    fn saved_keys(&self, section: RenameSection, pack: &str) -> Vec<&str>;
}

pub(crate) struct MonsterIdentity<'a> {
    /// The id of the pack that defines the monster. `None` for one of the game's own.
    pub(crate) pack: Option<&'a str>,
    pub(crate) key: &'a str,
}

/// What a game has to say of a listed move.
#[derive(Default)]
pub(crate) struct MoveReview {
    /// A short name, such as `attack 2 x2`. With `None`, the name is made from the action table.
    pub(crate) label: Option<String>,
    /// Whom the move reaches, if the game fixes that.
    pub(crate) shape: Option<Shape>,
    /// Set if the move loads, but will not do what its author expects.
    pub(crate) warning: Option<MoveWarning>,
}

pub(crate) struct MoveWarning {
    pub(crate) message: String,
    pub(crate) help: &'static str,
}
