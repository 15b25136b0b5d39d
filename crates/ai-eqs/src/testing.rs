//! Strategies and checks for property tests, with the `proptest` feature. A check panics if it
//! fails, and proptest then shrinks its input.

use ai_core::testing::proptest::prelude::*;
use ai_core::testing::proptest::sample::select;
pub use ai_core::testing::{poses, proptest, seeded};

use crate::{
    Attempt, Bindings, Curve, Definition, Direction, Generator, Keep, Measure, Name, Pick, Query,
    Run, Score, Test, World,
};

/// Queries of up to five tests on a grid, with a fallback. They use the context `threat`.
pub fn queries() -> impl Strategy<Value = Query> {
    let picks =
        vec![Pick::Best, Pick::AmongBest(0.8), Pick::Top { count: 3, spacing: 2.0 }, Pick::All];
    (prop::collection::vec(tests(), 0..6), select(picks)).prop_map(|(tests, pick)| {
        let (spacing, around) = (|| 1.0.into(), Name::default);
        let grid = Generator::Grid { radius: 5.0.into(), spacing: spacing(), around: around() };
        let generator =
            Generator::Circle { radius: 2.0.into(), spacing: spacing(), around: around() };
        let fallbacks = vec![Attempt { generator, tests: Vec::new() }];
        let definition =
            Definition { pick, fallbacks, loyalty: 0.05, ..Definition::new(grid, tests) };
        Query::new(definition).expect("every part is in range")
    })
}

fn tests() -> impl Strategy<Value = Test> {
    let (threat, querier) = (|| Name::from("threat"), Name::default);
    let measures = vec![
        Measure::Distance(threat()),
        Measure::Trace { from: threat(), eye: 1.6.into(), height: 1.6.into() },
        Measure::Overlap { radius: 2.0.into(), height: 0.5.into() },
        Measure::PathLength(querier()),
        Measure::PathCost(threat()),
        Measure::Random,
        Measure::Light,
        Measure::Dot(Direction::Facing(querier()), Direction::Line(querier(), "item".into())),
    ];
    let filters = vec![Keep::Is(true), Keep::AtMost(0.7.into()), Keep::AtMost(14.0.into())];
    let curves = vec![
        Curve::Linear,
        Curve::Inverse,
        Curve::Square,
        Curve::SquareRoot,
        Curve::Constant,
        Curve::Step(0.4),
        Curve::Logistic { midpoint: 0.5, steepness: -8.0 },
        Curve::Points([(0.0, 0.2), (0.3, 1.0), (0.6, 0.0), (1.0, 0.5)].into()),
    ];
    (select(measures), prop::option::weighted(0.6, select(filters)), -2.0..2.0f32, select(curves))
        .prop_map(|(measure, keep, weight, curve)| {
            let score = Score { weight: weight.into(), curve, ..Score::default() };
            Test { keep, score: Some(score), ..Test::new(measure) }
        })
}

/// Bindings with a querier and a current choice within 3 m of the origin along x and z, and up to
/// two members for each of these contexts within 9 m.
pub fn bindings(contexts: &[&str]) -> impl Strategy<Value = Bindings> + use<> {
    let members = |name: &&str| (Just(name.to_string()), prop::collection::vec(poses(9.0), 0..3));
    let contexts: Vec<_> = contexts.iter().map(members).collect();
    (poses(3.0), poses(3.0), contexts, any::<u64>()).prop_map(
        |(querier, current, contexts, seed)| {
            let bind = |all: Bindings, (name, members): (String, _)| all.with_all(&name, members);
            let mut bindings = contexts.into_iter().fold(Bindings::new(querier), bind);
            (bindings.seed, bindings.current) = (seed, Some(current.position));
            bindings
        },
    )
}

/// Checks that a query picks the same whether it stops early, runs in steps of `budget` or tests
/// every item; and that stopping early casts no more rays. That fails if a custom measure does not
/// repeat, or if your ground's answers depend on what else is asked. The world must have no claims.
pub fn assert_runs_agree(query: &Query, bindings: &Bindings, world: &mut World, budget: usize) {
    let begin = || Run::new(query, bindings).expect("the bindings fit the query");
    let (mut eager, mut lazy, mut sliced) = (begin().eager(), begin(), begin());
    for run in [&mut eager, &mut lazy] {
        run.finish(world).expect("the world has all that the query names");
    }
    while !sliced.step(world, budget).expect("it ran before") {}
    let expected: Vec<_> = eager.picked().collect();
    assert_eq!(Vec::from_iter(lazy.picked()), expected, "stopping early changed the pick");
    assert_eq!(Vec::from_iter(sliced.picked()), expected, "running in steps changed the pick");
    assert_eq!(lazy.work(), sliced.work(), "running in steps changed the work");
    assert!(lazy.work().rays <= eager.work().rays, "stopping early cast more rays");
    if query.definition().pick == Pick::Best {
        let best = eager.verdicts().filter_map(|verdict| verdict.score).reduce(f32::max);
        assert_eq!(expected.first().map(|(_, score)| *score), best, "the best did not win");
    }
}
