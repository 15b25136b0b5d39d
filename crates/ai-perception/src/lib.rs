#![cfg_attr(feature = "ron", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "ron"), doc = "Senses, awareness and memory.")]

mod awareness;
mod blocker;
mod budget;
mod environment;
mod eye;
mod glow;
mod hearing;
mod light;
mod memory;
mod observer;
mod pass;
mod percept;
mod perception;
mod profile;
mod registry;
mod sight;
mod smell;
mod stimulus;
#[cfg(feature = "proptest")]
pub mod testing;

pub use ai_core::{
    ActorId, Attitude, Bodies, Body, LineOfSight, LoadError, OpenSpace, Pose, Presence, Rooms, Tag,
    Team, Teams,
};
pub use awareness::{Alertness, Awareness};
pub use blocker::Blocker;
pub use environment::Environment;
pub use glam::{self, Vec3};
pub use hearing::Hearing;
pub use light::{Beam, Light};
pub use memory::{LongTerm, Memory};
pub use observer::{Mind, Observer};
pub use pass::Pass;
pub use percept::{Change, Event, Impression, Percept, Sense, Subject};
pub use perception::{CustomSense, Perception};
pub use profile::{Profile, Senses};
pub use sight::{Sight, SightZone, View};
pub use smell::Smell;
pub use stimulus::Stimulus;
