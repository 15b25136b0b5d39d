#![cfg_attr(feature = "ron", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "ron"), doc = "Environment queries and influence maps.")]

mod bindings;
mod claims;
mod generator;
mod influence;
mod measure;
mod name;
mod query;
mod run;
mod test;
#[cfg(feature = "proptest")]
pub mod testing;
mod world;

pub use ai_core::{ActorId, Curve, Ground, LineOfSight, LoadError, OpenSpace, Pose, Tag};
pub use bindings::{Bindings, Item};
pub use claims::Claims;
pub use generator::Generator;
pub use glam::{self, Vec3};
pub use influence::{InfluenceMap, MapError};
pub use measure::{Direction, Measure};
pub use name::{Name, Number};
pub use query::{Attempt, Definition, Pick, Query, QueryError, Scaling};
pub use run::{Run, Verdict, Work};
pub use test::{Combine, Keep, Needs, Score, Test};
pub use world::World;
