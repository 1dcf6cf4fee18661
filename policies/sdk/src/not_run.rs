//! Why a rule could not run.

use crate::{Coverage, Kind};

/// Returning it says "not checked", where no findings would say "all clear".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotRun {
    /// As reports spell it. Test it with [`NotRun::is`].
    pub code: &'static str,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotRunCode {
    NotServed,
    NotCollected,
    Refused,
    Partial,
    NotApplicable,
    NeedsSetting,
    Failed,
}

impl NotRunCode {
    fn as_str(self) -> &'static str {
        match self {
            Self::NotServed => "not-served",
            Self::NotCollected => "not-collected",
            Self::Refused => "refused",
            Self::Partial => "partial",
            Self::NotApplicable => "not-applicable",
            Self::NeedsSetting => "needs-setting",
            Self::Failed => "policy-failed",
        }
    }
}

impl NotRun {
    /// The rule means nothing on this kind of cluster.
    pub fn not_applicable(reason: impl Into<String>) -> Self {
        Self::new(NotRunCode::NotApplicable, reason)
    }

    /// The rule rests on something being absent, and the input may not be whole.
    pub fn partial(reason: impl Into<String>) -> Self {
        Self::new(NotRunCode::Partial, reason)
    }

    /// The user can supply what is missing; the reason should show how.
    pub fn needs_setting(reason: impl Into<String>) -> Self {
        Self::new(NotRunCode::NeedsSetting, reason)
    }

    /// The rule itself is at fault. The run is incomplete, and the policy's other rules still report.
    pub fn failed(reason: impl Into<String>) -> Self {
        Self::new(NotRunCode::Failed, reason)
    }

    /// What a kind's coverage means for a rule that cannot do without it; none if it was read.
    pub fn lacking(kind: Kind, coverage: Coverage) -> Option<Self> {
        let (code, reason) = match coverage {
            Coverage::Whole | Coverage::Partial => return None,
            Coverage::NotServed => (
                NotRunCode::NotServed,
                format!("the cluster does not serve the kind {}", kind.title()),
            ),
            Coverage::NotCollected => (
                NotRunCode::NotCollected,
                format!("the input holds no {}", kind.title()),
            ),
            Coverage::Refused => (
                NotRunCode::Refused,
                format!("{} could not be read", kind.plural),
            ),
        };
        Some(Self::new(code, reason))
    }

    pub fn is(&self, code: NotRunCode) -> bool {
        self.code == code.as_str()
    }

    fn new(code: NotRunCode, reason: impl Into<String>) -> Self {
        Self {
            code: code.as_str(),
            reason: reason.into(),
        }
    }
}
