//! Lets the engine call a policy that is compiled into the test.

use crate::interface as wit;
use crate::loaded::Loaded;
use noderoles_engine::anyhow::Result;
use noderoles_engine::model::{
    Consequences, Explanation, Fact, Input, Manifest, Outcome, State, StepView,
};
use noderoles_engine::policy::{Instance, Policy, Program, Provenance};

noderoles_engine::common_records!();
noderoles_engine::records_1_1!();

pub(super) use records_1_1::{to_disruption, to_object_ref};

pub(super) fn policy(native: &crate::Policy) -> Result<Policy> {
    let manifest = records_1_1::manifest(native.describe())?;
    let described = native.clone();
    let describe_with = move |settings: &str| {
        let settings = crate::Json::parse(settings.into()).map_err(records::refusal)?;
        let policy = described.clone().following(settings);
        records_1_1::manifest(policy.map_err(records::refusal)?.describe())
    };
    let native = native.clone();
    let start = move |_: &Manifest, input: Input| -> Result<Box<dyn Instance>> {
        let loaded = Loaded::new(native.clone(), records_1_1::to_input(input));
        Ok(Box::new(loaded.map_err(records::refusal)?))
    };
    let program = Program {
        interface: "1.1",
        digest: manifest.name.clone(),
        start: Box::new(start),
        describe_with: Some(Box::new(describe_with)),
    };
    let provenance = Provenance::Given(manifest.name.clone());
    Policy::new(manifest, program, provenance)
}

impl Instance for Loaded {
    fn check(&mut self, manifest: &Manifest, state: &State) -> Result<Outcome> {
        let outcome = Loaded::check(self, records_1_1::to_state(state));
        records::outcome(outcome, manifest)
    }

    fn facts(&mut self, _: &Manifest, state: &State) -> Result<Vec<Fact>> {
        let facts = Loaded::facts(self, records_1_1::to_state(state));
        Ok(records::facts(facts.map_err(records::refusal)?))
    }

    fn explain(&mut self, _: &Manifest, state: &State, subjects: &str) -> Result<Explanation> {
        let answer = Loaded::explain(self, records_1_1::to_state(state), subjects.into());
        Ok(records_1_1::explanation(answer.map_err(records::refusal)?))
    }

    fn effects(&mut self, manifest: &Manifest, step: &StepView) -> Result<Consequences> {
        let answer = Loaded::effects(self, records_1_1::to_step(step));
        records_1_1::consequences(answer.map_err(records::refusal)?, manifest)
    }
}
