//! `oc apply`, `create` and `replace`: manifests that are sent to the server.

use super::base::Base;
use super::client_side::{self, as_written};
use super::manifests::{self, Manifests};
use super::run::require_version;
use super::server::ownership::Owners;
use super::server::server_side::ServerSide;
use super::server::{self, Api, Immutable};
use super::{Run, targets};
use crate::source::entry::{Claim, Delivery, Entry, Form};
use anyhow::{Result, bail, ensure};
use noderoles_engine::snapshot::{Coverage, ObjectRef, Query, Resource};
use serde_json::Value;

const NO_OWNERS: &str = "the source lacks its managedFields, so what a server-side apply removes, and \
    what it conflicts with, is unknown. `oc get` prints them with --show-managed-fields";

pub enum Method {
    Apply { force: bool },
    ServerSide(ServerSide),
    Create { saves_config: bool },
    Replace { force: bool, saves_config: bool },
}

pub struct Submission {
    pub manifests: Manifests,
    pub method: Method,
    pub manager: String,
    /// What was applied before, if this is a pull request.
    pub base: Option<Base>,
}

impl Submission {
    pub fn perform(&self, run: &mut Run) {
        run.unread.extend_from_slice(&self.manifests.unread);
        if let Some(base) = &self.base {
            base.prune(&self.manifests, run);
        }
        for entry in &self.manifests.entries {
            let id = run.place(&entry.object.id);
            let is_sent = entry.delivery == Delivery::Direct && entry.claim == Claim::Unstated;
            let ending = if is_sent && manifests::is_api_object(&id) {
                self.send(entry, &id, run)
            } else {
                self.enforce(entry, &id, run)
            };
            run.note(&id, ending);
        }
    }

    /// For what reaches the cluster through a wrapper, or as a patch.
    fn enforce(&self, entry: &Entry, id: &ObjectRef, run: &mut Run) -> Result<()> {
        let manifest = manifests::value_at(entry, id);
        if entry.form() == Form::Deletion {
            manifests::delete_if_within(entry, id, &mut run.cluster);
        } else if run.cluster.get(id).is_some() && manifests::is_api_object(id) {
            run.update(id, Some(&self.manager), |current, api| {
                manifests::merge(entry, current, manifest, api)
            })?;
        } else {
            let object = manifests::new_object(entry, &manifest, &run.cluster, run.demand)?;
            run.cluster.introduce(object);
        }
        Ok(())
    }

    fn send(&self, entry: &Entry, id: &ObjectRef, run: &mut Run) -> Result<()> {
        let mut manifest = manifests::value_at(entry, id);
        run.require_no_other_namespace(&entry.object.id)?;
        require_served(&entry.object.id, run)?;
        server::validate_label_types(&Value::Null, &manifest)?;

        // The reader names an object that has no name after its `generateName`.
        if manifest["metadata"]["generateName"] == id.name {
            let is_create = matches!(self.method, Method::Create { .. });
            ensure!(
                is_create,
                "it has no name, and only `create` takes a generateName"
            );
            manifest["metadata"]["name"] = generated_name(id, run).into();
            return self.create(entry, manifest, run);
        }
        let exists = run.cluster.get(id).is_some();
        match self.method {
            Method::Create { .. } if exists => bail!("it already exists"),
            Method::Replace { force: false, .. } if !exists => Err(targets::absence(id, run)?),
            Method::Replace { force: true, .. } if exists => self.remake(entry, id, manifest, run),
            _ if !exists => self.create(entry, manifest, run),
            _ => match self.update(id, manifest.clone(), run) {
                Err(error) if error.is::<Immutable>() && self.is_forced_apply() => {
                    self.remake(entry, id, manifest, run)
                }
                ending => ending,
            },
        }
    }

    fn is_forced_apply(&self) -> bool {
        matches!(self.method, Method::Apply { force: true })
    }

    fn remake(&self, entry: &Entry, id: &ObjectRef, manifest: Value, run: &mut Run) -> Result<()> {
        self.create(entry, manifest, run)?;
        run.put_off_creation(id);
        Ok(())
    }

    fn create(&self, entry: &Entry, manifest: Value, run: &mut Run) -> Result<()> {
        let mut object = manifests::new_object(entry, &manifest, &run.cluster, run.demand)?;
        require_namespace(&object.id, run)?;
        let written = as_written(manifest.clone());
        let mut sent = written.clone();
        // Only a Node is made with its status.
        if let Some(status) = manifest.get("status").filter(|_| object.id.is_node()) {
            sent["status"] = status.clone();
        }
        let mut manager = Some(self.manager.as_str());
        match &self.method {
            Method::ServerSide(server_side) => {
                server_side.apply(&mut sent, &written, Api::of(&object.id).shape)?;
                manager = None;
            }
            Method::Apply { .. } => {
                client_side::leave_out_nulls(&mut sent);
                client_side::note_as_applied(&mut sent, &written);
            }
            _ if self.saves_config() => client_side::note_as_applied(&mut sent, &written),
            _ => {}
        }
        object = object.with_value(&sent);
        run.create(&object, manager)
    }

    fn saves_config(&self) -> bool {
        match self.method {
            Method::Apply { .. } => true,
            Method::ServerSide(_) => false,
            Method::Create { saves_config } | Method::Replace { saves_config, .. } => saves_config,
        }
    }

    fn update(&self, id: &ObjectRef, manifest: Value, run: &mut Run) -> Result<()> {
        let current = run
            .cluster
            .get(id)
            .map(|object| object.value())
            .unwrap_or_default();
        if run.is_live {
            require_version(&current, manifest["metadata"]["resourceVersion"].as_str())?;
        }
        let written = as_written(manifest);
        if let Method::ServerSide(server_side) = &self.method {
            return apply_on_server(server_side, id, &current, &written, run);
        }
        run.update(id, Some(&self.manager), |current, api| {
            match (&self.method, &self.base) {
                (Method::Replace { .. }, _) => *current = written.clone(),
                (_, None) => client_side::apply(current, &written, api)?,
                (_, Some(_)) => {
                    let synced = client_side::sparing_others(written.clone(), current);
                    client_side::apply(current, &synced, api)?;
                }
            }
            if self.saves_config() {
                client_side::note_as_applied(current, &written);
            }
            Ok(())
        })
    }
}

fn apply_on_server(
    server_side: &ServerSide,
    id: &ObjectRef,
    current: &Value,
    manifest: &Value,
    run: &mut Run,
) -> Result<()> {
    let is_a_manifest = client_side::is_manifest(current);
    let knows_owners = run.is_live || is_a_manifest || Owners::of(current).is_some();
    run.update(id, None, |object, api| {
        // A source of manifests stands for what this manager applied before.
        if is_a_manifest {
            let earlier = object.clone();
            server_side.apply(object, &earlier, api.shape)?;
        }
        server_side.apply(object, manifest, api.shape)
    })?;
    if !knows_owners {
        run.leave_unexamined(id, NO_OWNERS);
    }
    Ok(())
}

fn require_served(id: &ObjectRef, run: &Run) -> Result<()> {
    let Some(kind) = run.demand.kind_of(id) else {
        return Ok(());
    };
    let is_unserved = |query| run.cluster.coverage(query) == Coverage::NotServed;
    ensure!(
        !kind.queries.iter().all(is_unserved),
        "the cluster does not serve the kind {}",
        id.kind
    );
    let mut present = run.cluster.of_kind(&kind.resource);
    ensure!(
        id.api_version == kind.resource.api_version()
            || Api::of(id).may_also_serve(&id.api_version)
            || present.any(|object| object.id.api_version == id.api_version),
        "{} is not served; a {} is of {}",
        id.api_version,
        id.kind,
        kind.resource.api_version()
    );
    Ok(())
}

fn require_namespace(id: &ObjectRef, run: &Run) -> Result<()> {
    let namespaces = Resource::core("Namespace", "namespaces", false);
    let are_all_known = run.cluster.coverage(&Query::all(namespaces.clone())) == Coverage::Whole;
    if let Some(name) = id.namespace.as_ref().filter(|_| are_all_known) {
        let is_there = run.cluster.get(&namespaces.object(None, name)).is_some();
        ensure!(is_there, "its namespace was not found");
    }
    Ok(())
}

/// The server adds five random characters.
fn generated_name(id: &ObjectRef, run: &Run) -> String {
    let mut generated = id.clone();
    for number in 1.. {
        generated.name = format!("{}{number:x>5}", id.name);
        if run.cluster.get(&generated).is_none() {
            break;
        }
    }
    generated.name
}
