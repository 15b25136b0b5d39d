#![cfg_attr(feature = "ron", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "ron"), doc = "Behaviour trees and a typed blackboard.")]

mod actor;
mod blackboard;
mod bodies;
mod curve;
#[cfg(feature = "ron")]
mod definition;
mod draw;
#[doc(hidden)]
pub mod internal;
mod name;
mod problem;
mod random;
mod rooms;
#[cfg(feature = "stored")]
mod stored;
mod tag;
mod team;
#[cfg(feature = "proptest")]
pub mod testing;
mod tree;
mod world;

pub use actor::{ActorId, Place, Pose};
pub use blackboard::{
    Blackboard, Group, Input, InputType, Key, KeyError, KeyType, Keys, Kind, Text, Value,
};
pub use bodies::{Bodies, Body, Presence};
pub use curve::Curve;
#[cfg(feature = "ron")]
pub use definition::Source;
pub use draw::{Draw, Drawing, Ink, Shape};
pub use glam::{self, Quat, Vec3};
pub use problem::{LoadError, Location, Problem};
pub use random::Random;
pub use rooms::{Door, Portal, PortalId, Room, RoomId, Rooms, ZoneId};
#[cfg(feature = "stored")]
pub use stored::{Format, FormatError};
pub use tag::{Tag, Tags};
pub use team::{Attitude, Team, Teams};
#[cfg(feature = "ron")]
pub use tree::Vocabulary;
pub use tree::{
    Abort, Brain, Check, Choice, Comparison, Condition, Consideration, Context, Cooldown, Ending,
    Facts, Finish, Interruption, Learner, Mailbox, Next, Node, NodeReport, Outcome, Policy, QTable,
    Request, Restored, SavedBrain, SavedMailbox, State, Status, SubtreeError, Task, Ticket, Trace,
    Tree,
};
pub use world::{Ground, LineOfSight, OpenSpace};
