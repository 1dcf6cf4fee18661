//! Stage 6: plans repairs, proves them, applies them, and takes them back.

pub mod commands;
pub mod journal;
mod plan;
mod proof;
mod step;
pub mod undo;
mod write;

pub use plan::{Choice, Plan, PlannedFix, Status};
pub use step::{Step, Writes};
pub use write::Writer;
