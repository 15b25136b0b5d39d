//! How the village scales with its peasants and with threads.

use std::sync::Barrier;

use lurker_games::{Ecs, Game, Options, Session, Stage};

/// Each size on one thread and on two. They take turns, a second at a time.
pub fn run() -> crate::Outcome {
    let game = &Game::open("village")?;
    let stages =
        &[game.stage(&Default::default(), 1000)?, game.stage(&Default::default(), 10_000)?];
    let turns = &Barrier::new(2 * stages.len());
    std::thread::scope(|scope| {
        for (turn, stage) in stages.iter().flat_map(|stage| [stage; 2]).enumerate() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + turn % 2).build()?;
            let each_second = move |run: &mut dyn FnMut()| {
                for next in 0..2 * stages.len() {
                    (next == turn).then(&mut *run);
                    turns.wait();
                }
            };
            scope.spawn(move || pool.install(|| village(game, stage, each_second)));
        }
        Ok(())
    })
}

fn village(game: &Game, stage: &Stage, in_turn: impl Fn(&mut dyn FnMut())) {
    let (options, mut kept) = (Options { ecs: Ecs::Hecs, ..Options::default() }, None);
    let usage = allocation_counter::measure(|| {
        let session = kept.insert(Session::begin(game, stage, &options));
        (0..=60).for_each(|second| in_turn(&mut || session.run_until(second.into())));
    });
    let cost = kept.map(|mut session| session.report().frame_ms).unwrap_or_default();
    let threads = rayon::current_num_threads();
    // Only this thread's memory is counted.
    let memory = if threads == 1 {
        format!(", {:.1} MB besides the level", usage.bytes_current as f64 / 1e6)
    } else {
        String::new()
    };
    println!(
        "{} peasants, threads {threads}: {:.2} ms a frame, {:.2} at the 99th percentile{memory}",
        stage.agents, cost.mean, cost.p99
    );
}
