//! Visiting every agent, on as many threads as is worthwhile.

use std::sync::Mutex;

use ai_core::ActorId;
use smallvec::SmallVec;

use super::prefetch::Uses;
use crate::{Agent, Event, Host};

/// A thread gets at least this many agents, as handing out fewer costs more than it saves.
const FEWEST: usize = 64;
/// A thread's share is handed out in about this many parts.
const BATCHES: usize = 16;
/// With fewer agents, prefetching costs more than it saves.
const MOST_CACHED: usize = 2048;

/// What one thread's agents have for the shared state.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Lane {
    pub events: Vec<Event>,
    /// Those with something in their outboxes.
    pub callers: Vec<ActorId>,
    #[cfg(feature = "nav")]
    pub intents: Vec<(u64, ai_nav::Intent)>,
    #[cfg(feature = "stats")]
    pub mirrors: crate::stat_keys::Recent,
}

#[derive(Default)]
pub(super) struct Lanes {
    pub all: Vec<Lane>,
    pub agents: usize,
    /// Empty, and kept for its memory.
    spare: Vec<usize>,
}

impl Lanes {
    pub fn visit<H: Host>(
        &mut self,
        host: &mut H,
        uses: impl Uses,
        work: impl Fn(&mut Agent, &mut Lane) + Sync,
    ) {
        let threads =
            if self.agents < 2 * FEWEST { 1 } else { H::threads().clamp(1, self.agents / FEWEST) };
        self.all.resize_with(threads.max(self.all.len()), Lane::default);
        let fits_in_cache = self.agents < MOST_CACHED;
        if threads == 1 && fits_in_cache {
            return host.each_agent(|agent| work(agent, &mut self.all[0]));
        }
        let mut agents = recycle(std::mem::take(&mut self.spare));
        host.each_agent(|agent| agents.push(agent));
        let serve = |batch: &mut [&mut Agent], lane: &mut Lane| {
            for place in 0..batch.len() {
                if !fits_in_cache {
                    uses.prefetch(&batch[place..]);
                }
                work(batch[place], lane);
            }
        };
        if threads == 1 {
            serve(&mut agents, &mut self.all[0]);
        } else {
            // A thread that wakes late takes fewer batches. Working from both ends keeps most
            // agents on the core that last had them.
            let batches = Mutex::new(agents.chunks_mut(self.agents / threads / BATCHES));
            let next = |from_front: bool| {
                let mut batches = batches.lock().ok()?;
                if from_front { batches.next() } else { batches.next_back() }
            };
            let mut jobs: SmallVec<_, 16> = (0..threads).zip(&mut self.all).collect();
            H::in_parallel(&mut jobs, |(number, lane)| {
                while let Some(batch) = next(number.is_multiple_of(2)) {
                    serve(batch, lane);
                }
            });
        }
        self.spare = recycle(agents);
    }
}

/// An empty list in another's memory, which `collect` reuses when the items are of one size.
fn recycle<T, U>(list: Vec<T>) -> Vec<U> {
    list.into_iter().filter_map(|_| None).collect()
}
