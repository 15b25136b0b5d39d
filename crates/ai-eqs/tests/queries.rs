//! What queries generate, keep, score and pick.

use ai_eqs::testing::proptest::prelude::*;
use ai_eqs::testing::{assert_runs_agree, bindings, queries, seeded};
use ai_eqs::*;

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// An endless wall along x = 2.5.
fn is_clear(from: Vec3, to: Vec3) -> bool {
    (from.x < 2.5) == (to.x < 2.5)
}

/// Floors at heights 0 and 3 for z up to 20. Crossing x = 2.5 is a detour of 10 m, nothing beyond
/// x = 30 can be reached, and costs are double.
struct Floors;

impl Ground for Floors {
    fn floor(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        Some(point.with_y(if point.y > 1.5 { 3.0 } else { 0.0 }))
            .filter(|floor| floor.distance(point) <= reach && point.z <= 20.0)
    }

    fn walking_distances(
        &mut self,
        from: Vec3,
        targets: &[Vec3],
        limit: f32,
        distances: &mut [f32],
    ) {
        for (to, distance) in targets.iter().zip(distances) {
            let walk = from.distance(*to) + if is_clear(from, *to) { 0.0 } else { 10.0 };
            *distance = if walk <= limit && to.x <= 30.0 { walk } else { f32::INFINITY };
        }
    }

    fn walking_costs(&mut self, from: Vec3, targets: &[Vec3], limit: f32, costs: &mut [f32]) {
        self.walking_distances(from, targets, limit / 2.0, costs);
        costs.iter_mut().for_each(|cost| *cost *= 2.0);
    }
}

fn query(body: &str) -> Query {
    Query::parse(&format!("Query({body})")).unwrap()
}

fn positions(query: &Query, bindings: &Bindings) -> Vec<Vec3> {
    query
        .run(bindings, &mut World::new(&is_clear, &mut Floors))
        .unwrap()
        .iter()
        .map(|item| item.position)
        .collect()
}

fn eagerly(query: &Query, bindings: &Bindings, world: &mut World) -> Run {
    let mut run = Run::new(query, bindings).unwrap().eager();
    run.finish(world).unwrap();
    run
}

/// Items at these x, for a querier at the origin, with `pair` at x = 0 and 4.
fn row(xs: &[f32]) -> Bindings {
    Bindings::new(Vec3::ZERO)
        .with_all("row", xs.iter().map(|&x| at(x, 0.0)))
        .with_all("pair", [at(0.0, 0.0), at(4.0, 0.0)])
}

fn picked_xs(rest: &str, xs: &[f32]) -> Vec<f32> {
    positions(&query(&format!("generator: Each(row, 50), {rest}")), &row(xs))
        .iter()
        .map(|point| point.x)
        .collect()
}

#[test]
fn each_generator_lays_its_pattern() {
    let food = Item { tags: [Tag::new("food")].into_iter().collect(), ..at(1.0, 0.0).into() };
    let bindings = Bindings::new(Pose::default().facing(Vec3::NEG_X))
        .with_all("known", [food, at(2.0, 0.0).into(), at(9.0, 0.0).into()]);
    let check = |generator: &str, count: usize, holds: fn(Vec3) -> bool| {
        let points = positions(&query(&format!("generator: {generator}, pick: All")), &bindings);
        assert!(
            points.len() == count && points.iter().copied().all(holds),
            "{generator}: {points:?}"
        );
    };
    check("Grid(radius: 3, spacing: 1.5)", 25, |point| point.abs().max_element() <= 3.0);
    check("Grid(0, 1, known)", 3, |point| point.x >= 1.0);
    check("WalkingGrid(radius: 3, spacing: 3)", 4, |point| point.x < 2.5 && point.length() <= 3.0);
    check("Circle(radius: 2, spacing: 1)", 13, |point| (point.length() - 2.0).abs() < 1e-4);
    check("Donut(inner: 2, outer: 4, spacing: 2)", 19, |point| {
        (1.99..4.01).contains(&point.length())
    });
    check("Cone(radius: 4, angle: 45, spacing: 2)", 7, |point| -point.x >= point.z.abs() - 1e-4);
    check("Here", 1, |point| point == Vec3::ZERO);
    check("Each(of: known, within: 5)", 2, |point| point.x <= 2.0);
    check("Combined([Here, Each(known, 5, food)])", 2, |point| point.x <= 1.0);
}

#[test]
fn points_land_on_the_queriers_floor_or_are_dropped() {
    let points = positions(
        &query("generator: Grid(1, 1), pick: All"),
        &Bindings::new(Vec3::new(0.0, 3.5, 20.0)),
    );
    assert!(points.len() == 6 && points.iter().all(|point| point.y == 3.0));
}

#[test]
fn each_measure_gives_its_value() {
    let item =
        Item { tags: [Tag::new("food")].into_iter().collect(), ..Vec3::new(3.0, 4.0, 0.0).into() };
    let bindings = Bindings::new(Pose::default().facing(Vec3::X));
    let mut danger = InfluenceMap::new(Vec3::ZERO, Vec3::splat(9.0), 1.0).unwrap();
    danger.stamp(item.position, 2.0, 0.7);
    for (measure, expected) in [
        ("Distance(querier)", 5.0),
        ("FlatDistance(querier)", 3.0),
        ("Height(querier)", 4.0),
        ("Dot(Facing(querier), Line(item, querier))", -1.0),
        ("Trace(from: querier)", 0.0),
        ("Overlap(0.4)", 0.0),
        ("Overlap(0.6)", 1.0),
        ("PathExists(querier)", 1.0),
        ("PathLength(querier)", 15.0),
        ("PathCost(querier)", 30.0),
        ("OnMesh(0.5)", 0.0),
        ("OnMesh(1)", 1.0),
        ("Inside((0, 0, -1), (5, 5, 1))", 1.0),
        ("Tagged(food)", 1.0),
        ("Influence(danger)", 0.7),
        ("Light", 0.5),
        ("Custom(twice_x)", 6.0),
    ] {
        let (mut floors, one) =
            (Floors, |_: &Bindings, items: &mut Vec<Item>| items.push(item.clone()));
        let mut world = World::new(&is_clear, &mut floors)
            .with_generator("one", &one)
            .with_influence("danger", &danger)
            .with_light(&|point| point.y / 10.0)
            .with_measure("twice_x", &|item, _| item.position.x * 2.0);
        let run = eagerly(
            &query(&format!(
                "generator: Custom(one, 9), tests: [(measure: {measure}, score: ())], project: None"
            )),
            &bindings,
            &mut world,
        );
        assert!(
            (run.verdicts().next().unwrap().values[0].unwrap() - expected).abs() < 1e-5,
            "{measure}"
        );
    }
}

#[test]
fn filters_keep_what_they_say_for_all_or_any_of_a_context() {
    let kept =
        |test: &str| picked_xs(&format!("tests: [({test})], pick: All"), &[1.0, 2.0, 5.0, 40.0]);
    assert_eq!(kept("Distance(querier), AtLeast(2)"), [2.0, 5.0, 40.0]);
    assert_eq!(kept("Distance(querier), Between(2, 5)"), [2.0, 5.0]);
    assert_eq!(kept("Distance(pair), AtMost(2)"), [2.0]);
    assert_eq!(kept("Distance(pair), AtMost(1), None, Any"), [1.0, 5.0]);
    assert_eq!(kept("PathExists(querier), Is(false)"), [40.0]);
    assert_eq!(kept("PathLength(pair), AtMost(1), None, Any"), [1.0, 5.0]);
}

#[test]
fn scores_follow_the_curve_the_range_and_the_preference() {
    for (test, expected) in [
        ("Distance(querier), score: ()", 0.2),
        ("Distance(querier), score: (weight: -3)", 0.8),
        ("Distance(querier), score: (range: (0, 4))", 0.5),
        ("Distance(querier), score: (range: (0, 1))", 1.0),
        ("Distance(querier), score: (range: (0, 8), curve: Inverse)", 0.75),
        ("Distance(querier), score: (range: (0, 4), curve: Square)", 0.25),
        ("Distance(querier), score: (range: (0, 8), curve: SquareRoot)", 0.5),
        ("Distance(querier), score: (curve: Constant)", 1.0),
        ("Distance(querier), score: (range: (0, 8), curve: Points([(0, 1), (0.5, 0)]))", 0.5),
        ("Distance(querier), score: (prefer: 5)", 0.4),
        ("Distance(two), score: (range: (0, 10))", 0.25),
        ("Distance(two), score: (range: (0, 10)), combine: Minimum", 0.2),
        ("Distance(two), score: (range: (0, 10)), combine: Maximum", 0.3),
        ("Distance(two), score: (range: (0, 10)), combine: Product", 0.6),
    ] {
        // The second item shows that a score does not depend on the others.
        let bindings = row(&[2.0, 3.0]).with_all("two", [Vec3::ZERO, at(5.0, 0.0)]);
        let run = eagerly(
            &query(&format!("Each(row, 10), [(measure: {test})]")),
            &bindings,
            &mut World::new(&OpenSpace, &mut OpenSpace),
        );
        assert!((run.verdicts().next().unwrap().score.unwrap() - expected).abs() < 1e-5, "{test}");
    }
}

/// A query that Epic logged from Paragon (goto.ai, "Fixing EQS with math", 2017).
#[test]
fn unreals_scaling_gives_unreals_scores() {
    let logged = [
        [288.29, -18.85, 2.09, 1.00],
        [425.14, -424.76, 0.82, 0.38],
        [632.07, -701.85, 0.67, 0.37],
        [376.03, 38.80, 0.53, 0.26],
        [552.32, -289.10, 0.51, 0.22],
        [1081.56, 810.98, 1.01, 0.00],
    ];
    let paragon = query(
        "generator: Each(row, 9999), scaling: Found, tests: [
            (measure: Custom(x), score: (-2, SquareRoot)), (measure: Custom(y), score: (-0.8, SquareRoot)), (measure: Custom(z), score: (2, Square))]",
    );
    let bindings =
        Bindings::new(Vec3::ZERO).with_all("row", logged.map(|row| Vec3::from_slice(&row)));
    let (mut run, mut ground) = (Run::new(&paragon, &bindings).unwrap(), OpenSpace);
    let world = World::new(&OpenSpace, &mut ground).with_measure("x", &|item, _| item.position.x);
    run.finish(
        &mut world
            .with_measure("y", &|item, _| item.position.y)
            .with_measure("z", &|item, _| item.position.z),
    )
    .unwrap();
    assert_eq!(run.verdicts().len(), 6);
    for (verdict, row) in run.verdicts().zip(logged) {
        assert!((verdict.score.unwrap() - row[3]).abs() < 0.01, "{verdict:?}");
    }
}

#[test]
fn picks_and_fallbacks() {
    let (far, xs) =
        ("tests: [(measure: Distance(querier), score: ())]", [10.0, 9.8, 9.0, 7.0, 1.0]);
    assert_eq!(picked_xs(far, &xs), [10.0]);
    assert_eq!(picked_xs(&format!("{far}, pick: Top(count: 2, spacing: 2)"), &xs), [10.0, 7.0]);
    for (share, expected) in [(0.95, 2), (0.75, 3)] {
        let among = query(&format!("generator: Each(row, 50), {far}, pick: AmongBest({share})"));
        let drawn = (0..50).flat_map(|seed| {
            let mut bindings = row(&xs);
            bindings.seed = seed;
            positions(&among, &bindings)
        });
        assert_eq!(
            drawn.map(|point| point.x.to_bits()).collect::<std::collections::BTreeSet<_>>().len(),
            expected
        );
    }
    let none = "tests: [(Distance(querier), AtLeast(99))]";
    assert_eq!(picked_xs(none, &xs), [0.0; 0]);
    assert_eq!(
        picked_xs(
            &format!("{none}, fallbacks: [(generator: Here, {none}), (Each(row, 2)), (Here)]"),
            &xs
        ),
        [1.0]
    );
}

#[test]
fn a_squad_that_asks_at_once_gets_distinct_spots() {
    let (cover, mut claims) = (Query::shipped("cover").unwrap(), Claims::default());
    let soldier = |id| {
        Bindings::new(Item { actor: Some(ActorId(id)), ..Vec3::ZERO.into() })
            .with("threat", at(-6.0, 0.0))
    };
    let mut runs = [0, 1, 2, 3].map(|id| Run::new(&cover, &soldier(id)).unwrap());
    while runs
        .iter_mut()
        .map(|run| {
            run.step(&mut World::new(&is_clear, &mut Floors).with_claims(&mut claims), 10).unwrap()
        })
        .filter(|done| !done)
        .count()
        > 0
    {}
    let spots = runs.map(|run| run.picked().next().unwrap().0.position);
    assert!((0..4).all(|a| (0..a).all(|b| spots[a].distance(spots[b]) > 1.5)), "{spots:?}");
    claims.release(ActorId(0));
    assert_eq!(
        cover
            .run(&soldier(9), &mut World::new(&is_clear, &mut Floors).with_claims(&mut claims))
            .unwrap()[0]
            .position,
        spots[0]
    );
}

#[test]
fn the_current_choice_is_kept_until_another_is_clearly_better() {
    for generator in ["Each(row, 10)", "Circle(10, 99)"] {
        let loyal = query(&format!(
            "generator: {generator}, tests: [(measure: Distance(querier), score: ())], loyalty: 0.1"
        ));
        for (current, is_kept) in [(9.5, true), (8.5, false)] {
            let mut bindings = row(&[10.0, current]);
            bindings.current = Some(at(current, 0.0));
            assert_eq!(positions(&loyal, &bindings) == [at(current, 0.0)], is_kept);
        }
    }
}

#[test]
fn hiding_casts_few_rays_floods_once_and_can_say_why() {
    let (hide, bindings) =
        (Query::shipped("hide").unwrap(), Bindings::new(Vec3::ZERO).with("threat", at(6.0, 0.0)));
    let mut lazy = Run::new(&hide, &bindings).unwrap();
    lazy.finish(&mut World::new(&is_clear, &mut Floors)).unwrap();
    let eager = eagerly(&hide, &bindings, &mut World::new(&is_clear, &mut Floors));
    assert!(lazy.picked().eq(eager.picked()) && lazy.picked().count() == 1);
    assert_eq!((lazy.work().rays, lazy.work().floods, eager.work().rays), (1, 1, 169));
    assert!(
        eager
            .verdicts()
            .all(|verdict| verdict.dropped_by == (verdict.item.position.x > 2.5).then_some(0))
    );

    let thrice = "Grid(3, 1), [(PathExists(querier), Is(true)), (Random, AtMost(0.9)), (measure: PathLength(querier), score: ())]";
    assert_eq!(
        eagerly(&query(thrice), &bindings, &mut World::new(&is_clear, &mut Floors)).work().floods,
        1
    );
}

#[test]
fn what_is_unbound_or_absurd_is_refused_by_name() {
    let load_error = |body: &str| Query::parse(&format!("Query({body})")).unwrap_err().to_string();
    assert!(load_error("Grid(1000, 0.1)").contains("the `Grid` generator would make 4"));
    assert!(load_error("Grid(reach, 1)").contains("the parameter `reach` has no value"));
    assert!(load_error("Circle(5, 0)").contains("a spacing is 0"));
    assert!(load_error("Here, [(Random)]").contains("needs `keep`, `score` or both"));
    assert!(
        load_error("Here,\n[(Distanse(threat))]")
            .contains("query:2:3: unknown choice `Distanse`; did you mean `Distance`?")
    );

    let run_error = |query: Query, bindings: Bindings| {
        query.run(&bindings, &mut World::new(&OpenSpace, &mut OpenSpace)).unwrap_err().to_string()
    };
    let (hide, alone) = (|| Query::shipped("hide").unwrap(), || Bindings::new(Vec3::ZERO));
    assert_eq!(run_error(hide(), alone()), "the context `threat` is not bound");
    assert!(
        run_error(hide(), alone().with("threat", Vec3::X).with_number("radius", 1e6))
            .contains("`Grid`")
    );
    assert!(
        run_error(hide(), alone().with("threat", Vec3::X).with_number("raduis", 5.0))
            .contains("not among")
    );
    assert_eq!(
        run_error(query("Here, [(measure: Influence(danger), score: ())]"), alone()),
        "the influence map `danger` is not bound"
    );
    assert!(Query::shipped_sources().all(|(name, _)| Query::shipped(name).is_ok()));
}

#[test]
fn a_nan_never_wins() {
    let generator = Generator::Each { of: "row".into(), within: 99.0.into(), tagged: None };
    let rooted = Query::new(Definition::new(
        generator,
        [Test::new(Measure::Custom("root".into())).weight(-1.0)],
    ))
    .unwrap();
    let mut ground = OpenSpace;
    let mut world =
        World::new(&OpenSpace, &mut ground).with_measure("root", &|item, _| item.position.x.sqrt());
    assert_eq!(
        rooted.run(&row(&[-1.0, f32::NAN, 0.5]), &mut world).unwrap(),
        [at(0.5, 0.0).into()]
    );
    assert_eq!(
        positions(
            &Query::shipped("hide").unwrap(),
            &Bindings::new(Vec3::NAN).with("threat", Vec3::X)
        ),
        []
    );
}

#[test]
fn influence_is_stamped_spreads_round_walls_and_decays() {
    let mut map =
        InfluenceMap::new(at(-10.25, -10.5), at(10.0, 10.0), 1.0).unwrap().with_walls(&is_clear);
    map.stamp(at(0.25, 0.0), 2.0, 8.0);
    assert_eq!([0.25, 1.25, 2.25, 99.0].map(|x| map.sample(at(x, 0.0))), [8.0, 4.0, 0.0, 0.0]);
    let total = |map: &mut InfluenceMap| map.cells_mut().map(|(_, value)| *value).sum::<f32>();
    let before = total(&mut map);
    map.spread(3.0, 1.0);
    assert!(map.sample(at(-3.0, 0.0)) > 0.1 && map.sample(at(3.25, 0.0)) == 0.0);
    map.decay(10.0, 5.0);
    assert!((total(&mut map) - before / 4.0).abs() < 1e-3);
    assert!(
        [0.0, f32::NAN, 1e-6]
            .iter()
            .all(|&cell| InfluenceMap::new(Vec3::ZERO, Vec3::ONE, cell).is_err())
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn lazy_sliced_and_eager_runs_pick_the_same(query in queries(), bindings in bindings(&["threat"]), budget in 0..300usize) {
        let mut floors = Floors;
        let world = &mut World::new(&is_clear, &mut floors).with_light(&|point| point.z.sin().abs());
        assert_runs_agree(&query, &bindings, world, budget);
    }
}
