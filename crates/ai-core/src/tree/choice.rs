//! Scoring the children of a utility or random selector.

use super::{Learner, Node};
use crate::blackboard::Operand;
use crate::{Blackboard, Curve, Input, Keys};

/// One reason for or against a [`Choice`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "ron", derive(serde::Deserialize))]
pub struct Consideration {
    /// What is measured. While it is unset, the choice scores 0.
    pub input: Input<f32>,
    /// The inputs that the curve sees as 0 and as 1. Put the larger first to prefer low values.
    #[cfg_attr(feature = "ron", serde(default = "Consideration::unit_range"))]
    pub range: (f32, f32),
    /// The response.
    #[cfg_attr(feature = "ron", serde(default))]
    pub curve: Curve,
}

impl Consideration {
    #[cfg(feature = "ron")]
    fn unit_range() -> (f32, f32) {
        (0.0, 1.0)
    }

    fn score(&self, board: &Blackboard) -> f32 {
        let (zero, one) = self.range;
        self.input.get(board).map_or(0.0, |input| self.curve.score((input - zero) / (one - zero)))
    }
}

/// A child of [`Node::utility`] or [`Node::random`]. Its score is its weight times each of its
/// considerations, and a score of 0 rules it out.
pub struct Choice<A = (), W = ()> {
    pub(crate) scoring: Scoring,
    pub(crate) node: Node<A, W>,
}

impl<A, W> Choice<A, W> {
    /// A choice with no considerations yet.
    pub fn new(weight: impl Into<Input<f32>>, node: Node<A, W>) -> Self {
        Self { scoring: Scoring { weight: weight.into(), considerations: Vec::new() }, node }
    }

    /// Adds a [`Consideration`].
    #[must_use]
    pub fn consider(
        mut self,
        input: impl Into<Input<f32>>,
        range: (f32, f32),
        curve: Curve,
    ) -> Self {
        self.scoring.considerations.push(Consideration { input: input.into(), range, curve });
        self
    }
}

pub(crate) struct Scoring {
    pub weight: Input<f32>,
    pub considerations: Vec<Consideration>,
}

impl Scoring {
    pub fn score(&self, board: &Blackboard) -> f32 {
        let considered: f32 = self.considerations.iter().map(|each| each.score(board)).product();
        self.weight.get(board).unwrap_or(0.0) * considered
    }

    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.considerations.iter().map(|each| &each.input.operand).chain([&self.weight.operand])
    }

    pub fn faults(&self, faults: &mut Vec<String>) {
        if self.weight.constant().is_some_and(|weight| weight < 0.0) {
            faults.push("a choice's weight cannot be negative".to_owned());
        }
        for Consideration { range, curve, .. } in &self.considerations {
            faults.extend(curve.fault().map(str::to_owned));
            if range.0 == range.1 {
                faults.push(format!("a consideration's range starts and ends at {}", range.0));
            }
        }
    }

    pub fn describe(&self, keys: &Keys) -> String {
        let mut text = self.weight.operand.describe(keys);
        for Consideration { input, range, curve } in &self.considerations {
            text += &format!(
                " * {curve:?}({} in {}..{})",
                input.operand.describe(keys),
                range.0,
                range.1
            );
        }
        text
    }
}

/// How a node picks one child among those that it has not tried yet.
pub(crate) enum Chooser {
    Random(Vec<Scoring>),
    Utility { scorings: Vec<Scoring>, inertia: f32 },
    Learn(Learner),
}

impl Chooser {
    pub fn scorings(&self) -> &[Scoring] {
        match self {
            Self::Random(scorings) | Self::Utility { scorings, .. } => scorings,
            Self::Learn(_) => &[],
        }
    }
}
