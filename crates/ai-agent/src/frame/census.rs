//! Who is there, and where.

use ai_core::{ActorId, Pose};
use glam::Vec3;
use smallvec::SmallVec;

use super::{Ai, entity_in, prefetch};
use crate::{Actor, Agent, Host, Importance};

/// Newcomers get their ids in this order, which is the same under any ECS.
type Seniority = ([u32; 7], u16, u64);

fn seniority(pose: Pose, actor: &Actor, tree: u64) -> Seniority {
    let ([x, y, z], [a, b, c, d]) = (pose.position.to_array(), pose.rotation.to_array());
    ([x, y, z, a, b, c, d].map(f32::to_bits), actor.presence.team.0, tree)
}

impl<E: Copy> Ai<E> {
    /// Gives an actor, or an agent's, its id now, so that keys can name it at once. Spawn it before
    /// the next frame.
    pub fn enrol(&mut self, actor: &mut Actor) -> ActorId {
        self.ledger.last_id = self.ledger.last_id.saturating_add(1);
        *actor.id.insert(ActorId(self.ledger.last_id))
    }

    pub(super) fn take_census(&mut self, host: &mut impl Host<Entity = E>) {
        let mut bodies = std::mem::take(&mut self.scene.bodies);
        let players =
            self.detail.around.iter().filter_map(|&id| bodies.locate(ai_core::Place::Actor(id)));
        let players: SmallVec<Vec3, 4> = players.collect();
        let (seconds, plane) = (self.seconds, self.plane);
        bodies.update_with(seconds, |add| {
            self.lanes.agents = 0;
            let mut strangers = Vec::new();
            let mut count = |ai: &mut Self, entity, pose, actor: &Actor, id| {
                match ai.entities.index_of(id) {
                    Some(index) => {
                        ai.entities.answer(index).into_iter().for_each(|it| it.1 = entity)
                    }
                    None => ai.entities.add((id, entity)),
                }
                add(id, pose, &actor.presence);
            };
            host.each_actor(|entity, pose, actor| match self.known_id(actor) {
                Some(id) => count(self, entity, plane.pose_to_floor(pose), actor, id),
                None => strangers.push((seniority(pose, actor, 0), strangers.len())),
            });
            host.each_posed_agent(|entity, pose, agent| {
                prefetch::for_census(agent);
                agent.faculties.pose = plane.pose_to_floor(pose);
                self.lanes.agents += 1;
                if let Some(id) = self.known_id(&agent.actor) {
                    self.begin_frame(agent, id, &players);
                    count(self, entity, agent.faculties.pose, &agent.actor, id);
                } else {
                    let tree = agent.brain.tree().fingerprint();
                    strangers.push((seniority(pose, &agent.actor, tree), strangers.len()));
                }
                None
            });
            if !strangers.is_empty() {
                self.welcome(host, strangers, &players, count);
            }
        });
        self.scene.bodies = bodies;
        self.ledger.last_id_counted = self.ledger.last_id;
        let mut departed = std::mem::take(&mut self.departed);
        self.entities.close(|(id, _)| *id, |id| departed.push(id));
        if !departed.is_empty() {
            self.see_off(departed.drain(..));
        }
        self.departed = departed;
    }

    /// An id that was not here in the last frame is new, or from another world or another time.
    #[inline]
    fn known_id(&self, actor: &Actor) -> Option<ActorId> {
        actor.id.filter(|&id| self.entities.index_of(id).is_some())
    }

    /// `strangers` has the number of each one's visit.
    #[cold]
    fn welcome(
        &mut self,
        host: &mut impl Host<Entity = E>,
        mut strangers: Vec<(Seniority, usize)>,
        players: &[Vec3],
        mut count: impl FnMut(&mut Self, E, Pose, &Actor, ActorId),
    ) {
        strangers.sort_unstable();
        let mut ranks: Vec<_> = strangers.iter().map(|(_, visit)| *visit).zip(1..).collect();
        ranks.sort_unstable();
        let (counted, last) = (self.ledger.last_id_counted, self.ledger.last_id);
        let mut ids = ranks.into_iter().map(|(_, rank)| last.saturating_add(rank));
        let mut id_for = |ai: &mut Self, actor: &Actor| {
            let fresh = if ai.known_id(actor).is_none() { ids.next()? } else { return None };
            let enrolled = actor.id.filter(|id| counted < id.0 && id.0 <= last);
            let id = enrolled.unwrap_or(ActorId(fresh));
            ai.ledger.last_id = ai.ledger.last_id.max(id.0);
            Some(id)
        };
        let mut fixtures = Vec::new();
        host.each_actor(|entity, pose, actor| {
            let (Some(id), pose) = (id_for(self, actor), self.plane.pose_to_floor(pose)) else {
                return;
            };
            actor.id = Some(id);
            fixtures.extend(actor.fixture.clone().map(|fixture| (id, pose, fixture)));
            count(self, entity, pose, actor, id);
        });
        fixtures.sort_unstable_by_key(|(id, ..)| *id);
        fixtures.into_iter().for_each(|(id, pose, fixture)| self.scene.install(id, pose, fixture));
        host.each_posed_agent(|entity, _, agent| {
            let id = id_for(self, &agent.actor)?;
            agent.take_id(id, self.ledger.seed);
            self.begin_frame(agent, id, players);
            count(self, entity, agent.faculties.pose, &agent.actor, id);
            None
        });
    }

    #[inline]
    fn begin_frame(&self, agent: &mut Agent, id: ActorId, players: &[Vec3]) {
        let position = agent.faculties.pose.position;
        let by_distance = || {
            let nearest = players.iter().map(|player| player.distance(position)).reduce(f32::min);
            nearest.map_or(Importance::Full, |metres| self.detail.importance_at(metres))
        };
        let turn = self.ledger.frames.wrapping_add(id.0);
        agent.drowse.begin_frame(agent.importance.unwrap_or_else(by_distance), turn, self.seconds);
        #[cfg(feature = "perception")]
        {
            agent.faculties.observer.is_dozing = agent.drowse.is_dozing;
        }
        agent.faculties.check_pose();
    }

    /// Cleans up after those of `ids` that are no longer here.
    pub(super) fn see_off(&mut self, ids: impl Iterator<Item = ActorId>) {
        let is_gone = |id| entity_in(&self.entities, id).is_none();
        self.mailbox.forget(is_gone);
        for id in ids.filter(|&id| is_gone(id)) {
            self.scene.remove(id);
            #[cfg(feature = "eqs")]
            self.queries.claims.release(id);
        }
    }
}
