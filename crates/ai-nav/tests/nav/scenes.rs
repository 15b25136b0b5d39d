//! Baking and pathfinding on small scenes whose right answers are known.

use super::*;

fn path(level: &Level, from: [f32; 3], to: [f32; 3]) -> Path {
    bake(level).find_path(from.into(), to.into()).unwrap()
}

/// A strip from z = -2 to 2 through these points in x and y.
fn strip(profile: &[[f32; 2]]) -> Level {
    let mut level = Level::new();
    for &[[x0, y0], [x1, y1]] in profile.array_windows() {
        let [a, b, c, d] =
            [vec3(x0, y0, -2.0), vec3(x0, y0, 2.0), vec3(x1, y1, 2.0), vec3(x1, y1, -2.0)];
        level.add_triangles([[a, b, c], [a, c, d]], Affine3A::IDENTITY);
    }
    level
}

#[test]
fn a_floor_shrinks_by_the_radius() {
    assert!((bake(&boxes(&[FLOOR])).islands()[0] - 19.2 * 19.2).abs() < 0.01);
    let wide = Bake { walker: Walker { radius: 2.0, ..Walker::default() }, cell: None };
    assert!(
        (wide.run(boxes(&[FLOOR]).triangles()).unwrap().islands()[0] - 16.0 * 16.0).abs() < 0.01
    );
}

#[test]
fn a_pillar_anywhere_leaves_a_hole() {
    for (x, z) in
        (0..81).map(|index| ((index % 9) as f32 * 1.97 - 8.0, (index / 9) as f32 * 1.99 - 8.0))
    {
        let mesh = bake(&boxes(&[FLOOR, [x - 0.5, 0.0, z - 0.5, x + 0.5, 3.0, z + 0.5]]));
        let hole = 19.2 * 19.2 - mesh.islands()[0];
        assert!(mesh.islands().len() == 1 && (2.9..3.9).contains(&hole), "{hole} at {x}, {z}");
        assert_eq!(mesh.floor(vec3(x, 0.0, z), 1.0), None);
    }
}

#[test]
fn abutting_boxes_and_planks_are_one_surface() {
    for gap in [0.0, 0.15] {
        let planks: Vec<_> = (0..30)
            .map(|x| [x as f32 * 0.77, -0.1, -2.0, (x + 1) as f32 * 0.77 - gap, 0.0, 2.0])
            .collect();
        assert_eq!(path(&boxes(&planks), [1.0, 0.0, 1.0], [22.0, 0.0, -1.0]).points.len(), 2);
    }
    let apart = boxes(&[[-5.0, -0.1, -2.0, 0.0, 0.0, 2.0], [0.4, -0.1, -2.0, 5.0, 0.0, 2.0]]);
    assert_eq!(bake(&apart).islands().len(), 2);
}

#[test]
fn nothing_is_walkable_inside_a_closed_box_with_or_without_a_bottom() {
    let block = boxes(&[[-4.0, 0.0, -4.0, 4.0, 5.0, 4.0]]);
    for bottomless in [false, true] {
        let mut level = boxes(&[FLOOR]);
        let kept = block
            .triangles()
            .iter()
            .filter(|face| !bottomless || face.iter().any(|corner| corner.y > 0.0));
        level.add_triangles(kept.copied(), Affine3A::from_rotation_y(0.3));
        assert_eq!(bake(&level).floor(Vec3::ZERO, 10.0).unwrap().position.y, 5.0);
    }
    let under_a_sky = bake(&boxes(&[FLOOR, [-20.0, -20.0, -20.0, 20.0, 20.0, 20.0]]));
    assert!(under_a_sky.floor(Vec3::ZERO, 0.1).is_some());
}

#[test]
fn steps_and_slopes_are_taken_up_to_their_limits() {
    // The run and the rise of what lies between two floors.
    for (run, rise, passable) in [
        (0.0, 0.4, true),
        (0.0, 0.45, false),
        (0.25, 0.35, true),
        (0.15, 0.7, false),
        (3.0, 3.0, true),
        (3.0, 3.3, false),
    ] {
        let level = strip(&[[-5.0, 0.0], [0.03, 0.0], [0.03 + run, rise], [9.0, rise]]);
        assert_eq!(
            path(&level, [-3.0, 0.0, 0.0], [7.0, rise, 0.0]).complete,
            passable,
            "{rise} in {run}"
        );
    }
}

#[test]
fn doorways_and_lintels_let_through_only_what_fits() {
    for (width, height, passable) in [(1.0, 1.8, true), (0.75, 3.0, false), (2.0, 1.7, false)] {
        let side = width / 2.0;
        let walls = [
            FLOOR,
            [0.0, 0.0, -10.0, 0.2, 4.0, -side],
            [0.0, 0.0, side, 0.2, 4.0, 10.0],
            [0.0, height, -side, 0.2, 4.0, side],
        ];
        assert_eq!(
            path(&boxes(&walls), [-5.0, 0.0, 5.0], [5.0, 0.0, 5.0]).complete,
            passable,
            "{width} by {height}"
        );
    }
}

#[test]
fn storeys_join_only_by_their_stairs() {
    let mut parts = vec![FLOOR, [-10.0, 2.8, -10.0, 10.0, 3.0, 3.0]];
    assert!(!path(&boxes(&parts), [0.0; 3], [0.0, 3.0, 0.0]).complete);
    parts.extend(
        (0..14).map(|step| [6.0, 0.0, 3.0, 8.0, 0.2 * (step + 1) as f32, 7.2 - 0.3 * step as f32]),
    );
    let way = path(&boxes(&parts), [0.0; 3], [0.0, 3.0, 0.0]);
    assert!(way.complete && (19.0..22.0).contains(&way.length()), "{way:?}");
}

#[test]
fn heights_and_paths_follow_the_ground() {
    let height = |x: f32| (x * 0.7).sin();
    let mesh = bake(&strip(
        &(0..200).map(|step| step as f32 * 0.2).map(|x| [x, height(x)]).collect::<Vec<_>>(),
    ));
    let way = mesh.find_path(vec3(1.0, 0.6, 0.0), vec3(38.0, 1.0, 0.5)).unwrap();
    for middle in way.points.array_windows().map(|[from, to]| from.midpoint(*to)) {
        assert!((middle.y - height(middle.x)).abs() < 0.2);
        assert!((mesh.floor(middle, 1.0).unwrap().position.y - height(middle.x)).abs() < 0.04);
    }
}

#[test]
fn open_ground_gives_one_segment_however_far_from_the_origin() {
    for origin in [0.0, 5000.0] {
        let mesh = bake(&boxes(&[[
            origin - 30.0,
            -1.0,
            origin - 30.0,
            origin + 30.0,
            0.0,
            origin + 30.0,
        ]]));
        let mut random = Random::new(1);
        let corners: Vec<Vec3> = mesh.polygons().flatten().collect();
        for _ in 0..500 {
            let anywhere = mesh.random_spot(0, &mut random).unwrap().position;
            let [corner, other] =
                [(); 2].map(|()| corners[(random.unit() * corners.len() as f32) as usize]);
            for (from, to) in [(anywhere, corner), (corner, anywhere), (corner, other)] {
                assert_eq!(mesh.find_path(from, to).unwrap().points, [from, to]);
            }
        }
    }
}

#[test]
fn an_unreachable_goal_gives_a_partial_path_and_a_distant_one_an_error() {
    let mesh = bake(&boxes(&[FLOOR, [15.0, -1.0, -2.0, 19.0, 0.0, 2.0]]));
    let way = mesh.find_path(Vec3::ZERO, vec3(17.0, 0.0, 1.0)).unwrap();
    assert!(!way.complete && way.points[1].distance(vec3(9.6, 0.0, 1.0)) < 0.01);
    assert_eq!(mesh.find_path(Vec3::ZERO, Vec3::Y * 2.1), Err(OffMesh(Vec3::Y * 2.1)));
    assert!(mesh.find_path(Vec3::NAN, Vec3::ZERO).is_err());
}

#[test]
fn distances_and_random_spots_go_round_walls() {
    let mesh = bake(&boxes(&[FLOOR, [0.0, 0.0, -10.0, 0.2, 3.0, 8.0]]));
    let (start, mut finder, mut random) =
        (mesh.nearest(-Vec3::X, 1.0).unwrap(), Pathfinder::new(), Random::new(2));
    let spots: Vec<_> = (0..100)
        .map(|_| finder.random_reachable(&mesh, start, 5.0, &ANYONE, &mut random).position)
        .collect();
    assert!(spots.iter().all(|spot| spot.x < 0.0 && spot.distance(start.position) <= 5.0));
    assert!(spots.iter().any(|spot| spot.z > 3.0) && spots.iter().any(|spot| spot.z < -3.0));

    let mut distances = [0.0; 3];
    finder.ground(&mesh, &ANYONE).walking_distances(
        start.position,
        &[Vec3::X * -4.0, Vec3::X, vec3(9.0, 0.0, -9.0)],
        20.0,
        &mut distances,
    );
    let round = mesh.find_path(start.position, Vec3::X).unwrap().length();
    assert!(
        (distances[0] - 3.0).abs() < 0.01
            && (distances[1] - round).abs() < 0.3
            && distances[2].is_infinite()
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let floor = boxes(&[FLOOR]);
    let error = |bake: Bake, triangles: &[[Vec3; 3]]| bake.run(triangles).unwrap_err();
    let with_cell = |cell| Bake { cell: Some(cell), ..Bake::default() };
    assert!(
        error(with_cell(0.0), floor.triangles())
            .to_string()
            .starts_with("the cell is 0, but must be")
    );
    let squat = Bake { walker: Walker { height: f32::NAN, ..Walker::default() }, cell: None };
    assert!(error(squat, floor.triangles()).to_string().starts_with("the height is NaN"));
    assert_eq!(error(Bake::default(), &[[Vec3::ZERO; 3], [Vec3::NAN; 3]]), BakeError::NotFinite(1));
    assert_eq!(error(Bake::default(), &[]), BakeError::NothingWalkable);
    assert_eq!(error(Bake::default(), &floor.triangles()[..6]), BakeError::NothingWalkable);
    assert!(matches!(
        error(Bake::default(), boxes(&[FLOOR.map(|x| x * 1e3)]).triangles()),
        BakeError::TooLarge { .. }
    ));
    assert!(matches!(
        error(Bake::default(), boxes(&[FLOOR.map(|x| x * 1e5)]).triangles()),
        BakeError::TooFar(_)
    ));
}

#[test]
fn a_file_gives_back_the_mesh_or_says_what_is_wrong() {
    let mesh = bake(&strip(&[[0.0, 0.0], [5.0, 1.0], [20.0, 1.0]]));
    let bytes = mesh.to_bytes();
    let (from, to) = (vec3(1.0, 0.0, 1.0), vec3(19.0, 1.0, 0.0));
    assert_eq!(NavMesh::from_bytes(&bytes).unwrap().find_path(from, to), mesh.find_path(from, to));
    let changed = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 2;
        NavMesh::from_bytes(&bytes).unwrap_err()
    };
    assert!(matches!(
        [0, 8, 99].map(changed),
        [FormatError::Foreign(_), FormatError::Newer { found: 3, .. }, FormatError::Damaged(_)]
    ));
    let cut = NavMesh::from_bytes(&bytes[..bytes.len() - 1]).unwrap_err();
    assert_eq!(cut.to_string(), "the navmesh is damaged or cut short");
}

#[test]
fn an_overhang_across_a_tile_border_joins_nothing_below_it() {
    // Tiles meet at x = 0.
    let mesh =
        bake(&boxes(&[FLOOR, [-4.0, 2.0, -4.0, 0.05, 2.2, 4.0], [0.05, 2.0, -1.5, 4.0, 2.7, 1.5]]));
    assert_eq!(mesh.islands().len(), 3);
    assert_eq!(mesh.find_path(at(-3.0, 0.0), at(3.0, 0.0)).unwrap().points.len(), 2);
}

#[test]
fn a_very_long_route_is_found_however_thinly_it_is_sliced() {
    let is_walkable = |x: u32, z: u32| x.is_multiple_of(2) || z == if x % 4 == 1 { 39 } else { 0 };
    let mesh = NavMesh::from_grid([1001, 40], 1.0, Walker::default(), is_walkable).unwrap();
    let (start, goal) = (spot(&mesh, 0.5, 0.5), spot(&mesh, 1000.5, 0.5));
    let (mut finder, mut path) = (Pathfinder::new(), Path::default());
    finder.begin(&mesh, start, goal);
    let slices = (1..).find(|_| finder.resume(&mesh, &ANYONE, &mut 5, &mut path)).unwrap();
    assert!(slices > 100 && path.complete && (19_000.0..20_000.0).contains(&path.length()));
    assert_eq!(path, mesh.find_path(start.position, goal.position).unwrap());
}

#[test]
fn ends_a_hair_from_an_edge_or_a_corner_give_paths_on_the_mesh() {
    let mesh =
        bake(&boxes(&[FLOOR, [-0.3, 0.0, -3.0, 0.3, 3.0, 3.0], [3.0, 0.0, 2.0, 8.0, 3.0, 2.5]]));
    let corners: Vec<_> = mesh.polygons().flatten().collect();
    for (index, corner) in corners.iter().enumerate() {
        for hair in [Vec3::ZERO, at(1e-6, 0.0), at(-1e-4, 1e-4), at(0.0, -1e-3)] {
            let path =
                mesh.find_path(corner + hair, corners[index * 7 % corners.len()] - hair).unwrap();
            assert!(path.complete);
            assert_on_mesh(&mesh, &path);
        }
    }
}

#[test]
fn rays_slides_and_wall_distances_stop_at_the_walkers_radius() {
    let mesh = bake(&boxes(&[FLOOR, [2.0, 0.0, -5.0, 3.0, 3.0, 5.0]]));
    let start = spot(&mesh, 0.0, 0.0);
    let hit = mesh.raycast(start, at(8.0, 4.0), &ANYONE).unwrap_err();
    assert!(
        hit.spot.position.distance(at(1.6, 0.8)) < 0.11 && hit.normal.distance(Vec3::NEG_X) < 0.05,
        "{hit:?}"
    );
    assert_eq!(mesh.raycast(start, at(-8.0, 4.0), &ANYONE).unwrap().position, at(-8.0, 4.0));
    assert!(
        mesh.slide(hit.spot, at(0.2, 0.2), &ANYONE)
            .position
            .distance(hit.spot.position + at(0.0, 0.2))
            < 0.02
    );
    assert!(
        (mesh.nearest_wall(start, f32::INFINITY, &ANYONE).unwrap().length() - 1.6).abs() < 0.11
    );
    assert_eq!(mesh.nearest_wall(start, 1.0, &ANYONE), None);
}

#[test]
fn the_nearest_of_many_is_nearest_on_foot() {
    let mesh = bake(&boxes(&[
        FLOOR,
        [0.0, 0.0, -10.0, 0.2, 3.0, 8.0],
        [15.0, -1.0, -2.0, 19.0, 0.0, 2.0],
    ]));
    let targets =
        [(17.0, 0.0), (1.0, 0.0), (-8.0, 0.0), (-9.0, -9.0)].map(|(x, z)| spot(&mesh, x, z));
    let (start, mut finder) = (spot(&mesh, -1.0, 0.0), Pathfinder::new());
    let (index, cost) = finder.nearest_of(&mesh, start, &targets, &ANYONE).unwrap();
    assert!(index == 2 && (cost - 7.0).abs() < 0.01);
    assert_eq!(finder.nearest_of(&mesh, start, &targets[..1], &ANYONE), None);
}

#[test]
fn a_block_across_two_tiles_rebakes_only_those_and_equals_a_fresh_bake() {
    let (floor, block) = ([-40.0, -1.0, -40.0, 40.0, 0.0, 40.0], [-1.0, 0.0, 4.0, 1.0, 2.0, 6.0]);
    let (mut baker, level) = (Baker::new(Bake::default()), boxes(&[floor, block]));
    assert_eq!(baker.set_level(boxes(&[floor]).triangles()), Ok(64));
    baker.mesh().unwrap();
    assert_eq!(baker.set_level(level.triangles()), Ok(2));
    assert_eq!([baker.bake_tiles(1), baker.bake_tiles(1)], [false, true]);
    assert!(baker.mesh().unwrap().to_bytes() == bake(&level).to_bytes());
}

#[test]
fn a_tilted_level_keeps_its_heights_and_takes_as_little_room_as_a_flat_one() {
    let (flat, mut tilted) = (two_rooms(&[(6.0, 2.0)]), Level::new());
    let tilt = Quat::from_rotation_z(0.1) * Quat::from_rotation_x(-0.15);
    tilted.add_triangles(flat.triangles().iter().copied(), Affine3A::from_quat(tilt));
    let mesh = bake(&tilted);
    let path = mesh.find_path(tilt * at(-8.0, -8.0), tilt * at(8.0, -8.0)).unwrap();
    assert!(path.complete && path.points.len() > 2);
    assert!(path.points.iter().all(|&point| (tilt.inverse() * point).y.abs() < 0.01), "{path:?}");
    assert!(mesh.to_bytes().len() < 4 * bake(&flat).to_bytes().len());
}

#[test]
fn random_spots_are_even_on_large_and_tiny_islands_and_keep_out_of_obstacles() {
    let mut mesh = bake(&boxes(&[FLOOR, [12.0, -0.5, 0.0, 14.0, 0.0, 2.0]]));
    let crate_ = Volume::cuboid(vec3(-11.0, -1.0, -11.0), vec3(0.0, 1.0, 0.0));
    mesh.set_feature(1, Feature::Obstacle(crate_)).unwrap();
    mesh.update(usize::MAX);
    let mut random = Random::new(1);
    let mut share = |island, test: fn(Vec3) -> bool| {
        let spots = (0..3000).map(|_| mesh.random_spot(island, &mut random).unwrap());
        spots.filter(|spot| test(spot.position)).count() as f32 / 3000.0
    };
    assert_eq!(share(0, |it| it.x < 0.0 && it.z < 0.0 || it.x > 10.0), 0.0);
    assert!((share(0, |it| it.x > 0.0 && it.z > 0.0) - 0.34).abs() < 0.03);
    assert_eq!(share(1, |it| it.x < 12.0), 0.0);
    assert!((share(1, |it| it.x < 13.0) - 0.5).abs() < 0.06);
    assert_eq!(mesh.random_spot(2, &mut random), None);
}
