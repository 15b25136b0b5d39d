//! Single slow frames.

use ai_agent::nav::{Feature, Volume};
use ai_agent::{Actor, Door, Host, Pose, Vec3};
use lurker_games::Game;

use crate::crowd::{Bare, Cast, Runner, WANDER};
use crate::milliseconds;

/// The worst of the ten frames after each of some changes, as the median of twenty tries.
pub fn run() -> crate::Outcome {
    let stage = &Game::open("village")?.stage(&Default::default(), 10_000)?;
    let cast = Cast { stage, agents: 1000, teams: 2, node: WANDER };
    let mut bare = Bare::new(cast);
    let spots: Vec<_> = cast.starts().map(|pose| pose.position).take(20).collect();
    let mut doors = Vec::new();
    for &spot in &spots {
        let mut door = Actor::door(2.0, 2.0, Door::Open);
        doors.push(bare.ai.enrol(&mut door));
        bare.world.spawn(door, Pose::at(spot));
    }
    (0..300).for_each(|_| bare.frame());
    let mut report = |name: &str, change: &dyn Fn(&mut Bare, usize)| {
        let mut worst = |round| {
            let changing = milliseconds(|| change(&mut bare, round));
            let frames = [changing].into_iter().chain([0.0; 9]);
            frames.map(|extra| extra + milliseconds(|| bare.frame())).fold(0.0, f64::max)
        };
        let mut worsts: Vec<_> = (0..spots.len()).map(&mut worst).collect();
        worsts.sort_by(f64::total_cmp);
        println!("{name}: the worst frame takes {:.2} ms", worsts[worsts.len() / 2]);
    };
    report("Nothing happens", &|_, _| {});
    report("A door shuts", &|bare, round| bare.ai.scene.set_door(doors[round], Door::Closed, None));
    report("A crate drops", &|bare, round| {
        let crate_ =
            Volume::cuboid(spots[round] + Vec3::X * 3.0, spots[round] + Vec3::new(4.0, 1.0, 1.0));
        _ = bare.ai.scene.set_feature(1_000_000 + round as u64, Feature::Obstacle(crate_));
    });
    report("All set off at once", &|bare, _| {
        bare.world.each_agent(|agent| agent.brain.set_tree(&agent.brain.tree().clone()));
    });
    Ok(())
}
