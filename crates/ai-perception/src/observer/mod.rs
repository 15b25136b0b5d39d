//! One observer: its state, and what can be read from it.

mod feel;
mod look;

use ai_core::internal::prefetch;
use ai_core::{
    ActorId, Attitude, Bodies, Body, Draw, Ink, LineOfSight, Pose, Shape, Tag, Tags, Team,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::look::Pair;
use crate::eye::{Eye, Grip};
use crate::light::{fan, farthest_clear};
use crate::memory::Percepts;
use crate::{Event, Impression, Percept, Perception, Profile, Senses, Subject};

/// Someone who senses and remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observer {
    /// The body that it looks out from.
    pub id: ActorId,
    /// While this is set it costs next to nothing: it takes in only noises, blows and reports, and
    /// catches up on the time in its next full update.
    pub is_dozing: bool,
    /// All that changes as it senses, which is what a save needs.
    pub mind: Mind,
    senses: Senses,
}

/// An [`Observer`]'s state, without its senses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mind {
    /// The seconds that it has dozed through.
    owed: f32,
    percepts: Percepts,
    /// What is in its zones of sight, in order of subject.
    pairs: Vec<Pair>,
    /// Noises that it has yet to react to, and when it will.
    pending: thin_vec::ThinVec<(f64, Impression, Attitude, Tags)>,
}

/// One observer's circumstances in one update.
struct Moment<'a> {
    perception: &'a Perception,
    bodies: &'a Bodies,
    me: &'a Body,
    own_index: usize,
    profile: &'a Profile,
    eye: Eye<'a>,
}

impl<'a> Moment<'a> {
    #[inline]
    fn new(
        id: ActorId,
        senses: &'a Senses,
        perception: &'a Perception,
        bodies: &'a Bodies,
    ) -> Option<Self> {
        let (own_index, profile) = (bodies.index_of(id)?, senses.profile());
        let me = &bodies.all()[own_index];
        Some(Self {
            perception,
            bodies,
            me,
            own_index,
            profile,
            eye: Eye::new(me.pose, profile.eye, senses.optics()),
        })
    }

    /// The team rule: how it regards `team`, if it takes notice of such.
    #[inline]
    fn regard(&self, team: Team) -> Option<Attitude> {
        Some(self.perception.teams.attitude(self.me.presence.team, team))
            .filter(|attitude| self.profile.notices.contains(attitude))
    }

    /// How it regards `subject`, and that one's tags, if it takes notice of it.
    fn identify(&self, subject: Subject) -> Option<(Attitude, &'a [Tag])> {
        match subject {
            Subject::Actor(id) if id == self.me.id => None,
            Subject::Actor(id) if let Some(body) = self.bodies.get(id) => {
                Some((self.regard(body.presence.team)?, &body.presence.tags))
            }
            _ => Some((self.regard(Team::NEUTRAL)?, &[])),
        }
    }
}

impl Observer {
    /// One that knows nothing yet.
    pub fn new(id: ActorId, senses: &Senses) -> Self {
        Self { id, is_dozing: false, senses: senses.clone(), mind: Mind::default() }
    }

    /// Its senses.
    pub fn senses(&self) -> &Senses {
        &self.senses
    }

    /// Gives it other senses. It keeps its memory.
    pub fn set_senses(&mut self, senses: &Senses) {
        self.senses = senses.clone();
    }

    /// All that it senses or remembers, in order of subject.
    #[inline]
    pub fn percepts(&self) -> &[Percept] {
        &self.mind.percepts.all
    }

    /// What it senses or remembers of one thing.
    pub fn percept(&self, subject: impl Into<Subject>) -> Option<&Percept> {
        self.mind.percepts.get(subject.into())
    }

    /// Whether it has this actor in sight.
    pub fn sees(&self, actor: ActorId) -> bool {
        self.percept(actor).is_some_and(Percept::is_seen)
    }

    /// Whether, standing at `pose`, it has a point in one of its zones of sight. Walls play no part.
    pub fn covers(&self, pose: Pose, point: Vec3) -> bool {
        let eye = Eye::new(pose, self.senses.profile().eye, self.senses.optics());
        eye.covers(&[point], Grip::Loose) != 0
    }

    /// What it senses or remembers that has this tag.
    pub fn tagged(&self, tag: Tag) -> impl Iterator<Item = &Percept> {
        self.percepts().iter().filter(move |percept| percept.tags.contains(&tag))
    }

    /// What changed in the last update.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.mind.percepts.events
    }

    /// Drops something from memory, such as food that it has eaten. No event is raised.
    pub fn forget(&mut self, subject: impl Into<Subject>) {
        let subject = subject.into();
        self.mind.lose_sight_of(subject);
        if let Ok(index) = self.mind.percepts.find(subject) {
            self.mind.percepts.all.remove(index);
        }
    }

    /// Draws its zones of sight from `pose`, as far as the walls, and where it last knew of things.
    pub fn draw(&self, pose: Pose, walls: &impl LineOfSight, draw: &mut impl Draw) {
        let profile = self.senses.profile();
        let eye = pose.position + pose.rotation * profile.eye;
        for zone in profile.sight.iter().flat_map(|sight| &sight.zones) {
            let outline = fan(walls, eye, pose.forward() * zone.range, zone.horizontal);
            draw.draw(Shape::Area(&outline), Ink::Sight);
        }
        for percept in self.percepts().iter().filter(|percept| !percept.is_seen()) {
            draw.draw(Shape::Dot(percept.position), Ink::LastKnown);
        }
    }

    /// Asks for what it keeps out of line.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.mind.pairs.as_slice());
        prefetch(self.percepts());
    }

    pub(crate) fn perceive(
        &mut self,
        perception: &Perception,
        bodies: &Bodies,
        walls: &(impl LineOfSight + ?Sized),
        seconds: f32,
    ) {
        let (profile, solid) = (self.senses.profile(), perception.environment.with_walls(walls));
        self.mind.owed += seconds;
        if self.is_dozing {
            self.mind.percepts.events.clear();
            let is_quiet = perception.stimuli.is_empty() && self.mind.pending.is_empty();
            if !is_quiet
                && let Some(moment) = Moment::new(self.id, &self.senses, perception, bodies)
            {
                self.mind.listen(&moment, &solid);
            }
            return;
        }
        let seconds = std::mem::take(&mut self.mind.owed);
        self.mind.percepts.events.clear();
        if let Some(moment) = Moment::new(self.id, &self.senses, perception, bodies) {
            self.mind.look(&moment, walls);
            self.mind.feel(&moment, &solid);
        }
        self.mind.percepts.settle(profile, seconds, perception.now(), |percept| {
            const WAIST: Vec3 = Vec3::Y;
            let from = percept.position + WAIST;
            (profile.prediction > 0.0).then(|| {
                farthest_clear(&solid, from, from + percept.velocity * profile.prediction) - WAIST
            })
        });
    }
}
