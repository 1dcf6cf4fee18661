//! Facts about objects.

use crate::{NotRun, ObjectRef, interface};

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

    /// For an [explanation](crate::Policy::explains), whose reader should learn what the input lacks.
    pub fn unknown(object: impl Into<ObjectRef>, key: &str, why: NotRun) -> Self {
        Self::new(object, key, "not known", why.reason)
    }

    /// The items joined by commas, or none if there are no items.
    pub fn listing(
        object: impl Into<ObjectRef>,
        key: &str,
        items: impl IntoIterator<Item = impl ToString>,
        reason: impl Into<String>,
    ) -> Self {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        match items.is_empty() {
            true => Self::none(object, key, reason),
            false => Self::new(object, key, items.join(","), reason),
        }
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
