//! Agents under way, against DetourCrowd. Both sides have their paths before the clock starts.

use ai_core::Vec3;
use ai_level::Level;
use ai_nav::{Crowd, Gait};

use crate::detour::DetourCrowd;
use crate::levels::Meshes;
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

pub fn time(level: &Level) -> Result<Outcome, String> {
    let mut meshes = Meshes::bake(level)?;
    let agents = MOST_AGENTS.min((meshes.ours.islands()[0] / ELBOW_ROOM) as usize + 1);
    let (trips, mesh) = (meshes.trips(agents)?, meshes.ours);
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

    for _ in 0..(UNTIMED / LONG_FRAME) as usize {
        ours.update(&mesh, LONG_FRAME);
        peer.update(LONG_FRAME);
    }
    let score = |position: &dyn Fn(usize) -> Vec3| {
        let (mut arrivals, mut headway) = (0.0, 0.0);
        for (agent, [start, goal]) in trips.iter().enumerate() {
            let goal = goal.0.position;
            let left = |from| mesh.find_path(from, goal).map_or(0.0, |path| path.length());
            let is_due = left(start.0.position) < DUE;
            arrivals += f32::from(is_due && position(agent).distance(goal) < 2.0);
            headway += left(start.0.position) - left(position(agent));
        }
        [arrivals, headway]
    };
    let positions: Vec<_> = ours.iter().map(|(_, member)| member.pose.position).collect();
    let (ours, peer) = (score(&|agent| positions[agent]), score(&|agent| peer.position(agent)));
    // With so few samples of velocity, the peer's agents keep up less of their speed.
    agree("the headway in metres", ours[1], peer[1], 0.5)?;
    agree("the number of arrivals", ours[0], peer[0], 0.2)?;
    Ok(Outcome::new(seconds, 1e3 / FRAMES_A_ROUND as f64, "ms a frame"))
}
