//! Areas, doors, links and obstacles.

use super::*;

fn slab(from: [f32; 2], to: [f32; 2]) -> Volume {
    Volume::cuboid(at(from[0], from[1]), at(to[0], to[1]) + Vec3::Y * 2.0)
}

fn open_floor(features: impl IntoIterator<Item = Feature>) -> NavMesh {
    bake(&boxes(&[FLOOR])).with_features((0..).zip(features)).unwrap()
}

fn way(mesh: &NavMesh, filter: &Filter, from: [f32; 2], to: [f32; 2]) -> Path {
    let (start, goal, mut path) =
        (spot(mesh, from[0], from[1]), spot(mesh, to[0], to[1]), Path::default());
    Pathfinder::new().find(mesh, start, goal, filter, &mut path);
    path
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found / expected - 1.0).abs() < 0.01, "{found} for {expected}");
}

#[test]
fn dear_ground_is_gone_round_or_crossed_as_is_cheaper_for_each_agent() {
    let mesh = open_floor([Feature::area("mud", 5.0, slab([-2.0, -3.0], [2.0, 3.0]))]);
    let cross = |filter: Filter| way(&mesh, &filter, [-6.0, 0.5], [6.0, 0.5]);
    let round = 2.0 * 4f32.hypot(2.5) + 4.0;
    assert_near(cross(Filter::new()).cost, round);
    assert_near(cross(Filter::new().without("mud")).length(), round);
    let duck = cross(Filter::new().with_cost("mud", 1.2));
    assert_near(duck.length(), 12.0);
    assert_near(duck.cost, 12.8);

    let (mut finder, mut answers) = (Pathfinder::new(), [0.0; 2]);
    finder.ground(&mesh, &ANYONE).walking_distances(
        at(-6.0, 0.5),
        &[at(6.0, 0.5)],
        99.0,
        &mut answers[..1],
    );
    finder.ground(&mesh, &ANYONE).walking_costs(
        at(-6.0, 0.5),
        &[at(6.0, 0.5)],
        99.0,
        &mut answers[1..],
    );
    assert_near(answers[0], 12.0);
    assert_near(answers[1], round);
}

#[test]
fn a_path_bends_across_a_dear_strip_as_light_does() {
    let mesh = open_floor([Feature::area("river", 3.0, slab([-1.0, -20.0], [1.0, 20.0]))]);
    let cost = |inside: f32| 2.0 * 5f32.hypot((12.0 - inside) / 2.0) + 3.0 * 2f32.hypot(inside);
    let least = (0..1200).map(|step| cost(step as f32 / 100.0)).fold(f32::MAX, f32::min);
    assert_near(way(&mesh, &ANYONE, [-6.0, -5.0], [6.0, 7.0]).cost, least);
}

#[test]
fn a_cheap_lane_draws_paths_out_of_their_way() {
    let mesh = open_floor([Feature::area("lane", 0.25, slab([-20.0, 3.0], [20.0, 4.0]))]);
    // It joins and leaves the lane at the critical angle.
    assert_near(
        way(&mesh, &ANYONE, [-9.0, 1.0], [9.0, 1.0]).cost,
        18.0 * 0.25 + 4.0 * (1.0f32 - 0.0625).sqrt(),
    );
}

#[test]
fn blocked_ground_splits_islands_gives_partial_paths_and_can_be_left() {
    let mut mesh =
        open_floor([Feature::area("fire", Filter::BLOCKED, slab([1.0, -20.0], [3.0, 20.0]))]);
    let partial = way(&mesh, &ANYONE, [-5.0, 1.0], [8.0, 1.0]);
    assert!(!partial.complete && partial.points.last().unwrap().distance(at(1.0, 1.0)) < 0.02);
    assert!(
        mesh.islands().len() == 2
            && way(&mesh, &Filter::new().with_cost("fire", 2.0), [-5.0, 1.0], [8.0, 1.0]).complete
    );
    assert!(way(&mesh, &ANYONE, [2.0, 1.0], [8.0, 1.0]).complete);
    assert!(mesh.slide(spot(&mesh, 0.9, 1.0), at(0.3, 0.0), &ANYONE).position.x < 1.02);
    mesh.set_feature(0, Feature::area("ash", 1.0, slab([1.0, -20.0], [3.0, 20.0]))).unwrap();
    assert_eq!(mesh.islands().len(), 1);
}

#[test]
fn a_field_bends_one_query_round_a_threat_and_no_other() {
    let (mesh, mut finder, mut path) = (open_floor([]), Pathfinder::new(), Path::default());
    for threat in [at(5.0, 5.0), at(5.2, 4.0)] {
        let wary = Filter::new().with_field(Volume::cylinder(threat, 3.0, 2.0), 20.0);
        finder.find(&mesh, spot(&mesh, 1.0, 5.0), spot(&mesh, 9.0, 5.0), &wary, &mut path);
        let points = path
            .points
            .array_windows()
            .flat_map(|[from, to]| (0..20).map(|step| from.lerp(*to, step as f32 / 20.0)));
        assert!(
            points.fold(f32::MAX, |least, point| least.min(point.distance(threat))) > 2.95
                && path.length() < 11.0
        );
        finder.find(&mesh, spot(&mesh, 1.0, 5.0), spot(&mesh, 9.0, 5.0), &ANYONE, &mut path);
        assert_eq!(path.points.len(), 2);
    }
}

fn house() -> NavMesh {
    let door = |z: f32| Feature::Door {
        volume: slab([-0.05, z - 1.0], [0.05, z + 1.0]),
        state: Door::Open,
    };
    bake(&two_rooms(&[(0.0, 2.0), (7.0, 2.0)]))
        .with_features([(1, door(0.0)), (2, door(7.0))])
        .unwrap()
}

#[test]
fn doors_open_close_and_lock_without_an_update() {
    let mut mesh = house();
    let doors = |mesh: &NavMesh, filter: Filter| {
        Some(way(mesh, &filter, [-5.0, 0.0], [5.0, 0.0]))
            .filter(|path| path.complete)
            .map(|path| path.doors)
    };
    assert_eq!(doors(&mesh, Filter::new()), Some(vec![1]));
    mesh.set_door(1, Door::Closed);
    assert_near(way(&mesh, &ANYONE, [-5.0, 0.0], [5.0, 0.0]).cost, 12.0);
    assert_eq!(doors(&mesh, Filter::new().with_door_cost(Filter::BLOCKED)), Some(vec![2]));
    assert!(mesh.raycast(spot(&mesh, -5.0, 0.0), at(5.0, 0.0), &ANYONE).is_err());
    mesh.set_door(1, Door::Locked);
    assert_eq!(
        [doors(&mesh, Filter::new()), doors(&mesh, Filter::new().with_key(1))],
        [Some(vec![2]), Some(vec![1])]
    );
    mesh.set_door(2, Door::Locked);
    assert!(
        doors(&mesh, Filter::new()).is_none()
            && !mesh.connects(spot(&mesh, -5.0, 0.0), spot(&mesh, 5.0, 0.0), &ANYONE)
    );
}

#[test]
fn a_body_waits_at_a_closed_door_until_it_opens_is_locked_or_patience_ends() {
    for (answer, within, expected) in [
        (Door::Open, 0.0..3.0, Progress::Arrived),
        (Door::Locked, 4.0..7.0, Progress::Arrived),
        (Door::Closed, 8.0..10.0, Progress::Failed(Failure::DoorStayedShut(1))),
    ] {
        let (mut mesh, mut crowd) = (house(), crowd_of([(at(-5.0, 0.0), at(5.0, 0.0))]));
        mesh.set_door(1, Door::Closed);
        run(&mut crowd, &mesh, 3.0, |_| {});
        let member = crowd.get(0).unwrap();
        assert!(
            member.navigator.passage() == Some(Passage::Door(1))
                && (-0.9..-0.44).contains(&member.pose.position.x),
            "{member:?}"
        );
        mesh.set_door(1, answer);
        let seconds = run(&mut crowd, &mesh, 20.0, |_| {});
        assert!(
            within.contains(&seconds) && crowd.get(0).unwrap().navigator.progress() == expected,
            "{answer:?}: {seconds}"
        );
    }
}

fn ledges() -> NavMesh {
    let level =
        boxes(&[FLOOR, [90.0, 4.0, -5.0, 100.0, 5.0, 5.0], [-20.0, -4.0, -5.0, -11.0, -3.0, 5.0]]);
    let lift = Link::both_ways("lift", at(9.0, 0.0), vec3(91.0, 5.0, 0.0));
    let drop = Link::one_way("drop", at(-9.9, 0.0), vec3(-12.0, -3.0, 0.0));
    bake(&level).with_features([(1, Feature::Link(lift)), (2, Feature::Link(drop))]).unwrap()
}

#[test]
fn links_join_islands_one_way_or_both_however_far_apart() {
    let (mut mesh, top, bottom) = (ledges(), vec3(98.0, 5.0, 3.0), vec3(-18.0, -3.0, 3.0));
    let down = mesh.find_path(top, bottom).unwrap();
    assert!(
        down.complete
            && !mesh.find_path(bottom, top).unwrap().complete
            && mesh.find_path(Vec3::ZERO, top).unwrap().complete
    );
    assert_eq!(
        down.links.iter().map(|link| (link.point, link.number, link.kind)).collect::<Vec<_>>(),
        [(1, 1, Tag::new("lift")), (3, 2, Tag::new("drop"))]
    );
    assert_near(down.cost, down.length());
    let [top, ground] = [top, Vec3::ZERO].map(|point| mesh.nearest(point, 1.0).unwrap());
    assert!(
        mesh.connects(ground, top, &ANYONE)
            && !mesh.connects(ground, top, &Filter::new().without("lift"))
    );
    assert_eq!(
        NavMesh::from_bytes(&mesh.to_bytes()).unwrap().find_path(top.position, bottom).unwrap(),
        down
    );

    mesh.set_feature(3, Feature::Obstacle(slab([7.0, -2.0], [11.0, 2.0]))).unwrap();
    mesh.update(usize::MAX);
    assert!(
        mesh.link_ends(1).is_none() && !mesh.find_path(Vec3::ZERO, top.position).unwrap().complete
    );
}

#[test]
fn the_game_is_told_to_perform_a_link_or_the_mover_does() {
    for moves_itself in [true, false] {
        let (mesh, mut crowd, mut kinds) =
            (ledges(), crowd_of([(vec3(98.0, 5.0, 3.0), vec3(-18.0, -3.0, 3.0))]), Vec::new());
        for _ in 0..1500 {
            crowd.update(&mesh, FRAME);
            let member = crowd.get_mut(0).unwrap();
            if let Some(Passage::Link { kind, to, .. }) = member.navigator.passage() {
                kinds.push(kind);
                member.pose.position = if moves_itself { member.pose.position } else { to };
            }
        }
        assert_all_arrived(&crowd);
        assert_eq!(kinds.len() > 100, moves_itself);
        kinds.dedup();
        assert_eq!(kinds, [Tag::new("lift"), Tag::new("drop")]);
    }
}

#[test]
fn long_searches_stay_right_as_links_doors_and_costs_change() {
    // A comb with enough polygons for landmarks, and a wall along the middle that is open at one end.
    let is_walkable = |x: u32, z: u32| !(x % 2 == 1 && z % 2 == 1) && (z != 31 || x < 2);
    let mut mesh = NavMesh::from_grid(
        [120, 63],
        1.0,
        Walker { radius: 0.0, ..Walker::default() },
        is_walkable,
    )
    .unwrap();
    let cost = |mesh: &NavMesh| mesh.find_path(at(110.5, 28.5), at(110.5, 34.5)).unwrap().cost;
    let round = cost(&mesh);
    assert!(round > 215.0);
    mesh.set_feature(1, Feature::Link(Link::one_way("vault", at(100.5, 30.5), at(100.5, 32.5))))
        .unwrap();
    assert!(cost(&mesh) < 24.0);
    mesh.set_feature(
        2,
        Feature::Door { volume: slab([98.0, 29.0], [103.0, 31.0]), state: Door::Locked },
    )
    .unwrap();
    mesh.update(usize::MAX);
    assert_near(cost(&mesh), round);
    mesh.set_door(2, Door::Open);
    assert!(cost(&mesh) < 24.0);
    mesh.set_feature(3, Feature::area("road", 0.05, slab([0.0, 28.0], [100.0, 35.0]))).unwrap();
    mesh.set_feature(1, None).unwrap();
    mesh.update(usize::MAX);
    assert!((30.0..33.0).contains(&cost(&mesh)), "{}", cost(&mesh));
}

#[test]
fn only_what_is_in_the_way_is_an_obstacle() {
    for (heights, is_in_the_way) in [
        ([0.0, 0.4], false),
        ([0.0, 0.45], true),
        ([1.7, 2.0], true),
        ([1.8, 2.0], false),
        ([-3.0, -1.0], false),
    ] {
        let mesh = open_floor([Feature::Obstacle(Volume::cuboid(
            vec3(-1.0, heights[0], -1.0),
            vec3(1.0, heights[1], 1.0),
        ))]);
        assert_eq!(mesh.floor(at(1.35, 0.1), 1.0).is_none(), is_in_the_way, "{heights:?}");
        assert!(mesh.floor(at(1.45, 0.1), 1.0).is_some());
    }
}

#[test]
fn a_crate_dropped_on_a_path_is_gone_round_and_one_on_a_body_is_stepped_out_of() {
    for drop in [at(3.0, 0.0), at(-5.2, 0.0)] {
        let (mut mesh, mut crowd) = (open_floor([]), crowd_of([(at(-8.0, 0.0), at(8.0, 0.0))]));
        run(&mut crowd, &mesh, 1.0, |_| {});
        mesh.set_feature(1, Feature::Obstacle(Volume::cylinder(drop, 1.0, 1.0))).unwrap();
        mesh.update(usize::MAX);
        let seconds = run(&mut crowd, &mesh, 20.0, |crowd| {
            assert!(crowd.get(0).unwrap().pose.position.distance(drop) > 1.35)
        });
        assert_all_arrived(&crowd);
        assert!(seconds < 6.0, "{seconds}");
    }
}

#[test]
fn nonsense_is_refused_and_a_buried_mesh_answers_quietly() {
    let mut mesh = open_floor([]);
    let (old, mut refusal) =
        (spot(&mesh, 1.0, 1.0), |feature| mesh.set_feature(7, feature).unwrap_err().to_string());
    assert_eq!(
        refusal(Feature::Obstacle(Volume::around([]))),
        "feature 7: its volume has no points"
    );
    assert!(refusal(Feature::Obstacle(Volume::around([Vec3::NAN]))).contains("not finite"));
    assert!(refusal(Feature::area("mud", 0.0, slab([0.0; 2], [1.0; 2]))).contains("cost"));
    mesh.set_feature(7, Feature::Obstacle(slab([-99.0; 2], [99.0; 2]))).unwrap();
    mesh.update(usize::MAX);
    let mut path = Path::default();
    Pathfinder::new().find(&mesh, old, Spot::default(), &ANYONE, &mut path);
    assert!(
        mesh.islands().is_empty()
            && mesh.nearest(Vec3::ZERO, f32::INFINITY).is_none()
            && mesh.raycast(old, Vec3::X, &ANYONE).is_err()
    );
}

#[test]
fn a_search_that_is_saved_half_way_ends_in_the_same_frame() {
    let mut mesh = bake(&two_rooms(&[(-7.0, 2.0), (7.0, 2.0)]));
    let fresh = mesh.clone();
    for x in [-4.0, 4.0, 3.0] {
        mesh.set_feature(1, Feature::Obstacle(Volume::cylinder(at(x, 3.0), 1.0, 2.0))).unwrap();
        mesh.update(usize::MAX);
    }
    let finish = |is_saved: bool| {
        let (mut mesh, mut finder, mut path) = (mesh.clone(), Pathfinder::new(), Path::default());
        finder.begin(&mesh, spot(&mesh, -8.0, 1.0), spot(&mesh, 8.0, 1.0));
        let frames = (1..).find(|_| {
            if is_saved {
                let bytes = postcard::to_vec(&(&finder, mesh.save())).unwrap();
                let features;
                ((finder, features), mesh) = (postcard::from_bytes(&bytes).unwrap(), fresh.clone());
                mesh.restore(&features).unwrap();
            }
            finder.resume(&mesh, &ANYONE, &mut 2, &mut path)
        });
        (frames, path)
    };
    assert!(finish(false).0 > Some(3));
    assert_eq!(finish(true), finish(false));
}
