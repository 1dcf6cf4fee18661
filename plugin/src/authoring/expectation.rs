//! A case's `expected.yaml`: the settings to run with, and what the policy should find.

use crate::API_VERSION;
use crate::config;
use crate::source::files;
use anyhow::{Context, Result};
use noderoles_engine::evaluate::Assessment;
use noderoles_engine::model::{Finding, Grade, Severity, short_rule_id};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Expectation {
    api_version: String,
    kind: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Value>,
    findings: Vec<ExpectedFinding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_run: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ExpectedFinding {
    rule: String,
    object: String,
    severity: Severity,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fix: Option<Grade>,
}

impl Expectation {
    /// A case that has no such file yet expects nothing.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self {
                api_version: API_VERSION.into(),
                kind: "PolicyTest".into(),
                ..Self::default()
            });
        }
        let text = files::read_stored_text(path)?;
        let mut expectation: Self = config::parse_yaml(&text, path)?;
        config::warn_of_repeated_keys(&text, path);
        config::require_version(&expectation.api_version)
            .with_context(|| path.display().to_string())?;
        expectation.findings.sort();
        expectation.not_run.sort();
        Ok(expectation)
    }

    /// The same case, expecting what was found.
    pub fn updated_to(&self, assessment: &Assessment) -> Self {
        let mut findings: Vec<_> = assessment
            .findings
            .iter()
            .map(ExpectedFinding::of)
            .collect();
        findings.sort();
        let not_run = assessment
            .not_run
            .iter()
            .map(|skipped| short_rule_id(&skipped.rule).into());
        Self {
            findings,
            not_run: not_run.collect(),
            ..self.clone()
        }
    }
}

impl ExpectedFinding {
    fn of(finding: &Finding) -> Self {
        Self {
            rule: short_rule_id(&finding.rule).into(),
            object: finding.object.to_string(),
            severity: finding.severity,
            message: finding.message.clone(),
            fix: finding.fix.as_ref().map(|fix| fix.grade),
        }
    }
}
