//! Interface 1.0: each call gets a fresh instance, and whole clusters.

use super::call::{Call, Runner, Size};
use super::guest::Guest;
use anyhow::Result;
use noderoles_engine::model::{
    Aspect, Cause, Collection, Consequences, Delta, Effect, Fact, Input, Manifest, Outcome,
    Reaction, State, StepView,
};
use noderoles_engine::policy::{Instance, StartInstance};
use wasmtime::Store;
use wasmtime::component::{HasSelf, InstancePre, Linker};

wasmtime::component::bindgen!({ path: "../wit/v1.0", world: "policy", exports: { default: async } });
noderoles_engine::common_records!();

mod wit {
    pub use super::noderoles::policy::types::{Operation as EditAction, *};
}

pub const VERSION: &str = "1.0";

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

pub fn open(linked: InstancePre<Guest>, runner: Runner) -> Result<(Manifest, Box<StartInstance>)> {
    let module = Module {
        exports: PolicyPre::new(linked)?,
        runner,
    };
    let manifest = module.run(&Call::DESCRIBE, 0, async |policy, store| {
        let manifest = policy.noderoles_policy_guest().call_describe(store).await?;
        records::plain_manifest(manifest, records::plain_need)
    })?;
    let start = move |_: &Manifest, input: Input| -> Result<Box<dyn Instance>> {
        Ok(Box::new(Loaded {
            module: module.clone(),
            input,
        }))
    };
    Ok((manifest, Box::new(start)))
}

#[derive(Clone)]
struct Module {
    exports: PolicyPre<Guest>,
    runner: Runner,
}

impl Module {
    fn run<T>(
        &self,
        call: &Call,
        time: i64,
        work: impl AsyncFnOnce(Policy, &mut Store<Guest>) -> Result<T>,
    ) -> Result<T> {
        let mut store = self.runner.store(time);
        self.runner.run(&mut store, call, async |store| {
            let policy = self.exports.instantiate_async(&mut *store).await?;
            work(policy, store).await
        })
    }
}

/// The module remembers nothing, so the cluster that was loaded is kept for it here.
struct Loaded {
    module: Module,
    input: Input,
}

impl Loaded {
    fn whole_input(&self, state: &State) -> wit::Input {
        let collection = |(loaded, delta): (&Collection, &Delta)| wit::Collection {
            coverage: records::to_coverage(delta.coverage),
            objects: loaded.json_after(delta),
        };
        wit::Input {
            collections: self
                .input
                .collections
                .iter()
                .zip(state)
                .map(collection)
                .collect(),
            settings: self.input.settings.clone(),
            time: self.input.time,
            rules: self.input.rules.clone(),
        }
    }

    fn size(&self, state: &State) -> Size {
        Size::of_input(&self.input) + Size::of_state(state)
    }
}

impl Instance for Loaded {
    fn check(&mut self, manifest: &Manifest, state: &State) -> Result<Outcome> {
        let call = Call {
            policy: &manifest.name,
            function: "check",
            size: self.size(state),
        };
        let outcome = self
            .module
            .run(&call, self.input.time, async |policy, store| {
                let guest = policy.noderoles_policy_guest();
                let answer = guest.call_check(store, &self.whole_input(state)).await?;
                records::outcome(answer.map_err(records::refusal)?, manifest)
            })?;
        call.size.admit_outcome(&outcome)?;
        Ok(outcome)
    }

    fn facts(&mut self, manifest: &Manifest, state: &State) -> Result<Vec<Fact>> {
        let call = Call {
            policy: &manifest.name,
            function: "facts",
            size: self.size(state),
        };
        let facts = self
            .module
            .run(&call, self.input.time, async |policy, store| {
                let guest = policy.noderoles_policy_guest();
                let answer = guest.call_facts(store, &self.whole_input(state)).await?;
                Ok(records::facts(answer.map_err(records::refusal)?))
            })?;
        call.size.admit(facts.len(), "facts")?;
        Ok(facts)
    }

    fn effects(&mut self, manifest: &Manifest, step: &StepView) -> Result<Consequences> {
        // It can be told of nothing but the two clusters.
        if step.before == step.after {
            return Ok(Consequences::default());
        }
        let size = self.size(&step.before) + self.size(&step.after);
        let call = Call {
            policy: &manifest.name,
            function: "effects",
            size,
        };
        let consequences = self
            .module
            .run(&call, self.input.time, async |policy, store| {
                let guest = policy.noderoles_policy_guest();
                let before = self.whole_input(&step.before);
                let after = self.whole_input(&step.after);
                let answer = guest.call_effects(store, &before, &after).await?;
                consequences(answer.map_err(records::refusal)?)
            })?;
        size.admit_consequences(&consequences)?;
        Ok(consequences)
    }
}

fn consequences(answer: wit::Consequences) -> Result<Consequences> {
    Ok(Consequences {
        reactions: records::each(answer.reactions, reaction)?,
        effects: answer.effects.into_iter().map(effect).collect(),
        ..Consequences::default()
    })
}

fn reaction(reaction: wit::Reaction) -> Result<Reaction> {
    Ok(match reaction {
        wit::Reaction::Patch(patch) => Reaction::Patch(records::patch(patch)?),
        wit::Reaction::Delete(object) => Reaction::Delete(records::object_ref(object)),
    })
}

/// Such an effect names objects and not fields. It is taken to speak for all that the policy can see
/// of them.
fn effect(effect: wit::Effect) -> Effect {
    let object = records::object_ref(effect.object);
    let named = effect
        .causes
        .into_iter()
        .map(records::object_ref)
        .chain([object.clone()]);
    let causes = named.map(|object| Cause {
        object,
        aspect: Aspect::Visible,
    });
    Effect::new(
        object,
        records::disruption(effect.disruptive),
        effect.message,
        causes.collect(),
    )
}
