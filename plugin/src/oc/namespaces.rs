//! Which namespace a command means, where it names none.

use super::Run;
use anyhow::{Result, ensure};
use noderoles_engine::snapshot::{Demand, Object, ObjectRef, Snapshot};
use std::collections::BTreeSet;

const DEFAULT: &str = "default";

#[derive(Clone, Copy)]
pub struct Namespaces<'a> {
    /// That of `-n`.
    pub given: Option<&'a str>,
    /// Files have no context.
    pub of_context: Option<&'a str>,
}

impl Namespaces<'_> {
    /// Gives a namespace to an object that lacks one. It is that of `-n`. Else it is the context's,
    /// unless the only object of this name is elsewhere.
    pub fn locate(self, id: &ObjectRef, snapshot: &Snapshot, demand: &Demand) -> ObjectRef {
        let resource = match demand.kind_of(id) {
            Some(kind) if kind.resource.namespaced && id.namespace.is_none() => &kind.resource,
            _ => return id.clone(),
        };
        let namesakes: Vec<_> = snapshot
            .of_kind(resource)
            .filter(|object| object.id.name == id.name)
            .collect();
        match namesakes[..] {
            [only] if self.given.is_none() || only.id.namespace.is_none() => {
                only.id.as_ref().clone()
            }
            _ => resource.object(self.given.or(self.of_context), &id.name),
        }
    }
}

impl Run<'_> {
    /// For an object that has to be there.
    pub fn locate(&mut self, id: &ObjectRef) -> ObjectRef {
        let located = self.namespaces.locate(id, &self.cluster, self.demand);
        if id.namespace.is_none() {
            self.remark_if_elsewhere(located.namespace.as_deref());
        }
        located
    }

    /// For a manifest. `oc` would make it in the context's namespace, so a namesake elsewhere is taken
    /// only if nobody can have meant that one.
    pub fn place(&mut self, id: &ObjectRef) -> ObjectRef {
        let Namespaces { given, of_context } = self.namespaces;
        let chosen = of_context.filter(|name| *name != DEFAULT && given.is_none());
        if let (Some(kind), Some(_), None) = (self.demand.kind_of(id), chosen, &id.namespace) {
            let at_home = kind.resource.object(chosen, &id.name);
            if kind.queries.iter().any(|query| query.admits(&at_home)) {
                return at_home;
            }
        }
        self.locate(id)
    }

    pub fn require_no_other_namespace(&self, id: &ObjectRef) -> Result<()> {
        if let (Some(given), Some(own)) = (self.namespaces.given, &id.namespace) {
            ensure!(
                given == own,
                "its file says the namespace {own}, and -n says {given}"
            );
        }
        Ok(())
    }

    /// Keeps those of a selector's matches that are in the namespace which is meant.
    pub fn in_meant_namespace(&mut self, matches: &[Object]) -> Result<Vec<ObjectRef>> {
        let Namespaces { given, of_context } = self.namespaces;
        let namespaces = matches
            .iter()
            .filter_map(|object| object.id.namespace.as_deref());
        let namespaces: BTreeSet<_> = namespaces.collect();
        let mut meant = given.or(of_context.filter(|name| namespaces.contains(name)));
        if meant.is_none() {
            ensure!(
                namespaces.len() <= 1,
                "there are matches in {} namespaces; name one with -n, or all with -A",
                namespaces.len()
            );
            meant = namespaces.first().copied();
            self.remark_if_elsewhere(meant);
        }
        let mut ids: Vec<_> = matches
            .iter()
            .map(|object| object.id.as_ref().clone())
            .collect();
        ids.retain(|id| id.namespace.is_none() || id.namespace.as_deref() == meant);
        Ok(ids)
    }

    fn remark_if_elsewhere(&mut self, taken: Option<&str>) {
        let Namespaces { given, of_context } = self.namespaces;
        if let (None, Some(home), Some(taken)) = (given, of_context, taken)
            && home != taken
        {
            self.remark(format!(
                "`oc` would look in the namespace {home}, and the forecast is for {taken}. Add `-n {taken}`"
            ));
        }
    }
}
