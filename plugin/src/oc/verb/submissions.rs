//! `apply`, `create` and `replace`.

use super::{Reader, borrowed};
use crate::oc::base::Base;
use crate::oc::flags::{ApplyFlags, CreateFlags, ManifestFlags};
use crate::oc::server::server_side::{DEFAULT_MANAGER, ServerSide};
use crate::oc::submission::{Method, Submission};
use crate::oc::{Manifests, OcCommand, Unforeseeable};
use crate::source::files::{Inputs, StandIn};
use anyhow::{Result, bail, ensure};
use serde_json::json;

impl Reader<'_> {
    pub(super) fn apply(&mut self, flags: &ApplyFlags) -> Result<OcCommand> {
        ensure!(
            flags.prune != Some(true),
            "what --prune deletes cannot be foreseen. Name what was applied before with --base"
        );
        ensure!(
            flags.overwrite != Some(false),
            "what --overwrite=false refuses cannot be foreseen"
        );
        let method = method_of_apply(flags)?;
        let (base, manifests) = match &flags.base {
            Some(base) => {
                let files = &flags.manifests.files;
                ensure!(files.are_given(), NO_FILES);
                let head = files.inputs(self.workspace)?;
                let (base, head) = Base::read(base, head, self.demand)?;
                (Some(base), head)
            }
            None => (None, self.manifests(&flags.manifests)?),
        };
        Ok(submit(&flags.manifests, manifests, method, base))
    }

    pub(super) fn create(&mut self, flags: &CreateFlags) -> Result<OcCommand> {
        let manifests = match borrowed(&flags.words)[..] {
            [] => self.manifests(&flags.manifests)?,
            ["namespace" | "ns", name] => self.namespace(name)?,
            [kind, ..] => bail!(Unforeseeable(format!(
                "what `create {kind}` makes cannot be foreseen. Add --dry-run=client -o yaml, and give that as -f"
            ))),
        };
        let method = Method::Create {
            saves_config: flags.save_config == Some(true),
        };
        Ok(submit(&flags.manifests, manifests, method, None))
    }

    pub(super) fn replace(&mut self, flags: &CreateFlags) -> Result<OcCommand> {
        ensure!(flags.words.is_empty(), NO_FILES);
        let method = Method::Replace {
            force: flags.manifests.force == Some(true),
            saves_config: flags.save_config == Some(true),
        };
        let manifests = self.manifests(&flags.manifests)?;
        Ok(submit(&flags.manifests, manifests, method, None))
    }

    fn manifests(&mut self, flags: &ManifestFlags) -> Result<Manifests> {
        ensure!(flags.files.are_given(), NO_FILES);
        let mut manifests = flags.files.read(self.workspace, self.demand)?;
        manifests.select(flags.selector.as_ref())?;
        manifests.keep_whole(self.demand);
        Ok(manifests)
    }

    fn namespace(&mut self, name: &str) -> Result<Manifests> {
        let manifest = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        let mut inputs = Inputs::default();
        let text = StandIn {
            name: "<command>".into(),
            content: manifest.to_string(),
        };
        inputs.add_text("-".into(), text);
        let manifests = Manifests::read(&inputs, self.demand)?;
        manifests.keep_whole(self.demand);
        Ok(manifests)
    }
}

const NO_FILES: &str = "name the manifests with -f or -k";

fn method_of_apply(flags: &ApplyFlags) -> Result<Method> {
    let force = flags.manifests.force == Some(true);
    let forces_conflicts = flags.force_conflicts == Some(true);
    if flags.server_side != Some(true) {
        ensure!(
            !forces_conflicts,
            "--force-conflicts only works with --server-side"
        );
        return Ok(Method::Apply { force });
    }
    ensure!(!force, "--force cannot be used with --server-side");
    let manager = flags.manifests.write.field_manager.as_deref();
    Ok(Method::ServerSide(ServerSide {
        manager: manager.unwrap_or(DEFAULT_MANAGER).into(),
        forces_conflicts,
    }))
}

fn submit(
    flags: &ManifestFlags,
    manifests: Manifests,
    method: Method,
    base: Option<Base>,
) -> OcCommand {
    let usual_manager = match method {
        Method::Apply { .. } => "kubectl-client-side-apply",
        Method::ServerSide(_) => DEFAULT_MANAGER,
        Method::Create { .. } => "kubectl-create",
        Method::Replace { .. } => "kubectl-replace",
    };
    let manager = flags
        .write
        .field_manager
        .as_deref()
        .unwrap_or(usual_manager);
    OcCommand::Submit(Box::new(Submission {
        manifests,
        method,
        manager: manager.into(),
        base,
    }))
}
