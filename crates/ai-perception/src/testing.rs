//! Strategies and checks for property tests, with the `proptest` feature. A check panics if it
//! fails, and proptest then shrinks its input.

use std::cell::Cell;

use ai_core::testing::proptest::prelude::*;
pub use ai_core::testing::{poses, proptest, seeded};
use glam::Vec3;

use crate::{
    ActorId, Alertness, Bodies, Change, LineOfSight, Observer, OpenSpace, Perception, Pose,
    Presence, Profile, Senses, Sight, SightZone, Team,
};

/// Up to 80 people on three teams, at height 0 and up to `extent` metres from the origin along x and z.
pub fn crowds(extent: f32) -> impl Strategy<Value = Bodies> {
    prop::collection::vec((poses(extent), (0..3u16).prop_map(Team)), 1..80).prop_map(bodies_of)
}

fn bodies_of(people: Vec<(Pose, Team)>) -> Bodies {
    let mut bodies = Bodies::new();
    bodies.update_with(0.0, |add| {
        for ((pose, team), id) in people.into_iter().zip(0..) {
            add(ActorId(id), pose, &Presence::new(team));
        }
    });
    bodies
}

/// Checks that one of the [`crowds`], with `budget` rays a frame, keeps to that budget and in the
/// end sees just what testing every pair against `walls` would. The budget must be at least 3.
pub fn assert_sight_converges(bodies: &Bodies, walls: &impl LineOfSight, budget: usize) {
    let zone = SightZone { range: 12.0, horizontal: 70.0, vertical: 90.0, ..SightZone::default() };
    let sight = Some(Sight { zones: vec![zone], ..Sight::default() });
    let senses = Senses::new(Profile { sight, ..Profile::default() }).expect("the zone is valid");
    let (eye, people) = (senses.profile().eye, bodies.all());
    let mut observers: Vec<_> = people.iter().map(|body| Observer::new(body.id, &senses)).collect();
    let (mut perception, rays) = (Perception::new(), Cell::new(0));
    perception.ray_budget = budget;
    let counted = |from: Vec3, to| {
        rays.set(rays.get() + usize::from(from.y == eye.y));
        walls.is_clear(from, to)
    };
    for _ in 0..people.len() * people.len() * 3 / budget + 10 {
        perception.update(0.01, bodies, &counted, &mut observers);
        assert!(rays.take() <= budget, "a frame cast more than {budget} rays");
    }
    for (me, observer) in people.iter().zip(&observers) {
        let eye = me.pose.position + eye;
        let shows = |point: Vec3| {
            let angle = me.pose.forward().angle_between((point - eye).with_y(0.0));
            eye.distance(point) <= zone.range
                && angle <= zone.horizontal.to_radians()
                && walls.is_clear(eye, point)
        };
        for other in people {
            let expected = other.presence.team != me.presence.team
                && other.with_sight_points(|points| points.iter().copied().any(shows));
            assert_eq!(
                observer.sees(other.id),
                expected,
                "whether {:?} sees {:?}",
                me.id,
                other.id
            );
        }
    }
}

/// Checks that these senses, at the origin and facing -Z, detect an enemy at `point` no later if it
/// is only a `share` as far away, or if the `ambient` light is divided by that share.
pub fn assert_nearer_or_brighter_is_no_later(
    senses: &Senses,
    point: Vec3,
    ambient: f32,
    share: f32,
) {
    let frames = frames_to_detect(senses, point, ambient);
    assert!(frames_to_detect(senses, point * share, ambient) <= frames, "nearer was later");
    assert!(frames_to_detect(senses, point, ambient / share) <= frames, "brighter was later");
}

/// It gives up after a minute.
fn frames_to_detect(senses: &Senses, point: Vec3, ambient: f32) -> usize {
    const FRAME: f32 = 0.05;
    let bodies = bodies_of(vec![(Pose::default(), Team(0)), (Pose::at(point), Team(1))]);
    let (mut perception, mut observers) = (Perception::new(), [Observer::new(ActorId(0), senses)]);
    perception.environment.ambient = ambient;
    let mut is_alerted = || {
        perception.update(FRAME, &bodies, &OpenSpace, &mut observers);
        observers[0]
            .events()
            .iter()
            .any(|event| event.change == Change::Alertness(Alertness::Alert))
    };
    (0..(60.0 / FRAME) as usize).take_while(|_| !is_alerted()).count()
}
