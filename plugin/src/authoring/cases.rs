//! `policy test`: each folder in `tests/` holds objects, and an `expected.yaml` with what the policy
//! should find.

use super::expectation::Expectation;
use super::{TARGET, build};
use crate::config::Config;
use crate::home;
use crate::policy::load::{self, Loaded};
use crate::policy::{Code, PolicyFlags, configure, folder, warn_beyond_grants};
use crate::report::data;
use crate::sandbox::Sandbox;
use crate::source::files;
use crate::terminal::{self, GREEN, RED, YELLOW, paint, plain, plain_lines};
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::evaluate::Assessment;
use noderoles_engine::policy::{Catalog, Policy, Provenance, Purpose};
use noderoles_engine::problem::ProblemCode;
use noderoles_engine::repair::{Choice, Plan, Status};
use noderoles_engine::scenario::{Scenario, Step};
use similar::TextDiff;
use std::path::{Path, PathBuf};

const EXPECTED: &str = "expected.yaml";
/// One fix may uncover another finding, but not for ever.
const MAX_FIX_ROUNDS: usize = 5;

enum Pass {
    AsExpected,
    Updated,
}

/// Says whether every case passed.
pub fn test(project: &Path, policy: Option<&Path>, update: bool) -> Result<bool> {
    ensure!(
        !project.is_file(),
        "{} is a file. Name the folder that holds tests/, and the policy with --policy",
        project.display()
    );
    let cases = find_cases(&project.join("tests"))?;
    let path = match policy {
        Some(path) => path.into(),
        None => find_policy(project)?,
    };
    let tested = TestedPolicy {
        sandbox: Sandbox::new(None)?,
        code: Code::in_file(&path)?,
        path,
    };
    warn_beyond_grants(&tested.open()?);
    terminal::show_policy_logs();

    let mut failed = 0;
    for case in &cases {
        // An error here means that nothing can be tested, and is no failure of the case.
        let file = case.join(EXPECTED);
        let expected = Expectation::read(&file)?;
        let catalog = tested.catalog(&expected, &file)?;

        let name = plain(case.file_name().unwrap_or_default().display());
        let line = match run_case(case, &catalog, &expected, update) {
            Ok(Pass::AsExpected) => format!("{} {name}\n", paint(GREEN, "ok")),
            Ok(Pass::Updated) => format!("{} {name}\n", paint(YELLOW, "updated")),
            Err(error) => {
                failed += 1;
                let cause = plain_lines(format_args!("{error:#}")).replace('\n', "\n  ");
                format!("{} {name}\n  {cause}\n", paint(RED, "FAILED"))
            }
        };
        terminal::print(&line)?;
    }
    let passed = cases.len() - failed;
    terminal::print(&format!("{passed} passed, {failed} failed\n"))?;
    Ok(failed == 0)
}

fn find_cases(tests: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = || format!("cannot read {}", tests.display());
    let mut cases = Vec::new();
    for entry in tests.read_dir().with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        if path.is_dir() {
            cases.push(path);
        }
    }
    ensure!(
        !cases.is_empty(),
        "{} holds no case: each is a folder of objects",
        tests.display()
    );
    cases.sort();
    Ok(cases)
}

fn find_policy(project: &Path) -> Result<PathBuf> {
    if project.join("Cargo.toml").is_file() {
        return build(project, None, TARGET);
    }
    match &folder::policies_in(project)?[..] {
        [only] => Ok(only.strip_prefix(".").unwrap_or(only).into()),
        _ => bail!(
            "{} holds neither a Cargo.toml nor exactly one .wasm file or policy in YAML; name the policy with --policy",
            project.display()
        ),
    }
}

struct TestedPolicy {
    sandbox: Sandbox,
    path: PathBuf,
    code: Code,
}

impl TestedPolicy {
    fn open(&self) -> Result<Policy> {
        let provenance = Provenance::Given(self.path.display().to_string());
        load::open(&self.sandbox, &self.code, provenance)?
    }

    /// The author's own objects need no grants. The built-in policies report nothing, but can object
    /// to a fix, as they will in `fix`.
    fn catalog(&self, expected: &Expectation, file: &Path) -> Result<Catalog> {
        let policy = self.open()?;
        let config = Config::of_settings(file, policy.name(), expected.settings.clone())?;
        let mut loaded = Vec::new();
        for builtin in load::builtin() {
            loaded.push(builtin.load(&self.sandbox, &config)?);
        }
        loaded.push(Loaded::Ready(policy.into()));
        let flags = PolicyFlags {
            no_builtin: true,
            ..PolicyFlags::default()
        };
        configure(loaded, &flags, &config)
    }
}

fn run_case(case: &Path, catalog: &Catalog, expected: &Expectation, update: bool) -> Result<Pass> {
    let file = case.join(EXPECTED);
    let found = expected.updated_to(&observe(catalog, case)?);
    if file.exists() && found == *expected {
        return Ok(Pass::AsExpected);
    }
    let found = data::yaml(&found)?;
    if update {
        home::write_through_links(&file, found.as_bytes())?;
        return Ok(Pass::Updated);
    }
    ensure!(file.exists(), "there is no {EXPECTED}; --update writes it");
    let expected = data::yaml(expected)?;
    let lines = TextDiff::from_lines(&expected, &found);
    let diff = lines.unified_diff().header("expected", "found").to_string();
    bail!("{diff}If that is right, run again with --update.")
}

/// What the policy finds in a case. Fails if the policy does, or if its fixes do not hold and come
/// to an end.
fn observe(catalog: &Catalog, case: &Path) -> Result<Assessment> {
    let demand = catalog.demand(Purpose::Proof);
    let reading = files::read_test_case(case, &demand)?;
    let mut scenario = Scenario::new(catalog, &demand, reading.snapshot, Purpose::Proof);
    let mut problems = reading.problems;
    problems.extend(scenario.facts().problems());
    if let Some(problem) = problems.into_iter().next() {
        bail!(problem.message);
    }

    let before_fixes = scenario.assess();
    for _ in 0..MAX_FIX_ROUNDS {
        let plan = Plan::make(&scenario, &Choice::EVERYTHING)?;
        require_sound(&plan)?;
        if plan.writes.in_order.is_empty() {
            return Ok(before_fixes);
        }
        scenario.play(Step::to(plan.writes.patched));
    }
    bail!("its fixes still find something to change after {MAX_FIX_ROUNDS} rounds")
}

fn require_sound(plan: &Plan) -> Result<()> {
    for problem in &plan.problems {
        // A case may well be about a rule that does not run.
        ensure!(
            problem.code == ProblemCode::NothingChecked,
            "{}",
            problem.message
        );
    }
    for fix in &plan.fixes {
        ensure!(
            fix.status != Status::Dropped,
            "the fix for {} on {} does not hold: {}",
            fix.finding.rule,
            fix.finding.object,
            fix.reason.as_deref().unwrap_or_default()
        );
    }
    Ok(())
}
