//! What an `oc` command would do to the objects of a snapshot. Nothing here runs `oc`.

mod action;
mod command;
mod drain;
mod kinds;
mod manifests;
mod merge;
mod targets;

pub use action::PatchType;
pub use command::{MetadataMap, OcCommand, Operands, is_node_kind};
pub use drain::DrainFlags;
pub use kinds::find_resource;
pub use manifests::Manifests;
pub use targets::{FileFlags, TargetFlags, Targets};
