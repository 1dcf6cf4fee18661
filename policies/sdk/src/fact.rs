//! Facts about objects.

use crate::{ObjectRef, interface};

/// Something known about an object. State none where the answer is unknown.
#[derive(Clone, Debug)]
pub struct Fact(pub(crate) interface::Fact);

impl Fact {
    pub fn new(
        object: impl Into<ObjectRef>,
        key: &str,
        value: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self(interface::Fact {
            value: Some(value.into()),
            ..Self::none(object, key, reason).0
        })
    }

    /// It is known that there is none, as for a node in no pool.
    pub fn none(object: impl Into<ObjectRef>, key: &str, reason: impl Into<String>) -> Self {
        Self(interface::Fact {
            object: object.into(),
            key: key.into(),
            value: None,
            reason: reason.into(),
        })
    }
}
