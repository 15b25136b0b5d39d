//! Agents under way, against DetourCrowd. Both sides have their paths before the clock starts.

use ai_core::Vec3;
use ai_level::Level;
use ai_nav::{Crowd, Gait};

use crate::detour::DetourCrowd;
use crate::levels::{Meshes, Point};
use crate::paths::flat_length;
use crate::{Outcome, agree, interleave};

const FRAME: f32 = 1.0 / 60.0;
const FRAMES_A_ROUND: usize = 30;
/// After the clock stops, both sides go on for this many seconds, so that even the peer's agents, which
/// keep up less speed, reach the goals that are within this many metres.
const UNTIMED: f32 = 45.0;
const DUE: f32 = 60.0;
const LONG_FRAME: f32 = 0.05;
/// A small level takes fewer, so that each has this many square metres.
const MOST_AGENTS: usize = 1000;
const ELBOW_ROOM: f32 = 25.0;

struct Score {
    arrivals: f32,
    headway: f32,
    directness: f32,
}

pub fn time(level: &Level) -> Result<Outcome, String> {
    let mut meshes = Meshes::bake(level)?;
    let agents = MOST_AGENTS.min((meshes.ours.islands()[0] / ELBOW_ROOM) as usize + 1);
    let (trips, mesh) = (meshes.trips(agents)?, meshes.ours.clone());
    let left = |from, goal: &Point| {
        mesh.find_path(from, goal.0.position).map_or(0.0, |path| path.length())
    };
    let is_due = |[start, goal]: &[Point; 2]| {
        let peers = meshes.peer.path(start.1, goal.1).map_or(f32::MAX, flat_length);
        peers.max(left(start.0.position, goal)) < DUE
    };
    let due: Vec<_> = trips.iter().map(is_due).collect();
    let (mut ours, mut peer) = (Crowd::new(), DetourCrowd::new(meshes.peer, agents));
    for [start, goal] in &trips {
        let agent = peer.add(start.1.position, Gait::default());
        let navigator = &mut ours.add(agent as u64, start.0.position).navigator;
        if peer.send(agent, goal.1) {
            navigator.go_to(goal.0.position, 0.0);
        }
    }
    while ours.iter().any(|(_, member)| member.navigator.needs_path()) {
        ours.update(&mesh, 0.0);
    }
    let seconds = interleave(
        || (0..FRAMES_A_ROUND).for_each(|_| ours.update(&mesh, FRAME)),
        || (0..FRAMES_A_ROUND).for_each(|_| peer.update(FRAME)),
    );

    let positions = |ours: &Crowd, peer: &DetourCrowd| -> [Vec<Vec3>; 2] {
        let own = ours.iter().map(|(_, member)| member.pose.position);
        [own.collect(), (0..agents).map(|agent| peer.position(agent)).collect()]
    };
    let first = positions(&ours, &peer);
    let (mut last, mut walked) = (first.clone(), [0.0; 2]);
    for _ in 0..(UNTIMED / LONG_FRAME) as usize {
        ours.update(&mesh, LONG_FRAME);
        peer.update(LONG_FRAME);
        let before = std::mem::replace(&mut last, positions(&ours, &peer));
        for ((walked, before), now) in walked.iter_mut().zip(before).zip(&last) {
            *walked += before.iter().zip(now).map(|(from, to)| from.distance(*to)).sum::<f32>();
        }
    }
    let [ours, peer] = [0, 1].map(|side| {
        let (mut arrivals, mut headway, mut untimed_headway) = (0.0, 0.0, 0.0);
        for (agent, [start, goal]) in trips.iter().enumerate() {
            let (first, last) = (first[side][agent], last[side][agent]);
            arrivals += f32::from(due[agent] && last.distance(goal.0.position) < 2.0);
            let to_go = left(last, goal);
            headway += left(start.0.position, goal) - to_go;
            untimed_headway += left(first, goal) - to_go;
        }
        // On a tiny level all may have arrived before the clock stopped.
        let directness = if walked[side] > 0.0 { untimed_headway / walked[side] } else { 1.0 };
        Score { arrivals, headway, directness }
    });
    agree("the number of arrivals", ours.arrivals, peer.arrivals, 0.2)?;
    agree("the headway for each metre walked", ours.directness, peer.directness, 0.15)?;
    // With so few samples of velocity, the peer's agents keep up about two thirds of their speed.
    agree("the headway in metres", ours.headway, peer.headway, 0.5)?;
    // Ours may get farther, but must not do less work.
    agree("the headway in metres", ours.headway.min(peer.headway), peer.headway, 0.05)?;
    Ok(Outcome::new(seconds, 1e3 / FRAMES_A_ROUND as f64, "ms a frame"))
}
