//! Segments against boxes and triangles: one against eight of those, or four against one box. Both
//! ways do the same arithmetic, and so agree to the last bit, on any processor.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};
use glam::{Vec3, Vec3A, Vec4};

use super::{LANES, Leaf, Node};

/// Stands in for zero, whose inverse would turn the box test into NaN.
const TINY: f32 = 1e-20;

/// Eight vectors, axis by axis.
#[derive(Clone, Copy)]
struct Eight<S: Simd>([f32x8<S>; 3]);

impl<S: Simd> Eight<S> {
    #[inline(always)]
    fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
    }

    #[inline(always)]
    fn load(simd: S, &[x, y, z]: &[[f32; LANES]; 3]) -> Self {
        Self([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
    }

    #[inline(always)]
    fn minus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    fn dot(self, Self([x, y, z]): Self) -> f32x8<S> {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline(always)]
    fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }
}

/// What a search follows: a segment, along which distances run from 0 to 1, with some thickness.
pub(super) struct Beam<S: Simd> {
    simd: S,
    /// Its start, as seen by the sides of a box that it enters by, and by those that it leaves by.
    origins: [Eight<S>; 2],
    inverse: Eight<S>,
    /// For each axis, whether it enters a box by the high side.
    is_falling: [bool; 3],
}

impl<S: Simd> Beam<S> {
    #[inline(always)]
    fn new(simd: S, from: Vec3A, direction: Vec3A, thickness: Option<Vec3A>) -> Self {
        let is_tiny = direction.abs().cmplt(Vec3A::splat(TINY));
        let inverse = Vec3A::select(is_tiny, Vec3A::splat(TINY), direction).recip();
        let lead = thickness.map(|thickness| thickness.copysign(inverse));
        let [near, far] = lead.map_or([from; 2], |lead| [from + lead, from - lead]);
        Self {
            simd,
            origins: [Eight::splat(simd, near.into()), Eight::splat(simd, far.into())],
            inverse: Eight::splat(simd, inverse.into()),
            is_falling: inverse.cmplt(Vec3A::ZERO).into(),
        }
    }

    /// A bit for each of the node's boxes that it passes through.
    #[inline(always)]
    pub fn enters(&self, node: &Node) -> u32 {
        overlaps(
            self.simd,
            #[inline(always)]
            |axis, is_leaving| {
                let side = node.bounds[axis][usize::from(self.is_falling[axis] != is_leaving)];
                let origin = self.origins[usize::from(is_leaving)].0[axis];
                (f32x8::simd_from(self.simd, side) - origin) * self.inverse.0[axis]
            },
        )
    }
}

/// One segment.
pub(super) struct Ray<S: Simd> {
    pub beam: Beam<S>,
    direction: Eight<S>,
}

impl<S: Simd> Ray<S> {
    #[inline(always)]
    pub fn new(simd: S, from: Vec3, to: Vec3) -> Option<Self> {
        let direction = Vec3A::from(to) - Vec3A::from(from);
        if !direction.abs().cmplt(Vec3A::INFINITY).all() {
            return None;
        }
        Some(Self {
            beam: Beam::new(simd, from.into(), direction, None),
            direction: Eight::splat(simd, direction.into()),
        })
    }

    /// A bit for each triangle that it hits, and how far along.
    #[inline(always)]
    pub fn hits(&self, leaf: &Leaf) -> (u32, f32x8<S>) {
        pierces(self.beam.simd, self.beam.origins[0], self.direction, leaf)
    }
}

/// Up to four segments from one point.
pub(super) struct Fan<S: Simd> {
    simd: S,
    /// A bit for each that is there, and finite.
    pub rays: u32,
    from: Vec3,
    /// Axis by axis.
    directions: [Vec4; 3],
    inverse: [Vec4; 3],
}

impl<S: Simd> Fan<S> {
    /// `ends` is not empty.
    #[inline(always)]
    pub fn new(simd: S, from: Vec3, ends: &[Vec3]) -> Self {
        let [a, b, c, d] = std::array::from_fn(|lane| ends[lane.min(ends.len() - 1)]);
        let directions: [Vec4; 3] =
            std::array::from_fn(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis]) - from[axis]);
        let [x, y, z] = directions.map(|axis| axis.abs().cmplt(Vec4::INFINITY));
        let is_finite = x & y & z;
        let directions = directions.map(|axis| Vec4::select(is_finite, axis, Vec4::ZERO));
        let invert = |axis: Vec4| {
            Vec4::select(axis.abs().cmplt(Vec4::splat(TINY)), Vec4::splat(TINY), axis).recip()
        };
        let rays = is_finite.bitmask() & ((1 << ends.len().min(4)) - 1);
        Self { simd, rays, from, directions, inverse: directions.map(invert) }
    }

    /// A beam that holds them all, with room for rounding.
    #[inline(always)]
    pub fn beam(&self) -> Beam<S> {
        const ROUNDING: f32 = 1e-6;
        let low = Vec3A::from(self.directions.map(Vec4::min_element));
        let high = Vec3A::from(self.directions.map(Vec4::max_element));
        let from = Vec3A::from(self.from);
        let margin = (from.abs() + low.abs() + high.abs() + 1.0) * ROUNDING;
        Beam::new(self.simd, from, low / 2.0 + high / 2.0, Some(high / 2.0 - low / 2.0 + margin))
    }

    /// A bit for each that passes through one of the node's boxes.
    #[inline(always)]
    pub fn enters(&self, node: &Node, lane: usize) -> u32 {
        overlaps(
            self.simd,
            #[inline(always)]
            |axis, is_leaving| {
                let inverse = f32x4::simd_from(self.simd, self.inverse[axis].to_array());
                let [low, high] = &node.bounds[axis];
                let low = inverse * (low[lane % LANES] - self.from[axis]);
                let high = inverse * (high[lane % LANES] - self.from[axis]);
                let is_falling = inverse.simd_lt(0.0);
                if is_leaving { is_falling.select(low, high) } else { is_falling.select(high, low) }
            },
        )
    }

    /// A bit for each that hits any of the leaf's triangles.
    #[inline(always)]
    pub fn hits(&self, leaf: &Leaf) -> u32 {
        let first = self.hit(0, leaf) | self.hit(1, leaf) | self.hit(2, leaf);
        if self.rays >= 8 { first | self.hit(3, leaf) } else { first }
    }

    #[inline(always)]
    fn hit(&self, ray: usize, leaf: &Leaf) -> u32 {
        let [x, y, z] = &self.directions;
        let direction = Eight::splat(self.simd, Vec3::new(x[ray], y[ray], z[ray]));
        let (hits, _) = pierces(self.simd, Eight::splat(self.simd, self.from), direction, leaf);
        u32::from(hits != 0) << ray
    }
}

/// The slab test, given the distances at which each axis's slab is entered and left.
#[inline(always)]
fn overlaps<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    reach: impl Fn(usize, bool) -> V,
) -> u32 {
    let (start, end) = (V::splat(simd, 0.0), V::splat(simd, 1.0));
    let enter = reach(0, false).max(reach(1, false)).max(reach(2, false).max(start));
    let leave = reach(0, true).min(reach(1, true)).min(reach(2, true).min(end));
    enter.simd_le(leave).to_bitmask() as u32
}

/// Möller and Trumbore's test: a bit for each triangle that is hit, and how far along.
#[inline(always)]
fn pierces<S: Simd>(
    simd: S,
    origin: Eight<S>,
    direction: Eight<S>,
    leaf: &Leaf,
) -> (u32, f32x8<S>) {
    // Triangles overlap by this share of their size, so that no ray slips between two.
    const SEAM: f32 = 1e-5;
    // The share of the segment, at each end, in which nothing blocks.
    const END: f32 = 1e-5;
    let (first, second) = (Eight::load(simd, &leaf.edges[0]), Eight::load(simd, &leaf.edges[1]));
    let (offset, across) = (origin.minus(Eight::load(simd, &leaf.corner)), direction.cross(second));
    let (turned, scale) = (offset.cross(first), f32x8::splat(simd, 1.0) / first.dot(across));
    let (u, v) = (offset.dot(across) * scale, direction.dot(turned) * scale);
    let distance = second.dot(turned) * scale;
    let inside = u.simd_ge(-SEAM) & v.simd_ge(-SEAM) & (u + v).simd_le(1.0 + SEAM);
    ((inside & distance.simd_gt(END) & distance.simd_lt(1.0 - END)).to_bitmask() as u32, distance)
}
