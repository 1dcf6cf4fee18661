//! Questions about the policy's facts and effects.

use crate::policy;
use noderoles_sdk::Disruption;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::wire::Fact;

pub trait Expect {
    /// None if no such fact is stated.
    fn fact(&self, node: &str, key: &str) -> Option<Fact>;

    /// What `explain` says of `Kind/name` under a key, as `VALUE: REASON`.
    fn explained(&self, object: &str, key: &str) -> Option<String>;

    /// That has each of the phrases.
    fn explains(&self, object: &str, key: &str, phrases: &[&str]);

    /// Going to `after` has an effect on this object that has the phrase in its message.
    fn foresees(&self, after: &Fixture, object: &str, disruption: Disruption, phrase: &str);

    /// The worst effect of going to `after`, if it has any.
    fn worst_effect(&self, after: &Fixture) -> Option<Disruption>;
}

impl Expect for Fixture {
    fn fact(&self, node: &str, key: &str) -> Option<Fact> {
        self.facts(&policy())
            .into_iter()
            .find(|fact| fact.object.name == node && fact.key == key)
    }

    fn explained(&self, object: &str, key: &str) -> Option<String> {
        let mut facts = self.explain(&policy(), object).into_iter();
        let fact = facts.find(|fact| fact.key == key)?;
        Some(format!(
            "{}: {}",
            fact.value.as_deref().unwrap_or("<none>"),
            fact.reason
        ))
    }

    #[track_caller]
    fn explains(&self, object: &str, key: &str, phrases: &[&str]) {
        let said = self.explained(object, key).unwrap_or_default();
        assert!(
            phrases.iter().all(|phrase| said.contains(phrase)),
            "{key}: {said}"
        );
    }

    #[track_caller]
    fn foresees(&self, after: &Fixture, object: &str, disruption: Disruption, phrase: &str) {
        let effects = self.forecast(&policy(), after).effects;
        let mut candidates = effects
            .iter()
            .filter(|it| it.object.name == object && it.disruptive == disruption);
        assert!(
            candidates.any(|effect| effect.message.contains(phrase)),
            "{effects:#?}"
        );
    }

    fn worst_effect(&self, after: &Fixture) -> Option<Disruption> {
        self.forecast(&policy(), after)
            .effects
            .iter()
            .map(|effect| effect.disruptive)
            .max()
    }
}
