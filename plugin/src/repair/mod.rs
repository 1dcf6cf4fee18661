//! Sends the writes of a plan, keeps their journal, and takes them back.

pub mod commands;
pub mod journal;
pub mod undo;

mod write;

pub use write::Writer;
