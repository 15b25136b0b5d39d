//! Sorts a tile's cells into layers: connected sheets that can be drawn flat without overlap.
//!
//! A layer grows by whole runs of cells along x, so where it must stop, under or over itself, the
//! border is straight.

use glam::{IVec2, Vec2};

use super::field::{Field, NONE};
use super::{DIRECTIONS, TILE};
use crate::mesh::Surface;
use crate::plane::level;

/// Cells that are kept between two storeys of a layer, so that their heights never blend.
const APART: i32 = 3;
/// The empty cells around a layer's grid, which save checking bounds.
const BORDER: i32 = APART;
const STRIDE: i32 = TILE + 2 * BORDER;

/// Ground that varies by less than this many metres is flat.
const FLAT: f32 = 0.002;

/// Positions in a layer are counted from the tile's first cell.
pub(super) struct Layer<'a> {
    pub field: &'a Field<'a>,
    /// Its cells and their positions.
    pub members: Vec<(u32, IVec2)>,
    grid: Vec<u32>,
    heights: [f32; 2],
}

pub(super) fn each(field: &Field, mut visit: impl FnMut(&Layer)) {
    let mut layer = Layer {
        field,
        members: Vec::new(),
        grid: vec![NONE; (STRIDE * STRIDE) as usize],
        heights: [0.0; 2],
    };
    let mut taken = vec![false; field.cells.len()];
    // The seed of the last layer that tried each cell.
    let mut tried = vec![NONE; field.cells.len()];
    let (mut pending, mut run) = (std::collections::VecDeque::new(), Vec::new());
    for seed in 0..field.cells.len() as u32 {
        if taken[seed as usize]
            || !field.cells[seed as usize].roomy
            || layer.position(seed).is_none()
        {
            continue;
        }
        layer.heights = [field.cells[seed as usize].height; 2];
        pending.push_back(seed);
        while let Some(cell) = pending.pop_front() {
            if taken[cell as usize] || tried[cell as usize] == seed {
                continue;
            }
            layer.run_through(cell, &mut run);
            run.iter().for_each(|&(cell, _)| tried[cell as usize] = seed);
            if layer.try_add(&run) {
                for &(cell, _) in &run {
                    taken[cell as usize] = true;
                    let beside =
                        [1, 3].into_iter().filter_map(|direction| layer.step(cell, direction));
                    pending.extend(
                        beside.map(|(cell, _)| cell).filter(|&cell| tried[cell as usize] != seed),
                    );
                }
            }
        }
        visit(&layer);
        for (_, position) in layer.members.drain(..) {
            layer.grid[index(position)] = NONE;
        }
    }
}

#[inline]
fn index(position: IVec2) -> usize {
    ((position.y + BORDER) * STRIDE + position.x + BORDER) as usize
}

impl Layer<'_> {
    /// Its cell at `position`, which may be just outside the tile.
    #[inline]
    pub fn at(&self, position: IVec2) -> Option<u32> {
        Some(self.grid[index(position)]).filter(|&cell| cell != NONE)
    }

    #[inline]
    fn height(&self, cell: u32) -> f32 {
        self.field.cells[cell as usize].height
    }

    /// `None` for a cell in the margin.
    #[inline]
    fn position(&self, cell: u32) -> Option<IVec2> {
        let position = self.field.cells[cell as usize].column - self.field.rules.margin;
        (position.min_element() >= 0 && position.max_element() < TILE).then_some(position)
    }

    #[inline]
    fn step(&self, cell: u32, direction: usize) -> Option<(u32, IVec2)> {
        let next = self.field.roomy_neighbour(cell, direction)?;
        Some((next, self.position(next)?))
    }

    fn run_through(&self, cell: u32, run: &mut Vec<(u32, IVec2)>) {
        let walk = |from, direction| {
            std::iter::successors(from, move |&(cell, _)| self.step(cell, direction))
        };
        let first = walk(self.position(cell).map(|position| (cell, position)), 2).last();
        run.clear();
        run.extend(walk(first, 0));
    }

    fn try_add(&mut self, run: &[(u32, IVec2)]) -> bool {
        let storey = self.field.rules.walker.height * 0.75;
        let heights = run.iter().map(|&(cell, _)| self.height(cell));
        let [low, high] =
            heights.fold(self.heights, |[low, high], height| [low.min(height), high.max(height)]);
        let fits = |&(cell, position): &(u32, IVec2)| {
            let mut links = self.field.cells[cell as usize].links.into_iter().zip(DIRECTIONS);
            self.at(position).is_none()
                && links
                    .all(|(link, step)| self.at(position + step).is_none_or(|next| next == link))
        };
        if !run.iter().all(fits) || (high - low > storey && self.nears_another_storey(run, storey))
        {
            return false;
        }
        run.iter().for_each(|&(cell, position)| self.grid[index(position)] = cell);
        self.members.extend(run);
        self.heights = [low, high];
        true
    }

    fn nears_another_storey(&self, run: &[(u32, IVec2)], storey: f32) -> bool {
        let last = run.len() as i32 - 1;
        (-APART..=last + APART).any(|x| {
            let height = self.height(run[x.clamp(0, last) as usize].0);
            let mut near = (-APART..=APART).filter_map(|z| self.at(run[0].1 + IVec2::new(x, z)));
            near.any(|cell| (self.height(cell) - height).abs() > storey)
        })
    }

    /// Its height at the tile's first cell, and its rise for each cell in x and z, if it is a plane.
    fn plane(&self) -> Option<(f32, Vec2)> {
        /// A cell where two triangles meet may be too high, by up to its own rise. It is forgiven
        /// up to this many metres.
        const MOST_ERROR: f32 = 0.03;
        let median = |measure: &dyn Fn(u32, IVec2) -> Option<f32>| {
            let some = self.members.iter().step_by(self.members.len() / 32 + 1);
            let mut values: Vec<_> = some.filter_map(|&(cell, at)| measure(cell, at)).collect();
            values.sort_by(f32::total_cmp);
            values.get(values.len() / 2).copied()
        };
        let rise =
            |step| median(&|cell, at| Some(self.height(self.at(at + step)?) - self.height(cell)));
        let gradient = Vec2::new(rise(IVec2::X)?, rise(IVec2::Y)?);
        let start = |cell, at: IVec2| self.height(cell) - gradient.dot(at.as_vec2());
        let height = median(&|cell, at| Some(start(cell, at)))?;
        let tolerance = (FLAT + gradient.abs().element_sum()).min(MOST_ERROR);
        let mut misses = self.members.iter().map(|&(cell, at)| start(cell, at) - height);
        misses.all(|miss| miss.abs() < tolerance).then_some((height, gradient))
    }

    /// Its heights, for a tile whose first cell is `origin`.
    pub fn surface(&self, origin: IVec2) -> Surface {
        if self.heights[1] - self.heights[0] < FLAT {
            return Surface::Flat(self.heights[1]);
        }
        let positions = self.members.iter().map(|&(_, position)| position);
        let (low, high) =
            positions.fold((IVec2::MAX, IVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let cell = self.field.rules.cell;
        if let Some((height, gradient)) = self.plane() {
            // Outlines stray a little beyond the cells.
            let spare = 2.0 * gradient.abs().element_sum();
            return Surface::Sloping {
                through: level((origin.as_vec2() + 0.5) * cell).with_y(height),
                gradient: gradient / cell,
                range: [self.heights[0] - spare, self.heights[1] + spare],
            };
        }
        let size = high - low + 1;
        let slot = |at: IVec2| {
            (at.min_element() >= 0 && at.cmplt(size).all())
                .then_some((at.y * size.x + at.x) as usize)
        };
        // Outlines stray a little beyond the cells, so empty cells take the nearest height.
        let mut heights = vec![None; (size.x * size.y) as usize];
        let mut pending: std::collections::VecDeque<_> = self
            .members
            .iter()
            .map(|&(cell, position)| (position - low, self.height(cell)))
            .collect();
        pending
            .iter()
            .for_each(|&(at, height)| heights[(at.y * size.x + at.x) as usize] = Some(height));
        while let Some((at, height)) = pending.pop_front() {
            for next in DIRECTIONS.map(|step| at + step) {
                if let Some(empty) =
                    slot(next).map(|slot| &mut heights[slot]).filter(|height| height.is_none())
                {
                    *empty = Some(height);
                    pending.push_back((next, height));
                }
            }
        }
        let first_centre = ((origin + low).as_vec2() + Vec2::splat(0.5)) * cell;
        Surface::sampled(
            first_centre,
            cell,
            size.x as u32,
            self.heights,
            heights.into_iter().flatten(),
        )
    }
}
