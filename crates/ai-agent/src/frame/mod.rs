//! The frame: sense, think, query, move, act.
//!
//! While a phase visits agents, each changes only itself, and anything shared is put on a list. Lists
//! are sorted by id before they are served, so an ECS's order of visits never shows.

mod census;
mod lanes;
#[cfg(feature = "nav")]
mod paths;
mod prefetch;
#[cfg(feature = "eqs")]
mod queries;
mod save;
mod think;
#[cfg(feature = "nav")]
mod travel;

use std::collections::BTreeMap;

use ai_core::internal::Roll;
use ai_core::{ActorId, Group, LineOfSight, Mailbox, Request, Tag, Ticket};
use serde::{Deserialize, Serialize};

use self::lanes::Lanes;
pub use self::save::Save;
use crate::{Agent, Detail, Event, Host, Plane, Scene};

/// How much costly work one frame may do. What is left waits its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Steps of path search. 10,000 by default.
    pub path_steps: usize,
    /// Polygons of each mesh that are reshaped around features. 32 by default.
    pub polygons: usize,
    /// Environment queries, in the units of `ai_eqs::Work::total`. 10,000 by default.
    pub query_work: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { path_steps: 10_000, polygons: 32, query_work: 10_000 }
    }
}

/// Runs all the agents of one world, whose entities are named by `E`.
pub struct Ai<E> {
    /// The level and everyone in it.
    pub scene: Scene,
    /// Limits on costly work.
    pub budget: Budget,
    /// Level of detail. It is off by default.
    pub detail: Detail,
    /// Set it to [`Plane::XY`] for a 2D game.
    pub plane: Plane,
    ledger: Ledger,
    seconds: f32,
    /// Everyone, in order of id.
    entities: Roll<(ActorId, E)>,
    pub(crate) mailbox: Mailbox,
    lanes: Lanes,
    events: Vec<Event>,
    /// Scratch memory.
    departed: Vec<ActorId>,
    unsorted: Vec<Event>,
    order: Vec<(ActorId, usize)>,
    #[cfg(feature = "nav")]
    paths: ai_nav::PathQueue<ActorId>,
    #[cfg(feature = "nav")]
    avoidance: ai_nav::Avoidance,
    #[cfg(feature = "eqs")]
    queries: queries::Queries,
}

/// The state that saves as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Ledger {
    seed: u64,
    frames: u64,
    now: f64,
    last_id: u64,
    /// Ids above this were given out since the last frame began.
    last_id_counted: u64,
    groups: BTreeMap<Tag, Group>,
}

impl<E: Copy> Default for Ai<E> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<E: Copy> Ai<E> {
    /// The same seed and inputs give the same run, on any ECS and any number of threads.
    pub fn new(seed: u64) -> Self {
        Self {
            scene: Scene::default(),
            budget: Budget::default(),
            detail: Detail::default(),
            plane: Plane::default(),
            ledger: Ledger { seed, ..Ledger::default() },
            seconds: 0.0,
            entities: Roll::default(),
            mailbox: Mailbox::new(),
            lanes: Lanes::default(),
            events: Vec::new(),
            departed: Vec::new(),
            unsorted: Vec::new(),
            order: Vec::new(),
            #[cfg(feature = "nav")]
            paths: Default::default(),
            #[cfg(feature = "nav")]
            avoidance: Default::default(),
            #[cfg(feature = "eqs")]
            queries: Default::default(),
        }
    }

    /// Runs a whole frame of `seconds`. Serve [requests](Self::next_request) after it.
    pub fn update(&mut self, host: &mut impl Host<Entity = E>, seconds: f32) {
        self.sense(host, seconds);
        self.think(host);
        self.query(host);
        self.travel(host);
    }

    /// The first phase of a frame of `seconds`: takes in who is where, and runs perception. A step
    /// that is negative or not finite counts as 0, and one of over a minute as a minute.
    pub fn sense(&mut self, host: &mut impl Host<Entity = E>, seconds: f32) {
        self.sense_through(host, seconds, &*self.scene.walls.clone());
    }

    /// Like [`sense`](Self::sense), with sight rays that are only borrowed, as from a physics engine.
    #[cfg_attr(
        not(feature = "perception"),
        expect(unused_variables, reason = "only senses cast rays")
    )]
    pub fn sense_through(
        &mut self,
        host: &mut impl Host<Entity = E>,
        seconds: f32,
        walls: &(dyn LineOfSight + Sync),
    ) {
        const LONGEST: f32 = 60.0;
        self.seconds =
            if seconds > 0.0 && seconds.is_finite() { seconds.min(LONGEST) } else { 0.0 };
        self.ledger.now += f64::from(self.seconds);
        self.ledger.frames = self.ledger.frames.wrapping_add(1);
        self.events.clear();
        self.take_census(host);
        self.scene.pass_time(self.seconds);
        #[cfg(feature = "perception")]
        {
            let Scene { perception, bodies, .. } = &mut self.scene;
            perception.update_with(self.seconds, bodies, walls, |pass| {
                self.lanes.visit(host, prefetch::Sensing, |agent, _| {
                    pass.visit(&mut agent.faculties.observer)
                });
            });
        }
    }

    /// The third phase: updates meshes, finds paths and runs environment queries, within the budget.
    pub fn query(&mut self, host: &mut impl Host<Entity = E>) {
        self.query_through(host, &*self.scene.walls.clone());
    }

    /// Like [`query`](Self::query), with sight rays that are only borrowed.
    #[allow(unused_variables, reason = "unused without `nav` and `eqs`")]
    pub fn query_through(&mut self, host: &mut impl Host<Entity = E>, walls: &dyn LineOfSight) {
        #[cfg(feature = "nav")]
        self.find_paths(host);
        #[cfg(feature = "eqs")]
        self.run_queries(host, walls);
    }

    /// The fourth phase: works out each agent's velocity and facing, and moves those that move themselves.
    pub fn travel(
        &mut self,
        #[allow(unused_variables, reason = "unused without `nav`")] host: &mut impl Host<Entity = E>,
    ) {
        #[cfg(feature = "nav")]
        self.move_agents(host);
        self.gather_events();
        // A stable sort would allocate.
        std::mem::swap(&mut self.events, &mut self.unsorted);
        self.order.clear();
        self.order.extend(self.unsorted.iter().map(|event| event.agent).zip(0..));
        self.order.sort_unstable();
        self.events.clear();
        self.events.extend(self.order.iter().map(|&(_, index)| self.unsorted[index].clone()));
        // When many agents begin at once they make far more events than they ever will again.
        let usual = (2 * self.events.len()).max(self.lanes.agents / 16).max(256);
        self.unsorted.clear();
        let lanes = self.lanes.all.iter_mut().map(|lane| &mut lane.events);
        for list in lanes
            .chain([&mut self.events, &mut self.unsorted])
            .filter(|list| list.capacity() > 4 * usual)
        {
            list.shrink_to(usual);
        }
    }

    /// The seconds that its frames add up to.
    pub fn now(&self) -> f64 {
        self.ledger.now
    }

    fn gather_events(&mut self) {
        self.lanes.all.iter_mut().for_each(|lane| self.events.append(&mut lane.events));
    }

    /// Serves each agent that has put itself on a lane's list, in order of id.
    fn serve_callers<H: Host<Entity = E>>(
        &mut self,
        host: &mut H,
        serve: impl Fn(&mut Self, &mut Agent),
    ) {
        self.gather_events();
        self.order.clear();
        let callers = self.lanes.all.iter_mut().flat_map(|lane| lane.callers.drain(..));
        self.order.extend(callers.zip(0..));
        self.order.sort_unstable();
        for index in 0..self.order.len() {
            if let Some(agent) =
                self.entity(self.order[index].0).and_then(|entity| host.agent(entity))
            {
                serve(self, agent);
            }
        }
    }

    /// The oldest request of type `R` that the game has not taken yet. Answer it now or later.
    pub fn next_request<R: Send + Sync + 'static>(&mut self) -> Option<Request<R>> {
        self.mailbox.next_request()
    }

    /// Ends a request. An answer to one that was aborted, or whose agent is gone, is dropped.
    pub fn answer(&mut self, ticket: Ticket, success: bool) {
        self.mailbox.answer(ticket, success);
    }

    /// Whether the agent still waits for an answer to this ticket.
    pub fn is_open(&self, ticket: Ticket) -> bool {
        self.mailbox.is_open(ticket)
    }

    /// The entity of an actor or agent, if it existed when this frame began.
    pub fn entity(&self, id: ActorId) -> Option<E> {
        entity_in(&self.entities, id)
    }

    /// What agents did in the last frame, agent by agent.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The keys that the agents in this group share.
    pub fn group(&mut self, name: &str) -> &mut Group {
        self.ledger.groups.entry(Tag::new(name)).or_default()
    }

    /// The spots that agents have claimed.
    #[cfg(feature = "eqs")]
    pub fn claims(&self) -> &ai_eqs::Claims {
        &self.queries.claims
    }
}

#[inline]
fn entity_in<E: Copy>(entities: &Roll<(ActorId, E)>, id: ActorId) -> Option<E> {
    entities.get(id).map(|(_, entity)| *entity)
}
