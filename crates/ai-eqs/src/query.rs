//! A query's definition, and the checks on it.

use std::sync::Arc;

#[cfg(feature = "ron")]
use ai_core::Source;
use ai_core::{LoadError, Location, Problem};
use serde::{Deserialize, Serialize};

use crate::generator::MAX_NESTING;
use crate::name::{ITEM, QUERIER};
use crate::{Bindings, Generator, Item, Name, Number, Run, Test, World};

pub(crate) const MAX_ITEMS: usize = 100_000;
/// Of tests or generators in one attempt, and of fallbacks and parameters.
const MAX_PARTS: usize = 64;

/// A query as an author writes it. In RON, only the generator is needed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Query")]
pub struct Definition {
    /// Makes the items.
    pub generator: Generator,
    /// Filters and scores them. The order does not matter: cheap tests run first.
    #[serde(default)]
    pub tests: Vec<Test>,
    /// Tried in order, while nothing survives.
    #[serde(default)]
    pub fallbacks: Vec<Attempt>,
    /// Which survivors make the result.
    #[serde(default)]
    pub pick: Pick,
    /// Each parameter that the query uses, with the value that it has unless it is bound.
    #[serde(default)]
    pub parameters: Vec<(Name, f32)>,
    /// Generated points move up or down by at most this many metres, 4 by default, to the nearest
    /// floor, and are dropped if there is none. `None` leaves them where they are.
    #[serde(default = "default_projection")]
    pub project: Option<f32>,
    /// What values are scaled against, where a test gives no range.
    #[serde(default)]
    pub scaling: Scaling,
    /// Added to the score of the [current](Bindings::current) choice, so that it is kept unless
    /// another is clearly better.
    #[serde(default)]
    pub loyalty: f32,
    /// If given, items within this many metres of another's [claim](crate::Claims) are passed
    /// over, and the winner is claimed for the querier.
    #[serde(default)]
    pub claim: Option<f32>,
}

fn default_projection() -> Option<f32> {
    Some(4.0)
}

/// Another generator and other tests, for when those before find nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// Makes the items.
    pub generator: Generator,
    /// Filters and scores them.
    #[serde(default)]
    pub tests: Vec<Test>,
}

/// Which survivors make a query's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pick {
    /// The one with the highest score. Of equals, the first generated.
    #[default]
    Best,
    /// One at random of those that score at least this share of the best, such as 0.95.
    AmongBest(f32),
    /// The best few.
    Top {
        /// How many.
        count: usize,
        /// The least distance between two of them, in metres.
        #[serde(default)]
        spacing: f32,
    },
    /// All of them, the best first.
    All,
}

/// What values are scaled against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scaling {
    /// What the generator could give: the distances that it reaches, twice that for a walk, and 0
    /// to 1 for other measures. A score then does not depend on the other items, so costly tests
    /// can stop early.
    #[default]
    Fixed,
    /// As in Unreal: from the lowest value found, or 0 if that is lower, to the highest; and then
    /// the same for the sums. Every item must take every test.
    Found,
}

/// Why a query could not run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// It names something that the bindings or the world do not supply.
    #[error("the {kind} `{name}` is not bound")]
    Unbound {
        /// Such as "context" or "influence map".
        kind: &'static str,
        /// Its name.
        name: String,
    },
    /// A number is out of range, or the generator would make more than 100,000 items.
    #[error("{0}")]
    Invalid(String),
}

/// Something in a definition that is settled when it runs.
#[derive(Clone, Copy)]
pub(crate) enum Blank<'a> {
    Context(&'a Name),
    /// A context that cannot be the item.
    Centre(&'a Name),
    Number(&'a Number),
    Size(&'a Number),
    Spacing(&'a Number),
    Range(&'a Number, &'a Number),
    Map(&'a Name),
    Measure(&'a Name),
    Generator(&'a Name),
}

impl Definition {
    /// With the defaults for everything else.
    pub fn new(generator: Generator, tests: impl IntoIterator<Item = Test>) -> Self {
        Self {
            generator,
            tests: tests.into_iter().collect(),
            fallbacks: Vec::new(),
            pick: Pick::Best,
            parameters: Vec::new(),
            project: default_projection(),
            scaling: Scaling::Fixed,
            loyalty: 0.0,
            claim: None,
        }
    }

    pub(crate) fn attempts(&self) -> impl Iterator<Item = (&Generator, &[Test])> {
        let fallbacks =
            self.fallbacks.iter().map(|attempt| (&attempt.generator, &attempt.tests[..]));
        std::iter::once((&self.generator, &self.tests[..])).chain(fallbacks)
    }

    pub(crate) fn blanks<'a>(&'a self, mut visit: impl FnMut(Blank<'a>)) {
        for (generator, tests) in self.attempts() {
            generator.blanks(&mut visit);
            tests.iter().for_each(|test| test.blanks(&mut visit));
        }
    }

    /// Reports each number that is out of range with these bindings.
    pub(crate) fn check_numbers(&self, bindings: &Bindings, mut fault: impl FnMut(String)) {
        let mut are_sound = true;
        self.blanks(|blank| {
            let (what, number, least) = match blank {
                Blank::Number(number) => ("a number", number, f32::MIN),
                Blank::Size(number) => ("a size", number, 0.0),
                Blank::Spacing(number) => ("a spacing", number, 0.001),
                Blank::Range(low, high) => ("the end of a range", high, bindings.number(low)),
                _ => return,
            };
            let value = bindings.number(number);
            if !(value.is_finite() && value >= least) {
                are_sound = false;
                fault(match number {
                    Number::Parameter(name) if value.is_nan() => format!(
                        "the parameter `{name:?}` has no value; give it one under `parameters`"
                    ),
                    Number::Parameter(name) => format!(
                        "the parameter `{name:?}` is {value}, but {what} must be at least {least}"
                    ),
                    Number::Constant(_) => {
                        format!("{what} is {value}, but must be at least {least}")
                    }
                });
            }
        });
        for (generator, _) in self.attempts().filter(|_| are_sound) {
            let points: f32 = generator
                .parts(bindings)
                .iter()
                .map(|part| part.points() * part.centres.len().max(1) as f32)
                .sum();
            if points > MAX_ITEMS as f32 {
                let name = format!("{generator:?}")
                    .split([' ', '('])
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                fault(format!(
                    "the `{name}` generator would make {points:.0} points, and the limit is {MAX_ITEMS}; widen its spacing"
                ));
            }
        }
    }

    /// The first limit on its size that it is past.
    fn size_fault(&self) -> Option<String> {
        let attempts = self.attempts().flat_map(|(generator, tests)| {
            let (nesting, generators) = generator.nesting_and_count();
            [
                ("tests", tests.len(), MAX_PARTS),
                ("generators", generators, MAX_PARTS),
                ("nested `Combined`", nesting, MAX_NESTING),
            ]
        });
        let lists = [("fallbacks", self.fallbacks.len()), ("parameters", self.parameters.len())];
        let mut counts = attempts.chain(lists.map(|(what, count)| (what, count, MAX_PARTS)));
        let (what, count, limit) = counts.find(|(_, count, limit)| count > limit)?;
        Some(format!("the query has {count} {what}, and the limit is {limit}"))
    }

    fn faults(&self) -> Vec<String> {
        if let Some(fault) = self.size_fault() {
            return vec![fault];
        }
        let (mut faults, mut defaults) = (Vec::new(), Bindings::default());
        defaults.refill(&Bindings::default(), &self.parameters);
        self.check_numbers(&defaults, |fault| faults.push(fault));
        self.blanks(|blank| {
            if matches!(blank, Blank::Centre(context) if context.tag == ITEM) {
                faults.push("`item` can be a context only in `Dot` and `Trace`".into());
            }
        });
        let scores = self.attempts().flat_map(|(_, tests)| tests).flat_map(|test| &test.score);
        faults.extend(scores.filter_map(|score| score.curve.fault()).map(str::to_owned));
        let idle = self
            .attempts()
            .flat_map(|(_, tests)| tests)
            .filter(|test| test.keep.is_none() && test.score.is_none());
        faults.extend(
            idle.map(|test| {
                format!("the test of `{:?}` needs `keep`, `score` or both", test.measure)
            }),
        );
        let (pick, most) = match self.pick {
            Pick::AmongBest(share) => (Some(share), 1.0),
            Pick::Top { spacing, .. } => (Some(spacing), f32::MAX),
            Pick::Best | Pick::All => (None, 0.0),
        };
        for (name, value, most) in [
            ("pick", pick, most),
            ("project", self.project, f32::MAX),
            ("claim", self.claim, f32::MAX),
            ("loyalty", Some(self.loyalty), 1.0),
        ] {
            let rule = if most == 1.0 { "from 0 to 1" } else { "0 or more" };
            faults.extend(
                value
                    .filter(|value| !(0.0..=most).contains(value))
                    .map(|value| format!("`{name}` has {value}, but must be {rule}")),
            );
        }
        faults
    }
}

/// A checked [`Definition`]. Cloning shares it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Definition", into = "Definition")]
pub struct Query(Arc<Definition>);

impl From<Query> for Definition {
    fn from(query: Query) -> Self {
        Arc::unwrap_or_clone(query.0)
    }
}

impl TryFrom<Definition> for Query {
    type Error = LoadError;

    fn try_from(definition: Definition) -> Result<Self, LoadError> {
        Self::new(definition)
    }
}

#[cfg(feature = "ron")]
const SHIPPED: [(&str, &str); 6] = [
    ("cover", include_str!("../queries/cover.ron")),
    ("flank", include_str!("../queries/flank.ron")),
    ("flow_patrol", include_str!("../queries/flow_patrol.ron")),
    ("hide", include_str!("../queries/hide.ron")),
    ("nearest", include_str!("../queries/nearest.ron")),
    ("search", include_str!("../queries/search.ron")),
];

#[cfg(feature = "ron")]
impl Query {
    /// Loads a query from a RON file.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        Self::load(&Source::open(path)?)
    }

    /// Loads a query from RON text.
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        Self::load(&Source::new("query", text))
    }

    /// Loads a query from a named source.
    pub fn load(source: &Source) -> Result<Self, LoadError> {
        Self::checked(source.read()?, Some(Location::file(source.name())))
    }

    /// One of the queries that come with the crate.
    pub fn shipped(name: &str) -> Result<Self, LoadError> {
        let unknown = || {
            Problem::new(format!(
                "no query called `{name}` is shipped; there are {}",
                SHIPPED.map(|(name, _)| name).join(", ")
            ))
        };
        let (_, text) = SHIPPED.iter().find(|(other, _)| *other == name).ok_or_else(unknown)?;
        Self::load(&Source::new(name, *text))
    }

    /// The name and the RON text of each shipped query, to copy and change.
    pub fn shipped_sources() -> impl Iterator<Item = (&'static str, &'static str)> {
        SHIPPED.into_iter()
    }
}

impl Query {
    /// Checks a definition.
    pub fn new(definition: Definition) -> Result<Self, LoadError> {
        Self::checked(definition, None)
    }

    fn checked(definition: Definition, file: Option<Location>) -> Result<Self, LoadError> {
        LoadError::check(
            definition
                .faults()
                .into_iter()
                .map(|message| Problem { location: file.clone(), message })
                .collect(),
        )?;
        Ok(Self(Arc::new(definition)))
    }

    /// What it is made of.
    pub fn definition(&self) -> &Definition {
        &self.0
    }

    /// The contexts that it needs bound, besides the querier.
    pub fn contexts(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.0.blanks(|blank| {
            if let Blank::Context(name) | Blank::Centre(name) = blank
                && ![ITEM, QUERIER].contains(&name.tag)
                && !names.contains(&name.as_str())
            {
                names.push(name.as_str());
            }
        });
        names
    }

    /// Runs it to the end and gives what it picks, the best first. Nothing, if nothing survives.
    pub fn run(&self, bindings: &Bindings, world: &mut World) -> Result<Vec<Item>, QueryError> {
        let mut run = Run::new(self, bindings)?;
        run.finish(world)?;
        Ok(run.picked().map(|(item, _)| item.clone()).collect())
    }
}
