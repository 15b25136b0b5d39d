//! The fourth phase: bodies move.

use std::sync::Mutex;

use ai_core::Door;
use ai_nav::{Intent, Passage, Progress};

use super::{Ai, prefetch};
use crate::{Agent, Event, Happening, Host};

impl<E: Copy> Ai<E> {
    pub(super) fn move_agents(&mut self, host: &mut impl Host<Entity = E>) {
        self.gather_intents(host);
        // An agent may be in another lane next time, and its events must stay in order.
        self.gather_events();
        let (scene, avoidance, seconds) = (&self.scene, &self.avoidance, self.seconds);
        let plane = self.plane;
        self.lanes.visit(host, prefetch::Walking(scene), |agent, lane| {
            agent.faculties.legs.plane = plane;
            let (Some(id), before) = (moving_id(agent), Standing::of(agent)) else { return };
            let (legs, pose) = (&mut agent.faculties.legs, agent.faculties.pose);
            legs.avoid(id, pose.position, avoidance, scene, seconds);
            agent.faculties.moved_to =
                legs.carry(pose, scene, seconds).filter(|moved| moved.is_finite());
            lane.callers.extend(legs.door_to_open(seconds).map(|_| id));
            before.report_change(agent, &mut lane.events);
        });
        self.serve_callers(host, Self::open_door);
        host.each_posed_agent(|_, pose, agent| {
            prefetch::for_moving(agent);
            let moved = agent.faculties.moved_to.take()?;
            // The game's own move since the first phase stands.
            (plane.pose_to_floor(pose) == agent.faculties.pose).then(|| plane.write(moved, pose))
        });
    }

    fn gather_intents(&mut self, host: &mut impl Host<Entity = E>) {
        /// A lane hands its intents over this many at a time.
        const BATCH: usize = 32;
        let (scene, avoidance, seconds) = (&self.scene, &mut self.avoidance, self.seconds);
        let is_solid = |actor: &crate::Actor| actor.is_avoided && actor.presence.concealment < 1.0;
        let heedless = |actor: &crate::Actor| {
            let body = scene.bodies.get(actor.id?)?;
            Some((
                body.id.0,
                Intent::heedless(body.pose.position, body.velocity, actor.presence.radius),
            ))
        };
        avoidance.clear();
        host.each_actor(|_, _, actor| {
            if let Some((number, intent)) = is_solid(actor).then(|| heedless(actor)).flatten() {
                avoidance.add(number, intent);
            }
        });
        let shared = Mutex::new(&mut *avoidance);
        self.lanes.visit(host, prefetch::Steering, |agent, lane| {
            let entry = if let Some(id) = moving_id(agent) {
                let (before, position) = (Standing::of(agent), agent.faculties.pose.position);
                let intent = agent.faculties.legs.intend(position, scene, seconds);
                before.report_change(agent, &mut lane.events);
                intent.map(|intent| (id.0, intent))
            } else {
                heedless(&agent.actor)
            };
            lane.intents.extend(entry.filter(|_| is_solid(&agent.actor)));
            if lane.intents.len() >= BATCH
                && let Ok(mut avoidance) = shared.lock()
            {
                avoidance.extend(lane.intents.drain(..));
            }
        });
        self.lanes.all.iter_mut().for_each(|lane| avoidance.extend(lane.intents.drain(..)));
        avoidance.prepare();
    }

    fn open_door(&mut self, agent: &mut Agent) {
        let (door, id) = (agent.faculties.legs.door_to_open(0.0), agent.faculties.id);
        if let Some(door) =
            door.filter(|&door| self.scene.door(door).is_some_and(|it| it != Door::Open))
        {
            self.scene.set_door(door, Door::Open, Some(id));
            self.events.push(Event { agent: id, what: Happening::Opened(door) });
        }
    }
}

#[inline]
fn moving_id(agent: &Agent) -> Option<ai_core::ActorId> {
    agent.id().filter(|&id| id == agent.faculties.id && !agent.drowse.is_asleep)
}

/// How an agent's move stands.
pub(super) struct Standing(Progress, Option<Passage>);

impl Standing {
    #[inline]
    pub fn of(agent: &Agent) -> Self {
        Self(agent.faculties.legs.progress(), agent.faculties.legs.navigator().passage())
    }

    /// Tells the agent's tree and the game what is new since this was taken.
    #[inline]
    pub fn report_change(self, agent: &mut Agent, events: &mut Vec<Event>) {
        let (Self(progress, passage), id) = (Self::of(agent), agent.faculties.id);
        let mut tell = |what| events.push(Event { agent: id, what });
        passage
            .filter(|_| passage != self.1)
            .into_iter()
            .for_each(|passage| tell(Happening::Reached(passage)));
        if progress != self.0 && progress != Progress::Moving {
            agent.brain.wake_tasks();
            if let Progress::Failed(failure) = progress {
                tell(Happening::MoveFailed(failure));
            }
        }
    }
}
