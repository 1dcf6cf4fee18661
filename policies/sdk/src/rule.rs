//! A rule, and what it reads.

use crate::{Cluster, Finding, Need, NotRun, Severity};
use std::ops::Deref;
use std::sync::Arc;

/// What a rule found, or why it could not look.
pub type Verdict = Result<Vec<Finding>, NotRun>;

#[derive(Clone, Copy)]
pub struct Rule {
    /// Lower-case letters, digits and dashes. Users see it as `POLICY/ID`.
    pub id: &'static str,
    pub severity: Severity,
    /// One line.
    pub summary: &'static str,
    /// Markdown, printed by `explain`.
    pub documentation: &'static str,
    pub check: fn(&Cluster) -> Verdict,
}

impl Rule {
    /// Declares all that the rule reads and patches.
    pub const fn needing(self, needs: fn() -> Vec<Need>) -> RuleWithNeeds {
        RuleWithNeeds { rule: self, needs }
    }
}

/// A rule that declares its own needs, for [`Policy::rules_with_needs`](crate::Policy).
#[derive(Clone, Copy)]
pub struct RuleWithNeeds {
    rule: Rule,
    needs: fn() -> Vec<Need>,
}

impl RuleWithNeeds {
    pub(crate) fn needs(&self) -> impl Iterator<Item = Need> {
        let needs = (self.needs)().into_iter();
        needs.map(|need| need.for_rules(&[self.id]))
    }
}

impl Deref for RuleWithNeeds {
    type Target = Rule;

    fn deref(&self) -> &Rule {
        &self.rule
    }
}

/// A rule that is made as the policy loads, as from a definition. Its fields are those of a [`Rule`].
#[derive(Clone)]
pub struct DefinedRule {
    pub id: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    pub documentation: &'static str,
    pub check: Arc<dyn Fn(&Cluster) -> Examination + Send + Sync>,
}

impl From<Rule> for DefinedRule {
    fn from(rule: Rule) -> Self {
        Self {
            id: rule.id,
            severity: rule.severity,
            summary: rule.summary,
            documentation: rule.documentation,
            check: Arc::new(move |cluster| (rule.check)(cluster).into()),
        }
    }
}

/// Unlike a [`Verdict`], it can hold findings about some objects although others were not examined.
#[derive(Default)]
pub struct Examination {
    pub findings: Vec<Finding>,
    /// Why not all objects were examined.
    pub not_run: Option<NotRun>,
}

impl From<Verdict> for Examination {
    fn from(verdict: Verdict) -> Self {
        Self {
            not_run: verdict.as_ref().err().cloned(),
            findings: verdict.unwrap_or_default(),
        }
    }
}
