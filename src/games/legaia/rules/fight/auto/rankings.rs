//! A cache of the heroes' ranked attacks, which prepared fights of one content share. A walk or a host prepares each
//! fight afresh, and ranking a hero's attacks costs as much as many fights.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::candidates::{Candidate, CandidateQuery};
use super::playbook::{Plays, PlaysQuery};

const MAX_KEPT: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Rankings {
    pub(super) plays: Recent<PlaysQuery, Plays>,
    /// The dearer half of the work. It does not depend on stats, so it is still valid after a hero gains a level.
    pub(super) candidates: Recent<CandidateQuery, Vec<Candidate>>,
}

/// The latest results of a function with their arguments, newest last.
#[derive(Debug)]
pub(super) struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Recent(Mutex::default())
    }
}

impl<K: PartialEq, V> Recent<K, V> {
    fn entries(&self) -> MutexGuard<'_, Vec<(K, Arc<V>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get_or_make(&self, key: K, make: impl FnOnce(&K) -> V) -> Arc<V> {
        if let Some((_, value)) = self.entries().iter().rfind(|(known, _)| *known == key) {
            return Arc::clone(value);
        }
        // The lock is free meanwhile, so that other threads need not wait.
        let value = Arc::new(make(&key));
        let mut entries = self.entries();
        if entries.len() >= MAX_KEPT {
            entries.remove(0);
        }
        entries.push((key, Arc::clone(&value)));
        value
    }
}
