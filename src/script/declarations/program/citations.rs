//! The authors' lines that `:why` cites.

use super::{Boss, Program};
use crate::battle::Site;
use crate::script::declarations::files::Role;

impl Program {
    /// ` (FILE:LINE)` to follow a name. Empty for a line of a `bosswright/` module, which means nothing to an author.
    pub(crate) fn citation(&self, site: &Site) -> String {
        if self.is_in_standard_module(site) { String::new() } else { self.location_suffix(site) }
    }

    pub(super) fn is_in_standard_module(&self, site: &Site) -> bool {
        self.library.unit_named(&site.file).is_some_and(|unit| self.library.units[unit].role == Role::Standard)
    }

    /// The entry of a list of moves that an action's `origin` stands for.
    pub(crate) fn cite_listed_move(&self, origin: u32) -> Option<String> {
        let listed = self.listed_moves.get(origin as usize)?;
        Some(format!("{}{}", listed.label, self.citation(&listed.site)))
    }

    /// The phase of this number, or with `None` the enrage.
    pub(in crate::script) fn cite_phase(&self, boss: &Boss, number: Option<usize>) -> String {
        let Some(number) = number else {
            let citation = boss.enrage_site.as_ref().map(|site| self.citation(site)).unwrap_or_default();
            return format!("the enrage{citation}");
        };
        match boss.phases.get(number.wrapping_sub(1)) {
            Some((Some(name), site)) => format!("phase {number}, {name}{}", self.citation(site)),
            Some((None, site)) => format!("phase {number}{}", self.citation(site)),
            None => format!("phase {number}"),
        }
    }
}
