//! The frame of perception, and what all observers share in it.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use ai_core::internal::Nearby;
use ai_core::{Bodies, Body, LineOfSight, Team, Teams};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::budget::Auction;
use crate::hearing::Sound;
use crate::pass::Step;
use crate::smell::Trails;
use crate::stimulus::Kind;
use crate::{Environment, Impression, Observer, Pass, Stimulus};

/// A sense of your own. Any closure with the same arguments will do.
pub trait CustomSense: Send + Sync + 'static {
    /// Tells `feel` of each thing that `observer` senses in this frame. What it stops telling of is lost.
    /// The team rule, awareness and memory apply as to any other sense.
    fn sense(&self, observer: &Body, bodies: &Bodies, feel: &mut dyn FnMut(Impression));
}

impl<F: Fn(&Body, &Bodies, &mut dyn FnMut(Impression)) + Send + Sync + 'static> CustomSense for F {
    fn sense(&self, observer: &Body, bodies: &Bodies, feel: &mut dyn FnMut(Impression)) {
        self(observer, bodies, feel);
    }
}

/// Updates [`Observer`]s. It saves through serde, apart from its custom senses.
#[derive(Serialize, Deserialize)]
pub struct Perception {
    /// Light, blockers and rooms.
    pub environment: Environment,
    /// Who is whose enemy.
    pub teams: Teams,
    /// The most rays from eyes to targets in one update, 4,096 by default. A pair that gets none
    /// stays as it was. Shadows, noises, touch and smell cast their few rays besides.
    pub ray_budget: usize,
    now: f64,
    pub(crate) stimuli: Vec<Stimulus>,
    pub(crate) trails: Trails,
    #[serde(skip)]
    pub(crate) custom: Vec<Box<dyn CustomSense>>,
    #[serde(skip)]
    pub(crate) shared: Shared,
}

/// What is worked out once in an update, for all observers.
#[derive(Default)]
pub(crate) struct Shared {
    pub auction: Auction,
    /// The bits of the lowest threshold of any observer's hearing.
    pub keenest: AtomicU32,
    /// For each body, how lit it is. Empty in broad daylight.
    pub brightness: Vec<OnceLock<f32>>,
    /// Each beam that can be noticed.
    pub beams: Vec<(u64, Team, [Vec3; 3])>,
    pub beams_nearby: Nearby,
    /// For each stimulus that is a noise.
    pub sounds: Vec<Sound>,
    pub stimuli_nearby: Nearby,
}

impl Default for Perception {
    fn default() -> Self {
        Self {
            environment: Environment::default(),
            teams: Teams::default(),
            ray_budget: 4096,
            now: 0.0,
            stimuli: Vec::new(),
            trails: Trails::default(),
            custom: Vec::new(),
            shared: Shared::default(),
        }
    }
}

impl Perception {
    /// Broad daylight, with no blockers or rooms.
    pub fn new() -> Self {
        Self::default()
    }

    /// The seconds that its updates add up to.
    #[inline]
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Gives every observer another sense.
    pub fn add_sense(&mut self, sense: impl CustomSense) {
        self.custom.push(Box::new(sense));
    }

    /// Lets observers sense something in the next update.
    pub fn emit(&mut self, stimulus: Stimulus) {
        self.stimuli.extend(stimulus.position.is_finite().then_some(stimulus));
    }

    /// Lets `seconds` pass. Each observer looks out from the body that has its id; one with no
    /// body senses nothing.
    pub fn update(
        &mut self,
        seconds: f32,
        bodies: &Bodies,
        walls: &(impl LineOfSight + ?Sized),
        observers: &mut [Observer],
    ) {
        self.update_with(seconds, bodies, walls, |pass| {
            for place in 0..observers.len() {
                observers.get(place + 2).inspect(|later| later.prefetch());
                pass.visit(&mut observers[place]);
            }
        });
    }

    /// Like [`update`](Self::update), for observers that are not in a slice. `each` is called two or
    /// three times, and must have the pass visit all of them each time, in any order and on any thread.
    pub fn update_with<W: LineOfSight + ?Sized>(
        &mut self,
        seconds: f32,
        bodies: &Bodies,
        walls: &W,
        mut each: impl FnMut(&Pass<'_, W>),
    ) {
        let seconds = if seconds > 0.0 && seconds.is_finite() { seconds } else { 0.0 };
        self.now += f64::from(seconds);
        self.environment.lights.index();
        self.environment.blockers.index();
        self.trails.update(self.now, bodies);
        self.find_beams(walls);
        self.shared.brightness.clear();
        if self.environment.ambient < 1.0 {
            self.shared.brightness.resize_with(bodies.all().len(), OnceLock::new);
        }
        let mut pass = |perception: &Self, step| each(&Pass { perception, bodies, walls, step });

        self.shared.auction.open();
        *self.shared.keenest.get_mut() = f32::INFINITY.to_bits();
        pass(self, Step::Glance);
        if self.shared.auction.demand() > self.ray_budget {
            pass(self, Step::Bid);
            self.shared.auction.close(self.ray_budget);
        }
        self.spread_stimuli(bodies);
        pass(self, Step::Perceive(seconds));
        self.stimuli.clear();
    }

    /// Becomes one that was saved, and keeps its own custom senses.
    pub fn restore(&mut self, saved: Self) {
        *self = Self { custom: std::mem::take(&mut self.custom), ..saved };
    }

    /// How lit the body with this index is. The first to ask works it out for all.
    #[inline]
    pub(crate) fn brightness_of(
        &self,
        index: usize,
        body: &Body,
        walls: &(impl LineOfSight + ?Sized),
    ) -> f32 {
        let brightest = || {
            body.with_sight_points(|points| {
                points
                    .iter()
                    .map(|&point| self.environment.brightness(walls, point))
                    .fold(0.0, f32::max)
            })
        };
        self.shared.brightness.get(index).map_or(1.0, |known| *known.get_or_init(brightest))
    }

    fn find_beams(&mut self, walls: &(impl LineOfSight + ?Sized)) {
        let (Shared { beams, beams_nearby, .. }, walls) =
            (&mut self.shared, self.environment.with_walls(walls));
        beams.clear();
        beams.extend(
            self.environment
                .lights
                .all()
                .iter()
                .filter_map(|(number, light)| Some((*number, light.team?, light.glints(&walls)?))),
        );
        beams_nearby.rebuild(
            beams.iter().map(|(_, _, [spot, middle, _])| (*middle, middle.distance(*spot))),
        );
    }

    fn spread_stimuli(&mut self, bodies: &Bodies) {
        let keenest = f32::from_bits(*self.shared.keenest.get_mut());
        let Shared { sounds, stimuli_nearby, .. } = &mut self.shared;
        sounds.resize_with(sounds.len().max(self.stimuli.len()), Sound::default);
        let position_of = |id| bodies.get(id).map_or(Vec3::NAN, |body| body.pose.position);
        for (stimulus, sound) in self.stimuli.iter().zip(sounds) {
            if let Kind::Noise { loudness } = stimulus.kind {
                sound.spread(stimulus.position, loudness, &self.environment.rooms, keenest);
            }
        }
        stimuli_nearby.rebuild(self.stimuli.iter().map(|stimulus| match stimulus.kind {
            Kind::Noise { loudness } => (stimulus.position, loudness / keenest),
            Kind::Damage { victim } => (position_of(victim), 0.0),
            Kind::Report { reporter, range } => (position_of(reporter), range),
        }));
    }
}
