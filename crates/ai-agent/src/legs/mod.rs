//! An agent's movement: what its tasks have ordered. `stride` has the velocity that comes of it.

mod stride;

use ai_core::{ActorId, Place, Random, RoomId, Tag};
use ai_nav::steering::Strafe;
use ai_nav::{Filter, Gait, NavMesh, Navigator, Passage, Pathfinder, Patrol, Progress, Volume};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use crate::scene::door_with_number;
use crate::{Plane, Scene};

/// How an agent moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Legs {
    /// Its limits. The speed is for moves that give none of their own.
    pub gait: Gait,
    /// How wide it is to others, and which of the scene's meshes it takes. With `None` it takes the
    /// first, and the radius of that one's walker.
    pub radius: Option<f32>,
    /// When two meet, the one with the lower priority gives way.
    pub priority: i8,
    /// Whether the built-in mover changes the agent's pose. Turn it off to apply
    /// [`velocity`](Self::velocity) and [`facing`](Self::facing), or to perform a link, yourself.
    pub moves_itself: bool,
    /// What it keeps facing. With `None` it faces the way that it goes.
    pub focus: Option<Place>,
    /// The stops of its own route, for a `Patrol` that names none.
    pub route: Vec<Vec3>,
    /// The seconds that it takes to open a [door](crate::Actor::door): 0.5 by default. With infinity
    /// it waits for the game to.
    pub door_seconds: f32,
    /// How long it has stood at a shut door.
    at_door: f32,
    /// Its filter, without what it shuns.
    filter: Filter,
    /// The places that its routes go round, each with a number and a radius.
    shunned: ThinVec<(u32, Vec3, f32)>,
    #[serde(skip)]
    pub(crate) plane: Plane,
    navigator: Navigator,
    order: Option<Order>,
    /// Counts orders, so that a task can tell whether the current one is its own.
    serial: u32,
    velocity: Vec3,
    facing: Option<Vec3>,
    /// Its place on each route that it has patrolled.
    pub(crate) patrols: ThinVec<(Option<Tag>, Patrol)>,
    /// The room that it last set out to patrol.
    pub(crate) last_room: Option<RoomId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Order {
    pub goal: Goal,
    pub within: f32,
    pub speed: Option<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Goal {
    Place(Place),
    /// A random point, which is drawn when the move is planned.
    Near {
        centre: Vec3,
        radius: f32,
        random: Random,
    },
    /// With no path. It has been near `mark` for `stalled` seconds.
    Straight {
        to: Place,
        mark: Vec3,
        stalled: f32,
    },
    Circle {
        around: Place,
        strafe: Strafe,
    },
    /// The game has told it to keep this velocity.
    Drive(Vec3),
    /// A move with no path has ended like this.
    Over(Progress),
}

impl Default for Legs {
    fn default() -> Self {
        Self {
            gait: Gait::default(),
            radius: None,
            priority: 0,
            moves_itself: true,
            focus: None,
            route: Vec::new(),
            door_seconds: 0.5,
            at_door: 0.0,
            filter: Filter::new(),
            shunned: ThinVec::new(),
            plane: Plane::default(),
            navigator: Navigator::new(),
            order: None,
            serial: 0,
            velocity: Vec3::ZERO,
            facing: None,
            patrols: ThinVec::new(),
            last_room: None,
        }
    }
}

impl Legs {
    /// The level velocity that it wants in this frame.
    pub fn velocity(&self) -> Vec3 {
        self.plane.to_game(self.velocity)
    }

    /// The level direction that it wants to face, if it cares.
    pub fn facing(&self) -> Option<Vec3> {
        self.facing.map(|facing| self.plane.to_game(facing))
    }

    /// Drops its move and keeps this velocity, as far as walls and others allow, until a task moves
    /// it again. This is how a player or a cut-scene steers an agent.
    pub fn drive(&mut self, velocity: Vec3) {
        let velocity = self.plane.to_floor(velocity).with_y(0.0);
        let speed = Some(velocity.length()).filter(|speed| speed.is_normal());
        self.order = Some(Order { goal: Goal::Drive(velocity), within: 0.0, speed });
        self.serial = self.serial.wrapping_add(1);
    }

    /// Its route, and how it is getting on.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// Changes what areas, links and doors cost it, in moves and in queries.
    pub fn set_filter(&mut self, filter: Filter) {
        self.filter = filter;
        self.apply_filter();
    }

    /// Has its routes go round a place, or with `None` no longer.
    pub(crate) fn shun(&mut self, number: u32, place: Option<(Vec3, f32)>) {
        /// A place that has moved less than this share of its radius is left where it was.
        const SLACK: f32 = 0.3;
        let old = self.shunned.iter().find(|(other, ..)| *other == number);
        let is_same = match (old, place) {
            (Some((_, old, _)), Some((centre, radius))) => old.distance(centre) < radius * SLACK,
            (old, place) => old.is_none() && place.is_none(),
        };
        if !is_same {
            self.shunned.retain(|(other, ..)| *other != number);
            self.shunned.extend(place.map(|(centre, radius)| (number, centre, radius)));
            self.apply_filter();
        }
    }

    fn apply_filter(&mut self) {
        /// It would walk this many metres to save one in a place that it shuns.
        const COST: f32 = 20.0;
        /// Bodies cut corners by less than this many metres.
        const MARGIN: f32 = 0.3;
        let filter =
            self.shunned.iter().fold(self.filter.clone(), |filter, &(_, centre, radius)| {
                filter.with_field(Volume::cylinder(centre - Vec3::Y, radius + MARGIN, 2.0), COST)
            });
        self.navigator.set_filter(filter);
    }

    /// Lets `seconds` pass, and gives the door that it has been at for long enough to open.
    #[inline]
    pub(crate) fn door_to_open(&mut self, seconds: f32) -> Option<ActorId> {
        let Some(Passage::Door(number)) = self.navigator.passage() else {
            self.at_door = 0.0;
            return None;
        };
        self.at_door += seconds;
        door_with_number(number).filter(|_| self.at_door >= self.door_seconds)
    }

    /// The mesh that it walks on.
    #[inline]
    pub fn mesh<'a>(&self, scene: &'a Scene) -> Option<&'a NavMesh> {
        NavMesh::best_fit(scene.meshes(), self.radius)
    }

    /// Replaces whatever it was doing, and gives the order's number.
    pub(crate) fn give(&mut self, order: Order, scene: &Scene) -> u32 {
        match order.goal {
            Goal::Place(place) => {
                self.navigator.go_to(scene.bodies.locate(place).unwrap_or(Vec3::NAN), order.within)
            }
            Goal::Near { centre, .. } => self.navigator.go_to(centre, order.within),
            _ => self.navigator.stop(),
        }
        (self.order, self.serial) = (Some(order), self.serial.wrapping_add(1));
        self.serial
    }

    /// `Idle` once another order has replaced it.
    pub(crate) fn progress_of(&self, serial: u32) -> Progress {
        if serial == self.serial { self.progress() } else { Progress::Idle }
    }

    #[inline]
    pub(crate) fn progress(&self) -> Progress {
        match self.order.as_ref().map(|order| &order.goal) {
            Some(Goal::Straight { .. } | Goal::Circle { .. } | Goal::Drive(_)) => Progress::Moving,
            Some(Goal::Over(progress)) => *progress,
            _ => self.navigator.progress(),
        }
    }

    /// Drops the order with this number, and gives it back if it was the current one.
    pub(crate) fn cancel(&mut self, serial: u32) -> Option<Order> {
        self.order.take_if(|_| serial == self.serial).inspect(|_| self.navigator.stop())
    }

    pub(crate) fn drop_orders(&mut self) {
        self.cancel(self.serial);
        (self.focus, self.shunned) = (None, ThinVec::new());
        self.apply_filter();
    }

    #[inline(always)]
    pub(crate) fn prefetch_for_review(&self) {
        ai_core::internal::prefetch(&self.order);
        self.navigator.prefetch_progress();
    }

    /// Takes in where its quarry has gone, and says whether it needs a path.
    #[inline]
    pub(crate) fn review(&mut self, scene: &Scene) -> bool {
        if let Some(Order { goal: Goal::Place(Place::Actor(target)), within, .. }) =
            self.order.as_ref().filter(|_| self.navigator.is_under_way())
        {
            match scene.bodies.get(*target) {
                Some(body) => self.navigator.move_goal(body.pose.position),
                None => self.navigator.go_to(Vec3::NAN, *within),
            }
        }
        self.navigator.needs_path() && !scene.meshes().is_empty()
    }

    /// As [`Navigator::plan`].
    pub(crate) fn plan(
        &mut self,
        mesh: &NavMesh,
        finder: &mut Pathfinder,
        position: Vec3,
        budget: &mut usize,
    ) -> bool {
        if let Some(order) = self.order.as_mut().filter(|_| self.navigator.needs_path())
            && let Goal::Near { centre, radius, random } = &mut order.goal
            && let Some(own) = self.navigator.locate(mesh, position)
        {
            let filter = self.navigator.filter();
            let near = mesh
                .nearest(*centre, NavMesh::SNAP)
                .filter(|&centre| mesh.connects(own, centre, filter));
            let centre = near
                .or_else(|| mesh.nearest_on_island(*centre, f32::INFINITY, mesh.island(own)))
                .unwrap_or(own);
            let point = finder.random_reachable(mesh, centre, *radius, filter, random).position;
            order.goal = Goal::Place(point.into());
            self.navigator.go_to(point, order.within);
            *budget = budget.saturating_sub(finder.steps_taken());
        }
        self.navigator.plan(mesh, finder, position, budget)
    }
}
