//! Chooses fixes, proves them on a copy of the cluster, and puts their writes in order.

mod advice;
mod blame;
mod contradictions;
mod plan;
mod proof;
mod writes;

pub use plan::{Choice, Plan, PlannedFix, Status};
pub use writes::{Premises, Write, Writes};

use crate::model::{Finding, Grade};

/// A finding with a fix, and the digest of the policy that made it.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    finding: &'a Finding,
    author: &'a str,
}

impl Candidate<'_> {
    fn claimed_grade(&self) -> Grade {
        self.finding
            .fix
            .as_ref()
            .map_or(Grade::Manual, |fix| fix.grade)
    }
}
