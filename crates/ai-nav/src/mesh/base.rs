//! The mesh as it was baked or made, before any feature cut into it.

use std::hash::Hasher;
use std::ops::Range;

use fnv::FnvHasher;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{Edge, NONE, Paged, Polygon, Sets, Surface, WALL, chain_exits};
use crate::Walker;

/// The least that a mesh can be rebuilt from. Part of the file format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Parts {
    pub walker: Walker,
    pub faces: Vec<Face>,
    /// Where each edge starts, and its twin.
    pub corners: Vec<(Vec3, u32)>,
    pub surfaces: Vec<Surface>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Face {
    pub first_corner: u32,
    pub surface: u32,
}

impl Parts {
    pub fn new(walker: Walker) -> Self {
        Self { walker, faces: Vec::new(), corners: Vec::new(), surfaces: Vec::new() }
    }

    pub(super) fn corner_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        let starts = self.faces.iter().map(|face| face.first_corner);
        let ends = starts.clone().skip(1).chain([self.corners.len() as u32]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}

/// It never changes, so clones of a mesh share it.
pub(crate) struct Base {
    pub walker: Walker,
    pub polygons: Paged<Polygon>,
    pub edges: Paged<Edge>,
    /// For each edge, a number that it shares with the others that start at the same corner.
    pub vertex_of: Vec<u32>,
    pub vertex_count: usize,
    pub surfaces: Vec<Surface>,
    pub grid: Grid,
    /// For each polygon, its area and that of all before it.
    pub running_areas: Vec<f64>,
    /// Of its corners.
    pub hash: u64,
}

impl Base {
    pub fn new(parts: Parts) -> Self {
        let ranges: Vec<_> = parts.corner_ranges().collect();
        let owners =
            ranges.iter().zip(0..).flat_map(|(range, own)| range.clone().map(move |_| own));
        let owners: Vec<u32> = owners.collect();
        let (mut polygons, mut edges) =
            (Vec::with_capacity(ranges.len()), Vec::with_capacity(owners.len()));
        for ((range, face), origin) in ranges.into_iter().zip(&parts.faces).zip(0..) {
            let corners = &parts.corners[range.start as usize..range.end as usize];
            for (&(from, twin), &(to, _)) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let beyond = owners.get(twin as usize).copied().unwrap_or(WALL);
                edges.push(Edge { from, to, twin, beyond, next_exit: NONE });
            }
            let own = &mut edges[range.start as usize..];
            chain_exits(own, range.start);
            let mut polygon = Polygon {
                relief: parts.surfaces[face.surface as usize].relief(own),
                edges: range,
                surface: face.surface,
                origin,
                sibling: NONE,
                ..Polygon::default()
            };
            polygon.measure(own, &parts.surfaces);
            polygons.push(polygon);
        }
        let (vertex_of, vertex_count) = number_vertices(&polygons, &edges);
        let mut hasher = FnvHasher::default();
        let numbers = edges.iter().flat_map(|edge| edge.from.to_array());
        numbers.for_each(|number| hasher.write_u32(number.to_bits()));
        let running_areas = polygons.iter().scan(0.0, |total, polygon| {
            *total += f64::from(polygon.area.max(0.0));
            Some(*total)
        });
        Self {
            running_areas: running_areas.collect(),
            walker: parts.walker,
            grid: Grid::new(&polygons, &edges),
            hash: hasher.finish(),
            vertex_of,
            vertex_count,
            edges: Paged::new(&edges, polygons.iter().map(|polygon| polygon.edges.clone())),
            polygons: Paged::new(&polygons, []),
            surfaces: parts.surfaces,
        }
    }

    pub fn to_parts(&self) -> Parts {
        let face = |polygon: &Polygon| Face {
            first_corner: polygon.edges.start,
            surface: polygon.surface,
        };
        Parts {
            walker: self.walker,
            faces: self.polygons.iter().map(face).collect(),
            corners: self.edges.iter().map(|edge| (edge.from, edge.twin)).collect(),
            surfaces: self.surfaces.clone(),
        }
    }

    #[inline]
    pub fn edges_of(&self, polygon: u32) -> &[Edge] {
        self.edges.run(&self.polygons[polygon as usize].edges)
    }
}

fn number_vertices(polygons: &[Polygon], edges: &[Edge]) -> (Vec<u32>, usize) {
    let mut sets = Sets::new(edges.len());
    for Range { start, end } in polygons.iter().map(|polygon| polygon.edges.clone()) {
        for (edge, next) in (start..end).zip((start + 1..end).chain([start])) {
            if edges[edge as usize].is_exit() {
                sets.join(edges[edge as usize].twin as usize, next as usize);
            }
        }
    }
    let (mut numbers, mut count) = (Vec::with_capacity(edges.len()), 0);
    for edge in 0..edges.len() {
        // A set's leader comes first.
        let known = numbers.get(sets.leader(edge)).copied();
        numbers.push(known.unwrap_or(count));
        count += u32::from(known.is_none());
    }
    (numbers, count as usize)
}
