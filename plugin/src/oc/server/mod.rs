//! What the API server makes of a write: how it merges, what it fills in, and what it refuses.

pub mod json_patch;
pub mod ownership;
pub mod server_side;
pub mod strategic;

mod defaults;
mod quantity;
mod shape;
mod validate;

pub use defaults::{as_stored, as_updated};
pub use shape::{Api, Shape};
pub use validate::{Immutable, validate, validate_label_types};
