//! Every history that a fight has had, as a tree that shares their common starts, so that undo costs little memory.

use crate::battle::Moment;
use crate::engine::{Entry, History, HistoryPosition};

struct Node {
    parent: Option<usize>,
    entry: Entry,
}

/// One history: its last entry's node, and how far it was played.
#[derive(Clone, Copy)]
struct Point {
    last: Option<usize>,
    mark: HistoryPosition,
}

#[derive(Default)]
pub(super) struct Timeline {
    nodes: Vec<Node>,
    /// The nodes of the furthest history: the present one, and whatever was played after it before a rewind.
    furthest: Vec<usize>,
    furthest_end: Moment,
    present: HistoryPosition,
    /// The history before each request that changed it.
    undoable: Vec<Point>,
}

impl Timeline {
    pub(super) fn new(history: History) -> Timeline {
        let mut timeline = Timeline::default();
        timeline.move_to(0, history);
        timeline
    }

    /// Makes the present history the first `kept` entries of the furthest one, and then `rest`.
    pub(super) fn move_to(&mut self, kept: usize, rest: History) {
        let mut entries = kept;
        for entry in rest.entries {
            if self.furthest.get(entries).is_none_or(|node| self.nodes[*node].entry != entry) {
                self.furthest.truncate(entries);
                self.furthest_end = entry.at;
                self.nodes.push(Node { parent: self.furthest.last().copied(), entry });
                self.furthest.push(self.nodes.len() - 1);
            }
            entries += 1;
        }
        self.present = HistoryPosition { moment: rest.end, entries };
        if self.moment_after(entries) < rest.end {
            self.furthest.truncate(entries);
            self.furthest_end = rest.end;
        }
    }

    /// The moment at which the furthest history needs more than its first `entries`.
    fn moment_after(&self, entries: usize) -> Moment {
        self.furthest.get(entries).map_or(self.furthest_end, |node| self.nodes[*node].entry.at)
    }

    /// Makes the present a step that undo comes back to.
    pub(super) fn checkpoint(&mut self) {
        let last = self.present.entries.checked_sub(1).map(|last| self.furthest[last]);
        self.undoable.push(Point { last, mark: self.present });
    }

    pub(super) fn undoable(&self) -> usize {
        self.undoable.len()
    }

    /// The nodes that lead to `point`, the first entry first.
    fn path(&self, point: Point) -> Vec<usize> {
        let mut path: Vec<usize> = std::iter::successors(point.last, |node| self.nodes[*node].parent).collect();
        path.reverse();
        path
    }

    fn history(&self, path: &[usize], end: Moment) -> History {
        History { entries: path.iter().map(|node| self.nodes[*node].entry.clone()).collect(), end }
    }

    pub(super) fn furthest(&self) -> History {
        self.history(&self.furthest, self.furthest_end)
    }

    /// The history as it was `steps` checkpoints ago, if there are that many.
    pub(super) fn before(&self, steps: usize) -> Option<History> {
        let point = *self.undoable.get(self.undoable.len().checked_sub(steps)?)?;
        Some(self.history(&self.path(point), point.mark.moment))
    }

    /// Drops the last `steps` checkpoints. `now` is the earliest of them, as it has just been played again.
    pub(super) fn undo(&mut self, steps: usize, now: History) {
        let point = self.undoable.drain(self.undoable.len().saturating_sub(steps)..).next();
        if let Some(point) = point {
            // Reuse the checkpoint's nodes, or each undo onto another branch would copy that branch.
            let path = self.path(point);
            if !self.furthest.starts_with(&path) {
                self.furthest = path;
                self.furthest_end = point.mark.moment;
            }
        }
        self.move_to(0, now);
    }

    /// Drops the checkpoints that do not come before the present.
    pub(super) fn forget_later(&mut self) {
        self.undoable.retain(|point| point.mark < self.present);
    }
}
