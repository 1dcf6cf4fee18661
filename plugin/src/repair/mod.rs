//! Sends the writes of a plan, keeps their journal, and takes them back.

pub mod commands;
pub mod history;
pub mod journal;
pub mod undo;

mod json_patch;
mod lock;
mod premises;
mod write;

pub use lock::Lock;
pub use write::{Writer, Written};
