//! A verdict as it fills in.

use super::verdict::{Finding, FindingKind, FirstLook, Levels, PlayerRow};

/// What a review has learnt so far. More findings may follow, so a draft with none is no clean bill.
pub(crate) struct Draft {
    /// What is being done now, in a few words.
    pub(crate) stage: &'static str,
    pub(crate) first_look: FirstLook,
    /// Known once the expert's search has ended.
    pub(crate) level_matters: Option<bool>,
    pub(super) levels: Option<Levels>,
    /// In the order of the finished review.
    pub(crate) findings: Vec<Finding>,
}

impl Draft {
    /// The expert's rate may still rise, so its row has only its level.
    pub(crate) fn player_rows(&self) -> Vec<PlayerRow> {
        let mut rows = self.first_look.player_rows();
        if let Some(levels) = self.levels {
            rows.push(PlayerRow { player: "expert", ..PlayerRow::default() });
            levels.fill_in(&mut rows);
        }
        rows
    }
}

/// Keeps the draft, and tells a listener of each change.
pub(super) struct Drafter<'a> {
    pub(super) draft: Draft,
    on_change: &'a dyn Fn(&Draft),
}

impl<'a> Drafter<'a> {
    pub(super) fn new(first_look: FirstLook, on_change: &'a dyn Fn(&Draft)) -> Drafter<'a> {
        let draft = Draft { stage: "", first_look, level_matters: None, levels: None, findings: Vec::new() };
        Drafter { draft, on_change }
    }

    pub(super) fn begin(&mut self, stage: &'static str) {
        self.draft.stage = stage;
        (self.on_change)(&self.draft);
    }

    pub(super) fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.draft.findings.push(finding);
            self.draft.findings.sort_by_key(rank);
            (self.on_change)(&self.draft);
        }
    }
}

/// Findings are listed by kind, and stalling is the first of the cheats.
fn rank(finding: &Finding) -> (FindingKind, bool) {
    (finding.kind, finding.cheese.as_ref().is_none_or(|cheese| cheese.how != "stall"))
}
