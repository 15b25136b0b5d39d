//! What senses, thinks and moves.

use std::sync::LazyLock;

use ai_core::{ActorId, Blackboard, Tag, Team, Text};
use smallvec::SmallVec;

use crate::detail::Drowse;
use crate::{Actor, Brain, Faculties, Importance, Scene, Tree};

/// Something that senses, thinks and moves. It is an [`Actor`] too, and needs no other.
///
/// Dropping it ends its running tasks. Its requests and claims lapse in the next frame.
// What a phase reads lies together, as `frame::prefetch` expects.
#[repr(C)]
pub struct Agent {
    /// The labels that it is in, the innermost last.
    pub(crate) labels: SmallVec<Text, 2>,
    /// Agents with the same group share the keys that their trees declare `Shared`.
    pub group: Option<Tag>,
    /// Its place in its tree.
    pub brain: Brain,
    /// How it appears.
    pub actor: Actor,
    /// How often it senses and thinks. With `None` the [`Detail`](crate::Detail) decides.
    pub importance: Option<Importance>,
    pub(crate) drowse: Drowse,
    /// What its tasks work with.
    pub faculties: Faculties,
}

impl Agent {
    /// An agent on team 1 that runs `tree`, with default senses, at 3 m/s.
    pub fn new(tree: &Tree) -> Self {
        Self {
            actor: Actor::new(Team(1)),
            brain: Brain::new(tree),
            faculties: Faculties::default(),
            group: None,
            importance: None,
            drowse: Drowse::default(),
            labels: SmallVec::new(),
        }
    }

    /// Puts it on another team.
    #[must_use]
    pub fn with_team(mut self, team: Team) -> Self {
        self.actor.presence.team = team;
        self
    }

    /// Puts it in a [group](Self::group).
    #[must_use]
    pub fn with_group(mut self, group: &str) -> Self {
        self.group = Some(Tag::new(group));
        self
    }

    /// Gives it a [name](Actor::name).
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.actor.name = Some(name.into());
        self
    }

    /// Sets its walking speed, in metres a second.
    #[cfg(feature = "nav")]
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.faculties.legs.gait.speed = speed;
        self
    }

    /// Gives it a [route](crate::Legs::route) to patrol.
    #[cfg(feature = "nav")]
    #[must_use]
    pub fn with_route(mut self, stops: &[glam::Vec3]) -> Self {
        self.faculties.legs.route = stops.to_vec();
        self
    }

    /// Gives it other senses.
    #[cfg(feature = "perception")]
    #[must_use]
    pub fn with_senses(mut self, senses: &ai_perception::Senses) -> Self {
        self.faculties.observer.set_senses(senses);
        self
    }

    /// Gives it a copy of these stats.
    #[cfg(feature = "stats")]
    #[must_use]
    pub fn with_stats(mut self, stats: &ai_stats::Stats) -> Self {
        self.faculties.stats = stats.clone();
        self
    }

    /// Moves to another tree at once, so that its keys can be written. Running tasks are ended, and
    /// keys that both trees have keep their values.
    pub fn set_tree(&mut self, tree: &Tree, scene: &Scene) {
        self.brain.stop(&mut self.faculties, scene);
        self.labels.clear();
        self.brain.set_tree_now(tree, &mut self.faculties, scene);
    }

    /// The labels and states that it is in, from the outermost.
    pub fn labels(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.labels.iter().map(|label| &**label)
    }

    /// Keeps it from being [asleep](Importance::Asleep) for five seconds.
    pub fn wake(&mut self) {
        self.drowse.wake();
    }

    /// Starts or stops keeping what a debugger shows of it: its nodes' results, why a branch was
    /// aborted, and its last query. It changes nothing that the agent does.
    pub fn watch(&mut self, is_watched: bool) {
        self.brain.watch(is_watched);
        self.faculties.is_watched = is_watched;
    }

    /// Its id, which it gets in its first frame or from [`Ai::enrol`](crate::Ai::enrol).
    pub fn id(&self) -> Option<ActorId> {
        self.actor.id
    }

    /// Its keys.
    pub fn board(&self) -> &Blackboard {
        self.brain.board()
    }

    /// Its keys, to write facts to.
    pub fn board_mut(&mut self) -> &mut Blackboard {
        self.brain.board_mut()
    }

    pub(crate) fn take_id(&mut self, id: ActorId, seed: u64) {
        self.brain.identify(id, seed);
        self.actor.id = Some(id);
        self.faculties.id = id;
        #[cfg(feature = "perception")]
        {
            self.faculties.observer.id = id;
        }
    }
}

/// One that does nothing until it is given a tree.
impl Default for Agent {
    fn default() -> Self {
        static IDLE: LazyLock<Tree> = LazyLock::new(|| {
            Tree::new(Default::default(), crate::Node::wait(f32::MAX))
                .expect("a lone wait is a valid tree")
        });
        Self::new(&IDLE)
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.brain.stop(&mut self.faculties, &Scene::default());
        }
    }
}

impl std::fmt::Debug for Agent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Agent")
            .field("id", &self.id())
            .field("keys", &self.brain)
            .finish_non_exhaustive()
    }
}
