//! Finds the polygons near a point.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Edge, Polygon};

/// Square buckets over the mesh, each listing the polygons that reach into it.
pub(crate) struct Grid {
    origin: Vec2,
    buckets_a_metre: f32,
    last: UVec2,
    /// Where each bucket's list begins, and then where the last one ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

/// Squares along a bucket's side.
const SQUARES: u32 = 4;

/// A polygon in a bucket, with a bit for each square, row by row, that it may reach into, and for each
/// that it surely fills.
#[derive(Clone, Copy, Default)]
struct Entry {
    polygon: u32,
    reached: u16,
    filled: u16,
}

impl Grid {
    pub fn new(polygons: &[Polygon], edges: &[Edge]) -> Self {
        let corners = polygons.iter().flat_map(|polygon| polygon.bounds).map(|corner| corner.xz());
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), corner| {
            (low.min(corner), high.max(corner))
        });
        let size = (high - low).max(Vec2::ONE);
        let buckets_a_metre = Self::buckets_a_metre(polygons.len(), size);
        let last = (size * buckets_a_metre).as_uvec2();
        let mut grid =
            Self { origin: low, buckets_a_metre, last, starts: Vec::new(), entries: Vec::new() };

        let mut entries = Vec::new();
        for (polygon, index) in polygons.iter().zip(0..) {
            let edges = &edges[polygon.edges.start as usize..polygon.edges.end as usize];
            let entry = |bucket: usize| {
                let [reached, filled] = grid.squares(bucket, edges);
                let reached = if polygon.is_notched { u16::MAX } else { reached };
                (reached != 0).then_some((bucket as u32, Entry { polygon: index, reached, filled }))
            };
            entries.extend(grid.rows(polygon.bounds).flatten().filter_map(entry));
        }
        grid.starts = vec![0; (last + 1).element_product() as usize + 1];
        entries.iter().for_each(|(bucket, _)| grid.starts[*bucket as usize] += 1);
        (1..grid.starts.len()).for_each(|bucket| grid.starts[bucket] += grid.starts[bucket - 1]);
        grid.entries = vec![Entry::default(); entries.len()];
        for (bucket, entry) in entries.into_iter().rev() {
            grid.starts[bucket as usize] -= 1;
            grid.entries[grid.starts[bucket as usize] as usize] = entry;
        }
        grid
    }

    /// For a mesh of this size, seen from above.
    pub fn buckets_a_metre(polygons: usize, size: Vec2) -> f32 {
        const BUCKETS_A_POLYGON: f32 = 4.0;
        (polygons as f32 * BUCKETS_A_POLYGON / size.max(Vec2::ONE).element_product()).sqrt()
    }

    /// The squares of a bucket that are partly inside each edge of a convex polygon, or nearly; and
    /// those that are wholly inside each, by some way.
    fn squares(&self, bucket: usize, edges: &[Edge]) -> [u16; 2] {
        /// More than rounding or a cut can move an edge, in metres.
        const MARGIN: f32 = 0.05;
        let (bucket, columns) = (bucket as u32, self.last.x + 1);
        let side = (self.buckets_a_metre * SQUARES as f32).recip();
        let square = UVec2::new(bucket % columns, bucket / columns) * SQUARES;
        let first_centre = self.origin + (square.as_vec2() + 0.5) * side;
        let (mut reached, mut filled) = (u32::MAX, u32::MAX);
        for edge in edges {
            let inward = (edge.to - edge.from).xz().perp();
            let reach = Vec4::splat((side / 2.0 + MARGIN) * inward.abs().element_sum());
            let first_row = inward.dot(first_centre - edge.from.xz())
                + Vec4::new(0.0, 1.0, 2.0, 3.0) * (inward.x * side);
            let deeper_than = |depth: Vec4| -> u32 {
                let row = |z: u32| (first_row + z as f32 * inward.y * side).cmpge(depth).bitmask();
                (0..SQUARES).map(|z| row(z) << (z * SQUARES)).sum()
            };
            (reached, filled) = (reached & deeper_than(-reach), filled & deeper_than(reach));
        }
        [reached as u16, filled as u16]
    }

    /// The polygons that may be straight above or below a point, and whether each surely is.
    #[inline]
    pub fn at(&self, point: Vec3) -> impl Iterator<Item = (u32, bool)> {
        let square = ((point.xz() - self.origin) * self.buckets_a_metre * SQUARES as f32)
            .as_uvec2()
            .min(self.last * SQUARES + (SQUARES - 1));
        let (bucket, within) = (square / SQUARES, square % SQUARES);
        let index = (bucket.y * (self.last.x + 1) + bucket.x) as usize;
        let bit = 1 << (within.y * SQUARES + within.x);
        let entries = &self.entries[self.starts[index] as usize..self.starts[index + 1] as usize];
        entries
            .iter()
            .filter(move |entry| entry.reached & bit != 0)
            .map(move |entry| (entry.polygon, entry.filled & bit != 0))
    }

    #[inline]
    fn bucket(&self, point: Vec3) -> UVec2 {
        ((point.xz() - self.origin) * self.buckets_a_metre).as_uvec2().min(self.last)
    }

    /// The polygons that may reach into a box, seen from above. Some come more than once.
    #[inline]
    pub fn within(&self, bounds: [Vec3; 2]) -> impl Iterator<Item = u32> {
        let listed = |row: std::ops::Range<usize>| {
            &self.entries[self.starts[row.start] as usize..self.starts[row.end] as usize]
        };
        self.rows(bounds).flat_map(listed).map(|entry| entry.polygon)
    }

    /// The buckets that a box reaches into, row by row.
    #[inline]
    fn rows(&self, bounds: [Vec3; 2]) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let ([low, high], columns) = (bounds.map(|corner| self.bucket(corner)), self.last.x + 1);
        (low.y..high.y + 1).map(move |z| {
            (z * columns + low.x) as usize..(z * columns + high.x.max(low.x) + 1) as usize
        })
    }
}
