//! The authors' lines that `:why` cites.

use super::{Boss, Program};
use crate::battle::{Reason, Site};
use crate::script::declarations::files::Role;

impl Program {
    /// ` (FILE:LINE)` to follow a name. Empty for a line of a `bosswright/` module, which means nothing to an author.
    pub(crate) fn citation(&self, site: &Site) -> Reason {
        if self.is_in_standard_module(site) { Reason::default() } else { self.location_suffix(site) }
    }

    pub(super) fn is_in_standard_module(&self, site: &Site) -> bool {
        self.library.unit_named(&site.file).is_some_and(|unit| self.library.units[unit].role == Role::Standard)
    }

    /// The entry of a list of moves that an action's `origin` stands for.
    pub(crate) fn cite_listed_move(&self, origin: u32) -> Option<Reason> {
        let listed = self.listed_moves.get(origin as usize)?;
        Some(self.citation(&listed.site).after(listed.label.to_string()))
    }

    /// The phase of this number, or with `None` the enrage.
    pub(in crate::script) fn cite_phase(&self, boss: &Boss, number: Option<usize>) -> Reason {
        let Some(number) = number else {
            let citation = boss.enrage_site.as_ref().map(|site| self.citation(site)).unwrap_or_default();
            return citation.after("the enrage");
        };
        match boss.phases.get(number.wrapping_sub(1)) {
            Some((Some(name), site)) => self.citation(site).after(format!("phase {number}, {name}")),
            Some((None, site)) => self.citation(site).after(format!("phase {number}")),
            None => format!("phase {number}").into(),
        }
    }
}
