//! What whole frames cost: `cargo bench -p lurker-games --bench costs`. To run one part, add `--` and its name.

mod casts;
mod crowd;
mod shocks;
mod villages;

use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Part = fn() -> Outcome;

fn main() -> Outcome {
    lurker_games::use_threads(1);
    let parts: [(_, Part); _] = [
        ("casts", casts::frames),
        ("keeping", casts::keeping),
        ("shocks", shocks::run),
        ("villages", villages::run),
    ];
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let mut parts = parts.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|it| it == name));
    parts.try_for_each(|(_, run)| run())
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}
