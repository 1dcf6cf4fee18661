//! Interface 1.1: an instance is loaded with a cluster once, and answers many calls.

use super::call::{Call, Runner, Size};
use super::guest::Guest;
use anyhow::{Result, anyhow};
use noderoles::policy::types as wit;
use noderoles_engine::model::{
    Consequences, Explanation, Fact, Input, Manifest, Outcome, State, StepView,
};
use noderoles_engine::policy::{Instance, Program};
use std::sync::Arc;
use wasmtime::Store;
use wasmtime::component::{HasSelf, InstancePre, Linker};

wasmtime::component::bindgen!({ path: "../wit/v1.1", world: "policy", exports: { default: async } });
noderoles_engine::common_records!();
noderoles_engine::records_1_1!();

pub const VERSION: &str = "1.1";

impl wit::Host for Guest {}

impl noderoles::policy::host::Host for Guest {
    fn log(&mut self, message: String) {
        self.record(&message);
    }
}

pub fn link(linker: &mut Linker<Guest>) -> Result<()> {
    Ok(Policy::add_to_linker::<_, HasSelf<_>>(linker, |guest| {
        guest
    })?)
}

pub fn open(
    linked: InstancePre<Guest>,
    runner: Runner,
    definition: Option<String>,
    digest: String,
) -> Result<(Manifest, Program)> {
    let module = Arc::new(Module {
        exports: PolicyPre::new(linked)?,
        runner,
        definition,
    });
    let manifest = module.describe(None)?;
    let described = module.clone();
    let program = Program {
        interface: VERSION,
        digest,
        start: Box::new(move |manifest, input| module.load(manifest, input)),
        describe_with: Some(Box::new(move |settings| described.describe(Some(settings)))),
    };
    Ok((manifest, program))
}

struct Module {
    exports: PolicyPre<Guest>,
    runner: Runner,
    definition: Option<String>,
}

impl Module {
    fn describe(&self, settings: Option<&str>) -> Result<Manifest> {
        let settings = settings.map(String::from);
        let mut store = self.runner.store(0);
        self.runner.run(&mut store, &Call::DESCRIBE, async |store| {
            let policy = self.exports.instantiate_async(&mut *store).await?;
            let guest = policy.noderoles_policy_guest();
            let manifest = guest
                .call_describe(store, self.definition.as_deref(), settings.as_ref())
                .await?;
            match manifest {
                Ok(manifest) => records_1_1::manifest(manifest),
                // It is about the definition, and no fault of the module.
                Err(mistake) if self.definition.is_some() => Err(anyhow!("{mistake:.2000}")),
                Err(error) => Err(records::refusal(error)),
            }
        })
    }

    fn load(&self, manifest: &Manifest, input: Input) -> Result<Box<dyn Instance>> {
        let size = Size::of_input(&input);
        let mut store = self.runner.store(input.time);
        let call = Call {
            policy: &manifest.name,
            function: "load",
            size,
        };
        let policy = self.runner.run(&mut store, &call, async |store| {
            let policy = self.exports.instantiate_async(&mut *store).await?;
            let guest = policy.noderoles_policy_guest();
            let input = records_1_1::to_input(input);
            let answer = guest
                .call_load(store, self.definition.as_deref(), &input)
                .await?;
            answer.map_err(records::refusal)?;
            Ok(policy)
        })?;
        Ok(Box::new(Loaded {
            policy,
            store,
            runner: self.runner.clone(),
            size,
        }))
    }
}

struct Loaded {
    policy: Policy,
    store: Store<Guest>,
    runner: Runner,
    /// Of what it was loaded with.
    size: Size,
}

impl Instance for Loaded {
    fn check(&mut self, manifest: &Manifest, state: &State) -> Result<Outcome> {
        let size = self.size + Size::of_state(state);
        let call = Call {
            policy: &manifest.name,
            function: "check",
            size,
        };
        let guest = self.policy.noderoles_policy_guest();
        let outcome = self.runner.run(&mut self.store, &call, async |store| {
            let answer = guest
                .call_check(store, &records_1_1::to_state(state))
                .await?;
            records::outcome(answer.map_err(records::refusal)?, manifest)
        })?;
        size.admit_outcome(&outcome)?;
        Ok(outcome)
    }

    fn facts(&mut self, manifest: &Manifest, state: &State) -> Result<Vec<Fact>> {
        let size = self.size + Size::of_state(state);
        let call = Call {
            policy: &manifest.name,
            function: "facts",
            size,
        };
        let guest = self.policy.noderoles_policy_guest();
        let facts = self.runner.run(&mut self.store, &call, async |store| {
            let answer = guest
                .call_facts(store, &records_1_1::to_state(state))
                .await?;
            Ok(records::facts(answer.map_err(records::refusal)?))
        })?;
        size.admit(facts.len(), "facts")?;
        Ok(facts)
    }

    fn explain(
        &mut self,
        manifest: &Manifest,
        state: &State,
        subjects: &str,
    ) -> Result<Explanation> {
        let size = self.size + Size::of_state(state);
        let call = Call {
            policy: &manifest.name,
            function: "explain",
            size,
        };
        let guest = self.policy.noderoles_policy_guest();
        let explanation = self.runner.run(&mut self.store, &call, async |store| {
            let state = records_1_1::to_state(state);
            let answer = guest.call_explain(store, &state, &subjects.into()).await?;
            Ok(records_1_1::explanation(answer.map_err(records::refusal)?))
        })?;
        size.admit(explanation.facts.len(), "facts")?;
        Ok(explanation)
    }

    fn effects(&mut self, manifest: &Manifest, step: &StepView) -> Result<Consequences> {
        let size = self.size + Size::of_state(&step.before) + Size::of_state(&step.after);
        let call = Call {
            policy: &manifest.name,
            function: "effects",
            size,
        };
        let guest = self.policy.noderoles_policy_guest();
        let consequences = self.runner.run(&mut self.store, &call, async |store| {
            let answer = guest
                .call_effects(store, &records_1_1::to_step(step))
                .await?;
            records_1_1::consequences(answer.map_err(records::refusal)?, manifest)
        })?;
        size.admit_consequences(&consequences)?;
        Ok(consequences)
    }

    fn is_worn_out(&self) -> bool {
        self.store.data().has_used_half()
    }
}
