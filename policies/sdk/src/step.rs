//! What `effects` is told of a step, besides the two clusters.

use crate::{Json, ObjectRef, interface};

pub use crate::interface::Foreseen;

/// Something that happens to a cluster and is no edit of an object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Operation {
    /// Such as `drain`, `outage` or `upgrade`.
    pub name: String,
    pub targets: Vec<ObjectRef>,
    /// The command's flags, by their long names.
    pub options: Json,
}

impl Operation {
    /// The name of `oc delete --cascade=orphan`. Its targets are deleted in the same step, and what they own stays.
    pub const ORPHANING: &str = "orphaning";

    /// Whether later steps build on this one. A policy should then react with the state that it leaves behind.
    pub fn is_carried_out(&self) -> bool {
        self.options.key("carry-out").bool() == Some(true)
    }
}

#[derive(Default)]
pub(crate) struct Step {
    pub changes: Vec<interface::Change>,
    pub operation: Option<Operation>,
    pub foreseen: Vec<Foreseen>,
}

impl Step {
    pub fn new(
        changes: Vec<interface::Change>,
        operation: Option<interface::Operation>,
        foreseen: Vec<Foreseen>,
    ) -> Result<Self, String> {
        let operation = match operation {
            Some(interface::Operation {
                name,
                targets,
                options,
            }) => Some(Operation {
                name,
                targets,
                options: Json::parse(options)?,
            }),
            None => None,
        };
        Ok(Self {
            changes,
            operation,
            foreseen,
        })
    }
}
