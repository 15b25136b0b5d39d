//! Trails of scent.

use ai_core::internal::Nearby;
use ai_core::{ActorId, Bodies};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::profile::Faults;

/// Seconds between the marks of a trail.
const INTERVAL: f64 = 0.25;

/// The settings of smell. It finds the freshest part of a trail in range, so going to that again
/// and again leads along the trail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Smell {
    /// How far from a trail it picks it up, in metres.
    pub range: f32,
    /// The least freshness that it picks up. A trail fades from 1 to 0.
    pub threshold: f32,
}

impl Default for Smell {
    fn default() -> Self {
        Self { range: 3.0, threshold: 0.1 }
    }
}

impl Smell {
    pub(crate) fn check(&self, faults: &mut Faults) {
        faults.positive("smell.range", self.range);
        faults.within("smell.threshold", self.threshold, 0.0..=1.0);
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub source: ActorId,
    pub position: Vec3,
    left_at: f64,
    lasts: f32,
}

impl Mark {
    pub fn freshness(&self, now: f64) -> f32 {
        1.0 - (now - self.left_at) as f32 / self.lasts
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trails {
    marks: Vec<Mark>,
    next_marks_at: f64,
    #[serde(skip)]
    nearby: Option<Nearby>,
}

impl Trails {
    pub fn update(&mut self, now: f64, bodies: &Bodies) {
        /// No trail outlasts this many seconds, which bounds the marks of one actor.
        const LONGEST: f32 = 600.0;
        let is_due = now >= self.next_marks_at;
        if is_due {
            self.next_marks_at = now + INTERVAL;
            self.marks.retain(|mark| mark.freshness(now) > 0.0);
            self.marks.extend(bodies.all().iter().filter(|body| body.presence.scent > 0.0).map(
                |body| Mark {
                    source: body.id,
                    position: body.pose.position,
                    left_at: now,
                    lasts: body.presence.scent.min(LONGEST),
                },
            ));
        }
        if is_due || self.nearby.is_none() {
            self.nearby
                .get_or_insert_default()
                .rebuild(self.marks.iter().map(|mark| (mark.position, 0.0)));
        }
    }

    pub fn each_near(&self, point: Vec3, radius: f32, mut visit: impl FnMut(&Mark)) {
        self.nearby
            .iter()
            .for_each(|nearby| nearby.each(point, radius, |index| visit(&self.marks[index])));
    }
}
