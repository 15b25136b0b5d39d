//! Picking points on the mesh at random.

use ai_core::Random;
use glam::Vec3;

use super::{Edge, NavMesh, Spot};
use crate::plane::side;

impl NavMesh {
    /// A spot on this island, every square metre being as likely as any other.
    pub fn random_spot(&self, island: u32, random: &mut Random) -> Option<Spot> {
        /// Darts are thrown at the whole base. If so many miss, the island is small, and is listed.
        const DARTS: usize = 64;
        let is_on_island = |polygon: &u32| self.region_of(*polygon).island == island;
        let totals = &self.base.running_areas;
        let dart = |random: &mut Random| {
            let mark = f64::from(random.unit()) * totals.last()?;
            let origin =
                totals.partition_point(|total| *total <= mark).min(totals.len() - 1) as u32;
            let point = random_point(self.base.edges_of(origin), random)?;
            self.piece_at(origin, point).filter(is_on_island).map(|piece| self.spot(piece, point))
        };
        (0..DARTS).find_map(|_| dart(random)).or_else(|| {
            let mut polygons = self.all_pieces().filter(is_on_island);
            let areas = polygons.clone().map(|polygon| self.polygons[polygon as usize].area);
            self.random_spot_in(polygons.nth(random.weighted(areas)?)?, random)
        })
    }

    pub(crate) fn random_spot_in(&self, polygon: u32, random: &mut Random) -> Option<Spot> {
        Some(self.spot(polygon, random_point(self.edges_of(polygon), random)?))
    }
}

fn random_point(edges: &[Edge], random: &mut Random) -> Option<Vec3> {
    let apex = edges.first()?.from;
    let areas = edges.iter().map(|edge| side(apex, edge.from, edge.to));
    let edge = edges[random.weighted(areas).unwrap_or(0)];
    Some(apex.lerp(edge.from.lerp(edge.to, random.unit()), random.unit().sqrt()))
}
