//! Agents that walk about and watch each other, under each host.

use std::time::Duration;

use ai_agent::core::Random;
use ai_agent::debug::Recorder;
use ai_agent::{Agent, Ai, Host, Pose, Roster, Save, Scene, Team, vocabulary};
use bevy_ecs::system::{ResMut, SystemState};
use bevy_transform::prelude::Transform;
use lurker_games::Stage;

use crate::milliseconds;

const FRAME: f32 = 1.0 / 60.0;
pub const WANDER: &str = "Loop(Wander(radius: 25))";

#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub stage: &'a Stage,
    pub agents: usize,
    pub teams: u16,
    /// What each does while it watches.
    pub node: &'a str,
}

impl Cast<'_> {
    pub fn starts(self) -> impl Iterator<Item = Pose> {
        let mut random = Random::new(1);
        let spots =
            (0..self.agents).filter_map(move |_| self.stage.mesh.random_spot(0, &mut random));
        spots.map(|spot| Pose::at(spot.position))
    }

    /// With no ECS, under hecs and under Bevy.
    pub fn under_each_host(self) -> [Box<dyn Runner>; 3] {
        [Box::new(Bare::new(self)), Box::new(InHecs::new(self)), Box::new(InBevy::new(self))]
    }

    fn enter(self, scene: &mut Scene) -> impl Iterator<Item = (Agent, Pose)> + use<> {
        scene.set_mesh((*self.stage.mesh).clone());
        scene.set_walls((*self.stage.walls).clone());
        let watch = "Service(every: 0, run: Perceive(target: enemy), then: ";
        let text = format!("Tree(keys: (enemy: Actor), root: {watch}{}))", self.node);
        let tree = vocabulary().parse(&text).expect("the tree is valid");
        let teams = self.teams;
        Vec::from_iter(self.starts())
            .into_iter()
            .zip(0..)
            .map(move |(pose, number)| (Agent::new(&tree).with_team(Team(number % teams)), pose))
    }
}

pub trait Runner {
    fn frame(&mut self);

    /// Gives the milliseconds that it took.
    fn keep(&mut self, job: &mut Keeping) -> f64;
}

/// A job between two frames.
pub enum Keeping {
    Save(Vec<u8>),
    Restore(Vec<u8>),
    Record(Recorder),
}

impl Keeping {
    fn run<E: Copy + std::hash::Hash + Eq>(
        &mut self,
        ai: &mut Ai<E>,
        host: &mut impl Host<Entity = E>,
    ) -> f64 {
        match self {
            Self::Save(bytes) => milliseconds(|| *bytes = ai.save(host)),
            Self::Record(recorder) => {
                milliseconds(|| recorder.record(ai, host).expect("the recording is written"))
            }
            Self::Restore(bytes) => {
                let ids = ai.scene.bodies().all().iter().map(|body| body.id);
                let ids: std::collections::HashMap<_, _> =
                    ids.filter_map(|id| Some((ai.entity(id)?, id))).collect();
                milliseconds(|| {
                    let save = Save::from_bytes(bytes).expect("the save is sound");
                    ai.restore(host, save, |entity| ids.get(&entity).copied());
                })
            }
        }
    }
}

#[derive(Default)]
pub struct Bare {
    pub ai: Ai<usize>,
    pub world: Roster,
}

impl Bare {
    pub fn new(cast: Cast) -> Self {
        let mut bare = Self::default();
        cast.enter(&mut bare.ai.scene).for_each(|(agent, pose)| _ = bare.world.spawn(agent, pose));
        bare
    }
}

impl Runner for Bare {
    fn frame(&mut self) {
        self.ai.update(&mut self.world, FRAME);
    }

    fn keep(&mut self, job: &mut Keeping) -> f64 {
        job.run(&mut self.ai, &mut self.world)
    }
}

#[derive(Default)]
struct InHecs(hecs::World, ai_hecs::Ai);

impl InHecs {
    fn new(cast: Cast) -> Self {
        let Self(mut world, mut ai) = Self::default();
        cast.enter(&mut ai.scene).for_each(|parts| _ = world.spawn(parts));
        Self(world, ai)
    }
}

impl Runner for InHecs {
    fn frame(&mut self) {
        ai_hecs::update(&mut self.0, &mut self.1, FRAME);
    }

    fn keep(&mut self, job: &mut Keeping) -> f64 {
        job.run(&mut self.1, &mut ai_hecs::Hecs(&mut self.0))
    }
}

struct InBevy(bevy_app::App);

impl InBevy {
    fn new(cast: Cast) -> Self {
        let (mut app, mut ai) = (bevy_app::App::new(), ai_bevy::Ai::new(0));
        for (agent, pose) in cast.enter(&mut ai.scene) {
            app.world_mut()
                .spawn((ai_bevy::Agent(agent), Transform::from_translation(pose.position)));
        }
        app.insert_resource(ai).add_plugins(ai_bevy::AiPlugin::default());
        Self(app)
    }
}

impl Runner for InBevy {
    fn frame(&mut self) {
        self.0
            .world_mut()
            .resource_mut::<bevy_time::Time>()
            .advance_by(Duration::from_secs_f32(FRAME));
        self.0.update();
    }

    fn keep(&mut self, job: &mut Keeping) -> f64 {
        let world = self.0.world_mut();
        let mut state = SystemState::<(ResMut<ai_bevy::Ai>, ai_bevy::AiHost)>::new(world);
        let (mut ai, mut host) = state.get_mut(world).expect("the app has its `Ai`");
        job.run(&mut ai.0, &mut host)
    }
}
