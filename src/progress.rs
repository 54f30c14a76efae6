//! How far a long job has come, and the way to stop it, shared between threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    pictures: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Adds steps to the work that is expected.
    pub fn expect(&self, steps: usize) {
        self.total.fetch_add(steps as u64, Relaxed);
    }

    pub fn advance(&self, steps: usize) {
        self.done.fetch_add(steps as u64, Relaxed);
    }

    /// Steps done, and steps expected.
    pub fn counts(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// A check cannot know how many pictures it will need, so those are counted apart from its steps.
    pub fn count_pictures(&self, pictures: usize) {
        self.pictures.fetch_add(pictures as u64, Relaxed);
    }

    pub fn pictures(&self) -> u64 {
        self.pictures.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// A job that sees this returns as soon as it can. Nobody reads its result.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
