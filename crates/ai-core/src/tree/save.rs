//! A brain's state without its tree.

use serde::{Deserialize, Serialize};

use super::ledger::{Graft, Ledger, Winding};
use super::op::Op;
use super::request::Stage;
use super::{Brain, Tree};
use crate::name::{NameId, Watch};
use crate::{ActorId, Random, Value};

/// Raised whenever the meaning of a tree's slots changes.
const VERSION: u32 = 1;

/// Everything about a [`Brain`] but its tree, for any serde format. Trees appear as fingerprints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedBrain {
    version: u32,
    id: ActorId,
    now: f64,
    random: Random,
    keys: Vec<(String, Option<Value>)>,
    ledger: Ledger,
    tree: u64,
    running: bool,
    roused: bool,
    slots: Box<[u64]>,
    subtrees: Vec<(NameId, u64)>,
    grafts: Vec<Graft<u64>>,
    winding: Vec<Winding<u64>>,
}

/// How much of a [`SavedBrain`] could be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Restored {
    /// All of it: the brain carries on in mid-action.
    Exactly,
    /// The tree is not the one that was saved. The brain starts from the root, with its blackboard,
    /// clock, random stream, tagged cooldowns and what it has learnt.
    TreeChanged,
}

impl<A, W> Brain<A, W> {
    /// Its state, between two ticks.
    pub fn save(&self) -> SavedBrain {
        let extras = || self.extras.iter();
        SavedBrain {
            version: VERSION,
            id: self.id,
            now: self.now,
            random: self.random.clone(),
            keys: self
                .board
                .iter()
                .map(|(name, value)| (name.to_owned(), value.cloned()))
                .collect(),
            ledger: extras().next().map(|extras| extras.ledger.clone()).unwrap_or_default(),
            tree: self.tree.fingerprint(),
            running: self.running,
            roused: self.roused,
            slots: self.slots.clone(),
            subtrees: extras()
                .flat_map(|extras| &extras.subtrees)
                .map(|(tag, tree)| (*tag, tree.fingerprint()))
                .collect(),
            grafts: extras()
                .flat_map(|extras| &extras.grafts)
                .map(|graft| graft.with(graft.tree.fingerprint()))
                .collect(),
            winding: extras()
                .flat_map(|extras| &extras.winding)
                .map(|task| task.with(task.tree.fingerprint()))
                .collect(),
        }
    }

    /// A brain that carries on from a save. Running tasks do not start again, and tickets that the
    /// game had taken stay good; requests that had gone to a [`Mailbox`](crate::Mailbox) are posted
    /// again under the same tickets.
    pub fn restore(tree: &Tree<A, W>, saved: &SavedBrain) -> (Self, Restored) {
        Self::restore_with(tree, &[], saved)
    }

    /// Like [`restore`](Self::restore), with the tree and the subtrees that `model` has been given.
    pub fn restore_like(model: &Self, saved: &SavedBrain) -> (Self, Restored) {
        let extras = model.extras.as_deref();
        let subtrees =
            extras.iter().flat_map(|extras| &extras.subtrees).map(|(_, tree)| tree.clone());
        let tree = extras.and_then(|extras| extras.next_tree.as_ref()).unwrap_or(&model.tree);
        Self::restore_with(tree, &subtrees.collect::<Vec<_>>(), saved)
    }

    /// Like [`restore`](Self::restore), for a brain that was given some of these `subtrees`.
    pub fn restore_with(
        tree: &Tree<A, W>,
        subtrees: &[Tree<A, W>],
        saved: &SavedBrain,
    ) -> (Self, Restored) {
        let mut brain = Self::new(tree);
        brain.id = saved.id;
        brain.now = if saved.now.is_finite() { saved.now.max(0.0) } else { 0.0 };
        brain.random = saved.random.clone();
        brain.board.adopt(saved.keys.iter().map(|(name, value)| (name.as_str(), value.as_ref())));
        brain.board.changed = Watch::EVERYTHING;

        let find = |fingerprint| {
            subtrees.iter().chain([tree]).find(|tree| tree.fingerprint() == fingerprint).cloned()
        };
        let extras = brain.extras();
        extras.ledger = saved.ledger.clone();
        extras.subtrees =
            saved.subtrees.iter().filter_map(|&(tag, tree)| Some((tag, find(tree)?))).collect();
        let grafts: Option<_> = saved
            .grafts
            .iter()
            .map(|graft| {
                find(graft.tree)
                    .filter(|tree| tree.0.slots == graft.slots.len())
                    .map(|tree| graft.with(tree))
            })
            .collect();
        let is_same = saved.version == VERSION
            && (saved.tree, saved.slots.len()) == (tree.fingerprint(), tree.0.slots)
            && extras.subtrees.len() == saved.subtrees.len();
        let Some(grafts) = grafts.filter(|_| is_same) else {
            extras.ledger.requests.clear();
            return (brain, Restored::TreeChanged);
        };

        extras.grafts = grafts;
        // A task that was winding down in a tree which has since been replaced is gone with it.
        extras.winding = saved
            .winding
            .iter()
            .filter_map(|task| {
                let own = find(task.tree)?;
                let is_task = matches!(own.0.nodes.get(task.node)?.op, Op::Task(_));
                (is_task && task.place.is_none_or(|place| place < tree.0.nodes.len()))
                    .then(|| task.with(own))
            })
            .collect();
        for request in &mut extras.ledger.requests {
            let (fingerprint, node) = request.origin;
            request.maker = find(fingerprint).and_then(|own| match &own.0.nodes.get(node)?.op {
                Op::Request(maker) => Some(maker.clone()),
                _ => None,
            });
            if request.stage == Stage::Mailed {
                request.stage = Stage::Posted;
            }
        }
        (brain.running, brain.roused, brain.may_have_mail) = (saved.running, saved.roused, true);
        brain.slots = saved.slots.clone();
        (brain, Restored::Exactly)
    }
}

impl<T> Graft<T> {
    fn with<U>(&self, tree: U) -> Graft<U> {
        Graft { node: self.node, tree, slots: self.slots.clone() }
    }
}

impl<T> Winding<T> {
    fn with<U>(&self, tree: U) -> Winding<U> {
        Winding {
            tree,
            node: self.node,
            place: self.place,
            started: self.started,
            memory: self.memory,
        }
    }
}
