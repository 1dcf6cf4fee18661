//! `what-if script`: plays the steps of a runbook, each on top of the last.

use super::session::{Session, Subject};
use crate::oc::{Namespaces, NoMatch, Outcome, Run, Unforeseeable};
use crate::report::forecast::{ForecastReport, StepReport, Topic};
use crate::script::{Script, ScriptStep};
use crate::terminal;
use anyhow::Result;
use noderoles_engine::model::Operation;
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::Unexamined;
use noderoles_engine::scenario::{Scenario, Step};
use noderoles_engine::snapshot::ObjectRef;
use std::path::Path;

/// Has the policies react with the state that an operation leaves behind.
const CARRY_OUT: &str = "carry-out";

pub fn rehearse(mut session: Session, file: &Path) -> Result<ForecastReport> {
    let script = Script::read(file, &mut session.demand)?;
    let source = session.source()?;
    let (report, remarks) = session.examine(&source, |subject| {
        let rehearsal = Rehearsal {
            session: &session,
            subject,
            script: &script,
            namespaces: session.namespaces(&source),
            scenario: subject.scenario.clone(),
            unfinished: Vec::new(),
            remarks: Vec::new(),
        };
        Ok(rehearsal.play())
    })?;
    for remark in remarks {
        terminal::warn(remark);
    }
    Ok(report)
}

struct Rehearsal<'a, 'p> {
    session: &'a Session<'a>,
    subject: &'a Subject<'p>,
    script: &'a Script,
    namespaces: Namespaces<'a>,
    scenario: Scenario<'p>,
    /// The operations whose harm lasts until someone edits their target, each with one target.
    unfinished: Vec<(String, ObjectRef)>,
    remarks: Vec<String>,
}

impl Rehearsal<'_, '_> {
    /// Also returns what to warn of.
    fn play(mut self) -> (ForecastReport, Vec<String>) {
        let mut steps = Vec::new();
        let mut problems = Vec::new();
        let mut failed_list = None;
        for step in &self.script.steps {
            if failed_list == Some(step.list) {
                continue;
            }
            let place = format!("{}:{}", self.script.name, step.line);
            match self.outcome(step, &place) {
                Ok(outcome) => steps.push(self.play_step(step, outcome, &place)),
                Err(error) if step.may_fail || error.is::<NoMatch>() => {
                    failed_list = Some(step.list).filter(|_| !error.is::<NoMatch>());
                    self.remarks.push(format!("{place}: {error:#}"));
                }
                Err(error) => {
                    let message = format!("{place}: `{}` would fail: {error:#}", step.title);
                    problems.push(Problem::new(ProblemCode::StepRefused, message));
                    break;
                }
            }
        }
        let start = &self.subject.scenario;
        let forecasts: Vec<_> = steps.iter().map(|step| &step.report.forecast).collect();
        let mut whole = self.session.forecast(&self.subject.reading, |forecaster| {
            forecaster.sum_up(start, &forecasts, &self.scenario)
        });
        whole.add_problems(&problems);
        let refused = steps
            .iter()
            .flat_map(|step| step.report.refused.clone())
            .collect();
        let mut report = ForecastReport::new(Topic::Runbook, whole, refused, steps);
        report.nodes = self.session.node_grid(&[start, &self.scenario]);
        (report, self.remarks)
    }

    /// A command that cannot be foreseen is a step too, as those after it may rest on it.
    fn outcome(&self, step: &ScriptStep, place: &str) -> Result<Outcome> {
        let now = self.scenario.now();
        let mut run = Run::new(now, &self.session.demand, self.namespaces);
        run.namespaces = Namespaces {
            given: step.namespace.as_deref(),
            of_context: step
                .project
                .as_deref()
                .or(self.namespaces.given)
                .or(self.namespaces.of_context),
        };
        let reason = match step.command.as_ref().map(|command| command.perform(run)) {
            Ok(Err(error)) if error.is::<Unforeseeable>() => format!("{error:#}"),
            Ok(outcome) => return outcome,
            Err(reason) => reason.clone(),
        };
        let mut unexamined = Step::to(now.clone());
        unexamined
            .unread
            .push(Unexamined::in_file(place, None, reason));
        Ok(Outcome {
            step: unexamined,
            remade: Vec::new(),
            refused: Vec::new(),
            remarks: Vec::new(),
        })
    }

    fn play_step(&mut self, step: &ScriptStep, mut outcome: Outcome, place: &str) -> StepReport {
        let remarks = outcome.remarks.iter();
        self.remarks
            .extend(remarks.map(|remark| format!("{place}: {remark}")));
        if let Some(operation) = &mut outcome.step.operation {
            self.take_up_unfinished(operation);
        }
        let operation = outcome.step.operation.clone();
        let reading = &self.subject.reading;
        let mut forecast =
            self.session
                .play(reading, &mut self.scenario, outcome.step, outcome.remade);
        match operation {
            Some(operation) => self.carry_out(operation, !forecast.introduced.is_empty()),
            None => self
                .unfinished
                .retain(|(_, id)| !forecast.targets.contains(id)),
        }
        if let Ok(command) = &step.command {
            forecast.add_problems(command.problems());
        }
        if step.may_fail {
            outcome.refused.clear();
        }
        StepReport {
            line: step.line,
            command: step.title.clone(),
            report: ForecastReport::new(Topic::Change, forecast, outcome.refused, Vec::new()),
        }
    }

    /// A pod that found no node in one drain still has none in the next.
    fn take_up_unfinished(&mut self, operation: &mut Operation) {
        let alike = self
            .unfinished
            .extract_if(.., |(name, _)| *name == operation.name);
        let mut targets: Vec<_> = alike.map(|(_, id)| id).collect();
        targets
            .retain(|id| !operation.targets.contains(id) && self.scenario.now().get(id).is_some());
        operation.targets.splice(..0, targets);
    }

    fn carry_out(&mut self, mut operation: Operation, did_harm: bool) {
        if did_harm {
            let targets = operation.targets.iter().cloned();
            self.unfinished
                .extend(targets.map(|id| (operation.name.clone(), id)));
        }
        operation.options.insert(CARRY_OUT.into(), true.into());
        let mut step = Step::to(self.scenario.now().clone());
        step.operation = Some(operation);
        self.scenario.play(step);
    }
}
