//! One object of any kind.

use crate::{Json, ObjectRef};

/// An object, cut down to the fields that the policy's needs name. Any other field reads as null.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object(Json);

impl Object {
    pub fn new(json: Json) -> Self {
        Self(json)
    }

    /// The value at a path such as `spec.taints` or `metadata.labels[kubernetes.io/os]`.
    pub fn get(self, path: &str) -> Json {
        self.0.get(path)
    }

    pub fn kind(self) -> &'static str {
        self.0.key("kind").text().unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        self.metadata("name").text().unwrap_or_default()
    }

    pub fn namespace(self) -> Option<&'static str> {
        self.metadata("namespace").text()
    }

    pub fn label(self, key: &str) -> Option<&'static str> {
        self.metadata("labels").key(key).text()
    }

    pub fn annotation(self, key: &str) -> Option<&'static str> {
        self.metadata("annotations").key(key).text()
    }

    /// The file that the object was read from; none for an object of a live cluster.
    pub fn file(self) -> Option<&'static str> {
        self.0.key("_origin").key("file").text()
    }

    fn metadata(self, key: &str) -> Json {
        self.0.key("metadata").key(key)
    }
}

impl From<Object> for ObjectRef {
    fn from(object: Object) -> Self {
        Self {
            api_version: object.0.key("apiVersion").text().unwrap_or_default().into(),
            kind: object.kind().into(),
            namespace: object.namespace().map(Into::into),
            name: object.name().into(),
        }
    }
}
