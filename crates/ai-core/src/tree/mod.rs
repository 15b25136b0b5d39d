//! Behaviour trees.
//!
//! A [`Node`] is what an author builds, or what `load` makes of RON. `compile` checks it and lays it
//! out flat as a [`Tree`], which any number of agents share. A [`Brain`] is one agent's state, and
//! `run` advances it.

mod brain;
mod choice;
mod compile;
mod condition;
mod flat;
mod journal;
mod learning;
mod ledger;
#[cfg(feature = "ron")]
mod load;
mod mailbox;
mod node;
mod op;
mod request;
mod run;
mod save;
mod states;
mod task;

pub use brain::{Brain, SubtreeError};
pub use choice::{Choice, Consideration};
pub use condition::{Check, Comparison, Condition, Facts};
pub use flat::Tree;
pub use journal::{Interruption, NodeReport};
pub use learning::{Learner, QTable};
#[cfg(feature = "ron")]
pub use load::Vocabulary;
pub use mailbox::{Mailbox, SavedMailbox};
pub use node::Node;
pub use op::{Abort, Cooldown, Finish, Policy};
pub use request::{Request, Ticket};
pub use save::{Restored, SavedBrain};
pub use states::{Next, State};
pub use task::{Context, Ending, Outcome, Status, Task, Trace};

/// A type's name without its module or parameters.
fn short_name<T>() -> &'static str {
    let full = std::any::type_name::<T>();
    let path = full.split('<').next().unwrap_or(full);
    path.rsplit("::").next().unwrap_or(path)
}
