//! Asking for agents' memory ahead of their turn. Thousands of them do not fit in the processor's
//! cache, and a phase would spend much of its time waiting for each in turn.

use ai_core::internal::{prefetch, prefetch_in_array};

use crate::Agent;

/// How many places ahead an agent's own fields are asked for. Two thirds as far ahead they have
/// come, and say what else to ask for; and so on.
const AHEAD: usize = 6;

/// A visit to every agent. Each reads other parts of it.
pub(super) trait Uses: Sync {
    /// Asks for fields of the `far` agent, and for what those of nearer ones point to.
    fn ask(&self, far: &Agent, middle: &Agent, near: &Agent);

    /// Call it before the turn of the first in the `queue`.
    #[inline(always)]
    fn prefetch(&self, queue: &[&mut Agent]) {
        if let Some(far) = queue.get(AHEAD) {
            self.ask(far, queue[AHEAD * 2 / 3], queue[AHEAD / 3]);
        }
    }
}

#[cfg(feature = "perception")]
pub(super) struct Sensing;

#[cfg(feature = "perception")]
impl Uses for Sensing {
    #[inline(always)]
    fn ask(&self, far: &Agent, middle: &Agent, _: &Agent) {
        prefetch(&far.faculties.observer);
        middle.faculties.observer.prefetch();
    }
}

pub(super) struct Thinking;

impl Uses for Thinking {
    #[inline(always)]
    fn ask(&self, far: &Agent, middle: &Agent, _: &Agent) {
        prefetch(&far.group);
        prefetch(&far.brain);
        prefetch(&far.actor.id);
        prefetch(&far.drowse);
        prefetch(&far.faculties.id);
        prefetch(&far.faculties.usage);
        #[cfg(feature = "perception")]
        prefetch(&far.faculties.observer);
        #[cfg(feature = "eqs")]
        prefetch(&far.faculties.inquiries);
        #[cfg(feature = "nav")]
        far.faculties.legs.prefetch_for_review();
        middle.brain.prefetch(middle.drowse.owed);
        #[cfg(feature = "stats")]
        {
            prefetch(&far.faculties.stats);
            prefetch(&far.faculties.stat_keys);
            middle.faculties.stat_keys.prefetch(&middle.faculties.stats, middle.brain.board());
        }
    }
}

#[cfg(feature = "nav")]
pub(super) struct Steering;

#[cfg(feature = "nav")]
impl Uses for Steering {
    #[inline(always)]
    fn ask(&self, far: &Agent, middle: &Agent, _: &Agent) {
        ask_for_legs(far);
        prefetch(&far.actor.presence.concealment);
        prefetch(&far.actor.is_avoided);
        let route = middle.faculties.legs.navigator().route();
        prefetch(&route[..route.len().min(4)]);
    }
}

#[cfg(feature = "nav")]
pub(super) struct Walking<'a>(pub &'a crate::Scene);

#[cfg(feature = "nav")]
impl Uses for Walking<'_> {
    #[inline(always)]
    fn ask(&self, far: &Agent, middle: &Agent, near: &Agent) {
        ask_for_legs(far);
        prefetch(&far.faculties.moved_to);
        let [middle, near] = [middle, near].map(|agent| &agent.faculties.legs);
        middle.mesh(self.0).inspect(|mesh| middle.navigator().prefetch_polygon(mesh));
        near.mesh(self.0).inspect(|mesh| near.navigator().prefetch_edges(mesh));
    }
}

#[cfg(feature = "nav")]
#[inline(always)]
fn ask_for_legs(agent: &Agent) {
    prefetch(&agent.actor.id);
    prefetch(&agent.drowse);
    prefetch(&agent.faculties.pose);
    prefetch(&agent.faculties.legs);
}

/// A host's own visits show one agent at a time, but an ECS keeps them in arrays.
#[inline(always)]
fn in_a_later_agent<T>(field: &T) {
    // These visits are brief, so they look farther ahead.
    prefetch_in_array::<Agent, T>(field, 2 * AHEAD);
}

#[inline(always)]
pub(super) fn for_census(agent: &Agent) {
    in_a_later_agent(&agent.actor);
    in_a_later_agent(&agent.drowse);
    in_a_later_agent(&agent.faculties.pose);
    #[cfg(feature = "perception")]
    in_a_later_agent(&agent.faculties.observer.is_dozing);
}

#[cfg(feature = "nav")]
#[inline(always)]
pub(super) fn for_moving(agent: &Agent) {
    in_a_later_agent(&agent.faculties.pose);
    in_a_later_agent(&agent.faculties.moved_to);
}
