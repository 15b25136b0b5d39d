//! Where a mesh has changed lately, so that only the paths through there need be planned again.

use std::collections::VecDeque;
use std::hash::Hasher;

use fnv::FnvHasher;
use glam::Vec3;
use serde::{Deserialize, Serialize};

const REMEMBERED: usize = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct History {
    /// A hash of the base.
    pub origin: u64,
    /// A hash of the base and of every change since, which tells one state of a mesh from any other.
    pub revision: u64,
    /// The revision before each change, and where that may have spoilt a path.
    changes: VecDeque<(u64, Option<[Vec3; 2]>)>,
}

impl History {
    pub fn new(origin: u64) -> Self {
        Self { origin, revision: origin, changes: VecDeque::new() }
    }

    pub(super) fn record(&mut self, change: &impl Serialize, place: Option<[Vec3; 2]>) {
        if self.changes.len() >= REMEMBERED {
            self.changes.pop_front();
        }
        // All at once, so that no later change allocates.
        self.changes.reserve_exact(REMEMBERED.saturating_sub(self.changes.len()));
        self.changes.push_back((self.revision, place));
        let mut digest = Digest(FnvHasher::with_key(self.revision));
        postcard::to_extend(change, &mut digest).expect("plain numbers and lists always serialise");
        self.revision = digest.0.finish();
    }

    /// The places that have changed since `revision`, if that is a recent one of this mesh.
    pub fn since(&self, revision: u64) -> Option<impl Iterator<Item = [Vec3; 2]> + Clone> {
        let first = self.changes.iter().rposition(|(before, _)| *before == revision)?;
        Some(self.changes.range(first..).filter_map(|(_, place)| *place))
    }
}

/// Hashes what is serialised, and keeps none of it.
struct Digest(FnvHasher);

impl Extend<u8> for Digest {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        bytes.into_iter().for_each(|byte| self.0.write_u8(byte));
    }
}
