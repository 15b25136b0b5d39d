//! What makes searches quick changes none of their answers.

use super::*;

/// Blocks on a floor, all of it turned and tilted by so many radians.
fn yard(seed: u64, turn: f32, tilt: f32) -> NavMesh {
    let (mut flat, mut random) = (boxes(&[[0.0, -1.0, 0.0, 50.0, 0.0, 50.0]]), Random::new(seed));
    for _ in 0..60 {
        let corner = at(random.between(0.0, 50.0), random.between(0.0, 50.0));
        flat.add_box(
            corner,
            corner + vec3(random.between(0.2, 7.0), 4.0, random.between(0.2, 0.7)),
        );
    }
    let mut level = Level::new();
    let pose = Affine3A::from_rotation_y(turn) * Affine3A::from_rotation_z(tilt);
    level.add_triangles(flat.triangles().iter().copied(), pose);
    Bake { cell: Some(0.2), ..Bake::default() }.run(level.triangles()).unwrap()
}

/// Some are on walls and at corners.
fn spots(mesh: &NavMesh, count: usize) -> Vec<Spot> {
    let mut random = Random::new(5);
    let mut spot = || {
        let inside = mesh.random_spot(0, &mut random)?.position;
        mesh.nearest_on_island(inside + at(random.unit(), random.unit()) * 3.0, f32::INFINITY, 0)
    };
    (0..count).map(|_| spot().unwrap()).collect()
}

#[test]
fn paths_are_as_short_as_a_flood_finds_on_turned_and_tilted_ground() {
    for (seed, turn, tilt) in [(1, 0.0, 0.0), (2, 0.8, 0.0), (3, 0.4, 0.15)] {
        let mut mesh = yard(seed, turn, tilt);
        for has_crates in [false, true] {
            for (number, spot) in (0..).zip(spots(&mesh, 6)).filter(|_| has_crates) {
                let volume = Volume::cylinder(spot.position, 0.6, 2.0);
                mesh.set_feature(number, Feature::Obstacle(volume)).unwrap();
            }
            mesh.update(usize::MAX);
            let (mut finder, mut path) = (Pathfinder::new(), Path::default());
            for &[start, goal] in spots(&mesh, 600).array_windows() {
                finder.find(&mesh, start, goal, &ANYONE, &mut path);
                assert_on_mesh(&mesh, &path);
                let (_, least) = finder.nearest_of(&mesh, start, &[goal], &ANYONE).unwrap();
                let is_short = path.length() < least * 1.03 + 0.05;
                assert!(path.complete && is_short, "{least} for {path:?}");
            }
        }
    }
}

#[test]
fn distances_are_the_same_whether_asked_together_or_one_by_one() {
    let mesh = yard(4, 0.3, 0.0);
    let points: Vec<_> = spots(&mesh, 200).iter().map(|spot| spot.position).collect();
    let (mut finder, mut together) = (Pathfinder::new(), [0.0; 200]);
    for from in &points[..5] {
        finder.ground(&mesh, &ANYONE).walking_distances(*from, &points, 30.0, &mut together);
        let mut ground = finder.ground(&mesh, &ANYONE);
        for (point, expected) in points.iter().zip(together).rev() {
            let mut distance = [0.0];
            ground.walking_distances(*from, &[*point], 30.0, &mut distance);
            assert_eq!(distance, [expected]);
        }
    }
}

#[test]
fn links_are_surveyed_within_the_budget_and_leave_no_trace_when_removed() {
    let bare = yard(5, 0.0, 0.0);
    let points: Vec<_> = spots(&bare, 100).iter().map(|spot| spot.position).collect();
    let link = |end: usize| Feature::Link(Link::both_ways("zip", points[end], points[end + 1]));
    let paths = |mesh: &NavMesh| -> Vec<_> {
        points.array_windows().map(|&[from, to]| mesh.find_path(from, to).unwrap()).collect()
    };
    let mut mesh = bare.clone();
    for (number, feature) in [(1, Some(link(0))), (2, Some(link(2))), (1, None)] {
        mesh.set_feature(number, feature).unwrap();
        let meanwhile = paths(&mesh);
        assert!((1..).find(|_| mesh.update(4)) > Some(10));
        let fresh = paths(&bare.clone().with_features(mesh.features()).unwrap());
        assert_eq!(paths(&mesh), fresh);
        assert!(meanwhile.iter().zip(fresh).all(|(early, late)| early.cost < late.cost * 1.03));
    }
    mesh.set_feature(2, None).unwrap();
    assert!(mesh.update(0) && paths(&mesh) == paths(&bare));
}

#[test]
fn a_search_that_is_saved_in_any_frame_ends_in_the_same_one_with_the_same_path() {
    let mesh = yard(6, 0.5, 0.0);
    let obstacles =
        spots(&mesh, 8).into_iter().map(|spot| Volume::cylinder(spot.position, 1.0, 2.0));
    let mesh = mesh.with_features((0..).zip(obstacles.map(Feature::Obstacle))).unwrap();
    for &[start, goal] in spots(&mesh, 60).array_windows() {
        let finish = |is_saved: bool| {
            let (mut finder, mut path) = (Pathfinder::new(), Path::default());
            finder.begin(&mesh, start, goal);
            let frames = (1..).find(|_| {
                if is_saved {
                    finder = postcard::from_bytes(&postcard::to_vec(&finder).unwrap()).unwrap();
                }
                finder.resume(&mesh, &ANYONE, &mut 3, &mut path)
            });
            (frames, path)
        };
        assert_eq!(finish(true), finish(false));
    }
}
