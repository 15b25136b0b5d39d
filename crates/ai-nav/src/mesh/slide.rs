//! What is near a spot on foot: moving without leaving the mesh, and the walls around.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Edge, NavMesh, Spot, Surface, WALL};
use crate::Filter;
use crate::plane::{closest_on_segment, flat_distance_squared, side};

/// A single move looks at no more polygons than this.
const MOST_VISITED: usize = 64;

impl NavMesh {
    /// Where a short move from `start` ends: it slides along walls, shut doors and what the filter
    /// blocks, and it follows the ground's height.
    ///
    /// It is meant for one frame's movement. A move of metres can get round a small obstacle.
    pub fn slide(&self, start: Spot, movement: Vec3, filter: &Filter) -> Spot {
        // Casting a ray would be fragile, as agents often stand exactly on corners. This takes the
        // nearest point of those polygons that connect within the circle which the move spans.
        let target = start.position + movement;
        if !target.is_finite() {
            return start;
        }
        let centre = start.position.midpoint(target);
        let radius = flat_distance_squared(centre, target).sqrt() + 0.005;
        let (mut best, mut least, mut visited) = (start, f32::INFINITY, 0);
        self.spread(start, centre, filter, |polygon| {
            let spot = self.closest_in(polygon, target);
            let miss = flat_distance_squared(spot.position, target);
            if miss < least {
                (best, least) = (spot, miss);
            }
            visited += 1;
            (miss > 0.0 && visited < MOST_VISITED).then_some(radius)
        });
        best
    }

    /// The nearest point of the mesh's border, if it is within `reach` metres of `spot`. The wall or
    /// drop itself is a walker's radius beyond it. Shut doors and what the filter blocks count too.
    pub fn nearest_wall(&self, spot: Spot, reach: f32, filter: &Filter) -> Option<Vec3> {
        let (mut best, mut least) = (None, reach);
        self.each_wall(spot, reach, filter, |_, point| {
            let gap = flat_distance_squared(point, spot.position).sqrt();
            if gap <= least {
                (best, least) = (Some(point), gap);
            }
            least
        });
        best
    }

    /// Visits each wall within `reach` with its nearest point. `visit` gives the reach from then on.
    pub(crate) fn each_wall(
        &self,
        spot: Spot,
        mut reach: f32,
        filter: &Filter,
        mut visit: impl FnMut(&Edge, Vec3) -> f32,
    ) {
        let home = self.polygon_of(spot);
        self.spread(spot, spot.position, filter, |polygon| {
            for edge in self.edges_of(polygon) {
                let point = closest_on_segment(edge.from, edge.to, spot.position);
                if flat_distance_squared(point, spot.position) <= reach * reach
                    && self.is_wall(edge, home, filter)
                {
                    reach = visit(edge, point);
                }
            }
            Some(reach)
        });
    }

    /// Whether a body that began in the polygon `home` is stopped at this edge. One that finds
    /// itself in a shut door or a blocked area may leave it.
    #[inline]
    pub(crate) fn is_wall(&self, edge: &Edge, home: u32, filter: &Filter) -> bool {
        edge.twin == WALL
            || !(filter.lets_in(self, edge.beyond)
                || self.covers[edge.beyond as usize] == self.covers[home as usize])
    }

    /// Visits the polygons that connect to `start` within a circle. `visit` gives its radius, or
    /// `None` to stop.
    #[inline]
    fn spread(
        &self,
        start: Spot,
        centre: Vec3,
        filter: &Filter,
        mut visit: impl FnMut(u32) -> Option<f32>,
    ) {
        let home = self.polygon_of(start);
        let mut reached: SmallVec<u32, 128> = [home].into();
        let mut next = 0;
        while let Some(&polygon) = reached.get(next)
            && let Some(radius) = visit(polygon)
        {
            next += 1;
            for (_, edge) in self.exits(polygon) {
                let gap =
                    flat_distance_squared(closest_on_segment(edge.from, edge.to, centre), centre);
                if gap <= radius * radius
                    && !reached.contains(&edge.beyond)
                    && !self.is_wall(edge, home, filter)
                {
                    reached.push(edge.beyond);
                }
            }
        }
    }
}

/// A circle that is known to lie within one polygon. A body that stays inside it can move without
/// a look at the mesh, which in a large world is seldom in the processor's cache.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clearing {
    polygon: u32,
    centre: Vec2,
    radius: f32,
    /// The ground's height, if it is flat.
    height: Option<f32>,
}

impl Clearing {
    /// The same as [`NavMesh::slide`]. It must be reset when the mesh changes.
    #[inline]
    pub fn slide(&mut self, mesh: &NavMesh, start: Spot, movement: Vec3, filter: &Filter) -> Spot {
        let (target, polygon) = (start.position + movement, start.polygon);
        let is_inside = self.centre.distance_squared(target.xz()) < self.radius * self.radius;
        if is_inside && polygon == self.polygon && target.is_finite() {
            let flat = self.height.map(|height| Spot { position: target.with_y(height), polygon });
            return flat.unwrap_or_else(|| mesh.spot(polygon, target));
        }
        let end = mesh.slide(start, movement, filter);
        *self = Self::around(mesh, end);
        end
    }

    /// Whether a step or two may leave it.
    #[inline]
    pub fn is_tight(&self) -> bool {
        self.radius < 0.1
    }

    fn around(mesh: &NavMesh, spot: Spot) -> Self {
        /// More than rounding can move a point, in metres.
        const MARGIN: f32 = 0.02;
        let (polygon, centre) = (mesh.polygon_of(spot), spot.position.xz());
        let gaps = mesh.edges_of(polygon).iter().map(|edge| {
            side(edge.from, edge.to, spot.position) / (edge.to - edge.from).xz().length()
        });
        let radius = (gaps.reduce(f32::min).unwrap_or(0.0) - MARGIN).max(0.0);
        let height =
            if let Surface::Flat(height) = mesh.surface(polygon) { Some(*height) } else { None };
        Self { polygon, centre, radius, height }
    }
}
