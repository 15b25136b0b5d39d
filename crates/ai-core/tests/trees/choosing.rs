use super::*;

#[test]
fn a_random_selector_follows_its_weights_and_tries_the_rest_on_failure() {
    let log = Rig::new("Random([Choice(3, Do(p)), Choice(1, Do(q)), Choice(0, Do(r))])").run(2000);
    assert!((1420..1580).contains(&log.matches("+p").count()) && !log.contains('r'));
    assert_eq!(Rig::new("Random([Choice(99, Fail), Choice(1, Do(q))])").tick(), "+q -q ok");
}

#[test]
fn utility_switches_only_when_beaten_by_more_than_its_inertia() {
    let mut rig = Rig::new(
        "Utility(inertia: 0.15, choices: [
            (consider: [(input: x, range: (0, 100))], then: Do(eat, 99)),
            (consider: [(input: x, range: (100, 0))], then: Do(play, 99)),
        ])",
    );
    assert_eq!(
        [40.0, 55.0, 45.0, 60.0, 45.0, 30.0].map(|x| rig.set(X, x).tick()),
        ["+play", "", "", "~play +eat", "", "~eat +play"]
    );
}

#[test]
fn utility_falls_back_on_the_next_best_and_never_on_a_zero() {
    assert_eq!(
        Rig::new(
            "Utility([Choice(0.2, Do(p, 0, true)), Choice(0.9, Do(q, 0, true)), Choice(0, Do(r))])"
        )
        .tick(),
        "+q !q +p !p failed"
    );
}

#[test]
fn response_curves_have_their_shapes() {
    let curves = [
        Curve::Linear,
        Curve::Power(2.0),
        Curve::Step(0.3),
        Curve::Logistic { midpoint: 0.25, steepness: 10.0 },
        Curve::Points([(0.0, 1.0), (0.5, 0.0)].into()),
    ];
    assert_eq!(curves.map(|curve| curve.score(0.25)), [0.25, 0.0625, 0.0, 0.5, 0.5]);
}

/// Going left pays while `a` is set, and going right while it is not.
const LEARNER: &str = "Learn(name: way, given: [a], children: [
    [Do(left), Force(Success, When(a, Reward(way, 1)))],
    [Do(right), Force(Success, When(Not(a), Reward(way, 1)))],
])";

/// How many of 100 choices pay.
fn score(rig: &mut Rig) -> usize {
    (0..100)
        .filter(|round| rig.set(A, round % 3 == 0).tick().contains("left") == (round % 3 == 0))
        .count()
}

#[test]
fn a_learner_finds_what_pays_in_each_situation_and_its_table_travels() {
    let mut pupil = Rig::new(LEARNER);
    let scores = [(); 6].map(|()| score(&mut pupil));
    assert!((85..100).contains(&scores[5]), "it still explores a little: {scores:?}");
    let table = pupil.0.learned("way").unwrap();

    let save = serde_json::to_string(&pupil.0.save()).unwrap();
    assert_eq!(
        Brain::restore(&tree(LEARNER), &serde_json::from_str(&save).unwrap())
            .0
            .learned("way")
            .unwrap()
            .rows()
            .count(),
        2
    );

    let (mut copy, exported): (_, QTable) =
        (Rig::new(LEARNER), serde_json::from_str(&serde_json::to_string(table).unwrap()).unwrap());
    copy.0.teach_frozen("way", exported.clone());
    assert_eq!((score(&mut copy), copy.0.learned("way")), (100, Some(&exported)));
}
