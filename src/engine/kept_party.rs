//! A campaign's party, which is written down as a sheet only when someone reads the sheet.
//!
//! Writing a sheet and reading it back costs more than a short fight, and a walk would do both between every two
//! fights. So a game may hand on the party in its own form.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::PartySheet;

/// A party in its game's own form.
pub(crate) trait LiveParty: Any + Send + Sync {
    fn sheet(&self) -> PartySheet;
}

/// Dereferences to the party's sheet, with every figure spelt out.
#[derive(Clone, Default)]
pub(crate) struct KeptParty(Arc<Forms>);

#[derive(Default)]
struct Forms {
    sheet: OnceLock<PartySheet>,
    live: Option<Box<dyn LiveParty>>,
}

impl KeptParty {
    pub(crate) fn of(live: impl LiveParty) -> KeptParty {
        KeptParty(Arc::new(Forms { sheet: OnceLock::new(), live: Some(Box::new(live)) }))
    }

    /// The party in its game's own form, if it was handed on as a `T`.
    pub(crate) fn live<T: LiveParty>(&self) -> Option<&T> {
        let live: &dyn Any = self.0.live.as_deref()?;
        live.downcast_ref()
    }

    pub(crate) fn to_sheet(&self) -> PartySheet {
        PartySheet::clone(self)
    }
}

impl From<PartySheet> for KeptParty {
    fn from(sheet: PartySheet) -> KeptParty {
        KeptParty(Arc::new(Forms { sheet: sheet.into(), live: None }))
    }
}

impl Deref for KeptParty {
    type Target = PartySheet;

    fn deref(&self) -> &PartySheet {
        let Forms { sheet, live } = &*self.0;
        sheet.get_or_init(|| live.as_deref().map(LiveParty::sheet).unwrap_or_default())
    }
}

impl PartialEq for KeptParty {
    fn eq(&self, other: &KeptParty) -> bool {
        **self == **other
    }
}

impl fmt::Debug for KeptParty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, formatter)
    }
}
