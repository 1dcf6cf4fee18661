//! Why a run is incomplete.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemCode {
    /// The user may not read something.
    Refused,
    /// A list failed, or a file is broken.
    Unreadable,
    /// Something in the input may hold a needed kind, and was not opened.
    Unexamined,
    /// The input has two versions of one object, and nothing says which holds.
    Conflict,
    PolicyFailed,
    /// Something that `--require` names did not run.
    RequiredNotRun,
    NothingChecked,
    /// `oc` would refuse a step of a script, so the later ones were not played.
    StepRefused,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub code: ProblemCode,
    pub message: String,
}

impl Problem {
    pub fn new(code: ProblemCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    pub fn policy_failed(policy: &str, error: &anyhow::Error) -> Self {
        Self::new(
            ProblemCode::PolicyFailed,
            format!("policy {policy} was stopped: {error:#}"),
        )
    }

    /// Whether `--allow-incomplete` lets a run pass in spite of it.
    pub fn is_allowable(&self) -> bool {
        !matches!(
            self.code,
            ProblemCode::RequiredNotRun | ProblemCode::NothingChecked | ProblemCode::StepRefused
        )
    }
}
