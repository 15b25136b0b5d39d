//! Turning a measured value into a verdict and a score.

use serde::{Deserialize, Serialize};

use crate::query::Blank;
use crate::{Bindings, Curve, Measure, Number};

/// Filters items, scores them, or both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// What it finds out.
    pub measure: Measure,
    /// The values that survive.
    #[serde(default)]
    pub keep: Option<Keep>,
    /// What the value is worth.
    #[serde(default)]
    pub score: Option<Score>,
    /// With a context of many: which of them must pass the filter.
    #[serde(default)]
    pub needs: Needs,
    /// With a context of many: how their values become the one that is scored.
    #[serde(default)]
    pub combine: Combine,
}

/// The values that a [`Test`] lets through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Keep {
    /// This or more.
    AtLeast(Number),
    /// This or less.
    AtMost(Number),
    /// From the one to the other.
    Between(Number, Number),
    /// Yes, or no.
    Is(bool),
}

/// Which members of a context must pass a test's [filter](Test::keep).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Needs {
    /// All, which an empty context does.
    #[default]
    All,
    /// At least one.
    Any,
}

/// How several values become one. An empty context scores nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Combine {
    #[default]
    Average,
    Minimum,
    Maximum,
    Product,
}

/// What a value is worth: it is scaled to run from 0 to 1, bent by the curve, and weighted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    /// 1 by default. A negative weight prefers low values.
    pub weight: Number,
    /// The shape of the preference.
    pub curve: Curve,
    /// The values that scale to 0 and to 1; those beyond are clamped. `None` leaves it to the
    /// query's [`Scaling`](crate::Scaling).
    pub range: Option<(Number, Number)>,
    /// If given, this value scales to 1, and the farther end of the range to 0.
    pub prefer: Option<Number>,
}

impl Default for Score {
    fn default() -> Self {
        Self { weight: 1.0.into(), curve: Curve::Linear, range: None, prefer: None }
    }
}

impl Test {
    /// A test that neither filters nor scores yet.
    pub fn new(measure: Measure) -> Self {
        Self { measure, keep: None, score: None, needs: Needs::All, combine: Combine::Average }
    }

    /// Makes it filter.
    #[must_use]
    pub fn keep(self, values: Keep) -> Self {
        Self { keep: Some(values), ..self }
    }

    /// Makes it score, with this weight.
    #[must_use]
    pub fn weight(self, weight: impl Into<Number>) -> Self {
        Self {
            score: Some(Score { weight: weight.into(), ..self.score.unwrap_or_default() }),
            ..self
        }
    }

    pub(crate) fn blanks<'a>(&'a self, visit: &mut impl FnMut(Blank<'a>)) {
        self.measure.blanks(visit);
        match &self.keep {
            Some(Keep::AtLeast(limit) | Keep::AtMost(limit)) => visit(Blank::Number(limit)),
            Some(Keep::Between(low, high)) => visit(Blank::Range(low, high)),
            _ => {}
        }
        if let Some(Score { weight, range, prefer, .. }) = &self.score {
            [weight]
                .into_iter()
                .chain(prefer)
                .map(Blank::Number)
                .chain(range.iter().map(|(low, high)| Blank::Range(low, high)))
                .for_each(visit);
        }
    }
}

/// A test with its numbers filled in.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub passing: [f32; 2],
    needs: Needs,
    combine: Combine,
    pub weight: f32,
    curve: Curve,
    pub range: [f32; 2],
    prefer: Option<f32>,
    /// The least value that each item could have is known beforehand.
    pub has_least: bool,
}

impl Judge {
    /// `natural` is the range of one value, and how many an item gets.
    pub fn new(test: &Test, bindings: &Bindings, (natural, count): ([f32; 2], usize)) -> Self {
        let number = |number| bindings.number(number);
        let passing = match &test.keep {
            None => [f32::MIN, f32::MAX],
            Some(Keep::AtLeast(low)) => [number(low), f32::MAX],
            Some(Keep::AtMost(high)) => [f32::MIN, number(high)],
            Some(Keep::Between(low, high)) => [number(low), number(high)],
            Some(Keep::Is(true)) => [f32::MIN_POSITIVE, f32::MAX],
            Some(Keep::Is(false)) => [f32::MIN, 0.0],
        };
        let natural = match test.combine {
            Combine::Product if natural[0] >= 0.0 => natural.map(|end| end.powi(count as i32)),
            _ => natural,
        };
        let score = test.score.as_ref();
        Self {
            passing,
            needs: test.needs,
            combine: test.combine,
            weight: score.map_or(0.0, |score| number(&score.weight)),
            curve: score.map(|score| score.curve.clone()).unwrap_or_default(),
            range: score
                .and_then(|score| score.range.as_ref())
                .map_or(natural, |(low, high)| [low, high].map(number)),
            prefer: score.and_then(|score| score.prefer.as_ref()).map(number),
            has_least: false,
        }
    }

    /// Whether the item survives, and its one value, which an empty context does not give.
    #[inline]
    pub fn judge(&self, values: &[f32]) -> (bool, Option<f32>) {
        let passes = |value: &f32| (self.passing[0]..=self.passing[1]).contains(value);
        let survives = if self.needs == Needs::All {
            values.iter().all(passes)
        } else {
            values.iter().any(passes)
        };
        // With `Any`, one member that cannot be reached must not spoil the others.
        let finite = values.iter().copied().filter(|value| value.is_finite());
        let value = match self.combine {
            _ if values.len() == 1 => Some(values[0]),
            Combine::Average => {
                finite.clone().reduce(|a, b| a + b).map(|sum| sum / finite.count() as f32)
            }
            Combine::Minimum => finite.reduce(f32::min),
            Combine::Maximum => finite.reduce(f32::max),
            Combine::Product => finite.reduce(|a, b| a * b),
        };
        (survives, value)
    }

    /// The most points that a value of `least` or more can get.
    #[inline]
    pub fn most_from(&self, least: f32) -> f32 {
        // Any other curve only rises or only falls.
        if let Curve::Points(_) = self.curve {
            return self.weight.max(0.0);
        }
        let peak = self.prefer.map_or(least, |best| best.max(least));
        self.points(Some(least)).max(self.points(Some(peak))).max(self.points(Some(f32::MAX)))
    }

    /// Between 0 and the weight.
    #[inline]
    pub fn points(&self, value: Option<f32>) -> f32 {
        let (Some(value), [low, high]) = (value, self.range) else { return 0.0 };
        let scaled = match self.prefer {
            Some(best) => 1.0 - (value - best).abs() / (best - low).max(high - best),
            None => (value - low) / (high - low),
        };
        // A range of no width gives NaN, which prefers nothing.
        self.weight * self.curve.score(if scaled > 0.0 { scaled } else { 0.0 })
    }
}
