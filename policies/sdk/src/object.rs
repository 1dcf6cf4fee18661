//! One object of any kind.

use crate::json::segments;
use crate::{Json, Labels, ObjectRef, text};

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

    pub fn labels(self) -> Labels {
        Labels::new(self.metadata("labels"))
    }

    pub fn label(self, key: &str) -> Option<&'static str> {
        self.labels().get(key)
    }

    pub fn annotation(self, key: &str) -> Option<&'static str> {
        self.metadata("annotations").key(key).text()
    }

    /// The file that the object was read from; none for an object of a live cluster.
    pub fn file(self) -> Option<&'static str> {
        self.0.key("_origin").key("file").text()
    }

    /// Whether a file states only some of the object, as a patch does. What a part states holds,
    /// but it is no evidence that anything is absent.
    pub fn is_part(self) -> bool {
        self.0.key("_origin").key("part") == Json::Bool(true)
    }

    /// Whether the value at a path is unknown: a part leaves it out, or it [is templated](Self::is_templated).
    pub fn leaves_open(self, path: &str) -> bool {
        self.is_templated(path) || (self.is_part() && self.get(path).is_null())
    }

    /// The text at a path, unless it is empty or [a placeholder](Self::trusted).
    pub fn known(self, path: &str) -> Option<&'static str> {
        self.trusted(self.get(path))
    }

    /// The text of one of this object's values, unless it is empty or a placeholder. Only files hold placeholders: on
    /// a live cluster, `<zone>` is a mistake that was applied.
    pub fn trusted(self, value: Json) -> Option<&'static str> {
        value
            .text()
            .filter(|text| !text.is_empty())
            .filter(|text| !self.is_placeholder(text))
    }

    fn is_placeholder(self, text: &str) -> bool {
        if text::is_placeholder(text) {
            return self.file().is_some();
        }
        // A cluster accepts such a word, so in a dump it is the real value.
        is_stand_in(text) && self.file().is_some() && self.metadata("uid").is_null()
    }

    /// Whether a file has a placeholder anywhere at or below this path.
    pub fn is_templated(self, path: &str) -> bool {
        self.file().is_some() && holds_placeholder(self.get(path))
    }

    /// The item of `status.conditions` that has this type.
    pub fn condition(self, of_type: &str) -> Option<Json> {
        self.get("status.conditions")
            .items()
            .iter()
            .copied()
            .find(|item| item.key("type").text() == Some(of_type))
    }

    /// Seconds since the Unix epoch. Reads `metadata.creationTimestamp`.
    pub fn created(self) -> Option<i64> {
        self.metadata("creationTimestamp").time()
    }

    /// Reads `metadata.deletionTimestamp`.
    pub fn is_deleting(self) -> bool {
        !self.metadata("deletionTimestamp").is_null()
    }

    /// The digest of a field that a need [digests](crate::Need::digests), by the same path: a text,
    /// or a list for each `[*]` in the path. It is null if the field is absent. Equal values have
    /// equal digests within one run.
    pub fn digest(self, path: &str) -> Json {
        let mut digests = self.0.key("_digests").entries().iter();
        let found = digests.find(|(field, _)| segments(field).eq(segments(path)));
        found.map_or(Json::Null, |&(_, digest)| digest)
    }

    /// What the objects of a kind are sorted by.
    pub(crate) fn identity(self) -> (Option<&'static str>, &'static str) {
        let namespace = self.namespace().filter(|namespace| !namespace.is_empty());
        (namespace, self.name())
    }

    pub(crate) fn known_label(self, key: &str) -> Option<&'static str> {
        self.trusted(self.metadata("labels").key(key))
    }

    /// A stand-in with the same name and other labels, to try selectors on.
    pub(crate) fn with_labels(self, labels: Labels) -> Self {
        let metadata = vec![
            ("name", self.metadata("name")),
            ("labels", labels.to_json()),
        ];
        Self(Json::Map(
            vec![("metadata", Json::Map(metadata.leak()))].leak(),
        ))
    }

    /// Equal but for where each was read.
    pub(crate) fn is_same(self, other: Self) -> bool {
        let is_within = |ours: Json, theirs: Json| {
            ours.entries()
                .iter()
                .all(|&(key, value)| key == "_origin" || theirs.key(key) == value)
        };
        self == other || (is_within(self.0, other.0) && is_within(other.0, self.0))
    }

    fn metadata(self, key: &str) -> Json {
        self.0.key("metadata").key(key)
    }
}

/// What guides and bases write for a value that is to be filled in: `ZONE_NAME`, `%ZONE%`, `changeme`.
fn is_stand_in(text: &str) -> bool {
    const REQUESTS: [&str; 8] = [
        "change-me",
        "changeme",
        "patch-me",
        "patchme",
        "placeholder",
        "replace-me",
        "replaceme",
        "todo",
    ];
    let mut triples = text.as_bytes().windows(3);
    let is_variable_name =
        triples.any(|triple| matches!(triple, [b'A'..=b'Z', b'_', b'A'..=b'Z' | b'0'..=b'9']));
    let is_request = REQUESTS.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_variable_name || is_request || text.starts_with(['%', '_'])
}

fn holds_placeholder(value: Json) -> bool {
    match value {
        Json::Text(text) => text::is_placeholder(text),
        Json::List(items) => items.iter().copied().any(holds_placeholder),
        Json::Map(entries) => entries
            .iter()
            .any(|&(key, value)| text::is_placeholder(key) || holds_placeholder(value)),
        _ => false,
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
