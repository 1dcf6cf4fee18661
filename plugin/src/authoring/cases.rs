//! `policy test`: each folder in `tests/` holds objects, and an `expected.yaml` with what the policy should find.

use super::{TARGET, build};
use crate::config::{self, Config, Waivers};
use crate::home;
use crate::policy::load::{self, Loaded};
use crate::policy::{Catalog, Code, PolicyFlags, Provenance, Purpose};
use crate::problem::ProblemCode;
use crate::repair::{Choice, Plan, Status};
use crate::report::data;
use crate::sandbox::{Finding, Grade, Sandbox, Severity};
use crate::source::files;
use crate::terminal::{self, GREEN, RED, YELLOW, paint, plain, plain_lines};
use crate::{API_VERSION, evaluate};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const EXPECTED: &str = "expected.yaml";
/// One fix may uncover another finding, but not for ever.
const MAX_FIX_ROUNDS: usize = 5;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Expectation {
    api_version: String,
    kind: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    settings: BTreeMap<String, Value>,
    findings: Vec<Expected>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_run: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    rule: String,
    object: String,
    severity: Severity,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fix: Option<Grade>,
}

/// Says whether every case passed.
pub fn test(project: &Path, module: Option<&Path>, update: bool) -> Result<bool> {
    let tests = project.join("tests");
    let entries = tests
        .read_dir()
        .with_context(|| format!("cannot read {}", tests.display()))?;
    let mut cases: Vec<PathBuf> = entries
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.is_dir())
        .collect();
    cases.sort();
    ensure!(
        !cases.is_empty(),
        "{} holds no case: each is a folder of objects",
        tests.display()
    );
    let module = module.map_or_else(|| find_module(project), |module| Ok(module.into()))?;
    let bench = Bench {
        sandbox: Sandbox::new(None)?,
        code: Code::in_file(&module)?,
        module,
    };
    terminal::show_policy_logs();

    let mut failed = 0;
    for case in &cases {
        let name = plain(case.file_name().unwrap_or_default().display());
        terminal::print(&match bench.run(case, update)? {
            Ok(false) => format!("{} {name}\n", paint(GREEN, "ok")),
            Ok(true) => format!("{} {name}\n", paint(YELLOW, "updated")),
            Err(error) => {
                failed += 1;
                format!(
                    "{} {name}\n  {}\n",
                    paint(RED, "FAILED"),
                    plain_lines(format_args!("{error:#}")).replace('\n', "\n  ")
                )
            }
        })?;
    }
    terminal::print(&format!(
        "{} passed, {failed} failed\n",
        cases.len() - failed
    ))?;
    Ok(failed == 0)
}

fn find_module(project: &Path) -> Result<PathBuf> {
    if project.join("Cargo.toml").is_file() {
        return build(project, None, TARGET);
    }
    match &home::files_in(project, "wasm")?[..] {
        [only] => Ok(only.clone()),
        _ => bail!(
            "{} holds neither a Cargo.toml nor exactly one .wasm file; name the module with --policy",
            project.display()
        ),
    }
}

struct Bench {
    sandbox: Sandbox,
    module: PathBuf,
    code: Code,
}

impl Bench {
    /// The outer error means that nothing can be tested. The inner result is the case's: whether it was updated.
    fn run(&self, case: &Path, update: bool) -> Result<Result<bool>> {
        let provenance = Provenance::Given(self.module.display().to_string());
        let policy = load::open(&self.sandbox, &self.code, provenance)??;
        let path = case.join(EXPECTED);
        let mut expected = Expectation {
            api_version: API_VERSION.into(),
            kind: "PolicyTest".into(),
            ..Expectation::default()
        };
        if path.exists() {
            expected = config::parse_yaml(&files::read_text(&path)?, &path)?;
            config::require_version(&expected.api_version)
                .with_context(|| path.display().to_string())?;
            expected.findings.sort();
            expected.not_run.sort();
        }

        // The author's own objects need no grants. The built-in policies watch over the fixes, as they will in `fix`.
        let config = Config::of_settings(&path, policy.name(), expected.settings.clone())?;
        let mut loaded = load::builtin()
            .map(|candidate| candidate.load(&self.sandbox, &config))
            .collect::<Result<Vec<_>>>()?;
        loaded.push(Loaded::Ready(policy.into()));
        let catalog = Catalog::of(
            loaded,
            &PolicyFlags {
                no_builtin: true,
                ..PolicyFlags::default()
            },
            &config,
        )?;

        Ok(observe(&catalog, case, &expected).and_then(|actual| {
            match (path.exists() && actual == expected, update) {
                (true, _) => Ok(false),
                (false, true) => {
                    home::write_atomically(&path, data::yaml(&actual)?.as_bytes()).map(|()| true)
                }
                (false, false) if !path.exists() => {
                    bail!("there is no {EXPECTED}; --update writes it")
                }
                (false, false) => {
                    let (old, new) = (data::yaml(&expected)?, data::yaml(&actual)?);
                    bail!(
                        "{}If that is right, run again with --update.",
                        similar::TextDiff::from_lines(&old, &new)
                            .unified_diff()
                            .header("expected", "found")
                    )
                }
            }
        }))
    }
}

/// What the policy finds in a case. Fails if the policy does, or if its fixes do not hold and come to an end.
fn observe(catalog: &Catalog, case: &Path, expected: &Expectation) -> Result<Expectation> {
    let demand = catalog.demand(Purpose::Proof);
    let reading = files::read(&[case.into()], &demand)?;
    let facts = evaluate::facts(catalog, &reading.snapshot, Purpose::Facts);
    if let Some(problem) = reading
        .problems
        .iter()
        .cloned()
        .chain(facts.problems())
        .next()
    {
        bail!(problem.message);
    }
    let choice = Choice {
        waivers: &Waivers::new(Vec::new()),
        nodes: &[],
        allow_disruptive: true,
    };
    let (mut snapshot, mut first) = (reading.snapshot, None);
    for _ in 0..MAX_FIX_ROUNDS {
        let plan = Plan::make(catalog, &demand, &snapshot, &choice)?;
        // A case may well be about a rule that does not run, but it has to say so.
        if let Some(problem) = plan
            .problems
            .iter()
            .find(|problem| problem.code != ProblemCode::NothingChecked)
        {
            bail!(problem.message.clone());
        }
        if let Some(fix) = plan.fixes.iter().find(|fix| fix.status == Status::Dropped) {
            bail!(
                "the fix for {} on {} does not hold: {}",
                fix.finding.rule,
                fix.finding.object,
                fix.reason.as_deref().unwrap_or_default()
            );
        }
        let verdict = first.get_or_insert(plan.verdict);
        if plan.writes.steps.is_empty() {
            let short = |rule: &str| rule.split_once('/').map_or(rule, |(_, id)| id).to_owned();
            let found = |finding: &Finding| Expected {
                rule: short(&finding.rule),
                object: finding.object.to_string(),
                severity: finding.severity,
                message: finding.message.clone(),
                fix: finding.fix.as_ref().map(|fix| fix.grade),
            };
            let mut findings: Vec<_> = verdict.findings.iter().map(found).collect();
            findings.sort();
            return Ok(Expectation {
                findings,
                not_run: verdict
                    .not_run
                    .iter()
                    .map(|skipped| short(&skipped.rule))
                    .collect(),
                ..expected.clone()
            });
        }
        snapshot = plan.writes.aftermath.snapshot;
    }
    bail!("its fixes still find something to change after {MAX_FIX_ROUNDS} rounds")
}
