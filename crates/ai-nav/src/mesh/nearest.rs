//! Putting points on the mesh.

use glam::Vec3;

use super::{Edge, NONE, NavMesh, Spot};
use crate::plane::{closest_on_segment, flat_distance_squared, side};

impl NavMesh {
    /// The spot nearest to `point`, if there is one within `reach` metres. `reach` may be infinite.
    /// A difference in height of up to a step counts for nothing, so a point on stairs stays on its tread.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Spot> {
        self.nearest_where(point, reach, |_| true)
    }

    /// Like [`nearest`](Self::nearest), on one island only.
    pub fn nearest_on_island(&self, point: Vec3, reach: f32, island: u32) -> Option<Spot> {
        self.nearest_where(point, reach, |polygon| self.region_of(polygon).island == island)
    }

    /// A spot from before the mesh was [updated](Self::update), as it is now: the same point, unless
    /// an obstacle has covered that.
    pub fn refresh(&self, spot: Spot) -> Option<Spot> {
        const ROUNDING: f32 = 1e-3;
        let is_good = self.polygons.get(spot.polygon).is_some_and(|polygon| {
            !polygon.edges.is_empty()
                && self.closest_in(spot.polygon, spot.position).position.distance(spot.position)
                    < ROUNDING
        });
        if is_good { Some(spot) } else { self.nearest(spot.position, Self::SNAP) }
    }

    /// The spot straight above or below `point` that is nearest in height, if within `reach` metres.
    pub fn floor(&self, point: Vec3, reach: f32) -> Option<Spot> {
        let (mut best, mut least) = (None, reach);
        for spot in self.floors(point) {
            let drop = (spot.position.y - point.y).abs();
            if drop < least || (drop == least && best.is_none()) {
                (best, least) = (Some(spot), drop);
            }
        }
        best
    }

    /// The spot of every storey that is straight above or below `point`.
    #[inline(always)]
    pub(crate) fn floors(&self, point: Vec3) -> impl Iterator<Item = Spot> {
        self.base.grid.at(point).filter_map(
            #[inline(always)]
            move |(origin, is_sure)| {
                let polygon = if is_sure && self.is_whole(origin) {
                    origin
                } else {
                    self.piece_at(origin, point)?
                };
                Some(self.spot(polygon, point))
            },
        )
    }

    /// Whether a polygon of the base has kept its shape.
    #[inline]
    fn is_whole(&self, origin: u32) -> bool {
        let edges = &self.polygons[origin as usize].edges;
        (1..=self.base.edges.len()).contains(&(edges.end as usize))
    }

    /// The piece of a base polygon that a point is in.
    #[inline(never)]
    pub(super) fn piece_at(&self, origin: u32, point: Vec3) -> Option<u32> {
        self.pieces(origin).find(|&piece| self.covers(piece, point))
    }

    pub(crate) fn nearest_where(
        &self,
        point: Vec3,
        reach: f32,
        allowed: impl Fn(u32) -> bool,
    ) -> Option<Spot> {
        if !point.is_finite() || reach.is_nan() {
            return None;
        }
        let is_underfoot = |spot: &Spot| {
            (spot.position.y - point.y).abs() <= self.walker().step.min(reach)
                && allowed(spot.polygon)
        };
        if let Some(spot) = self.floors(point).find(is_underfoot) {
            return Some(spot);
        }
        let miss = |other: Vec3| {
            let beyond_a_step = ((other.y - point.y).abs() - self.walker().step).max(0.0);
            flat_distance_squared(other, point) + beyond_a_step * beyond_a_step
        };
        let mut radius = reach.min(1.0);
        loop {
            let (mut best, mut least) = (None, radius * radius);
            // A polygon is listed in each bucket that it reaches. This spots most repeats.
            let mut tried = [NONE; 16];
            for origin in self.base.grid.within([point - radius, point + radius]) {
                if std::mem::replace(&mut tried[origin as usize % 16], origin) == origin {
                    continue;
                }
                for polygon in self.pieces(origin) {
                    let [low, high] = self.polygons[polygon as usize].bounds;
                    if miss(point.max(low).min(high)) <= least
                        && allowed(polygon)
                        && let closest = self.closest_from_above(polygon, point)
                        && flat_distance_squared(closest, point) <= least
                        && let spot = self.spot(polygon, closest)
                        && miss(spot.position) <= least
                        && spot.position.distance(point) <= reach
                    {
                        (best, least) = (Some(spot), miss(spot.position));
                    }
                }
            }
            // Squares overflow beyond this, and no mesh is so large.
            if best.is_some() || radius >= reach.min(1e18) {
                return best;
            }
            radius = reach.min(radius * 4.0);
        }
    }

    #[inline(always)]
    pub(crate) fn spot(&self, polygon: u32, point: Vec3) -> Spot {
        Spot { position: self.surface(polygon).under(point), polygon }
    }

    /// Whether `point` is in the polygon or on its border, seen from above.
    #[inline]
    pub(crate) fn covers(&self, polygon: u32, point: Vec3) -> bool {
        let edges = self.edges_of(polygon);
        if edges
            .iter()
            .fold(true, |is_inside, edge| is_inside & (side(edge.from, edge.to, point) >= 0.0))
        {
            return !edges.is_empty();
        }
        // The line through a short, dented edge cuts across the polygon, so count crossings instead.
        let is_crossed = |edge: &&Edge| {
            let rises = edge.to.z > point.z;
            rises != (edge.from.z > point.z) && rises == (side(edge.from, edge.to, point) > 0.0)
        };
        self.polygons[polygon as usize].is_notched
            && edges.iter().filter(is_crossed).count() % 2 == 1
    }

    /// The spot in the polygon that is nearest to `point`, seen from above.
    pub(crate) fn closest_in(&self, polygon: u32, point: Vec3) -> Spot {
        self.spot(polygon, self.closest_from_above(polygon, point))
    }

    /// The same, at any height.
    #[inline]
    fn closest_from_above(&self, polygon: u32, point: Vec3) -> Vec3 {
        if self.covers(polygon, point) {
            return point;
        }
        // The bits of a miss sort as it does.
        let edges = self.edges_of(polygon);
        let on = |edge: &Edge| closest_on_segment(edge.from, edge.to, point);
        let misses = edges.iter().zip(0u32..).map(|(edge, index)| {
            u64::from(flat_distance_squared(on(edge), point).to_bits()) << 32 | u64::from(index)
        });
        edges.get(misses.fold(u64::MAX, u64::min) as u32 as usize).map_or(point, on)
    }
}
