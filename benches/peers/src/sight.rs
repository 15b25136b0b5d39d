//! Who sees whom, against the same culling with an Embree ray for each sample point.

use ai_core::{ActorId, Bodies, LineOfSight, Pose, Presence, Random, Team, Vec3};
use ai_level::{Level, Occluders};
use ai_nav::Crowd;
use ai_perception::{Memory, Observer, Perception, Profile, Senses};

use crate::embree::Embree;
use crate::levels::BAKE;
use crate::{Outcome, agree, interleave_timed, seconds_of};

const AGENTS: u64 = 1000;
const FRAMES: usize = 60;
const FRAME: f32 = 1.0 / 60.0;

/// Where everyone is in each frame, as they walk.
fn film(level: &Level) -> Result<Vec<Vec<Pose>>, String> {
    let mesh = BAKE.run(level.triangles()).map_err(|cause| cause.to_string())?;
    let (mut crowd, mut random) = (Crowd::new(), Random::new(1));
    let mut point = || mesh.random_spot(0, &mut random).map_or(Vec3::ZERO, |spot| spot.position);
    (0..AGENTS).for_each(|number| crowd.add(number, point()).navigator.go_to(point(), 0.0));
    let frames = (0..5 * FRAMES).map(|_| {
        crowd.update(&mesh, FRAME);
        crowd.iter().map(|(_, member)| member.pose).collect()
    });
    Ok(frames.skip(4 * FRAMES).collect())
}

struct Side<W> {
    walls: W,
    bodies: Bodies,
    perception: Perception,
    observers: Vec<Observer>,
}

impl<W: LineOfSight> Side<W> {
    fn new(walls: W) -> Self {
        // Touch and memory are no part of the question.
        let memory = Memory { capacity: 0, ..Memory::default() };
        let senses = Senses::new(Profile { touch: false, memory, ..Profile::default() })
            .expect("the profile is valid");
        let mut perception = Perception::new();
        perception.ray_budget = usize::MAX;
        Self {
            walls,
            bodies: Bodies::new(),
            perception,
            observers: (0..AGENTS).map(|id| Observer::new(ActorId(id), &senses)).collect(),
        }
    }

    /// Gives the seconds that it spent looking. The bodies are renewed in each frame, as in a game.
    fn run(&mut self, film: &[Vec<Pose>]) -> f64 {
        let presences: Vec<_> = (0..AGENTS).map(|team| Presence::new(Team(team as u16))).collect();
        let Self { walls, bodies, perception, observers } = self;
        let frame = |poses: &Vec<Pose>| {
            let actors = poses.iter().zip(&presences).zip(0..);
            bodies
                .update(FRAME, actors.map(|((pose, presence), id)| (ActorId(id), *pose, presence)));
            seconds_of(|| perception.update(FRAME, bodies, walls, observers))
        };
        film.iter().map(frame).sum()
    }

    fn sightings(&self) -> f32 {
        self.observers
            .iter()
            .flat_map(Observer::percepts)
            .filter(|percept| percept.is_seen())
            .count() as f32
    }
}

pub fn time(level: &Level) -> Result<Outcome, String> {
    let film = film(level)?;
    let (mut ours, mut peer) =
        (Side::new(Occluders::new(level.triangles())), Side::new(Embree::new(level.triangles())));
    let seconds = interleave_timed(|| ours.run(&film), || peer.run(&film));
    agree("the number of sightings", ours.sightings(), peer.sightings(), 0.002)?;
    Ok(Outcome::new(seconds, 1e3 / FRAMES as f64, "ms a frame"))
}
