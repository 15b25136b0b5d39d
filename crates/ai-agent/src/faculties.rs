//! What an agent has besides its brain.

use ai_core::{ActorId, Pose};

/// One agent's own state, which its tasks reach as `cx.agent`.
#[derive(Default)]
#[repr(C)]
pub struct Faculties {
    pub(crate) id: ActorId,
    pub(crate) is_watched: bool,
    /// Its pose is not finite, which has been reported.
    is_lost: bool,
    pub(crate) pose: Pose,
    /// Where the built-in mover has taken it, until the host hears.
    #[cfg(feature = "nav")]
    pub(crate) moved_to: Option<Pose>,
    /// What it senses and remembers.
    #[cfg(feature = "perception")]
    pub observer: ai_perception::Observer,
    /// What it wants others to sense in the next frame.
    #[cfg(feature = "perception")]
    pub stimuli: Vec<ai_perception::Stimulus>,
    /// Its stats. Their events are passed on as [`Happening::Stat`](crate::Happening::Stat).
    #[cfg(feature = "stats")]
    pub stats: ai_stats::Stats,
    #[cfg(feature = "stats")]
    pub(crate) stat_keys: crate::stat_keys::StatKeys,
    #[cfg(feature = "eqs")]
    pub(crate) inquiries: crate::inquiries::Inquiries,
    #[cfg(feature = "eqs")]
    pub(crate) marks: thin_vec::ThinVec<crate::scene::Mark>,
    pub(crate) usage: crate::scene::Usage,
    /// Its movement.
    #[cfg(feature = "nav")]
    pub legs: crate::Legs,
}

impl Faculties {
    /// Whose they are.
    #[inline]
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// Where the agent is in this frame.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The smart object at which it has taken its place.
    pub fn using(&self) -> Option<ActorId> {
        self.usage.object.filter(|_| self.usage.since.is_some())
    }

    /// Undoes what tasks had under way, when those are gone without having ended.
    pub(crate) fn drop_orders(&mut self) {
        self.usage = crate::scene::Usage { is_news: true, ..Default::default() };
        #[cfg(feature = "nav")]
        self.legs.drop_orders();
        #[cfg(feature = "eqs")]
        self.inquiries.drop_orders();
    }

    #[inline]
    pub(crate) fn check_pose(&mut self) {
        if !self.pose.is_finite() && !std::mem::replace(&mut self.is_lost, true) {
            tracing::warn!(
                "agent {} has a pose that is not finite, and is left out while it does",
                self.id.0
            );
        }
    }
}
