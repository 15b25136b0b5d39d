//! The levels to race on, and points that both sides can stand on.

use std::path::{Path, PathBuf};

use ai_core::{Random, Vec3};
use ai_level::Level;
use ai_nav::{Bake, NavMesh, Spot, Walker};
use lurker_benches::shapes::SHAPES;

use crate::Outcome;
use crate::detour::{Detour, Place};

/// What both sides bake with.
pub const BAKE: Bake =
    Bake { walker: Walker { radius: 0.6, height: 2.0, step: 0.9, slope: 45.0 }, cell: Some(0.3) };

pub const LARGE: &[&str] = &["rooms_300m"];
pub const SMALL: &[&str] = &["recast_dungeon", "recast_nav_test"];
pub const ALL: &[&str] = &["recast_dungeon", "recast_nav_test", "recast_undulating", "rooms_300m"];

/// Where levels come from.
pub struct Levels {
    /// Takes the place of each row's own levels.
    pub chosen: Option<PathBuf>,
    /// So does the generated level with this name.
    pub shape: Option<String>,
}

impl Levels {
    /// Runs a race on each of these levels of the corpus, and gives the geometric mean.
    pub fn race(
        &self,
        names: &[&str],
        race: impl Fn(&Level) -> Result<Outcome, String>,
    ) -> Result<Outcome, String> {
        if let Some((_, shape)) =
            SHAPES.iter().find(|(name, _)| self.shape.as_deref() == Some(name))
        {
            return race(&shape(30));
        }
        let usual =
            || names.iter().map(|name| corpus().join(format!("levels/{name}.obj"))).collect();
        let files: Vec<_> = self.chosen.clone().map_or_else(usual, |file| vec![file]);
        let mut mean = Outcome { ours: 1.0, peer: 1.0, unit: "" };
        for file in &files {
            let name = file.file_stem().unwrap_or_default().display().to_string();
            let level = Level::open(file).map_err(|cause| cause.to_string())?;
            let outcome = race(&level).map_err(|cause| format!("{name}: {cause}"))?;
            if files.len() > 1 {
                eprintln!("{}", outcome.line(&format!("  {name}")));
            }
            let root = |value: f64| value.powf(1.0 / files.len() as f64);
            let (ours, peer) = (mean.ours * root(outcome.ours), mean.peer * root(outcome.peer));
            mean = Outcome { ours, peer, ..outcome };
        }
        Ok(mean)
    }
}

fn corpus() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    std::env::var_os("LURKER_CORPUS").map_or_else(beside, PathBuf::from)
}

/// One level, as each side bakes it.
pub struct Meshes {
    pub ours: NavMesh,
    pub peer: Detour,
}

/// One point, on each side's mesh.
pub type Point = (Spot, Place);

impl Meshes {
    pub fn bake(level: &Level) -> Result<Self, String> {
        let ours = BAKE.run(level.triangles()).map_err(|cause| cause.to_string())?;
        Ok(Self { ours, peer: Detour::bake(level.triangles(), &BAKE)? })
    }

    /// Random points of our largest island that the peer has too.
    pub fn points(&self, count: usize) -> Result<Vec<Point>, String> {
        let mut random = Random::new(2);
        let points = (0..count * 4).filter_map(|_| {
            let spot = self.ours.random_spot(0, &mut random)?;
            let place = self.peer.nearest(spot.position, Vec3::new(0.01, 1.0, 0.01))?;
            ((place.position - spot.position).with_y(0.0).length() < 0.01).then_some((spot, place))
        });
        enough(points, count)
    }

    /// Random pairs of such points, with a way between them on both meshes.
    pub fn trips(&mut self, count: usize) -> Result<Vec<[Point; 2]>, String> {
        let points = self.points(count * 2)?;
        let pairs = (1..8)
            .flat_map(|gap| points.chunks_exact(gap + 1))
            .map(|run| [run[0], run[run.len() - 1]]);
        enough(pairs.filter(|[start, goal]| self.peer.path(start.1, goal.1).is_some()), count)
    }
}

fn enough<T>(items: impl Iterator<Item = T>, count: usize) -> Result<Vec<T>, String> {
    let items: Vec<_> = items.take(count).collect();
    (items.len() == count).then_some(items).ok_or("the two meshes have too little in common".into())
}
