//! Everything that is printed, as text for people and as data for programs.

mod check;
pub mod data;
pub mod document;
mod findings;
pub mod forecast;
pub mod grid;
pub mod junit;
mod listing;
pub mod map;
mod page;
pub mod plan;
pub mod policies;
pub mod policy_report;
pub mod sarif;
pub mod text;
pub mod undo;

pub use check::{Report, Summary};
