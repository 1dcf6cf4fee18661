//! Tools for the authors of policies.

mod build;
mod cases;
mod expectation;
mod scaffold;

pub use build::{TARGET, build};
pub use cases::test;
pub use scaffold::scaffold;
