//! Where policies come from, and how the user's flags and configuration apply to them.

pub mod folder;
pub mod installed;
pub mod load;
pub mod registry;
pub mod trust;

mod code;
mod configure;
mod permission;

pub use code::{Code, Form};
pub use configure::{PolicyFlags, configure, load_catalog};
pub use permission::warn_beyond_grants;
