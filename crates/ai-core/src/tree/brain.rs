//! One agent's state in a tree.

use std::any::Any;

use super::journal::Journal;
use super::learning::Learning;
use super::ledger::{Extras, Ledger};
use super::op::Op;
use super::request::{Maker, Stage};
use super::run::{Phase, Run, Tick};
use super::{Context, QTable, Request, Status, Ticket, Trace, Tree};
use crate::internal::prefetch;
use crate::name::{NameId, Watch};
use crate::problem::unknown;
use crate::{ActorId, Blackboard, Group, KeyError, Random};

/// Why a subtree was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SubtreeError {
    /// The brain's tree has no `Slot` with that tag. The text suggests one that is near.
    #[error("{0}")]
    UnknownSlot(String),
    /// The subtree declares a key that the brain's tree lacks, or has with another type.
    #[error("the subtree does not fit the blackboard: {0}")]
    Key(#[from] KeyError),
}

/// One agent running a [`Tree`]: its blackboard, clock, random stream and place in the tree.
///
/// When the root finishes, it starts again on the next tick.
pub struct Brain<A: 'static = (), W: 'static = ()> {
    pub(super) now: f64,
    /// Nothing is due before this time, unless something in `watching` changes.
    pub(super) wake_at: f64,
    pub(super) watching: Watch,
    pub(super) board: Blackboard,
    pub(super) tree: Tree<A, W>,
    pub(super) slots: Box<[u64]>,
    pub(super) random: Random,
    pub(super) id: ActorId,
    pub(super) extras: Option<Box<Extras<A, W>>>,
    pub(super) running: bool,
    /// Sleeping tasks are to tick at the next chance.
    pub(super) roused: bool,
    /// False if it surely has no mail, which spares a look at its extras.
    pub(super) may_have_mail: bool,
}

impl Brain {
    /// Lets `seconds` pass and runs whatever is due.
    #[inline]
    pub fn tick(&mut self, seconds: f32) -> Status {
        self.tick_with(seconds, &mut (), &())
    }
}

impl<A, W> Brain<A, W> {
    /// A brain at the start of `tree`.
    pub fn new(tree: &Tree<A, W>) -> Self {
        Self {
            now: 0.0,
            wake_at: 0.0,
            watching: Watch::NOTHING,
            board: Blackboard::new(tree.0.keys.clone()),
            tree: tree.clone(),
            slots: tree.fresh_slots(),
            random: Random::default(),
            id: ActorId::default(),
            extras: None,
            running: false,
            roused: false,
            may_have_mail: false,
        }
    }

    /// Gives it the id that its tickets carry, and a random stream of its own for `seed`. Brains
    /// that are not told apart in this way all draw the same numbers.
    pub fn identify(&mut self, id: ActorId, seed: u64) {
        self.id = id;
        self.random = Random::stream(seed, id.0);
    }

    /// The id that it was given.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &Tree<A, W> {
        &self.tree
    }

    /// Its keys.
    #[inline]
    pub fn board(&self) -> &Blackboard {
        &self.board
    }

    /// Its keys, to write facts to. The tree reacts at its next tick.
    #[inline]
    pub fn board_mut(&mut self) -> &mut Blackboard {
        &mut self.board
    }

    /// Like [`tick`](Brain::tick), for trees whose tasks change an `agent` or read a `world`.
    /// A negative or non-finite step counts as 0.
    #[inline]
    pub fn tick_with(&mut self, seconds: f32, agent: &mut A, world: &W) -> Status {
        if self.advance_clock(seconds) { self.think(agent, world, None) } else { Status::Running }
    }

    /// Like [`tick_with`](Self::tick_with), and tells `trace` of each label entered and left.
    #[inline]
    pub fn tick_traced(
        &mut self,
        seconds: f32,
        agent: &mut A,
        world: &W,
        mut trace: impl FnMut(Trace),
    ) -> Status {
        if self.advance_clock(seconds) {
            self.think(agent, world, Some(&mut trace))
        } else {
            Status::Running
        }
    }

    /// Returns whether anything is due.
    #[inline]
    fn advance_clock(&mut self, seconds: f32) -> bool {
        if seconds > 0.0 && seconds.is_finite() {
            self.now += f64::from(seconds);
        }
        self.is_due(self.now)
    }

    #[inline]
    fn is_due(&self, now: f64) -> bool {
        now >= self.wake_at || self.watching.overlaps(self.board.changed | Watch::POLLED)
    }

    /// Asks for what a tick of `seconds` is likely to read.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch(&self, seconds: f32) {
        if self.is_due(self.now + f64::from(seconds)) {
            self.board.prefetch();
            prefetch(&*self.slots);
            self.extras.as_deref().into_iter().for_each(prefetch);
        }
    }

    fn think(
        &mut self,
        agent: &mut A,
        world: &W,
        mut trace: Option<&mut (dyn FnMut(Trace) + '_)>,
    ) -> Status {
        let next_tree = self.extras.as_mut().and_then(|extras| extras.next_tree.take());
        let is_reloading = next_tree.is_some();
        if let Some(tree) = next_tree {
            self.replace_tree(tree, agent, world, trace.as_deref_mut());
        }
        let phase = if self.running { Phase::Continue } else { Phase::Start };
        let status = self.run(agent, world, trace, |run| run.tick_root(phase, is_reloading));
        self.running = status == Status::Running;
        self.roused = false;
        if !self.running {
            self.wake();
        }
        status
    }

    #[inline]
    fn run<R>(
        &mut self,
        agent: &mut A,
        world: &W,
        trace: Option<&mut (dyn FnMut(Trace) + '_)>,
        work: impl FnOnce(&mut Run<'_, '_, A, W>) -> R,
    ) -> R {
        let changed = std::mem::take(&mut self.board.changed) | Watch::POLLED | Watch::TIMED;
        let is_watched = self.extras.as_ref().is_some_and(|extras| extras.journal.is_some());
        let (board, random, now) = (&mut self.board, &mut self.random, self.now);
        let mut tick = Tick {
            cx: Context {
                board,
                agent,
                world,
                random,
                memory: 0.0,
                now,
                started: now,
                sleep_until: now,
            },
            tree: &self.tree,
            extras: &mut self.extras,
            trace: trace.map(|trace| trace as _),
            changed,
            roused: self.roused,
            holding: false,
            is_watched,
            wake_at: f64::INFINITY,
            watching: Watch::NOTHING,
        };
        let result = work(&mut Run::new(&self.tree, &mut self.slots, None, &mut tick));
        (self.wake_at, self.watching) = (tick.wake_at, tick.watching);
        self.may_have_mail = self.finds_mail();
        result
    }

    /// Aborts whatever runs and ends every task now, even one that would like longer. The next tick
    /// starts from the root.
    ///
    /// Dropping a plain `Brain` does this too. One with an agent or a world cannot call its tasks
    /// without them, so stop it first.
    pub fn stop(&mut self, agent: &mut A, world: &W) {
        let running = std::mem::take(&mut self.running);
        self.run(agent, world, None, |run| run.stop(running));
        self.wake();
    }

    /// Moves to another tree, or a new version of this one, at the next tick. Running tasks are
    /// aborted and requests cancelled. Keys that both trees have keep their values, and learning
    /// selectors keep their tables.
    pub fn set_tree(&mut self, tree: &Tree<A, W>) {
        self.extras().next_tree = Some(tree.clone());
        self.wake();
    }

    /// Like [`set_tree`](Self::set_tree), without waiting for the next tick.
    pub fn set_tree_now(&mut self, tree: &Tree<A, W>, agent: &mut A, world: &W) {
        self.extras().next_tree = None;
        self.replace_tree(tree.clone(), agent, world, None);
        self.wake();
    }

    fn replace_tree(
        &mut self,
        tree: Tree<A, W>,
        agent: &mut A,
        world: &W,
        trace: Option<&mut (dyn FnMut(Trace) + '_)>,
    ) {
        let running = std::mem::take(&mut self.running);
        self.run(agent, world, trace, |run| run.leave(running));
        let extras = self.extras();
        extras.grafts.clear();
        extras.winding.iter_mut().for_each(|task| task.place = None);
        let old = std::mem::replace(&mut self.board, Blackboard::new(tree.0.keys.clone()));
        self.board.adopt(old.iter());
        self.slots = tree.fresh_slots();
        if let Some(journal) = self.extras.as_mut().and_then(|extras| extras.journal.as_mut()) {
            **journal = Journal::new(&tree, &self.board);
        }
        self.tree = tree;
    }

    /// Runs `subtree` in every `Slot` node with this tag, or with `None` the slot's default. What
    /// runs there now is aborted at the next tick. A subtree's own slots always run their defaults.
    pub fn set_subtree(
        &mut self,
        tag: &str,
        subtree: Option<&Tree<A, W>>,
    ) -> Result<(), SubtreeError> {
        let host =
            self.extras.as_ref().and_then(|extras| extras.next_tree.as_ref()).unwrap_or(&self.tree);
        let tags = host.0.nodes.iter().filter_map(|node| match &node.op {
            Op::Slot(_, tag) => Some(&**tag),
            _ => None,
        });
        if !tags.clone().any(|known| known == tag) {
            return Err(SubtreeError::UnknownSlot(unknown("slot", tag, tags)));
        }
        for (name, kind) in subtree.iter().flat_map(|subtree| subtree.keys().iter()) {
            host.keys().named(name, &[kind])?;
        }
        let id = NameId::of(tag);
        let subtrees = &mut self.extras().subtrees;
        subtrees.retain(|(other, _)| *other != id);
        subtrees.extend(subtree.map(|subtree| (id, subtree.clone())));
        self.wake();
        Ok(())
    }

    /// Makes [`Condition::event`](crate::Condition::event) hold for the next tick.
    pub fn send(&mut self, event: &str) {
        self.extras().ledger.send(NameId::of(event));
        self.wake();
    }

    /// Cuts short the [sleep](Context::sleep) of every running task.
    #[inline]
    pub fn wake_tasks(&mut self) {
        self.roused = true;
        self.wake();
    }

    #[inline]
    pub(super) fn wake(&mut self) {
        self.wake_at = 0.0;
    }

    pub(super) fn extras(&mut self) -> &mut Extras<A, W> {
        self.extras.get_or_insert_default()
    }

    pub(super) fn board_and_ledger(&mut self) -> Option<(&Blackboard, &mut Ledger)> {
        Some((&self.board, &mut self.extras.as_mut()?.ledger))
    }

    pub(crate) fn board_and_agreed(&mut self) -> (&mut Blackboard, &mut Group) {
        (&mut self.board, &mut self.extras.get_or_insert_default().ledger.agreed)
    }
}

/// Requests.
impl<A, W> Brain<A, W> {
    /// Takes a request of type `R` that the game has not seen yet.
    pub fn next_request<R: 'static>(&mut self) -> Option<Request<R>> {
        for request in &mut self.extras.as_mut()?.ledger.requests {
            let maker =
                request.posted().and_then(|maker| (maker as &dyn Any).downcast_ref::<Maker<R>>());
            let Some(made) = maker.map(|maker| maker.0(&self.board)) else { continue };
            if let Some(content) = made {
                request.stage = Stage::Taken;
                return Some(Request {
                    ticket: Ticket { agent: self.id, serial: request.serial },
                    content,
                });
            }
            request.stage = Stage::Answered(false);
            self.wake_at = 0.0;
        }
        None
    }

    /// Whether it still waits for an answer to this ticket.
    pub fn is_open(&self, ticket: Ticket) -> bool {
        let mut requests = self.extras.iter().flat_map(|extras| &extras.ledger.requests);
        ticket.agent == self.id
            && requests.any(|request| {
                request.serial == ticket.serial && !matches!(request.stage, Stage::Answered(_))
            })
    }

    /// Answers a request. An answer to a ticket that is no longer open is dropped.
    pub fn answer(&mut self, ticket: Ticket, success: bool) {
        if self.is_open(ticket)
            && let Some(request) = self.extras().ledger.request(ticket.serial)
        {
            request.stage = Stage::Answered(success);
            self.wake();
        }
    }

    /// Whether [`Mailbox::collect`](crate::Mailbox::collect) would find anything.
    #[inline]
    pub fn has_mail(&self) -> bool {
        self.may_have_mail && self.finds_mail()
    }

    #[inline]
    fn finds_mail(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| {
            !extras.ledger.cancelled.is_empty()
                || extras.ledger.requests.iter().any(|request| request.posted().is_some())
        })
    }
}

/// Learning.
impl<A, W> Brain<A, W> {
    /// What the [`Learner`](crate::Learner) with this name has learnt, once it has chosen.
    pub fn learned(&self, learner: &str) -> Option<&QTable> {
        let id = NameId::of(learner);
        let learning =
            self.extras.as_ref()?.ledger.learnings.iter().find(|learning| learning.id == id)?;
        Some(&learning.table)
    }

    /// Gives a learner a table to go on learning from.
    pub fn teach(&mut self, learner: &str, table: QTable) {
        let id = NameId::of(learner);
        *self.extras().ledger.learning(id) = Learning::new(id, table, false);
    }

    /// Gives a learner a table to follow, without exploring or learning any more.
    pub fn teach_frozen(&mut self, learner: &str, table: QTable) {
        let id = NameId::of(learner);
        *self.extras().ledger.learning(id) = Learning::new(id, table, true);
    }

    /// Rewards a learner's last choice, as a `Reward` node does.
    pub fn reward(&mut self, learner: &str, amount: f32) {
        if amount.is_finite() {
            self.extras().ledger.learning(NameId::of(learner)).reward += amount;
        }
    }
}

impl<A, W> Drop for Brain<A, W> {
    fn drop(&mut self) {
        let (mut no_agent, no_world) = ((), ());
        let agent = (&mut no_agent as &mut dyn Any).downcast_mut();
        let world = (&no_world as &dyn Any).downcast_ref();
        if let Some((agent, world)) = agent.zip(world).filter(|_| !std::thread::panicking()) {
            self.stop(agent, world);
        }
    }
}

impl<A, W> std::fmt::Debug for Brain<A, W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.board.iter()).finish()
    }
}
