//! Asking for what a [`Navigator`] will read, for those who run thousands.

use ai_core::internal::prefetch;
use glam::Vec3;

use super::Navigator;
use crate::NavMesh;
use crate::mesh::Polygon;

#[doc(hidden)]
impl Navigator {
    /// Asks for what says whether it needs a path.
    #[inline]
    pub fn prefetch_progress(&self) {
        prefetch(&self.progress);
        prefetch(&self.planned_for);
    }

    /// Asks for the polygon underfoot, if it is likely to need that.
    #[inline]
    pub fn prefetch_polygon(&self, mesh: &NavMesh) {
        self.polygon_needed(mesh).into_iter().for_each(prefetch);
    }

    /// Asks for the edges of that polygon, once it has come.
    #[inline]
    pub fn prefetch_edges(&self, mesh: &NavMesh) {
        self.polygon_needed(mesh).inspect(|polygon| prefetch(mesh.edges.run(&polygon.edges)));
    }

    #[inline]
    fn polygon_needed<'a>(&self, mesh: &'a NavMesh) -> Option<&'a Polygon> {
        let is_hemmed_in =
            self.is_jostled | (self.clearing.is_tight() & (self.velocity != Vec3::ZERO));
        mesh.polygons.get(self.spot.filter(|_| is_hemmed_in)?.polygon)
    }
}
