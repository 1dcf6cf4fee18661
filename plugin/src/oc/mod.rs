//! What an `oc` command would do to the objects of a snapshot. Nothing here runs `oc`.

mod action;
mod base;
mod client_side;
mod command;
mod drain;
mod files;
mod flags;
mod kinds;
mod manifests;
mod namespaces;
mod run;
mod server;
mod submission;
mod taints;
mod targets;
mod verb;

pub use base::annotation_against_pruning;
pub use command::OcCommand;
pub use files::Workspace;
pub use kinds::find_resource;
pub use manifests::{Manifests, is_api_object};
pub use namespaces::Namespaces;
pub use run::{NoMatch, Outcome, Refusal, Run, Unforeseeable};
pub use targets::{TargetFlags, Targets};
pub use verb::Verb;
