//! Where policies come from, and how the user's flags and configuration apply to them.

pub mod installed;
pub mod load;
pub mod registry;

mod code;
mod configure;

pub use code::Code;
pub use configure::{PolicyFlags, configure, load_catalog};
