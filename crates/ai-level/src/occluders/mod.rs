//! Sight rays, through a tree of boxes with eight children to a node and eight triangles to a leaf,
//! so that each step is one SIMD test. The widest instructions that the processor has are used.

mod build;
mod ray;

use ai_core::LineOfSight;
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec3;

use self::ray::{Beam, Fan, Ray};

/// Triangles, arranged to answer rays quickly. Both sides of a triangle block.
#[derive(Clone, Debug, Default)]
pub struct Occluders {
    /// The root is first.
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
}

const LANES: usize = 8;
/// No tree has more levels.
const DEEPEST: usize = 64;

#[derive(Clone, Debug)]
#[repr(C, align(32))]
struct Node {
    /// For x, y and z, the low and the high sides of eight boxes. An unused box is inside out.
    bounds: [[[f32; LANES]; 2]; 3],
    /// The first so many boxes hold nodes, and the others leaves.
    branches: u32,
    /// Those follow each other from these indices.
    first_node: u32,
    first_leaf: u32,
}

/// Eight triangles, each as a corner and the two edges from it, axis by axis.
#[derive(Clone, Debug)]
#[repr(align(32))]
struct Leaf {
    corner: [[f32; LANES]; 3],
    edges: [[[f32; LANES]; 3]; 2],
}

impl Occluders {
    /// Arranges `triangles`. Any with no area, or a corner that is not finite, are left out.
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        build::build(triangles)
    }

    /// The first point where the segment from `from` to `to` is blocked.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let share = dispatch!(Level::new(), simd => self.share_to_first_hit(simd, from, to))?;
        (share < 1.0).then(|| from.lerp(to, share))
    }

    #[inline(always)]
    fn share_to_first_hit<S: Simd>(&self, simd: S, from: Vec3, to: Vec3) -> Option<f32> {
        let (ray, mut nearest) = (Ray::new(simd, from, to)?, 1.0f32);
        self.search(
            &ray.beam,
            #[inline(always)]
            |leaf, _| {
                let (hits, distances) = ray.hits(leaf);
                nearest = lanes(hits).map(|lane| distances[lane]).fold(nearest, f32::min);
                false
            },
        );
        Some(nearest)
    }

    #[inline(always)]
    fn lets_through<S: Simd>(&self, simd: S, from: Vec3, to: Vec3) -> bool {
        let Some(ray) = Ray::new(simd, from, to) else { return false };
        let blocker = self.search(
            &ray.beam,
            #[inline(always)]
            |leaf, _| ray.hits(leaf).0 != 0,
        );
        blocker.is_none()
    }

    /// Shows `found` each leaf that the beam passes, until it returns true. With the leaf comes its
    /// place: eight times its parent's index, plus its lane.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        beam: &Beam<S>,
        mut found: impl FnMut(&Leaf, u32) -> bool,
    ) -> Option<()> {
        // Each entry is the index of a node's first child, above a bit for each that is still to be visited.
        let (mut stack, mut depth, mut index) = ([0u32; DEEPEST], 0, 0);
        loop {
            let node = self.nodes.get(index as usize)?;
            let entered = beam.enters(node);
            for leaf in lanes(entered >> node.branches) {
                let place = index * LANES as u32 + node.branches + leaf as u32;
                if found(&self.leaves[node.first_leaf as usize + leaf], place) {
                    return Some(());
                }
            }
            let mut branches = entered & ((1 << node.branches) - 1);
            let mut first = node.first_node;
            if branches == 0 {
                depth = usize::checked_sub(depth, 1)?;
                (first, branches) =
                    (stack[depth % DEEPEST] >> LANES, stack[depth % DEEPEST] & 0xff);
            }
            index = first + branches.trailing_zeros();
            branches &= branches - 1;
            stack[depth % DEEPEST] = first << LANES | branches;
            depth += usize::from(branches != 0);
        }
    }

    /// A bit for each of the fan's rays that the leaf at this place blocks, if there is one.
    #[inline(always)]
    fn blocked_at<S: Simd>(&self, place: u32, fan: &Fan<S>) -> u32 {
        let lane = place % LANES as u32;
        // Boxes nest, so a ray that enters the leaf's box would have got there by itself.
        if let Some(node) = self.nodes.get(place as usize / LANES)
            && let Some(leaf) = lane.checked_sub(node.branches)
            && let Some(leaf) = self.leaves.get((node.first_leaf + leaf) as usize)
            && let entering @ 1.. = fan.enters(node, lane as usize)
        {
            entering & fan.hits(leaf)
        } else {
            0
        }
    }

    #[inline(always)]
    fn clear_of_fan<S: Simd>(&self, fan: &Fan<S>, hint: &mut u32) -> u32 {
        let mut clear = fan.rays & !self.blocked_at(*hint, fan);
        if clear != 0 {
            let tried = *hint;
            self.search(
                &fan.beam(),
                #[inline(always)]
                |_, place| {
                    let blocked =
                        if place == tried { 0 } else { clear & self.blocked_at(place, fan) };
                    if blocked != 0 {
                        (clear, *hint) = (clear & !blocked, place);
                    }
                    clear == 0
                },
            );
        }
        clear
    }
}

/// A surface that only touches an end of the segment does not block it. A segment that is not
/// finite is never clear.
impl LineOfSight for Occluders {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        dispatch!(Level::new(), simd => self.lets_through(simd, from, to))
    }

    fn clear_ends(&self, from: Vec3, ends: &[Vec3], hint: &mut u32) -> u32 {
        let mut clear = |ends| dispatch!(Level::new(), simd => self.clear_of_fan(&Fan::new(simd, from, ends), hint));
        ends.chunks(4).zip((0..32).step_by(4)).map(|(ends, shift)| clear(ends) << shift).sum()
    }
}

#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
