//! The navmesh: convex polygons in flat arrays, joined edge to edge.
//!
//! The arrays begin as those of the [`Base`]. Where a feature cuts a base polygon, the first piece
//! takes its place and the others follow as its siblings.

mod base;
mod file;
mod grid;
mod line;
mod nearest;
mod paged;
mod random;
mod ray;
mod regions;
mod sets;
mod slide;
mod surface;

use std::ops::Range;
use std::sync::Arc;

use ai_core::{Draw, Ink, Shape};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use self::base::{Base, Face, Parts};
pub(crate) use self::line::Cursor;
pub(crate) use self::paged::Paged;
pub use self::ray::Hit;
pub(crate) use self::regions::Regions;
pub(crate) use self::sets::Sets;
pub(crate) use self::slide::Clearing;
pub(crate) use self::surface::Surface;
use crate::Walker;
use crate::features::{Cover, Features, History};
use crate::path::{Landmarks, Pivots};
use crate::plane::{bounds, side};

pub(crate) const NONE: u32 = u32::MAX;
/// The twin of an edge that has nothing beyond it.
pub(crate) const WALL: u32 = NONE;
/// Searching a polygon costs the square of its corners, so none should have more than this.
pub(crate) const MOST_CORNERS: usize = 64;

/// Everywhere that the centre of a [`Walker`] can stand. Clones share all that they have not changed.
#[derive(Clone)]
pub struct NavMesh {
    pub(crate) base: Arc<Base>,
    pub(crate) polygons: Paged<Polygon>,
    pub(crate) edges: Paged<Edge>,
    /// For each polygon, the areas and doors that it lies in.
    pub(crate) covers: Paged<Cover>,
    pub(crate) regions: Regions,
    pub(crate) landmarks: Landmarks,
    pub(crate) pivots: Option<Arc<Pivots>>,
    pub(crate) features: Features,
    pub(crate) history: History,
}

/// A point on a navmesh. It is good for the mesh that gave it, until that [changes](NavMesh::refresh).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// Where it is.
    pub position: Vec3,
    pub(crate) polygon: u32,
}

/// One with no edges is a free place in the array, or lies wholly under an obstacle.
#[derive(Clone, Default)]
pub(crate) struct Polygon {
    pub edges: Range<u32>,
    pub surface: u32,
    /// The base polygon that it is a piece of.
    pub origin: u32,
    /// The next piece of that.
    pub sibling: u32,
    /// Seen from above.
    pub area: f32,
    /// A box around it and the ground under it.
    pub bounds: [Vec3; 2],
    /// The lowest and highest ground under it, which may be less far apart than its box says.
    pub relief: [f32; 2],
    /// Its cover is not empty.
    pub is_covered: bool,
    /// A link starts or ends on it.
    pub is_linked: bool,
    /// It has corners in the middle of a slanting side, which rounding may have dented.
    pub is_notched: bool,
}

/// Someone who leaves a polygon over an edge has `to` on their left and `from` on their right.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    /// The same edge in the polygon beyond.
    pub twin: u32,
    pub beyond: u32,
    /// For an exit, the next exit of its own polygon, which may be itself.
    pub next_exit: u32,
}

impl Edge {
    #[inline]
    pub fn is_exit(&self) -> bool {
        self.twin != WALL
    }
}

/// Has each exit among a polygon's edges, which start at index `first`, point to the next.
pub(crate) fn chain_exits(edges: &mut [Edge], first: u32) {
    let mut next = edges.iter().position(Edge::is_exit).unwrap_or(0);
    for (place, edge) in edges.iter_mut().enumerate().rev().filter(|(_, edge)| edge.is_exit()) {
        edge.next_exit = first + std::mem::replace(&mut next, place) as u32;
    }
}

impl Polygon {
    /// Works out what follows from its edges.
    pub fn measure(&mut self, edges: &[Edge], surfaces: &[Surface]) {
        self.area = edges.iter().map(|edge| side(edges[0].from, edge.from, edge.to) / 2.0).sum();
        self.bounds = bounds(edges.iter().map(|edge| edge.from));
        [self.bounds[0].y, self.bounds[1].y] = surfaces[self.surface as usize].range_under(edges);
        self.is_notched = edges
            .iter()
            .any(|edge| edges.iter().any(|other| side(edge.from, edge.to, other.from) < 0.0));
    }
}

impl NavMesh {
    pub(crate) fn assemble(parts: Parts) -> Self {
        let mut mesh = Self::bare(Arc::new(Base::new(parts)));
        mesh.landmarks = Landmarks::survey(&mesh);
        mesh.pivots = Pivots::find(&mesh.base, &mesh.landmarks).map(Arc::new);
        mesh
    }

    /// With no features, landmarks or pivots.
    pub(crate) fn bare(base: Arc<Base>) -> Self {
        let mut mesh = Self::ungrouped(base);
        mesh.regroup((0..mesh.polygons.len() as u32).collect());
        mesh.label_islands();
        mesh
    }

    /// With no regions either, which takes no time.
    pub(crate) fn ungrouped(base: Arc<Base>) -> Self {
        Self {
            polygons: base.polygons.clone(),
            edges: base.edges.clone(),
            covers: Paged::blank(base.polygons.len()),
            regions: Regions::new(base.polygons.len()),
            landmarks: Landmarks::default(),
            pivots: None,
            features: Features::default(),
            history: History::new(base.hash),
            base,
        }
    }

    /// Of meshes for several sizes of walker, the narrowest that is wide enough for `radius`, or
    /// else the widest. With no radius, the first.
    #[inline]
    pub fn best_fit(meshes: &[Self], radius: Option<f32>) -> Option<&Self> {
        let Some(radius) = radius else { return meshes.first() };
        let misfit = |mesh: &&Self| {
            let spare = mesh.walker().radius - radius;
            (spare < 0.0, spare.abs().to_bits())
        };
        meshes.iter().min_by_key(misfit)
    }

    /// Who it was made for.
    #[inline]
    pub fn walker(&self) -> Walker {
        self.base.walker
    }

    /// The corners of each polygon, anticlockwise when seen from above.
    pub fn polygons(&self) -> impl Iterator<Item = impl Iterator<Item = Vec3>> {
        self.all_pieces().map(|polygon| self.edges_of(polygon).iter().rev().map(|edge| edge.from))
    }

    /// Draws its polygons.
    pub fn draw(&self, draw: &mut impl Draw) {
        for (corners, polygon) in self.polygons().zip(self.all_pieces()) {
            let ink = Ink::Walkable { island: self.region_of(polygon).island };
            draw.draw(Shape::Area(&corners.collect::<Vec<_>>()), ink);
        }
    }

    /// A spot of another mesh gives a wrong answer, but no panic.
    #[inline]
    pub(crate) fn polygon_of(&self, spot: Spot) -> u32 {
        spot.polygon.min(self.polygons.len() as u32 - 1)
    }

    /// What is left of a base polygon.
    #[inline]
    pub(crate) fn pieces(&self, origin: u32) -> impl Iterator<Item = u32> + Clone {
        let first = (!self.polygons[origin as usize].edges.is_empty()).then_some(origin);
        std::iter::successors(first, |&piece| {
            Some(self.polygons[piece as usize].sibling).filter(|&next| next != NONE)
        })
    }

    /// In an order that does not depend on the mesh's past.
    pub(crate) fn all_pieces(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.base.polygons.len() as u32).flat_map(|origin| self.pieces(origin))
    }

    #[inline]
    pub(crate) fn edges_of(&self, polygon: u32) -> &[Edge] {
        self.edges.run(&self.polygons[polygon as usize].edges)
    }

    /// The edges that lead out of a polygon, and their indices.
    #[inline]
    pub(crate) fn exits(&self, polygon: u32) -> impl Iterator<Item = (u32, &Edge)> {
        let indices = self.polygons[polygon as usize].edges.clone();
        indices.zip(self.edges_of(polygon)).filter(|(_, edge)| edge.is_exit())
    }

    #[inline]
    pub(crate) fn surface(&self, polygon: u32) -> &Surface {
        &self.base.surfaces[self.polygons[polygon as usize].surface as usize]
    }

    /// The average of a polygon's corners.
    pub(crate) fn middle(&self, polygon: u32) -> Spot {
        let edges = self.edges_of(polygon);
        self.spot(
            polygon,
            edges.iter().map(|edge| edge.from).sum::<Vec3>() / edges.len().max(1) as f32,
        )
    }
}

/// Lets one mesh stand where meshes for several sizes can.
impl AsRef<[Self]> for NavMesh {
    fn as_ref(&self) -> &[Self] {
        std::slice::from_ref(self)
    }
}

impl std::fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "NavMesh({} polygons on {} islands)",
            self.all_pieces().count(),
            self.islands().len()
        )
    }
}
