//! Finding what is near a point without looking at everything.

use glam::{IVec2, Vec3, Vec3Swizzles};

/// The side of a cell, in metres: about half of how far agents see.
const CELL: f32 = 8.0;
/// A cell's side may be halved this many times.
const MOST_HALVINGS: u8 = 2;

/// An index of spheres that is cheap enough to rebuild every frame. It is a hashed grid, so a world
/// may be any size. The cells of a row lie side by side, and are read as one run.
#[derive(Clone, Debug, Default)]
pub struct Nearby {
    /// Bucket by bucket.
    entries: Vec<Entry>,
    /// Where each bucket begins, and then where the last one ends.
    starts: Vec<u32>,
    widest: f32,
    halvings: u8,
    /// How many share a bucket with the average entry.
    crowding: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    centre: Vec3,
    radius: f32,
    row: i32,
    index: u32,
}

#[inline]
fn cell_of(point: Vec3, cells_a_metre: f32) -> IVec2 {
    const FARTHEST: f32 = (1 << 24) as f32;
    // Rounding down would be a call into the maths library.
    let exact = point.xz() * cells_a_metre;
    let down = |number: f32| {
        let number = number.clamp(-FARTHEST, FARTHEST);
        number as i32 - i32::from(number < 0.0)
    };
    IVec2::new(down(exact.x), down(exact.y))
}

#[inline]
fn bucket_of(cell: IVec2, buckets: usize) -> usize {
    (cell.y.wrapping_mul(7919).wrapping_add(cell.x)) as usize & (buckets - 1)
}

impl Nearby {
    /// Replaces what it holds with these centres and radii. Any that is NaN is never found.
    pub fn rebuild(&mut self, spheres: impl Iterator<Item = (Vec3, f32)> + Clone) {
        self.rebuild_numbered(spheres.enumerate());
    }

    /// Has the next rebuild use smaller cells if the last were crowded, and larger if they were not.
    /// That changes the order in which spheres are found.
    pub fn suit_crowding(&mut self) {
        self.halvings = match self.crowding {
            ..4 => self.halvings.saturating_sub(1),
            4..20 => self.halvings,
            20.. => (self.halvings + 1).min(MOST_HALVINGS),
        };
    }

    /// In a crowd, a distance within which there are likely to be a dozen others.
    #[inline]
    pub fn elbow_room(&self) -> Option<f32> {
        (self.halvings > 0).then(|| 2.4 / (self.crowding as f32).sqrt() / self.cells_a_metre())
    }

    #[inline]
    fn cells_a_metre(&self) -> f32 {
        f32::from(1u8 << self.halvings) / CELL
    }

    pub(crate) fn rebuild_numbered(
        &mut self,
        spheres: impl Iterator<Item = (usize, (Vec3, f32))> + Clone,
    ) {
        let scale = self.cells_a_metre();
        // There are enough buckets for all, which spares counting.
        let buckets = (2 * spheres.size_hint().1.unwrap_or_default()).next_power_of_two();
        let spheres = spheres.filter(|(_, (centre, radius))| centre.is_finite() && *radius >= 0.0);
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        spheres.clone().for_each(|(_, (centre, _))| {
            self.starts[bucket_of(cell_of(centre, scale), buckets) + 2] += 1
        });
        let (mut total, mut pairs) = (0, 0);
        for start in &mut self.starts {
            pairs += u64::from(*start).pow(2);
            total += *start;
            *start = total;
        }
        self.crowding = (pairs / u64::from(total.max(1))) as usize;
        self.entries.resize(total as usize, Entry::default());
        self.widest = 0.0;
        for (index, (centre, radius)) in spheres {
            let cell = cell_of(centre, scale);
            let end = &mut self.starts[bucket_of(cell, buckets) + 1];
            self.entries[*end as usize] =
                Entry { centre, radius, row: cell.y, index: index as u32 };
            (*end, self.widest) = (*end + 1, self.widest.max(radius));
        }
        self.starts.pop();
    }

    /// Visits the index of each sphere that comes within `radius` of `point`.
    #[inline]
    pub fn each(&self, point: Vec3, radius: f32, visit: impl FnMut(usize)) {
        self.each_within(point, radius, f32::INFINITY, visit);
    }

    /// The same, for those whose centres are within `limit` of the point.
    #[inline]
    pub fn each_within(&self, point: Vec3, radius: f32, limit: f32, mut visit: impl FnMut(usize)) {
        const BATCH: usize = 32;
        if self.entries.is_empty() {
            return;
        }
        let (reach, buckets) = ((radius + self.widest).min(limit), self.starts.len() - 1);
        let scale = self.cells_a_metre();
        let (low, high) = (cell_of(point - reach, scale), cell_of(point + reach, scale));
        let size = (high - low + 1).as_vec2();
        let is_whole =
            size.min_element() < 1.0 || size.element_product() >= self.entries.len() as f32;
        let (mut rows, mut run, mut wrapped) = (low.y..high.y + 1, 0..0, 0..0);
        if is_whole {
            (rows, run) = (0..0, 0..self.entries.len());
        }
        // Whether a sphere is near is hard to predict, so they are gathered without a branch.
        let (mut found, mut count, mut row) = ([0; BATCH], 0, 0);
        loop {
            let end = run.end.min(run.start + BATCH - count);
            for entry in &self.entries[run.start..end] {
                let gap = entry.centre.distance_squared(point);
                let is_near = (gap <= (radius + entry.radius).powi(2)) & (gap <= limit * limit);
                found[count % BATCH] = entry.index;
                count += usize::from(is_near & (is_whole | (entry.row == row)));
            }
            run.start = end;
            let is_over = run.is_empty() && wrapped.is_empty() && rows.is_empty();
            if is_over || count == BATCH {
                found[..std::mem::take(&mut count)].iter().for_each(|&index| visit(index as usize));
            }
            if is_over {
                return;
            } else if run.is_empty() && !wrapped.is_empty() {
                run = std::mem::take(&mut wrapped);
            } else if run.is_empty()
                && let Some(next) = rows.next()
            {
                let first = bucket_of(IVec2::new(low.x, next), buckets);
                let end = first + size.x as usize;
                let start_of = |bucket: usize| self.starts[bucket] as usize;
                (row, run) = (next, start_of(first)..start_of(end.min(buckets)));
                wrapped = 0..start_of(end.saturating_sub(buckets));
            }
        }
    }
}
