//! Showing stats to trees, as keys.

use std::sync::Arc;

use ai_core::internal::prefetch;
use ai_core::{Blackboard, Key, Keys, Kind};
use ai_stats::Stats;
use smallvec::SmallVec;

/// The keys for one stat, where the tree has them.
struct Mirror {
    name: Box<str>,
    value: Option<Key<f32>>,
    max: Option<Key<f32>>,
    stage: Option<Key<i32>>,
}

/// The mirrors of some stats in one tree. Agents of a kind share them.
pub(crate) struct Mirrors {
    tree: crate::Tree,
    all: Vec<Mirror>,
}

#[derive(Default)]
pub(crate) struct StatKeys {
    mirrors: Option<Arc<Mirrors>>,
    /// For each stat, the address of its name, and its maximum and stage as they were last written.
    shown: Box<[(usize, f32, i32)]>,
}

/// The mirrors that were last made on one thread.
pub(crate) type Recent = SmallVec<Arc<Mirrors>, 4>;

/// `Energy`, `Energy_max` and `Energy_stage`.
fn names_for(stat: &str) -> [(String, Kind); 3] {
    [
        (stat.to_owned(), Kind::Number),
        (format!("{stat}_max"), Kind::Number),
        (format!("{stat}_stage"), Kind::Int),
    ]
}

pub(crate) fn declare(stats: &Stats) -> Keys {
    stats
        .iter()
        .flat_map(|(name, _)| names_for(name))
        .fold(Keys::new(), |keys, (name, kind)| keys.with_name(&name, kind))
}

impl StatKeys {
    /// Looks the keys up, if the stats or the tree are new, and writes them.
    #[inline]
    pub fn update(&mut self, stats: &Stats, brain: &mut crate::Brain, recent: &mut Recent) {
        if !self.is_for(stats)
            || self.mirrors.as_ref().is_none_or(|mirrors| !mirrors.are_in(brain.board()))
        {
            self.mirrors = Some(Mirrors::find(stats, brain, recent));
            self.shown =
                stats.iter().map(|(name, _)| (name.as_ptr().addr(), f32::NAN, 0)).collect();
        }
        self.write(stats, brain.board_mut());
    }

    #[inline]
    pub fn prefetch(&self, stats: &Stats, board: &Blackboard) {
        stats.iter().for_each(|(_, stat)| prefetch(stat));
        let mirrors = self.mirrors.as_ref().map_or(&[][..], |mirrors| &mirrors.all);
        mirrors.iter().filter_map(|mirror| mirror.value).for_each(|key| board.prefetch_key(key));
        prefetch(&*self.shown);
    }

    /// Writes the keys in the middle of a tick. Stats that were swapped in it wait for the next.
    pub fn show(&mut self, stats: &Stats, board: &mut Blackboard) {
        if self.is_for(stats) {
            self.write(stats, board);
        }
    }

    #[inline]
    fn is_for(&self, stats: &Stats) -> bool {
        stats
            .iter()
            .map(|(name, _)| name.as_ptr().addr())
            .eq(self.shown.iter().map(|(address, ..)| *address))
    }

    #[inline]
    fn write(&mut self, stats: &Stats, board: &mut Blackboard) {
        let mirrors = self.mirrors.as_ref().map_or(&[][..], |mirrors| &mirrors.all);
        for (((_, stat), mirror), (_, max, stage)) in stats.iter().zip(mirrors).zip(&mut self.shown)
        {
            mirror.value.into_iter().for_each(|key| board.set(key, stat.value()));
            if (*max, *stage) != (stat.max(), stat.stage() as i32) {
                (*max, *stage) = (stat.max(), stat.stage() as i32);
                mirror.max.into_iter().for_each(|key| board.set(key, *max));
                mirror.stage.into_iter().for_each(|key| board.set(key, *stage));
            }
        }
    }
}

impl Mirrors {
    #[inline]
    fn are_in(&self, board: &Blackboard) -> bool {
        std::ptr::eq(self.tree.keys(), board.keys())
    }

    #[cold]
    fn find(stats: &Stats, brain: &crate::Brain, recent: &mut Recent) -> Arc<Self> {
        let names = || stats.iter().map(|(name, _)| name);
        let fits = |known: &&Arc<Self>| {
            known.are_in(brain.board()) && names().eq(known.all.iter().map(|mirror| &*mirror.name))
        };
        recent.iter().find(fits).cloned().unwrap_or_else(|| {
            let all = names().map(|name| Mirror::new(name, brain.board().keys())).collect();
            recent.truncate(Recent::inline_size() - 1);
            recent.insert(0, Arc::new(Self { tree: brain.tree().clone(), all }));
            recent[0].clone()
        })
    }
}

impl Mirror {
    fn new(name: &str, keys: &Keys) -> Self {
        let [value, max, stage] = names_for(name).map(|(name, _)| name);
        let (value, max, stage) =
            (keys.find(&value).ok(), keys.find(&max).ok(), keys.find(&stage).ok());
        Self { name: name.into(), value, max, stage }
    }
}
