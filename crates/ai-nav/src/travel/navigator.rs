//! One body's navigation: its orders and its plans. `stride` has what it does in each frame.

use ai_core::{Draw, Ink, Shape};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::corridor::Corridor;
use super::progress::Watchdog;
use super::{Failure, Gait, Passage, Progress};
use crate::mesh::Clearing;
use crate::plane::{bounds, boxes_meet, flat_distance_squared};
use crate::{Filter, NavMesh, Pathfinder, Spot};

/// Gets one body to its goal. A [`Crowd`](crate::Crowd) runs many; to run one yourself, in each frame
/// [`plan`](Self::plan), then [`steer`](Self::steer), and move the body by that velocity, with a
/// controller of your own or with [`walk`](Self::walk).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Navigator {
    /// How fast it goes.
    pub gait: Gait,
    /// How wide it is to others, and which of several meshes it takes. With `None` it takes the
    /// first, and the radius of that one's walker.
    pub radius: Option<f32>,
    /// When two meet, the one with the lower priority gives way. Equals share it.
    pub priority: i8,
    /// The number of a body that it means to touch, so that neither avoids the other.
    pub pursues: Option<u64>,
    pub(super) filter: Filter,
    pub(super) progress: Progress,
    pub(super) goal: Vec3,
    pub(super) within: f32,
    /// The goal that the path was planned for; `None` if it needs a new one.
    pub(super) planned_for: Option<Vec3>,
    /// The goal that the path's end was last moved to.
    pub(super) led_to: Vec3,
    pub(super) corridor: Corridor,
    pub(super) passage: Option<Passage>,
    pub(super) watchdog: Watchdog,
    /// The velocity that it is told to have while it has no goal.
    pub(super) driven: Vec3,
    pub(super) velocity: Vec3,
    /// As in [`Intent`](super::Intent).
    pub(super) squeeze: f32,
    pub(super) claim: f32,
    /// It had to swerve in the last frame.
    pub(super) is_jostled: bool,
    /// That of the mesh which its spot and its path are good for.
    pub(super) revision: u64,
    pub(super) spot: Option<Spot>,
    #[serde(skip)]
    pub(super) clearing: Clearing,
    /// False after loading or a change, when the mesh may number its polygons another way.
    #[serde(skip)]
    trusts_spot: bool,
    /// The goal of the search that a pathfinder has under way for it.
    searching: Option<Vec3>,
    /// Its position and the velocity that it wanted, when it last gave its intent.
    #[serde(skip)]
    pub(super) wish: (Vec3, Vec3),
}

impl Navigator {
    /// One with no goal.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets off for `goal`, to stop once it is `within` this many metres on foot.
    pub fn go_to(&mut self, goal: Vec3, within: f32) {
        self.drive(Vec3::ZERO);
        (self.progress, self.goal, self.within) = (Progress::Planning, goal, within.max(0.0));
        self.plan_again();
    }

    /// Tells it that the goal has moved. It searches again only when it cannot bend its path to follow.
    pub fn move_goal(&mut self, goal: Vec3) {
        self.goal = goal;
    }

    /// Drops its goal and brakes. On a link, it still goes on to the far end.
    pub fn stop(&mut self) {
        self.drive(Vec3::ZERO);
    }

    /// Drops its goal and keeps this velocity, such as one from [`steering`](crate::steering), as
    /// far as its gait, walls and others allow.
    pub fn drive(&mut self, velocity: Vec3) {
        (self.progress, self.driven) = (Progress::Idle, velocity.with_y(0.0));
        self.passage.take_if(|passage| matches!(passage, Passage::Door(_)));
    }

    /// What the ground costs it.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Changes what the ground costs it, and has it plan again.
    pub fn set_filter(&mut self, filter: Filter) {
        if self.filter != filter {
            (self.filter, self.watchdog) = (filter, Watchdog::default());
            self.plan_again();
        }
    }

    /// How it is getting on.
    #[inline]
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether it is planning or moving.
    #[inline]
    pub fn is_under_way(&self) -> bool {
        matches!(self.progress, Progress::Planning | Progress::Moving)
    }

    /// The door that it waits at, or the link that it is on.
    #[inline]
    pub fn passage(&self) -> Option<Passage> {
        self.passage
    }

    /// The level velocity that it should have in this frame.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The points of its path that are still to come.
    #[inline]
    pub fn route(&self) -> &[Vec3] {
        if self.progress == Progress::Moving { self.corridor.ahead() } else { &[] }
    }

    /// Draws its route, from `position`.
    pub fn draw(&self, position: Vec3, draw: &mut impl Draw) {
        if !self.route().is_empty() {
            draw.draw(Shape::Line(&[&[position], self.route()].concat()), Ink::Route);
        }
    }

    /// Whether it waits for [`plan`](Self::plan). Meanwhile it keeps to the path that it has.
    #[inline]
    pub fn needs_path(&self) -> bool {
        self.is_under_way() && self.planned_for.is_none() && !self.is_on_link()
    }

    /// If it needs a path from `position`, searches for one within `budget`. Until it returns true,
    /// give it the same pathfinder, and use that for nothing else. A goal that is off the mesh is
    /// taken to the nearest point on it.
    pub fn plan(
        &mut self,
        mesh: &NavMesh,
        finder: &mut Pathfinder,
        position: Vec3,
        budget: &mut usize,
    ) -> bool {
        if !self.needs_path() {
            return true;
        }
        if self.searching.is_none() || !finder.is_searching() {
            let goal =
                ground_under(mesh, self.goal).or_else(|| mesh.nearest(self.goal, f32::INFINITY));
            let Some((start, goal)) = self.locate(mesh, position).zip(goal) else {
                self.progress = Progress::Failed(Failure::OffMesh);
                return true;
            };
            finder.begin(mesh, start, goal);
            self.searching = Some(self.goal);
        }
        let is_done = finder.resume(mesh, &self.filter, budget, &mut self.corridor.path);
        if is_done {
            self.locate(mesh, position);
            self.corridor.restart();
            (self.progress, self.planned_for, self.passage) =
                (Progress::Moving, self.searching.take(), None);
            self.led_to = self.planned_for.unwrap_or(self.goal);
        }
        is_done
    }

    /// Where on the mesh a body at `position` counts as being, even in mid-air.
    pub fn locate(&mut self, mesh: &NavMesh, position: Vec3) -> Option<Spot> {
        /// A controller may stray this many metres from where it would have slid to.
        const STRAY: f32 = 0.05;
        if self.revision != mesh.history.revision {
            self.notice_changes(mesh, position);
        }
        if !std::mem::replace(&mut self.trusts_spot, true) {
            self.spot = self.spot.and_then(|spot| mesh.refresh(spot));
        }
        if self.spot.is_none_or(|spot| spot.position != position) {
            let is_there = |spot: &Spot| {
                flat_distance_squared(spot.position, position) < STRAY * STRAY
                    && (spot.position.y - position.y).abs() < mesh.walker().height * 0.75
            };
            let slid = self.spot.map(|spot| {
                self.clearing.slide(mesh, spot, position - spot.position, &self.filter)
            });
            // On the very border of a shut door or a blocked area, it is outside.
            let outside = || {
                mesh.nearest_where(position, STRAY, |polygon| self.filter.lets_in(mesh, polygon))
            };
            self.spot =
                slid.filter(is_there).or_else(outside).or_else(|| ground_under(mesh, position));
        }
        self.spot
    }

    /// Where a body at `position` is after `seconds` at its velocity: on the mesh, or along its link.
    /// One that is nowhere near the mesh stays put.
    pub fn walk(&mut self, mesh: &NavMesh, position: Vec3, seconds: f32) -> Vec3 {
        if let Some(Passage::Link { to, .. }) = self.passage {
            return position.move_towards(to, (self.gait.speed * seconds).max(0.0));
        } else if self.velocity == Vec3::ZERO {
            return position;
        }
        self.spot = self
            .locate(mesh, position)
            .map(|spot| self.clearing.slide(mesh, spot, self.velocity * seconds, &self.filter));
        self.spot.map_or(position, |spot| spot.position)
    }

    #[inline]
    pub(super) fn is_on_link(&self) -> bool {
        matches!(self.passage, Some(Passage::Link { .. }))
    }

    pub(super) fn plan_again(&mut self) {
        (self.planned_for, self.searching) = (None, None);
    }

    fn notice_changes(&mut self, mesh: &NavMesh, position: Vec3) {
        let before = std::mem::replace(&mut self.revision, mesh.history.revision);
        // Most bodies are far from a box around all the changes.
        let changes =
            mesh.history.since(before).map(|places| (bounds(places.clone().flatten()), places));
        let is_spared = |is_hit: &dyn Fn([Vec3; 2]) -> bool| {
            changes.clone().is_some_and(|(all, mut places)| !(is_hit(all) && places.any(is_hit)))
        };
        let is_route_good = is_spared(&|place| self.corridor.passes(position, place));
        self.planned_for.take_if(|_| !(is_route_good && self.corridor.path.complete));
        let nearby = [position - NavMesh::SNAP, position + NavMesh::SNAP];
        self.spot.take_if(|_| !is_spared(&|place| boxes_meet(nearby, place)));
        // Away from a change, only the later pieces of a polygon can get new numbers.
        let keeps_number = |spot: Spot| {
            (spot.polygon as usize) < mesh.base.polygons.len()
                && spot.position.distance(position) < NavMesh::SNAP
        };
        if !self.spot.is_some_and(keeps_number) {
            (self.trusts_spot, self.clearing) = (false, Clearing::default());
        }
    }
}

/// The spot that something at `point` stands on, or would land on.
pub(super) fn ground_under(mesh: &NavMesh, point: Vec3) -> Option<Spot> {
    let below = || {
        mesh.floors(point)
            .filter(|spot| spot.position.y <= point.y)
            .max_by(|a, b| a.position.y.total_cmp(&b.position.y))
    };
    mesh.nearest(point, mesh.walker().step)
        .or_else(|| below().filter(|spot| point.y - spot.position.y <= NavMesh::SNAP))
        .or_else(|| mesh.nearest(point, NavMesh::SNAP))
        .or_else(below)
}
