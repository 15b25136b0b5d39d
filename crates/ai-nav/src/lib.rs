#![doc = include_str!("../README.md")]

mod bake;
mod features;
mod filter;
mod handmade;
mod mesh;
mod path;
mod places;
mod plane;
mod scan;
#[cfg(feature = "proptest")]
pub mod testing;
mod travel;

pub use ai_core::{
    Door, FormatError, Ground, LineOfSight, Pose, Random, RoomId, Rooms, Tag, ZoneId,
};
pub use bake::{Bake, BakeError, Baker, Walker};
pub use features::{BadFeature, Feature, Link, SavedFeatures, Volume};
pub use filter::Filter;
pub use glam::{self, Vec3};
pub use mesh::{Hit, NavMesh, Spot};
pub use path::{Crossing, OffMesh, Path, PathQueue, Pathfinder};
pub use places::{Patrol, PatrolOrder, Waypoints};
pub use travel::{
    Avoidance, Crowd, CrowdMember, Failure, Gait, Intent, Navigator, Passage, Progress, steering,
};
