//! A rule of a definition.

use crate::definition;
use crate::expression::{Bindings, Expression, Failure, Given};
use crate::fix::Repair;
use crate::mistake::{Mistake, line_of};
use crate::scope::{Globals, Scope, Subject};
use crate::selection::{Selected, Selection, Written};
use crate::template::Template;
use noderoles_sdk::{
    Cluster, DefinedRule, Examination, Finding, Fix, Kind, Need, NotRun, Object, ObjectRef,
    Severity, text,
};
use std::sync::Arc;

/// No object stands for a whole selection, so a finding about one goes on the policy. Its fingerprint
/// then stays the same as objects come and go.
const POLICY: Kind = Kind::cluster("noderoles", "v1", "Policy", "policies");

struct Rule {
    policy_name: &'static str,
    scope: Scope,
    subject: Subject,
    when: Option<Expression>,
    expectation: Expression,
    message: Template,
    help: Option<Template>,
    repair: Option<Repair>,
}

struct Fault {
    finding: Finding,
    fix: Option<Fix>,
}

/// Returns what the rule reads and patches too.
pub fn compile(
    written: &'static definition::Rule,
    globals: &Globals,
) -> Result<(DefinedRule, Vec<Need>), Mistake> {
    let rule = Rule::compile(written, globals)?;
    let id = written.id.value.as_str();
    let mut needs = rule.scope.needs();
    if let Some(repair) = &rule.repair {
        needs.extend(repair.needs(&rule.scope.subjects));
    }
    let needs = needs.into_iter().map(|need| need.for_rules(&[id]));

    let summary = written
        .summary
        .clone()
        .unwrap_or_else(|| rule.message.outline());
    let summary = summary.split_whitespace().collect::<Vec<_>>().join(" ");
    let severity = match written.severity {
        definition::Severity::Error => Severity::Error,
        definition::Severity::Warning => Severity::Warning,
        definition::Severity::Note => Severity::Note,
    };
    let defined = DefinedRule {
        id,
        severity,
        summary: summary.leak(),
        documentation: &written.documentation,
        check: Arc::new(move |cluster| rule.check(cluster).unwrap_or_else(|why| Err(why).into())),
    };
    Ok((defined, needs.collect()))
}

impl Rule {
    fn compile(written: &'static definition::Rule, globals: &Globals) -> Result<Self, Mistake> {
        let (subject, expectation) = match (&written.expect, &written.expect_all) {
            (Some(expectation), None) => (Subject::Each, expectation),
            (None, Some(expectation)) => (Subject::All, expectation),
            (Some(_), Some(second)) => {
                return Err(Mistake::at(
                    second,
                    "a rule has `expect` or `expectAll`, not both",
                ));
            }
            (None, None) => {
                return Err(Mistake::at(
                    &written.id,
                    "the rule needs `expect` or `expectAll`",
                ));
            }
        };
        let mut subjects = Selection::new(&Written {
            kind: globals.resources.find(&written.resource)?,
            line: line_of(&written.resource),
            namespace: written.namespace.as_ref(),
            name: written.name.as_ref(),
            selector: written.selector.as_ref(),
            fields: &written.fields,
        })?;
        if let Subject::All = subject {
            if let Some(fix) = &written.fix {
                return Err(Mistake::at(
                    fix,
                    "a fix mends one object, so it goes with `expect` and not with `expectAll`",
                ));
            }
            subjects = subjects.counted();
        }
        let mut scope = Scope::new(subjects, &written.with, globals)?;
        let when = written
            .when
            .as_ref()
            .map(|when| scope.expression(when, Subject::Each));
        let help = written
            .help
            .as_ref()
            .map(|help| scope.template(help, subject));
        let repair = written
            .fix
            .as_ref()
            .map(|fix| Repair::compile(fix, &mut scope));
        Ok(Self {
            policy_name: globals.policy_name,
            subject,
            when: when.transpose()?,
            expectation: scope.expression(expectation, subject)?,
            message: scope.template(&written.message, subject)?,
            help: help.transpose()?,
            repair: repair.transpose()?,
            scope,
        })
    }

    fn check(&self, cluster: &Cluster) -> Result<Examination, NotRun> {
        let selected = self.scope.subjects.select(cluster)?;
        let bindings = self.scope.bind(cluster)?;
        match self.subject {
            Subject::Each => Ok(self.check_each(cluster, selected, &bindings)),
            Subject::All => Ok(Examination {
                findings: Vec::from_iter(self.check_all(&selected.objects, &bindings)?),
                not_run: None,
            }),
        }
    }

    fn check_each(
        &self,
        cluster: &Cluster,
        selected: Selected,
        bindings: &Bindings,
    ) -> Examination {
        let mut faults = Vec::new();
        let mut failures = Vec::new();
        let mut last_passed = None;
        for object in selected.objects {
            // Most nodes are like their neighbours, and comparing is far quicker than evaluating.
            if last_passed
                .is_some_and(|passed| self.scope.subjects.fields.are_alike(passed, object))
            {
                continue;
            }
            match self.check_one(cluster, object, bindings) {
                Ok(None) => last_passed = Some(object),
                Ok(Some(fault)) => faults.push(fault),
                Err(failure) => failures.push((object, failure)),
            }
        }
        let mut findings = Vec::new();
        for Fault { finding, fix } in faults {
            // While the rule fails, a finding that is gone may only be hidden, so no fix can be proved.
            match fix {
                Some(fix) if failures.is_empty() => findings.push(finding.fix(fix)),
                _ => findings.push(finding),
            }
        }
        Examination {
            findings,
            not_run: failed_on(&failures).or(selected.doubt),
        }
    }

    fn check_one(
        &self,
        cluster: &Cluster,
        object: Object,
        bindings: &Bindings,
    ) -> Result<Option<Fault>, Failure> {
        let given = bindings.with_object(Subject::Each.variable(), object);
        if !self.applies(&given)? || self.expectation.holds(&given)? {
            return Ok(None);
        }
        let finding = self.finding(object, &given)?;
        let fix = self
            .repair
            .as_ref()
            .map(|repair| repair.fix(cluster, object, &given));
        Ok(Some(Fault {
            finding,
            fix: fix.transpose()?,
        }))
    }

    fn check_all(
        &self,
        selected: &[Object],
        bindings: &Bindings,
    ) -> Result<Option<Finding>, NotRun> {
        let mut objects = Vec::new();
        let mut failures = Vec::new();
        for &object in selected {
            match self.applies(&bindings.with_object(Subject::Each.variable(), object)) {
                Ok(true) => objects.push(object),
                Ok(false) => {}
                Err(failure) => failures.push((object, failure)),
            }
        }
        if let Some(why) = failed_on(&failures) {
            return Err(why);
        }
        let given = bindings.with_objects(Subject::All.variable(), &objects);
        let failed = |failure| self.failed_on_all(&objects, bindings, failure);
        if self.expectation.holds(&given).map_err(failed)? {
            return Ok(None);
        }
        let finding = self
            .finding(POLICY.object(self.policy_name), &given)
            .map_err(failed)?;
        Ok(Some(finding.related(objects)))
    }

    /// Names the objects on which the rule fails in the same way when each is taken alone.
    fn failed_on_all(&self, objects: &[Object], bindings: &Bindings, failure: Failure) -> NotRun {
        let failure_on = |objects: &[Object]| {
            let given = bindings.with_objects(Subject::All.variable(), objects);
            let of_expectation = self.expectation.holds(&given).err();
            of_expectation.or_else(|| self.finding(POLICY.object(""), &given).err())
        };
        let is_to_blame = |object: &&Object| failure_on(&[**object]).as_ref() == Some(&failure);
        let mut blamed = Vec::new();
        if failure_on(&[]).as_ref() != Some(&failure) {
            blamed.extend(
                objects
                    .iter()
                    .filter(is_to_blame)
                    .map(|&object| (object, failure.clone())),
            );
        }
        failed_on(&blamed).unwrap_or_else(|| {
            let selected = text::count(objects.len(), self.scope.subjects.kind.name);
            NotRun::failed(format!("on the {selected} that it selects, {failure}"))
        })
    }

    fn applies(&self, given: &Given) -> Result<bool, Failure> {
        self.when
            .as_ref()
            .map_or(Ok(true), |when| when.holds(given))
    }

    fn finding(&self, object: impl Into<ObjectRef>, given: &Given) -> Result<Finding, Failure> {
        let finding = Finding::new(object, self.message.prose(given)?);
        match &self.help {
            Some(help) => Ok(finding.help(help.prose(given)?)),
            None => Ok(finding),
        }
    }
}

fn failed_on(failures: &[(Object, Failure)]) -> Option<NotRun> {
    let ((object, failure), others) = failures.split_first()?;
    Some(NotRun::failed(failure.on(*object, others.len())))
}
