//! A column of `map`.

use crate::definition;
use crate::expression::Expression;
use crate::mistake::{Mistake, line_of};
use crate::scope::{Globals, Scope, Subject};
use crate::selection::{Selection, Written};
use noderoles_sdk::{Cluster, Fact, FactKey, Need, NotRunCode, kinds};

pub struct Column {
    written: &'static definition::Column,
    scope: Scope,
    value: Expression,
}

impl Column {
    /// Returns what the column reads too.
    pub fn compile(
        written: &'static definition::Column,
        globals: &Globals,
    ) -> Result<(Self, Vec<Need>), Mistake> {
        let nodes = Selection::new(&Written {
            kind: kinds::NODE,
            line: line_of(&written.name),
            namespace: None,
            name: None,
            selector: None,
            fields: &written.fields,
        })?;
        let mut scope = Scope::new(nodes, &written.with, globals)?;
        let value = scope.expression(&written.value, Subject::Each)?;
        let needs = scope.needs();
        Ok((
            Self {
                written,
                scope,
                value,
            },
            needs,
        ))
    }

    pub fn key(&self) -> FactKey {
        let key = FactKey::new(&self.written.name.value, &self.written.summary);
        if self.written.wide { key.wide() } else { key }
    }

    pub fn facts(&self, cluster: &Cluster) -> Result<Vec<Fact>, String> {
        let name = &self.written.name.value;
        let failed = |cause| format!("the column {name} failed: {cause}");
        let nodes = self.scope.subjects.select(cluster);
        let (nodes, bindings) = match (nodes, self.scope.bind(cluster)) {
            (Ok(nodes), Ok(bindings)) => (nodes, bindings),
            (Err(why), _) | (_, Err(why)) if why.is(NotRunCode::Failed) => {
                return Err(failed(why.reason));
            }
            // The input lacks something, and `map` shows that the value is not known.
            _ => return Ok(Vec::new()),
        };
        let mut facts = Vec::new();
        for node in nodes.objects {
            let items = self
                .value
                .items(&bindings.with_object(Subject::Each.variable(), node));
            let items = items.map_err(|failure| failed(failure.on(node, 0)))?;
            facts.push(Fact::listing(node, name, items, &self.written.summary));
        }
        Ok(facts)
    }
}
