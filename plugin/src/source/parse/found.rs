//! What one file, or one page of a list, held.

use super::Kustomization;
use crate::source::entry::Entry;
use jiff::Timestamp;
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::ObjectRef;
use noderoles_yaml::RepeatedKey;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Found {
    pub entries: Vec<Entry>,
    /// The needed kinds of which there was an object or a list, even an empty one.
    pub kinds: BTreeSet<String>,
    /// The objects whose kinds are not needed.
    pub unwanted: Vec<ObjectRef>,
    /// Of the manifests that are not kept, to tell whether they change.
    pub digests: Vec<(ObjectRef, String)>,
    /// Every document that is not in a list, needed or not.
    pub documents: Vec<ObjectRef>,
    /// The last list.
    pub list: Option<ListHeader>,
    /// What may hold a needed kind, and was not opened.
    pub unexamined: Vec<Unexamined>,
    /// What was left out because it says nothing about a cluster, each with its line and the reason.
    pub passed_over: Vec<(usize, &'static str)>,
    /// Signs that the file lacks objects that it should have, each with its line.
    pub gaps: Vec<(usize, String)>,
    /// The line and the cause of the first error that `oc` printed among the documents.
    pub client_failure: Option<(usize, String)>,
    /// Some document is neither a mapping nor a list, as a page of prose is.
    pub has_bare_text: bool,
    pub repeated_keys: Vec<RepeatedKey>,
    pub kustomization: Option<Kustomization>,
    /// In an Insights archive, the latest moment that the file tells of.
    pub latest_time: Option<Timestamp>,
}

pub struct ListHeader {
    pub kind: String,
    /// Whether it has the field, even if that is empty.
    pub has_items: bool,
    /// Asks the API server for the next page.
    pub continue_token: Option<String>,
}

impl Found {
    /// Whether it was nothing of Kubernetes at all.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
            && self.unwanted.is_empty()
            && self.documents.is_empty()
            && self.list.is_none()
            && self.unexamined.is_empty()
            && self.gaps.is_empty()
            && self.kustomization.is_none()
    }

    /// Takes in a later piece of the same file.
    pub(super) fn extend(&mut self, later: Self) {
        self.entries.extend(later.entries);
        self.kinds.extend(later.kinds);
        self.unwanted.extend(later.unwanted);
        self.digests.extend(later.digests);
        self.documents.extend(later.documents);
        self.list = later.list.or(self.list.take());
        self.unexamined.extend(later.unexamined);
        self.passed_over.extend(later.passed_over);
        self.gaps.extend(later.gaps);
        self.client_failure = self.client_failure.take().or(later.client_failure);
        self.has_bare_text |= later.has_bare_text;
        self.repeated_keys.extend(later.repeated_keys);
        self.kustomization = later.kustomization.or(self.kustomization.take());
        self.latest_time = self.latest_time.max(later.latest_time);
    }
}
