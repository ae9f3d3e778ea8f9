//! The blocks that the packs' authors have declared, as data with places, for a game that translates them.

use serde_json::Value;

use super::Written;
use crate::battle::Template;
use crate::pack::Place;

pub(crate) struct WrittenBlock {
    /// Such as `monster` or `hooks`.
    pub(crate) kind: String,
    /// The id of the pack that declares it.
    pub(crate) pack: Option<String>,
    pub(crate) place: Option<Place>,
    /// Whom a `monster` block is for.
    pub(crate) monster: Option<Template>,
    /// The keys of a `monster` or `hooks` block. The other kinds keep none.
    pub(crate) keys: Vec<(String, Written<Declared>)>,
}

/// A value of a block, however its Lua computed it.
pub(crate) enum Declared {
    Function,
    List(Vec<Written<Declared>>),
    Record(Vec<(String, Written<Declared>)>),
    Plain(Value),
}
