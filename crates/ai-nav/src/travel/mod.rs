//! Moving bodies: following paths, steering, and keeping out of each other's way.

mod avoidance;
mod corridor;
mod crowd;
mod gait;
mod intent;
mod limits;
mod navigator;
mod prefetch;
mod progress;
pub mod steering;
mod stride;

pub use avoidance::Avoidance;
pub use crowd::{Crowd, CrowdMember};
pub use gait::Gait;
pub use intent::Intent;
pub use navigator::Navigator;
pub use progress::{Failure, Passage, Progress};
