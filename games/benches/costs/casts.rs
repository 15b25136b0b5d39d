//! Small, large and awkward casts, with no ECS and under each. The three take turns.

use ai_agent::debug::Recorder;
use ai_agent::nav::NavMesh;
use ai_level::Level;
use lurker_benches::levels::rooms;
use lurker_benches::shapes::SHAPES;
use lurker_games::Stage;

use crate::crowd::{Cast, Keeping, Runner, WANDER};
use crate::{Outcome, milliseconds};

fn stage_of(level: Level) -> Outcome<Stage> {
    let mesh = NavMesh::bake(level.triangles())?;
    Ok(Stage::bare(level, mesh))
}

pub fn frames() -> Outcome {
    for (name, shape) in SHAPES {
        row(name, Cast { stage: &stage_of(shape(30))?, agents: 1000, teams: 2, node: WANDER });
    }
    let large = Cast { stage: &stage_of(rooms(30))?, agents: 1000, teams: 2, node: WANDER };
    row("one agent", Cast { agents: 1, ..large });
    row("one goal", Cast { node: "Loop(MoveTo(to: (151.2, 0, 151.2), within: 1))", ..large });
    for depth in [5, 50] {
        let node = format!("{}{WANDER}{}", "Force(Success, ".repeat(depth), ")".repeat(depth));
        row(&format!("{depth} levels"), Cast { node: &node, ..large });
    }
    let stage = &stage_of(rooms(5))?;
    for agents in [200, 800, 3200] {
        let cast = Cast { stage, agents, ..large };
        row(&format!("{agents} friends in 25 rooms"), Cast { teams: 1, ..cast });
        if agents < 1000 {
            row(&format!("{agents} foes in 25 rooms"), cast);
        }
    }
    Ok(())
}

/// Prints a row of a Markdown table: the mean frame and the 99th percentile with no ECS, and what each adds.
fn row(name: &str, cast: Cast) {
    let (mut runners, mut times) = (cast.under_each_host(), [const { Vec::new() }; 3]);
    runners.iter_mut().for_each(|runner| (0..60).for_each(|_| runner.frame()));
    for _ in 0..15 {
        for (runner, times) in runners.iter_mut().zip(&mut times) {
            times.extend((0..20).map(|_| milliseconds(|| runner.frame())));
        }
    }
    times[0].sort_by(f64::total_cmp);
    let slow = times[0][times[0].len() * 99 / 100];
    let [bare, hecs, bevy] = times.map(|times| times.iter().sum::<f64>() / times.len() as f64);
    let [hecs, bevy] = [hecs, bevy].map(|cost| (cost / bare - 1.0) * 100.0);
    println!("| {name} | {bare:.4} ms | {slow:.4} ms | {hecs:+.0}% | {bevy:+.0}% |");
}

/// Saving, restoring and recording, at equal density.
pub fn keeping() -> Outcome {
    for (agents, across) in [(1000, 20), (10_000, 63)] {
        let cast = Cast { stage: &stage_of(rooms(across))?, agents, teams: 2, node: WANDER };
        for (host, mut runner) in ["no ECS", "hecs", "Bevy"].into_iter().zip(cast.under_each_host())
        {
            print!("| {agents}, {host} |");
            keep(&mut *runner);
        }
    }
    Ok(())
}

fn keep(runner: &mut dyn Runner) {
    const FRAMES: usize = 180;
    (0..FRAMES).for_each(|_| runner.frame());
    let mut best_of_five =
        |job: &mut Keeping| (0..5).map(|_| runner.keep(job)).fold(f64::MAX, f64::min);
    let mut job = Keeping::Save(Vec::new());
    print!(" {:.1} ms |", best_of_five(&mut job));
    if let Keeping::Save(bytes) = job {
        print!(" {:.1} MB |", bytes.len() as f64 / 1e6);
        print!(" {:.1} ms |", best_of_five(&mut Keeping::Restore(bytes)));
    }
    let mut job = Keeping::Record(Recorder::new(std::io::sink()));
    let mut frame = || {
        runner.frame();
        runner.keep(&mut job)
    };
    // The first one writes the level.
    frame();
    let times = Vec::from_iter((0..FRAMES).map(|_| frame()));
    let (mean, worst) =
        (times.iter().sum::<f64>() / FRAMES as f64, times.into_iter().fold(0.0, f64::max));
    println!(" {mean:.2} ms | {worst:.1} ms |");
}
