//! Races Lurker against other libraries. Both sides take turns on the same work, and the race fails
//! if their answers differ.

mod bake;
mod crowd;
mod detour;
mod embree;
mod frame;
mod heap;
mod levels;
mod paths;
mod query;
mod rays;
mod recast;
mod sight;
mod trees;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use lurker_benches::shapes::SHAPES;
use lurker_benches::trees::Load;
use serde_json::json;

use crate::levels::{ALL, LARGE, Levels, SMALL};

/// Races Lurker against other libraries. A ratio above 1 means that Lurker is better.
#[derive(Parser)]
struct Arguments {
    /// The rows to run; all by default.
    #[arg(value_parser = PossibleValuesParser::new(ROWS.iter().map(|(row, _)| row)))]
    rows: Vec<String>,
    /// Print `ours`, `peer`, `unit` and `ratio` for each row, as JSON.
    #[arg(long)]
    json: bool,
    /// Race on this OBJ or glTF level, in place of those in LURKER_CORPUS.
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Race on a generated level of 900 rooms.
    #[arg(long, conflicts_with = "level", value_parser = PossibleValuesParser::new(SHAPES.map(|(name, _)| name)))]
    shape: Option<String>,
}

type Race = fn(&Levels) -> Result<Outcome, String>;

const ROWS: &[(&str, Race)] = &[
    ("tree-guard", |_| trees::time(Load::Guard)),
    ("tree-polled", |_| trees::time(Load::Polled)),
    ("tree-busy", |_| trees::time(Load::Busy)),
    ("tree-memory", |_| trees::memory()),
    ("bake", |levels| levels.race(ALL, bake::time)),
    ("path-large", |levels| levels.race(LARGE, paths::time)),
    ("path-small", |levels| levels.race(SMALL, paths::time)),
    ("nearest", |levels| levels.race(ALL, paths::nearest)),
    ("crowd", |levels| levels.race(LARGE, crowd::time)),
    ("rays", |levels| levels.race(ALL, rays::time)),
    ("sight", |levels| levels.race(LARGE, sight::time)),
    ("query", |levels| levels.race(LARGE, query::time)),
    ("frame", |levels| levels.race(LARGE, frame::time)),
];

/// What each side needed. Less is better.
struct Outcome {
    ours: f64,
    peer: f64,
    unit: &'static str,
}

impl Outcome {
    /// From each side's seconds, and the factor that turns those into `unit`.
    fn new([ours, peer]: [f64; 2], factor: f64, unit: &'static str) -> Self {
        Self { ours: ours * factor, peer: peer * factor, unit }
    }

    fn line(&self, name: &str) -> String {
        let Self { ours, peer, unit } = self;
        format!("{name:20} ours {ours:8.2}  peer {peer:8.2} {unit:16} {:5.2}x", peer / ours)
    }
}

/// The best time of each side in seconds, over rounds in which they take turns.
fn interleave(mut ours: impl FnMut(), mut peer: impl FnMut()) -> [f64; 2] {
    interleave_timed(|| seconds_of(&mut ours), || seconds_of(&mut peer))
}

/// The same, for sides that time their own work.
fn interleave_timed(mut ours: impl FnMut() -> f64, mut peer: impl FnMut() -> f64) -> [f64; 2] {
    const ROUNDS: usize = 12;
    (0..ROUNDS).fold([f64::MAX; 2], |[a, b], _| [a.min(ours()), b.min(peer())])
}

fn seconds_of(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Fails if our answer differs from the peer's by more than this share of it.
fn agree(what: &str, ours: f32, peer: f32, share: f32) -> Result<(), String> {
    let is_near = (ours - peer).abs() <= peer.abs() * share;
    is_near.then_some(()).ok_or_else(|| format!("{what} is {ours}, against {peer}"))
}

fn main() -> ExitCode {
    let Arguments { rows, json, level, shape } = Arguments::parse();
    let (levels, mut results) = (Levels { chosen: level, shape }, serde_json::Map::new());
    for &(row, race) in ROWS {
        if !rows.is_empty() && rows.iter().all(|name| name != row) {
            continue;
        }
        let Ok(outcome) = race(&levels).inspect_err(|cause| eprintln!("error: {row}: {cause}"))
        else {
            return ExitCode::FAILURE;
        };
        if !json {
            println!("{}", outcome.line(row));
        }
        let Outcome { ours, peer, unit } = outcome;
        results.insert(
            row.into(),
            json!({"ours": ours, "peer": peer, "unit": unit, "ratio": peer / ours}),
        );
    }
    if json {
        println!("{}", json!(results));
    }
    ExitCode::SUCCESS
}
