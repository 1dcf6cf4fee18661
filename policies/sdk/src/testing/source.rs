//! A fixture as the source that it stands for: files, or a live cluster.

use super::Fixture;
use crate::Coverage;
use jiff::Timestamp;
use noderoles_engine::snapshot::{self, Demand, Object, Query, Snapshot, supplied};

/// The API groups that every cluster serves.
const ALWAYS_SERVED: [&str; 6] = [
    "",
    "apps",
    "certificates.k8s.io",
    "node.k8s.io",
    "policy",
    "storage.k8s.io",
];

impl Fixture {
    #[doc(hidden)]
    pub fn snapshot(&self, demand: &Demand) -> Snapshot {
        let mut snapshot = self.objects.clone();
        snapshot.time = match self.time {
            Some(seconds) => Timestamp::from_second(seconds).expect("a valid time"),
            None => Timestamp::now(),
        };
        if self.is_live {
            for object in self.objects.objects() {
                snapshot.insert(Object {
                    origin: None,
                    ..object.clone()
                });
            }
        }
        for query in demand.queries() {
            snapshot.set_coverage(query.clone(), self.coverage_of(query));
        }
        snapshot
    }

    fn coverage_of(&self, query: &Query) -> snapshot::Coverage {
        let resource = &query.resource;
        let mut chosen = self.coverage.iter();
        if let Some((_, coverage)) =
            chosen.find(|(kind, _)| kind.name == resource.kind && kind.group == resource.group)
        {
            return to_engine(*coverage);
        }
        if !self.is_live {
            let has_kind = self.objects.of_kind(resource).next().is_some();
            return self.objects.coverage_in_files(query, has_kind);
        }
        match supplied::stored_as(query) {
            Some(stored) if self.serves(&stored.resource.group) => snapshot::Coverage::Whole,
            _ => snapshot::Coverage::NotServed,
        }
    }

    fn serves(&self, group: &str) -> bool {
        ALWAYS_SERVED.contains(&group)
            || self
                .objects
                .objects()
                .any(|object| object.id.group() == group)
    }
}

fn to_engine(coverage: Coverage) -> snapshot::Coverage {
    match coverage {
        Coverage::Whole => snapshot::Coverage::Whole,
        Coverage::Partial => snapshot::Coverage::Partial,
        Coverage::NotServed => snapshot::Coverage::NotServed,
        Coverage::NotCollected => snapshot::Coverage::NotCollected,
        Coverage::Refused => snapshot::Coverage::Refused,
    }
}
