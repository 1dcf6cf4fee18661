//! Makes a policy of a definition in YAML. `docs/yaml-policies.md` describes the language.
//!
//! A definition is compiled as a whole when it is loaded, so every mistake that does not depend on
//! the objects is found then.

mod column;
mod definition;
mod expression;
mod fields;
mod fix;
mod mistake;
mod path;
mod placeholders;
mod resources;
mod rule;
mod scope;
mod selection;
mod settings;
mod template;

use column::Column;
use definition::Definition;
use mistake::Mistake;
use noderoles_sdk::Policy;
use resources::Resources;
use scope::Globals;

noderoles_sdk::export_policy!(from_definition = policy);

pub fn policy(definition: Option<&str>) -> Result<Policy, String> {
    let text = definition.ok_or("this module runs policies in YAML, and was given none")?;
    // As with all that the SDK is given, it lasts as long as the instance.
    let text = text.to_owned().leak();
    compile(text).map_err(|mistake| mistake.to_string())
}

fn compile(text: &'static str) -> Result<Policy, Mistake> {
    let definition: &'static Definition = Box::leak(Box::new(Definition::parse(text)?));
    let globals = Globals {
        text,
        policy_name: &definition.name.value,
        resources: Resources::with(&definition.resources)?,
        settings: &definition.settings,
    };
    let version = definition.version.as_deref().unwrap_or("0.0.0");
    let mut policy = Policy::new(globals.policy_name, version, &definition.summary)
        .settings(settings::declare(&definition.settings)?);
    for written in &definition.rules {
        let (rule, needs) = rule::compile(written, &globals)?;
        policy = policy.defined_rules([rule]).needs(needs);
    }

    let mut columns = Vec::new();
    for written in &definition.columns {
        let (column, needs) = Column::compile(written, &globals)?;
        policy = policy.needs_beyond_rules(needs);
        columns.push(column);
    }
    let keys: Vec<_> = columns.iter().map(Column::key).collect();
    Ok(policy.fallible_facts(keys, move |cluster| {
        let mut facts = Vec::new();
        for column in &columns {
            facts.extend(column.facts(cluster)?);
        }
        Ok(facts)
    }))
}
