//! Paths and the nearest point, against Detour.

use std::hint::black_box;

use ai_core::{Random, Vec3};
use ai_level::Level;
use ai_nav::{Filter, NavMesh, Path, Pathfinder};

use crate::levels::Meshes;
use crate::{Outcome, agree, interleave};

pub fn time(level: &Level) -> Result<Outcome, String> {
    const TRIPS: usize = 1000;
    let mut meshes = Meshes::bake(level)?;
    let trips = meshes.trips(TRIPS)?;
    let (mut finder, mut path, anyone) = (Pathfinder::new(), Path::default(), Filter::new());
    let (mut ours, mut peer) = ([0.0; TRIPS], [0.0; TRIPS]);
    let seconds = interleave(
        || {
            for ([start, goal], length) in trips.iter().zip(&mut ours) {
                finder.find(&meshes.ours, start.0, goal.0, &anyone, &mut path);
                *length = if path.complete { flat_length(&path.points) } else { f32::NAN };
            }
        },
        || {
            for ([start, goal], length) in trips.iter().zip(&mut peer) {
                *length = meshes.peer.path(start.1, goal.1).map_or(f32::NAN, flat_length);
            }
        },
    );
    agree("the length of all paths", ours.iter().sum(), peer.iter().sum(), 0.05)?;
    let mut shares: Vec<_> = ours.iter().zip(peer).map(|(ours, peer)| ours / peer).collect();
    shares.sort_by(f32::total_cmp);
    agree("the median path, as a share of the peer's,", shares[TRIPS / 2], 1.0, 0.02)?;
    Ok(Outcome::new(seconds, 1e6 / TRIPS as f64, "us a path"))
}

/// Seen from above, as Detour's paths do not follow the ground between corners.
pub fn flat_length(points: &[Vec3]) -> f32 {
    points.array_windows().map(|[from, to]| (to - from).with_y(0.0).length()).sum()
}

/// Points are up to a metre to each side of the mesh and half a metre above it, so some are off it.
pub fn nearest(level: &Level) -> Result<Outcome, String> {
    const POINTS: usize = 5000;
    let (meshes, mut random) = (Meshes::bake(level)?, Random::new(3));
    let mut offset =
        || Vec3::new(random.between(-1.0, 1.0), random.unit() / 2.0, random.between(-1.0, 1.0));
    let points: Vec<_> =
        meshes.points(POINTS)?.iter().map(|(spot, _)| spot.position + offset()).collect();
    let ours = |point| meshes.ours.nearest(point, NavMesh::SNAP).map(|spot| spot.position);
    let peer =
        |point| meshes.peer.nearest(point, Vec3::splat(NavMesh::SNAP)).map(|place| place.position);
    let seconds = interleave(
        || points.iter().for_each(|&point| _ = black_box(ours(point))),
        || points.iter().for_each(|&point| _ = black_box(peer(point))),
    );
    // The meshes' borders differ by a cell or two.
    let is_alike = |point: &&Vec3| {
        ours(**point).zip(peer(**point)).is_some_and(|(ours, peer)| ours.distance(peer) < 1.0)
    };
    let alike = points.iter().filter(is_alike).count();
    agree("the number of points found alike", alike as f32, POINTS as f32, 0.02)?;
    Ok(Outcome::new(seconds, 1e9 / POINTS as f64, "ns a point"))
}
