//! The height of the ground, which polygons are too coarse to follow.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use wide::{f32x4, i32x4};

use super::Edge;
use crate::plane::{bounds, level};
use crate::scan::each_row;

/// The heights under a group of polygons. Part of the file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Surface {
    Flat(f32),
    Sampled(Samples),
    /// A plane, with its rise along x and z.
    Sloping {
        through: Vec3,
        gradient: Vec2,
        range: [f32; 2],
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Samples {
    /// Where the first sample is, in x and z.
    origin: Vec2,
    spacing: f32,
    columns: u32,
    /// The heights that 0 and `u16::MAX` stand for.
    range: [f32; 2],
    rows: Vec<u16>,
}

const TOP: f32 = u16::MAX as f32;

impl Surface {
    pub fn sampled(
        origin: Vec2,
        spacing: f32,
        columns: u32,
        range: [f32; 2],
        heights: impl Iterator<Item = f32>,
    ) -> Self {
        let rows = heights
            .map(|height| ((height - range[0]) / (range[1] - range[0]) * TOP + 0.5) as u16)
            .collect();
        Self::Sampled(Samples { origin, spacing, columns, range, rows })
    }

    /// The point of the surface that is straight above or below `point`.
    #[inline(always)]
    pub fn under(&self, point: Vec3) -> Vec3 {
        point.with_y(match self {
            Self::Flat(height) => *height,
            Self::Sampled(samples) => samples.height(point.xz()),
            Self::Sloping { through, gradient, range: [low, high] } => {
                (through.y + gradient.dot((point - *through).xz())).max(*low).min(*high)
            }
        })
    }

    /// The lowest and highest that it gets.
    pub fn range(&self) -> [f32; 2] {
        match self {
            Self::Flat(height) => [*height; 2],
            Self::Sampled(samples) => samples.range,
            Self::Sloping { range, .. } => *range,
        }
    }

    /// Limits on its height under a polygon, which are exact unless it is sampled.
    pub fn range_under(&self, edges: &[Edge]) -> [f32; 2] {
        let Self::Sloping { .. } = self else { return self.range() };
        bounds(edges.iter().map(|edge| self.under(edge.from))).map(|corner| corner.y)
    }

    /// Its rise along x and z if it is one plane, and otherwise none.
    #[inline]
    pub fn gradient(&self) -> Vec2 {
        if let Self::Sloping { gradient, .. } = self { *gradient } else { Vec2::ZERO }
    }

    /// The lowest and highest that it gets under a polygon.
    pub fn relief(&self, edges: &[Edge]) -> [f32; 2] {
        let Self::Sampled(samples) = self else { return self.range_under(edges) };
        let in_cells = |corner: Vec3| level((corner.xz() - samples.origin) / samples.spacing + 0.5);
        let (size, mut low, mut high) = (samples.size(), u16::MAX, 0);
        for edge in &edges[1..edges.len() - 1] {
            each_row([edges[0].from, edge.from, edge.to].map(in_cells), size, |z, columns, _| {
                let row = &samples.rows[(z * size.x) as usize..];
                for &level in
                    row.get(columns.start as usize..columns.end as usize).unwrap_or_default()
                {
                    (low, high) = (low.min(level), high.max(level));
                }
            });
        }
        if low <= high {
            [low, high].map(|level| f32::from(level) * samples.unit() + samples.range[0])
        } else {
            samples.range
        }
    }

    /// The most samples that a rectangle of this size can cover.
    pub fn samples_in(&self, size: Vec2) -> f32 {
        let Self::Sampled(samples) = self else { return 0.0 };
        (size / samples.spacing + 1.0).min(samples.size().as_vec2()).element_product()
    }

    pub fn is_sound(&self) -> bool {
        Vec2::from(self.range()).is_finite()
            && match self {
                Self::Flat(_) => true,
                Self::Sloping { through, gradient, .. } => {
                    through.is_finite() && gradient.is_finite()
                }
                Self::Sampled(Samples { origin, spacing, columns, rows, .. }) => {
                    origin.is_finite()
                        && *spacing >= 1e-4
                        && !rows.is_empty()
                        && rows.len().is_multiple_of(*columns as usize)
                }
            }
    }
}

impl Samples {
    /// How far apart two points can be with nothing unseen between them.
    #[inline]
    pub fn resolution(&self) -> f32 {
        2.0 * self.spacing
    }

    /// The heights at four points, given their x and their z.
    #[inline(always)]
    pub fn heights(&self, points: [f32x4; 2]) -> f32x4 {
        let (last, scale) = ((self.size() - 1).as_vec2(), self.spacing.recip());
        let [(columns, across), (rows, down)] = [0, 1].map(|axis| {
            let at = ((points[axis] - self.origin[axis]) * scale).fast_max(f32x4::ZERO);
            let at = at.fast_min(last[axis].into());
            let whole = at.fast_trunc_int();
            (whole.to_array(), at - whole.round_float())
        });
        let firsts = [0, 1, 2, 3]
            .map(|lane| rows[lane] as usize * self.columns as usize + columns[lane] as usize);
        // A sample beyond the last row or column has no weight, so any will do.
        let sample = |offset: usize| {
            let level = |lane: usize| {
                i32::from(self.rows[(firsts[lane] + offset).min(self.rows.len() - 1)])
            };
            i32x4::from_array([level(0), level(1), level(2), level(3)]).round_float()
        };
        let along_row =
            |offset: usize| sample(offset) + (sample(offset + 1) - sample(offset)) * across;
        let (near, far) = (along_row(0), along_row(self.columns as usize));
        (near + (far - near) * down) * self.unit() + self.range[0]
    }

    fn height(&self, point: Vec2) -> f32 {
        self.heights([point.x.into(), point.y.into()]).to_array()[0]
    }

    #[inline]
    fn size(&self) -> IVec2 {
        IVec2::new(self.columns as i32, (self.rows.len() as u32 / self.columns) as i32)
    }

    /// The metres between one level and the next.
    #[inline]
    fn unit(&self) -> f32 {
        (self.range[1] - self.range[0]) * TOP.recip()
    }
}
