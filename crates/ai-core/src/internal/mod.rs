//! What Lurker's crates share with each other. It is no part of the API, and may change in any release.

mod nearby;
mod prefetch;
mod roll;

pub use self::nearby::Nearby;
pub use self::prefetch::{prefetch, prefetch_in_array};
pub use self::roll::Roll;
pub use crate::bodies::Upright;

/// In a tree and all that it includes. A file that is named twice counts twice.
pub const MAX_INCLUDES: usize = 1024;
