//! The whole AI in mid-run, as bytes.
//!
//! What belongs to a subsystem is stored as a part of its own, which is absent if the feature is off.
//! So a save opens whichever features it was written with.

use std::collections::BTreeMap;

use ai_core::internal::Roll;
use ai_core::{
    ActorId, Bodies, Format, FormatError, Mailbox, Pose, Presence, Restored, Rooms, SavedBrain,
    SavedMailbox, Tag, Text,
};
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Ai, Ledger};
use crate::detail::Drowse;
use crate::scene::{Doorway, Objects, Usage};
use crate::{Agent, Brain, Detail, Host, Importance};

const FORMAT: Format = Format { name: "save", magic: *b"LURKSAV\n", version: 1 };

/// What one subsystem saved, if it was there.
#[derive(Default, Serialize, Deserialize)]
struct Part(Option<Vec<u8>>);

#[cfg_attr(
    not(any(feature = "nav", feature = "perception", feature = "stats", feature = "eqs")),
    expect(dead_code, reason = "only subsystems have parts")
)]
impl Part {
    fn of(contents: &impl Serialize) -> Self {
        Self(Some(FORMAT.write(contents)))
    }

    fn read<T: DeserializeOwned + Default>(&self) -> Result<T, FormatError> {
        self.0.as_ref().map_or_else(|| Ok(T::default()), |bytes| FORMAT.read(bytes))
    }
}

#[derive(Serialize, Deserialize)]
struct Shared {
    ledger: Ledger,
    detail: Detail,
    ids: Vec<ActorId>,
    bodies: Bodies,
    mailbox: SavedMailbox,
    places: BTreeMap<Tag, Vec<Vec3>>,
    /// Only if there is no perception, which has them otherwise.
    rooms: Option<Rooms>,
    objects: Objects,
    doors: BTreeMap<ActorId, Doorway>,
    /// How each appears, and whether it is avoided.
    presences: BTreeMap<ActorId, (Presence, bool)>,
    agents: BTreeMap<ActorId, SavedAgent>,
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    pose: Pose,
    brain: SavedBrain,
    labels: Vec<Text>,
    group: Option<Tag>,
    importance: Option<Importance>,
    drowse: Drowse,
    usage: Usage,
}

#[derive(Default, Serialize, Deserialize)]
struct Parts {
    nav: Part,
    perception: Part,
    stats: Part,
    eqs: Part,
}

#[cfg(any(feature = "nav", feature = "perception", feature = "stats", feature = "eqs"))]
type Each<T> = BTreeMap<ActorId, T>;

/// A save that has been read and checked, for [`Ai::restore`].
pub struct Save {
    shared: Shared,
    #[cfg(feature = "nav")]
    nav: (Each<crate::Legs>, crate::scene::SavedMeshes, ai_nav::PathQueue<ActorId>),
    #[cfg(feature = "perception")]
    perception: (Each<ai_perception::Mind>, ai_perception::Perception),
    #[cfg(feature = "stats")]
    stats: Each<ai_stats::Stats>,
    #[cfg(feature = "eqs")]
    eqs: (
        Each<crate::inquiries::Inquiries>,
        super::queries::Queries,
        BTreeMap<String, crate::Influence>,
    ),
}

impl Save {
    /// Reads what [`Ai::save`] gave. One that is damaged, or from a later release, is refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        #[allow(unused_variables, reason = "unused with no subsystem")]
        let (shared, parts): (Shared, Parts) = FORMAT.read(bytes)?;
        Ok(Self {
            shared,
            #[cfg(feature = "nav")]
            nav: parts.nav.read()?,
            #[cfg(feature = "perception")]
            perception: parts.perception.read()?,
            #[cfg(feature = "stats")]
            stats: parts.stats.read()?,
            #[cfg(feature = "eqs")]
            eqs: parts.eqs.read()?,
        })
    }
}

impl<E: Copy> Ai<E> {
    /// All that changes as agents run, between two frames. What a game defines is not in it: trees,
    /// senses, walls and the ground of meshes. Nor are the poses of actors that are not agents.
    pub fn save(&self, host: &mut impl Host<Entity = E>) -> Vec<u8> {
        let (mut presences, mut poses, mut agents) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let appearance = |actor: &crate::Actor| (actor.presence.clone(), actor.is_avoided);
        let counted = |id: Option<ActorId>| id.filter(|&id| self.entity(id).is_some());
        host.each_actor(|_, _, actor| {
            presences.extend(counted(actor.id).map(|id| (id, appearance(actor))))
        });
        host.each_posed_agent(|_, pose, agent| {
            poses.insert(agent.id()?, self.plane.pose_to_floor(pose));
            None
        });
        host.each_agent(|agent| agents.extend(counted(agent.id()).map(|id| (id, &*agent))));
        presences.extend(agents.iter().map(|(&id, agent)| (id, appearance(&agent.actor))));
        let save = |(&id, agent): (&ActorId, &&Agent)| {
            let saved = SavedAgent {
                pose: poses.get(&id).copied().unwrap_or_default(),
                brain: agent.brain.save(),
                labels: agent.labels.to_vec(),
                group: agent.group,
                importance: agent.importance,
                drowse: agent.drowse,
                usage: agent.faculties.usage,
            };
            (id, saved)
        };
        let shared = Shared {
            ledger: self.ledger.clone(),
            detail: self.detail.clone(),
            ids: self.entities.items().iter().map(|(id, _)| *id).collect(),
            bodies: self.scene.bodies.clone(),
            mailbox: self.mailbox.save(),
            places: self.scene.places.clone(),
            rooms: cfg!(not(feature = "perception")).then(|| self.scene.rooms().clone()),
            objects: self.scene.objects.clone(),
            doors: self.scene.doors.clone(),
            presences,
            agents: agents.iter().map(save).collect(),
        };
        FORMAT.write(&(shared, self.save_parts(&agents)))
    }

    #[allow(unused_variables, unused_mut, unused_macros, reason = "unused with no subsystem")]
    fn save_parts(&self, agents: &BTreeMap<ActorId, &Agent>) -> Parts {
        macro_rules! each {
            ($($field:ident).+) => { agents.iter().map(|(id, agent)| (id, &agent.faculties.$($field).+)).collect::<BTreeMap<_, _>>() };
        }
        let mut parts = Parts::default();
        #[cfg(feature = "nav")]
        {
            parts.nav = Part::of(&(each!(legs), self.scene.save_meshes(), &self.paths));
        }
        #[cfg(feature = "perception")]
        {
            parts.perception = Part::of(&(each!(observer.mind), &self.scene.perception));
        }
        #[cfg(feature = "stats")]
        {
            parts.stats = Part::of(&each!(stats));
        }
        #[cfg(feature = "eqs")]
        {
            parts.eqs = Part::of(&(each!(inquiries), &self.queries, &self.scene.influence));
        }
        parts
    }

    /// Carries on from a save, under any ECS. First set the level and spawn each actor and agent as
    /// the game defines it; `id_of` says which [id](crate::Actor::id) each entity had. Whoever is
    /// missing counts as despawned, and whoever had none as new.
    ///
    /// It gives the agents whose trees have changed since. Those start from the root, with all else kept.
    pub fn restore(
        &mut self,
        host: &mut impl Host<Entity = E>,
        mut save: Save,
        id_of: impl Fn(E) -> Option<ActorId>,
    ) -> Vec<ActorId> {
        let (mut changed, mut entities) = (Vec::new(), Roll::default());
        let mut adopt = |entity, actor: &mut crate::Actor, save: &mut Save| {
            actor.id = id_of(entity);
            let id = actor.id?;
            // One that was enrolled, and has had no frame yet, has only its id.
            (actor.presence, actor.is_avoided) = save.shared.presences.remove(&id)?;
            entities.add((id, entity));
            Some(id)
        };
        host.each_actor(|entity, _, actor| _ = adopt(entity, actor, &mut save));
        host.each_posed_agent(|entity, pose, agent| {
            let id = adopt(entity, &mut agent.actor, &mut save)?;
            let saved = save.shared.agents.remove(&id)?;
            let pose = self.plane.write(saved.pose, pose);
            changed.extend(
                (save.revive(agent, id, saved, &self.scene) == Restored::TreeChanged).then_some(id),
            );
            Some(pose)
        });
        entities.close(|(id, _)| *id, drop);
        self.entities = entities;
        self.restore_shared(save);
        for &(_, entity) in self.entities.items() {
            host.agent(entity).into_iter().for_each(|agent| self.mailbox.collect(&mut agent.brain));
        }
        changed.sort_unstable();
        changed
    }

    fn restore_shared(&mut self, save: Save) {
        let (scene, shared) = (&mut self.scene, save.shared);
        (self.ledger, self.detail, self.mailbox) =
            (shared.ledger, shared.detail, Mailbox::restore(shared.mailbox));
        (scene.bodies, scene.places, scene.objects, scene.doors) =
            (shared.bodies, shared.places, shared.objects, shared.doors);
        self.events.clear();
        #[cfg(feature = "perception")]
        scene.perception.restore(save.perception.1);
        shared.rooms.into_iter().for_each(|rooms| *scene.rooms_mut() = rooms);
        #[cfg(feature = "nav")]
        {
            scene.restore_meshes(save.nav.1);
            self.paths = save.nav.2;
        }
        #[cfg(feature = "eqs")]
        {
            (_, self.queries, scene.influence) = save.eqs;
        }
        self.see_off(shared.ids.into_iter());
    }
}

impl Save {
    fn revive(
        &mut self,
        agent: &mut Agent,
        id: ActorId,
        saved: SavedAgent,
        scene: &crate::Scene,
    ) -> Restored {
        agent.brain.stop(&mut agent.faculties, scene);
        agent.take_id(id, self.shared.ledger.seed);
        let (brain, restored) = Brain::restore_like(&agent.brain, &saved.brain);
        (agent.brain, agent.labels, agent.group) = (brain, saved.labels.into(), saved.group);
        (agent.importance, agent.drowse, agent.faculties.usage) =
            (saved.importance, saved.drowse, saved.usage);
        let faculties = &mut agent.faculties;
        agent.brain.watch(faculties.is_watched);
        macro_rules! take {
            ($feature:literal, $each:expr, $place:expr) => {
                #[cfg(feature = $feature)]
                $each.remove(&id).into_iter().for_each(|saved| $place = saved);
            };
        }
        take!("nav", self.nav.0, faculties.legs);
        take!("perception", self.perception.0, faculties.observer.mind);
        take!("stats", self.stats, faculties.stats);
        take!("eqs", self.eqs.0, faculties.inquiries);
        if restored == Restored::TreeChanged {
            agent.labels.clear();
            faculties.drop_orders();
        }
        restored
    }
}
