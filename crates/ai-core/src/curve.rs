//! Response curves, for utility selectors and environment queries.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Maps an input from 0 to 1 onto a score from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    /// The input itself.
    #[default]
    Linear,
    /// 1 less the input.
    Inverse,
    /// Its square, which rises late.
    Square,
    /// Its square root, which rises early.
    SquareRoot,
    /// 1 for any input above 0.
    Constant,
    /// The input to any power above 0.
    Power(f32),
    /// 0 below this input, and 1 from it on.
    Step(f32),
    /// An S shape.
    Logistic {
        /// The input that scores 0.5.
        midpoint: f32,
        /// How sharply it rises; 10 is typical.
        steepness: f32,
    },
    /// Straight lines through `(input, score)` points, which must be in order of input.
    Points(Arc<[(f32, f32)]>),
}

impl Curve {
    /// The score for `input`, which is clamped first.
    #[inline]
    pub fn score(&self, input: f32) -> f32 {
        let x = input.clamp(0.0, 1.0);
        let score = match self {
            Self::Linear => x,
            Self::Inverse => 1.0 - x,
            Self::Square => x * x,
            Self::SquareRoot => x.sqrt(),
            Self::Constant => x.ceil(),
            Self::Power(exponent) => x.powf(*exponent),
            Self::Step(threshold) => f32::from(x >= *threshold),
            Self::Logistic { midpoint, steepness } => {
                1.0 / (1.0 + (steepness * (midpoint - x)).exp())
            }
            Self::Points(points) => {
                let (before, after) = points.split_at(points.partition_point(|point| point.0 <= x));
                match (before.last(), after.first()) {
                    (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0),
                    (a, b) => a.or(b).map_or(0.0, |end| end.1),
                }
            }
        };
        score.clamp(0.0, 1.0)
    }

    /// Why it cannot be used, if it cannot.
    pub fn fault(&self) -> Option<&'static str> {
        let is_finite = match self {
            Self::Power(number) | Self::Step(number) => number.is_finite(),
            Self::Logistic { midpoint, steepness } => midpoint.is_finite() && steepness.is_finite(),
            Self::Points(points) => points.iter().all(|(x, y)| x.is_finite() && y.is_finite()),
            _ => true,
        };
        match self {
            _ if !is_finite => Some("a curve's numbers must be finite"),
            Self::Power(exponent) if *exponent <= 0.0 => {
                Some("a `Power` curve needs an exponent above 0")
            }
            Self::Points(points)
                if points.is_empty() || !points.is_sorted_by(|a, b| a.0 <= b.0) =>
            {
                Some("a `Points` curve needs at least one point, in order of input")
            }
            _ => None,
        }
    }
}
