//! Reads from, and patches, a live cluster.

mod api;
mod credentials;
mod discovery;
mod exec;
mod failure;
mod flags;
mod kubeconfig;
mod list;
mod oidc;
mod paths;
mod proxy;
mod settings;
mod transport;

pub use api::WriteFailure;
pub use failure::Failure;
pub use flags::{ConnectionFlags, parse_duration};
pub use kubeconfig::Kubeconfig;
pub use proxy::is_loopback;

use crate::secrets::Secrets;
use crate::terminal::Progress;
use crate::{invocation, runtime};
use anyhow::{Result, bail};
use api::Api;
use credentials::Login;
use discovery::Discovery;
use futures_util::future::join_all;
use http::StatusCode;
use jiff::Timestamp;
use list::{Answer, Lister};
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::{Reading, SourceInfo, Unexamined};
use noderoles_engine::snapshot::{
    Coverage, Demand, Object, ObjectRef, Query, Resource, Snapshot, supplied,
};
use serde_json::Value;
use settings::Settings;
use transport::Transport;

pub struct Connection {
    api: Box<Api>,
    context: Option<String>,
    home_namespace: String,
}

impl Connection {
    /// Nothing is sent yet.
    pub fn connect(
        flags: &ConnectionFlags,
        kubeconfig: &Kubeconfig,
        context: Option<&str>,
    ) -> Result<Self> {
        let mut settings = Settings::resolve(flags, kubeconfig, context)?;
        let secrets = Secrets::default();
        let login = Login::take(&mut settings, flags, &secrets)?;
        let Settings { context, config } = settings;
        let home_namespace = flags
            .namespace()
            .unwrap_or(&config.default_namespace)
            .into();
        let transport = Transport::new(config, login, secrets)?;
        Ok(Self {
            api: Api::new(transport, flags.request_timeout).into(),
            context,
            home_namespace,
        })
    }

    /// That of `-n`, else that of the context.
    pub fn namespace(&self) -> &str {
        &self.home_namespace
    }

    pub fn info(&self) -> SourceInfo {
        SourceInfo {
            context: self.context.clone(),
            server: Some(self.api.server().into()),
            ..SourceInfo::at(Timestamp::now())
        }
    }

    pub fn read(&self, demand: &Demand) -> Result<Reading> {
        let progress = Progress::start(format!("Reading {}", self.api.server()), "objects");
        let lister = self.lister(demand, Some(&progress));
        let lists = demand.queries().map(|query| lister.answer(query));
        let answers = runtime::get().block_on(lister.discovery.alongside(join_all(lists)));
        self.require_a_working_server(&answers)?;

        let source = self.info();
        let mut snapshot = Snapshot::new(source.time);
        let mut problems = Vec::new();
        let mut excused = Vec::new();
        for (query, answer) in demand.queries().zip(answers) {
            if let Some(failure) = &answer.failure {
                let problem = self.problem(query, failure, answer.coverage);
                if problem.code == ProblemCode::Refused && demand.is_optional(query) {
                    excused.push(outdated_role(&problem));
                } else {
                    problems.push(problem);
                }
            }
            snapshot.set_coverage(query.clone(), answer.coverage);
            for object in answer.objects {
                snapshot.insert(object);
            }
        }
        Ok(Reading {
            snapshot,
            source,
            problems,
            unexamined: excused,
        })
    }

    /// The answer to one of the demand's queries, whole or not at all.
    pub fn list(&self, demand: &Demand, query: &Query) -> Result<Vec<Object>, Failure> {
        let answer = runtime::get().block_on(self.lister(demand, None).answer(query));
        match answer.failure {
            Some(failure) => Err(failure),
            None => Ok(answer.objects),
        }
    }

    fn lister<'a>(&'a self, demand: &'a Demand, progress: Option<&'a Progress>) -> Lister<'a> {
        Lister {
            api: &self.api,
            discovery: Discovery::new(&self.api),
            demand,
            home_namespace: &self.home_namespace,
            progress,
        }
    }

    /// If nothing could be read, fails with the one cause instead of reporting a problem for each query.
    fn require_a_working_server(&self, answers: &[Answer]) -> Result<()> {
        let server = self.api.server();
        if answers.iter().any(|answer| answer.coverage.was_read()) {
            return Ok(());
        }
        let Some(failure) = answers.iter().find_map(|answer| answer.failure.as_ref()) else {
            return Ok(());
        };
        let wants_a_login = failure.is(StatusCode::UNAUTHORIZED) || failure.is_anonymous();
        if wants_a_login && matches!(self.api.transport.login, Login::Withheld) {
            bail!(
                "{server} wants a login, and none is ever sent without TLS. Use an https:// address"
            );
        }
        if failure.is(StatusCode::UNAUTHORIZED) {
            bail!(
                "{server} does not accept your credentials: the login has probably expired. Run `oc login`"
            );
        }
        if failure.is_anonymous() {
            bail!("you are not logged in to {server}. Run `oc login`");
        }
        if failure.is(StatusCode::FORBIDDEN) {
            return Ok(());
        }
        match failure {
            Failure::Untrusted(cause) => bail!(
                "cannot trust {server}: {cause}. Name its authority with --certificate-authority, or run `oc login` again"
            ),
            Failure::Unreachable(cause) => bail!("cannot reach {server}: {cause}"),
            _ => bail!("cannot read anything from {server}: {failure}"),
        }
    }

    fn problem(&self, query: &Query, failure: &Failure, coverage: Coverage) -> Problem {
        let stored = supplied::stored_as(query).unwrap_or_else(|| query.clone());
        if failure.is(StatusCode::FORBIDDEN) {
            let message = match coverage {
                Coverage::Partial => {
                    format!("you may list {stored} only in {}", self.home_namespace)
                }
                _ => format!("you may not list {stored}"),
            };
            return Problem::new(ProblemCode::Refused, message);
        }
        let message = if failure.is(StatusCode::UNAUTHORIZED) {
            format!("cannot list {stored}: the login has expired. Run `oc login`")
        } else {
            format!("cannot list {stored}: {failure}")
        };
        Problem::new(ProblemCode::Unreadable, message)
    }

    /// The whole object as it is now; none if it is gone.
    pub fn get(&self, resource: &Resource, id: &ObjectRef) -> Result<Option<Value>, Failure> {
        let path = paths::object_path(resource, id);
        match runtime::get().block_on(self.api.get_json(&path)) {
            Ok(object) if object["metadata"]["name"] == id.name => Ok(Some(object)),
            Ok(_) => Err(Failure::Garbled("the answer is not that object".into())),
            Err(failure) if failure.proves_absence() => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Sends a JSON Patch. It is never sent twice, unless the server said that it was too busy to look at it.
    pub fn patch(
        &self,
        resource: &Resource,
        id: &ObjectRef,
        patch: &Value,
        dry_run: bool,
    ) -> Result<(), WriteFailure> {
        let mut path = paths::write_path(resource, id);
        if dry_run {
            path += "&dryRun=All";
        }
        runtime::get().block_on(self.api.patch(&path, api::JSON_PATCH, patch))
    }

    /// Creates the object, or takes over each field that it states, as `oc apply --server-side --force-conflicts` does.
    pub fn apply(
        &self,
        resource: &Resource,
        id: &ObjectRef,
        object: &Value,
    ) -> Result<(), Failure> {
        let path = paths::write_path(resource, id) + "&force=true";
        let applied = self.api.patch(&path, api::SERVER_SIDE_APPLY, object);
        runtime::get()
            .block_on(applied)
            .map_err(|failure| failure.cause)
    }

    /// Tells this cluster from another one at the same address, if the user may see it.
    pub fn identity(&self) -> Option<String> {
        let namespaces = Resource::core("Namespace", "namespaces", false);
        let id = namespaces.object(None, "kube-system");
        let Ok(Some(namespace)) = self.get(&namespaces, &id) else {
            return None;
        };
        namespace["metadata"]["uid"].as_str().map(Into::into)
    }
}

/// For a refusal that a role from an earlier `rbac` would meet.
fn outdated_role(refusal: &Problem) -> Unexamined {
    let reason = format!(
        "{}. If your role came from `{} rbac`, run that again",
        refusal.message,
        invocation::name()
    );
    Unexamined {
        file: None,
        object: None,
        reason,
    }
}
