//! What came of a run.

use std::collections::BTreeMap;
use std::hash::Hasher;

use ai_agent::core::{Ink, Shape};
use ai_agent::{ActorId, Fault, Vec3};
use serde::Serialize;

use crate::{Moment, Session, World};

/// Trails and sight cones are kept for this many agents at a time, which is all that a picture can show.
const MOST_DRAWN: usize = 12;
const MOST_TRAIL_POINTS: usize = 20_000;

/// What came of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// A hash of the final state of every agent, in hexadecimal.
    pub digest: String,
    /// How many agents there were at once, the player included.
    pub agents: usize,
    /// How many had a route and made no headway on it for ten seconds.
    pub stuck: usize,
    /// All that went wrong, in words: those, branches that flip, unanswered requests and broken rules.
    pub faults: Vec<String>,
    /// How often each label was entered.
    pub behaviours: BTreeMap<String, u64>,
    /// What the AI and the game's rules cost.
    pub frame_ms: FrameCost,
    /// What happened, in order.
    pub story: Vec<Moment>,
    /// Where a few agents went.
    #[serde(skip)]
    pub trails: Vec<Trail>,
    /// The middle of each square metre that someone walked in.
    #[serde(skip)]
    pub ground: Vec<Vec3>,
}

/// Milliseconds a frame.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct FrameCost {
    pub mean: f64,
    pub p99: f64,
    pub max: f64,
}

/// One life of one agent.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// Such as "monster".
    pub role: String,
    /// Where it was, ten times a second.
    pub points: Vec<Vec3>,
    /// Whether it lived to the end.
    pub survived: bool,
    /// The outline of each zone of its sight at the end.
    pub sight: Vec<Vec<Vec3>>,
}

/// What is measured of a run and not saved with it.
#[derive(Default)]
pub(crate) struct Tally {
    pub milliseconds: Vec<f32>,
    trails: BTreeMap<ActorId, Trail>,
}

impl Tally {
    pub fn extend_trails<'a>(
        &mut self,
        world: &World,
        agents: impl Iterator<Item = (ActorId, &'a str)>,
    ) {
        for (id, role) in agents.take(MOST_DRAWN) {
            let trail = self
                .trails
                .entry(id)
                .or_insert_with(|| Trail { role: role.into(), ..Trail::default() });
            let point = world.pose(id).map(|pose| pose.position);
            trail.points.extend(point.filter(|point| {
                trail.points.last() != Some(point) && trail.points.len() < MOST_TRAIL_POINTS
            }));
        }
    }
}

impl Session {
    /// How the run has gone so far.
    pub fn report(&mut self) -> Report {
        let (mut digest, mut trails) = (fnv::FnvHasher::default(), self.tally.trails.clone());
        for &id in self.table.state.cast.keys() {
            let Some((pose, agent)) = self.table.world.pose(id).zip(self.table.world.agent(id))
            else {
                continue;
            };
            let ai_agent::Faculties { observer, stats, legs, .. } = &agent.faculties;
            let movement = (legs.velocity(), legs.navigator().progress(), legs.navigator().route());
            let state = (pose, agent.brain.save(), &observer.mind, stats, movement);
            digest.write(
                &postcard::to_vec(&state).expect("plain numbers and lists always serialise"),
            );
            if let Some(trail) = trails.get_mut(&id) {
                trail.survived = true;
                trail.points.push(pose.position);
                observer.draw(pose, &*self.table.stage.walls, &mut |shape: Shape<'_>, ink| {
                    if let (Shape::Area(outline), Ink::Sight) = (shape, ink) {
                        trail.sight.push(outline.to_vec());
                    }
                });
            }
        }
        let (findings, state) = (self.playtest.findings(), &self.table.state);
        Report {
            digest: format!("{:016x}", digest.finish()),
            agents: state.most_agents,
            stuck: findings.iter().filter(|finding| finding.fault == Fault::Stuck).count(),
            faults: findings
                .iter()
                .map(ToString::to_string)
                .chain(state.broken.iter().cloned())
                .collect(),
            behaviours: self.playtest.entered().clone(),
            frame_ms: FrameCost::of(self.tally.milliseconds.clone()),
            story: state.story.moments.clone(),
            trails: trails.into_values().collect(),
            ground: self.playtest.ground_covered().collect(),
        }
    }
}

impl FrameCost {
    fn of(mut milliseconds: Vec<f32>) -> Self {
        milliseconds.sort_by(f32::total_cmp);
        let Some(&max) = milliseconds.last() else { return Self::default() };
        let mean =
            milliseconds.iter().copied().map(f64::from).sum::<f64>() / milliseconds.len() as f64;
        Self { mean, p99: milliseconds[milliseconds.len() * 99 / 100].into(), max: max.into() }
    }
}
