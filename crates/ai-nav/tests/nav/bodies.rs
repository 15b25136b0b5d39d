//! Bodies that move, alone and in crowds.

use ai_nav::steering::{Strafe, arrive, flee, pursue, seek};

use super::*;

/// How near any two are.
fn closest(crowd: &Crowd) -> f32 {
    let pairs = crowd.iter().flat_map(|(number, a)| {
        crowd
            .iter()
            .take(number as usize)
            .map(move |(_, b)| a.pose.position.distance(b.pose.position))
    });
    pairs.fold(f32::MAX, f32::min)
}

/// Runs until all have arrived, and gives the seconds that took and how near any two came.
fn mingle(crowd: &mut Crowd, mesh: &NavMesh) -> (f32, f32) {
    let mut nearest = f32::MAX;
    let seconds = run(crowd, mesh, 120.0, |crowd| {
        nearest = nearest.min(closest(crowd));
        assert!(
            crowd.iter().all(|(_, member)| mesh.nearest(member.pose.position, 0.002).is_some())
        );
    });
    assert_all_arrived(crowd);
    println!("{seconds:.1} s, {nearest:.2} m");
    (seconds, nearest)
}

#[test]
fn a_body_keeps_to_its_speed_acceleration_and_turn_rate_and_faces_its_focus() {
    let (mesh, mut crowd) =
        (bake(&two_rooms(&[(6.0, 2.0)])), crowd_of([(at(-3.0, -6.0), at(3.0, -6.0))]));
    let member = crowd.get_mut(0).unwrap();
    (member.navigator.gait, member.focus) =
        (Gait { speed: 5.0, acceleration: 8.0, turn_rate: 90.0 }, Some(at(0.0, 900.0)));
    let (mut last, mut fastest) = (member.clone(), 0f32);
    run(&mut crowd, &mesh, 20.0, |crowd| {
        let now = crowd.get(0).unwrap();
        assert!(now.navigator.velocity().distance(last.navigator.velocity()) <= 8.01 * FRAME);
        assert!(now.pose.forward().angle_between(last.pose.forward()).to_degrees() <= 91.0 * FRAME);
        (fastest, last) =
            (fastest.max(now.pose.position.distance(last.pose.position) / FRAME), now.clone());
    });
    assert_all_arrived(&crowd);
    assert!((4.99..5.01).contains(&fastest) && last.pose.forward().z > 0.99);
}

#[test]
fn a_moving_target_is_followed_with_few_searches() {
    let (mesh, mut navigator, mut finder) =
        (bake(&two_rooms(&[(0.0, 2.0)])), Navigator::new(), Pathfinder::new());
    let (mut position, mut searches) = (at(-9.0, -9.0), 0);
    let target = |frame: usize| {
        at(5.0, 0.0) + Quat::from_rotation_y(frame as f32 * FRAME * 0.5) * at(4.0, 0.0)
    };
    navigator.go_to(target(0), 0.8);
    let frames = (0..600).find(|&frame| {
        navigator.move_goal(target(frame));
        searches += usize::from(navigator.needs_path());
        navigator.plan(&mesh, &mut finder, position, &mut { usize::MAX });
        navigator.steer(&mesh, position, FRAME);
        position = navigator.walk(&mesh, position, FRAME);
        !navigator.is_under_way()
    });
    assert!(
        navigator.progress() == Progress::Arrived
            && position.distance(target(frames.unwrap())) < 0.9
    );
    assert!(searches <= 5 && frames > Some(100), "{searches} in {frames:?}");
}

#[test]
fn a_target_that_nobody_can_reach_costs_one_search() {
    let mesh = bake(&boxes(&[FLOOR, [15.0, -1.0, -2.0, 19.0, 0.0, 2.0]]));
    let (mut crowd, mut waits) = (crowd_of([(at(-9.0, 0.0), at(17.0, 0.0))]), 0);
    run(&mut crowd, &mesh, 20.0, |crowd| {
        waits += usize::from(crowd.get(0).unwrap().navigator.needs_path())
    });
    assert_eq!(
        (crowd.get(0).unwrap().navigator.progress(), waits),
        (Progress::Failed(Failure::Unreachable), 0)
    );
}

#[test]
fn two_who_meet_head_on_or_in_a_doorway_both_get_through_untouched() {
    for level in [boxes(&[FLOOR]), two_rooms(&[(0.0, 2.0)])] {
        let (seconds, nearest) = mingle(
            &mut crowd_of([(at(-5.0, 0.0), at(5.0, 0.0)), (at(5.0, 0.0), at(-5.0, 0.0))]),
            &bake(&level),
        );
        assert!(seconds < 4.5 && nearest > 0.75);
    }
}

#[test]
fn on_a_ledge_too_narrow_for_two_they_squeeze_past_and_stay_on_it() {
    let ledge = bake(&boxes(&[[-9.0, -1.0, -0.6, 9.0, 0.0, 0.6]]));
    let (seconds, nearest) = mingle(
        &mut crowd_of([(at(-5.0, 0.0), at(5.0, 0.0)), (at(5.0, 0.0), at(-5.0, 0.0))]),
        &ledge,
    );
    assert!(seconds < 11.0 && nearest > 0.3);
}

#[test]
fn the_lower_priority_gives_way() {
    let mut crowd = crowd_of([(at(-5.0, 0.0), at(5.0, 0.0)), (at(5.0, 0.0), at(-5.0, 0.0))]);
    crowd.get_mut(0).unwrap().navigator.priority = 1;
    run(&mut crowd, &bake(&boxes(&[FLOOR])), 9.0, |crowd| {
        assert!(crowd.get(0).unwrap().pose.position.z == 0.0 && closest(crowd) > 0.75)
    });
    assert_all_arrived(&crowd);
}

#[test]
fn one_who_stands_in_a_doorway_steps_aside() {
    let mut crowd = crowd_of([(at(-5.0, 0.0), at(5.0, 0.0))]);
    crowd.add(1, Vec3::ZERO);
    let seconds = run(&mut crowd, &bake(&two_rooms(&[(0.0, 1.4)])), 20.0, |crowd| {
        assert!(closest(crowd) > 0.5)
    });
    assert!(
        crowd.get(0).unwrap().navigator.progress() == Progress::Arrived && seconds < 8.0,
        "{seconds}"
    );
}

#[test]
fn two_groups_of_twenty_cross_through_one_door() {
    let mesh = bake(&two_rooms(&[(0.0, 2.0)]));
    for seed in 0..10 {
        let mut random = Random::new(seed);
        let trips = (0..40u8).map(|index| {
            let jitter = at(random.unit(), random.unit()) * 0.2 * f32::from(seed > 0);
            let from =
                at(3.0 + f32::from(index % 4) * 1.5, f32::from(index / 4 % 5) * 1.5 - 3.0) + jitter;
            if index < 20 { (from, -from) } else { (-from, from) }
        });
        let (mut crowd, mut overlaps) = (crowd_of(trips), Vec::new());
        let seconds = run(&mut crowd, &mesh, 120.0, |crowd| overlaps.push(closest(crowd)));
        assert_all_arrived(&crowd);
        overlaps.sort_by(f32::total_cmp);
        println!(
            "{seconds:.1} s; nearest {:.2} m, and {:.2} m in the median frame",
            overlaps[0],
            overlaps[overlaps.len() / 2]
        );
        assert!(seconds < 25.0 && overlaps[overlaps.len() / 10] > 0.45);
    }
}

#[test]
fn many_with_one_goal_settle_around_it_and_stand_still() {
    let mesh = bake(&boxes(&[FLOOR]));
    let mut crowd = crowd_of((0..30u8).map(|index| {
        (at(f32::from(index % 6) - 9.0, f32::from(index / 6) * 3.0 - 6.0), at(4.0, 0.0))
    }));
    assert!(mingle(&mut crowd, &mesh).0 < 15.0);
    let mut after = |frames| {
        (0..frames).for_each(|_| crowd.update(&mesh, FRAME));
        crowd.iter().map(|(_, member)| member.pose).collect::<Vec<_>>()
    };
    let settled = after(60);
    assert!(after(1) == settled && after(300) == settled);
    assert!(
        settled.iter().all(|pose| pose.position.distance(at(4.0, 0.0)) < 5.5)
            && closest(&crowd) > 0.55
    );
}

#[test]
fn a_wide_agent_takes_the_wide_door() {
    let level = two_rooms(&[(0.0, 1.2), (7.0, 3.0)]);
    let meshes = [0.4, 1.0].map(|radius| {
        Bake { walker: Walker { radius, ..Walker::default() }, cell: None }
            .run(level.triangles())
            .unwrap()
    });
    let mut crowd = crowd_of([(at(-5.0, 0.0), at(5.0, 0.0)), (at(-8.0, -3.0), at(8.0, -3.0))]);
    crowd.get_mut(1).unwrap().navigator.radius = Some(0.9);
    run(&mut crowd, &meshes, 30.0, |crowd| {
        let in_the_wall = crowd.iter().filter(|(_, member)| member.pose.position.x.abs() < 0.2);
        in_the_wall
            .for_each(|(number, member)| assert_eq!(member.pose.position.z > 5.0, number == 1));
    });
    assert_all_arrived(&crowd);
}

#[test]
fn a_body_that_is_put_elsewhere_or_nowhere_harms_no_other() {
    let (mesh, trip) = (bake(&two_rooms(&[(6.0, 2.0)])), |z| (at(-5.0, z), at(5.0, z)));
    let mut crowd = crowd_of([trip(0.0), trip(-3.0), trip(-6.0)]);
    run(&mut crowd, &mesh, 1.0, |_| {});
    crowd.get_mut(0).unwrap().pose.position = vec3(8.0, 5.0, -8.0);
    crowd.get_mut(1).unwrap().pose.position = Vec3::NAN;
    [f32::NAN, -1.0, 0.0, f32::INFINITY]
        .into_iter()
        .for_each(|seconds| crowd.update(&mesh, seconds));
    run(&mut crowd, &mesh, 20.0, |_| {});
    assert_eq!(crowd.remove(1).unwrap().navigator.progress(), Progress::Failed(Failure::OffMesh));
    assert_all_arrived(&crowd);
}

#[test]
fn steering_seeks_flees_arrives_and_cuts_a_runner_off() {
    let (gait, target) = (Gait::default(), at(6.0, 0.0));
    assert_eq!(
        [seek(Vec3::ZERO, target + Vec3::Y, &gait), flee(Vec3::ZERO, target, &gait)],
        [at(3.0, 0.0), at(-3.0, 0.0)]
    );
    let (mut position, mut velocity) = (Vec3::ZERO, Vec3::ZERO);
    for _ in 0..100 {
        velocity = gait.accelerate(velocity, arrive(position, target, &gait), FRAME);
        position += velocity * FRAME;
        assert!(position.x <= 6.0);
    }
    assert!(position.distance(target) < 0.01);
    let frames_to_catch = |steer: &dyn Fn(Vec3, Vec3) -> Vec3| {
        let mut position = Vec3::ZERO;
        (0..).map(|frame| target + at(0.0, 2.0) * frame as f32 * FRAME).position(|runner| {
            position += steer(position, runner) * FRAME;
            position.distance(runner) < 0.2
        })
    };
    assert!(
        frames_to_catch(&|own, runner| pursue(own, runner, at(0.0, 2.0), &gait))
            < frames_to_catch(&|own, runner| seek(own, runner, &gait)).map(|frames| frames - 10)
    );
}

#[test]
fn strafing_holds_its_radius_faces_the_target_and_turns_at_a_wall() {
    let (gait, mut strafe, mut turns) = (Gait::default(), Strafe::new(3.0), 0);
    let (mut position, mut velocity) = (at(-6.0, 0.0), Vec3::ZERO);
    for frame in 0..900 {
        let before = strafe.clockwise;
        let (wanted, facing) = strafe.steer(position, Vec3::ZERO, &gait, &|_, to: Vec3| to.x < 1.0);
        // Seen from above, with -Z at the top, clockwise from the left is towards -Z.
        assert!(frame > 0 || wanted.z < 0.0);
        assert!(
            facing.dot(-position.normalize()) > 0.999
                && position.x < 1.0
                && (frame < 60 || (position.length() - 3.0).abs() < 0.15)
        );
        velocity = gait.accelerate(velocity, wanted, FRAME);
        (position, turns) =
            (position + velocity * FRAME, turns + usize::from(before != strafe.clockwise));
    }
    assert!((6..12).contains(&turns), "{turns}");
}

#[test]
fn one_who_was_carried_far_back_is_not_stuck_while_it_wins_the_ground_again() {
    const STEP: f32 = 0.05;
    let mesh = NavMesh::from_grid([40, 2], 1.0, Walker::default(), |_, _| true).unwrap();
    let (mut navigator, mut finder) = (Navigator::new(), Pathfinder::new());
    let mut position = Vec3::new(25.0, 0.0, 1.0);
    navigator.go_to(position + Vec3::X * 10.0, 0.1);
    for frame in 0..400 {
        navigator.plan(&mesh, &mut finder, position, &mut { usize::MAX });
        navigator.steer(&mesh, position, STEP);
        let is_carried = (frame as f32) * STEP < 7.0;
        position = if is_carried {
            position - Vec3::X * 2.0 * STEP
        } else {
            navigator.walk(&mesh, position, STEP)
        };
    }
    assert_eq!(navigator.progress(), Progress::Arrived);
}

#[test]
fn a_dense_crowd_dodges_the_same_whatever_the_index_has_seen_before() {
    let (mesh, mut random) = (bake(&boxes(&[FLOOR])), Random::new(1));
    let mut point = |reach: f32| at(random.between(-reach, reach), random.between(-reach, reach));
    let (mut kept, mut bodies) = (Avoidance::default(), Vec::new());
    for number in 0..400 {
        let mut navigator = Navigator::new();
        navigator.drive(point(2.0));
        bodies.push((number, navigator, point(if number < 300 { 4.0 } else { 9.0 })));
    }
    for _ in 0..10 {
        let mut fresh = Avoidance::default();
        kept.clear();
        for (number, navigator, position) in &mut bodies {
            let intent = navigator.intend(&mesh, *position, FRAME);
            [&mut kept, &mut fresh].into_iter().for_each(|all| all.add(*number, intent));
        }
        [&mut kept, &mut fresh].into_iter().for_each(Avoidance::prepare);
        for (number, navigator, position) in &mut bodies {
            let expected = navigator.clone().avoid(&mesh, &fresh, *number, FRAME);
            assert_eq!(navigator.avoid(&mesh, &kept, *number, FRAME), expected);
            *position = navigator.walk(&mesh, *position, FRAME);
        }
    }
}
