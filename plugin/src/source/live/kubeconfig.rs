//! kubectl's connection flags and kubeconfig rules.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use clap::Args;
use kube::Config;
use kube::config::{
    AuthInfo, Cluster, Context, Kubeconfig, KubeconfigError, NamedAuthInfo, NamedCluster,
    NamedContext,
};
use noderoles_engine::suggest;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Connection (as in oc and kubectl)")]
pub struct ConnectionFlags {
    /// The one kubeconfig file to use
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use; `check` takes several
    #[arg(long, value_name = "NAME")]
    pub context: Vec<String>,
    /// The kubeconfig cluster to use
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub cluster: Option<String>,
    /// The kubeconfig user to use
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub user: Option<String>,
    /// The namespace of objects that a change names, and the one to fall back on when a list across all is refused
    #[arg(short, long, value_name = "NAME", hide_short_help = true)]
    pub namespace: Option<String>,
    /// The address of the API server
    #[arg(short, long, value_name = "URL", hide_short_help = true)]
    pub server: Option<String>,
    /// A bearer token
    #[arg(long, hide_short_help = true)]
    pub token: Option<String>,
    /// A file with the certificate authority
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub certificate_authority: Option<String>,
    /// A file with a client certificate
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub client_certificate: Option<String>,
    /// A file with the client certificate's key
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub client_key: Option<String>,
    /// Do not verify the server's certificate
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_short_help = true)]
    pub insecure_skip_tls_verify: Option<bool>,
    /// The name to expect in the server's certificate
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub tls_server_name: Option<String>,
    /// How long one request may take, its retries included; 0 is no limit
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = parse_duration)]
    pub request_timeout: Duration,
    /// The user to impersonate
    #[arg(long = "as", value_name = "USER", hide_short_help = true)]
    pub as_user: Option<String>,
    /// A group to impersonate
    #[arg(long, value_name = "GROUP", hide_short_help = true)]
    pub as_group: Vec<String>,
    /// The uid to impersonate
    #[arg(long, value_name = "UID", hide_short_help = true)]
    pub as_uid: Option<String>,
    /// An extra attribute to impersonate
    #[arg(long, value_name = "KEY=VALUE", hide_short_help = true)]
    pub as_user_extra: Vec<String>,
    /// Accepted and ignored: nothing from a cluster is cached
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    pub cache_dir: Option<PathBuf>,
    /// Do not ask the server to compress its answers
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_short_help = true)]
    pub disable_compression: Option<bool>,
}

/// Go's spelling (`1m30s`), or bare seconds.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let invalid = || anyhow!("expected a duration such as 30s or 2m");
    if let Ok(seconds) = text.parse::<u32>() {
        return Ok(Duration::from_secs(seconds.into()));
    }
    let signed: jiff::SignedDuration = text.parse().map_err(|_| invalid())?;
    Duration::try_from(signed).map_err(|_| invalid())
}

impl ConnectionFlags {
    /// Merges the kubeconfig files. As in kubectl, a missing one is skipped unless `--kubeconfig` names it.
    pub fn kubeconfig(&self) -> Result<Kubeconfig> {
        if let Some(path) = &self.kubeconfig {
            return read(path);
        }
        let mut merged = Kubeconfig::default();
        for path in default_paths() {
            if path.exists() {
                merged = merged.merge(read(&path)?)?;
            }
        }
        Ok(merged)
    }

    /// The name of the context, if there is one, and the settings with every flag laid over them.
    pub(super) fn resolve(
        &self,
        kubeconfig: &Kubeconfig,
        context: Option<&str>,
    ) -> Result<(Option<String>, Config)> {
        let name = context.or(kubeconfig.current_context.as_deref());
        let context = match name {
            Some(name) => find_context(kubeconfig, name)?,
            None => Context::default(),
        };
        let cluster = match &self.cluster {
            Some(name) => find_cluster(kubeconfig, name)?,
            None if context.cluster.is_empty() => Cluster::default(),
            None => find_cluster(kubeconfig, &context.cluster)?,
        };
        let user = match (&self.user, &context.user) {
            (Some(name), _) => find_user(kubeconfig, name)?,
            // `oc logout` leaves a context whose user is gone.
            (None, Some(name)) => find_user(kubeconfig, name).unwrap_or_default(),
            (None, None) => AuthInfo::default(),
        };
        let cluster = self.override_cluster(cluster)?;
        let user = self.override_user(user)?;
        if cluster.server.is_none() {
            return Ok((None, self.in_cluster(user)?));
        }
        let resolved = kubeconfig_of(context, cluster, user);
        let config = Config::try_from(resolved)
            .map_err(|error| anyhow!("cannot use the kubeconfig: {error}"))?;
        Ok((name.map(Into::into), config))
    }

    fn in_cluster(&self, user: AuthInfo) -> Result<Config> {
        if self.kubeconfig.is_some() || env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
            bail!(
                "no kubeconfig names a cluster. Log in with `oc login`, set KUBECONFIG, check files with `-f PATH`, or try `--demo`"
            );
        }
        let mut config = Config::incluster().map_err(|error| {
            anyhow!("no kubeconfig, and the pod's service account cannot be used: {error}")
        })?;
        config.auth_info = AuthInfo {
            token_file: config.auth_info.token_file,
            ..user
        };
        Ok(config)
    }

    fn override_cluster(&self, mut cluster: Cluster) -> Result<Cluster> {
        let insecure = self.insecure_skip_tls_verify == Some(true);
        ensure!(
            !(insecure && self.certificate_authority.is_some()),
            "--certificate-authority contradicts --insecure-skip-tls-verify"
        );
        if insecure || self.certificate_authority.is_some() {
            cluster.certificate_authority = self.certificate_authority.clone();
            cluster.certificate_authority_data = None;
            cluster.insecure_skip_tls_verify = None;
        }
        if self.server.is_some() || self.tls_server_name.is_some() {
            cluster.tls_server_name = self.tls_server_name.clone();
        }
        let server = self
            .server
            .clone()
            .or(cluster.server)
            .filter(|server| !server.is_empty());
        cluster.server = server.map(|server| {
            if server.contains("://") {
                server
            } else {
                format!("https://{server}")
            }
        });
        cluster.insecure_skip_tls_verify = self
            .insecure_skip_tls_verify
            .or(cluster.insecure_skip_tls_verify);
        cluster.disable_compression = self.disable_compression.or(cluster.disable_compression);
        Ok(cluster)
    }

    fn override_user(&self, mut user: AuthInfo) -> Result<AuthInfo> {
        if let Some(token) = &self.token {
            // A client certificate would win over the token, and the user asked to be someone else.
            user = AuthInfo {
                token: Some(token.as_str().into()),
                ..AuthInfo::default()
            };
        }
        if self.client_certificate.is_some() {
            user.client_certificate = self.client_certificate.clone();
            user.client_certificate_data = None;
        }
        if self.client_key.is_some() {
            user.client_key = self.client_key.clone();
            user.client_key_data = None;
        }
        user.impersonate = self.as_user.clone().or(user.impersonate);
        user.impersonate_uid = self.as_uid.clone().or(user.impersonate_uid);
        if !self.as_group.is_empty() {
            user.impersonate_groups = Some(self.as_group.clone());
        }
        for extra in &self.as_user_extra {
            let (key, value) = extra
                .split_once('=')
                .context("--as-user-extra takes KEY=VALUE")?;
            let extras = user.impersonate_user_extra.get_or_insert_default();
            extras.entry(key.into()).or_default().push(value.into());
        }
        let has_details = user.impersonate_uid.is_some()
            || user.impersonate_groups.is_some()
            || user.impersonate_user_extra.is_some();
        ensure!(
            user.impersonate.is_some() || !has_details,
            "impersonating a group, uid or extra needs --as"
        );
        Ok(user)
    }
}

/// The files that KUBECONFIG lists, or else the one in the home directory.
fn default_paths() -> Vec<PathBuf> {
    if let Some(list) = env::var_os("KUBECONFIG")
        && !list.is_empty()
    {
        return env::split_paths(&list).collect();
    }
    match env::home_dir() {
        Some(home) => vec![home.join(".kube").join("config")],
        None => Vec::new(),
    }
}

/// A kubeconfig with nothing but this context, from which kube can build its settings.
fn kubeconfig_of(context: Context, cluster: Cluster, user: AuthInfo) -> Kubeconfig {
    const NAME: &str = "only";
    let context = Context {
        cluster: NAME.into(),
        user: Some(NAME.into()),
        ..context
    };
    Kubeconfig {
        clusters: vec![NamedCluster {
            name: NAME.into(),
            cluster: Some(cluster),
            other: Default::default(),
        }],
        auth_infos: vec![NamedAuthInfo {
            name: NAME.into(),
            auth_info: Some(user),
            other: Default::default(),
        }],
        contexts: vec![NamedContext {
            name: NAME.into(),
            context: Some(context),
            other: Default::default(),
        }],
        current_context: Some(NAME.into()),
        ..Kubeconfig::default()
    }
}

fn read(path: &Path) -> Result<Kubeconfig> {
    let mut kubeconfig = Kubeconfig::read_from(path).map_err(|error| match error {
        // The parser's own message quotes the text, which holds credentials.
        KubeconfigError::Parse(error) => {
            let position = error
                .location()
                .map(|at| format!(":{}:{}", at.line(), at.column()))
                .unwrap_or_default();
            anyhow!(
                "{}{position}: this is not a valid kubeconfig",
                path.display()
            )
        }
        KubeconfigError::ReadConfig(cause, _) => {
            anyhow!("cannot read the kubeconfig {}: {cause}", path.display())
        }
        other => anyhow!("cannot use the kubeconfig {}: {other}", path.display()),
    })?;
    // kubectl writes "" for none, and that must not hide a later file's.
    kubeconfig.current_context.take_if(|name| name.is_empty());
    Ok(kubeconfig)
}

fn find_context(kubeconfig: &Kubeconfig, name: &str) -> Result<Context> {
    let entries = kubeconfig
        .contexts
        .iter()
        .map(|entry| (&entry.name, &entry.context));
    find("context", name, entries)
}

fn find_cluster(kubeconfig: &Kubeconfig, name: &str) -> Result<Cluster> {
    let entries = kubeconfig
        .clusters
        .iter()
        .map(|entry| (&entry.name, &entry.cluster));
    find("cluster", name, entries)
}

fn find_user(kubeconfig: &Kubeconfig, name: &str) -> Result<AuthInfo> {
    let entries = kubeconfig
        .auth_infos
        .iter()
        .map(|entry| (&entry.name, &entry.auth_info));
    find("user", name, entries)
}

fn find<'a, T: Clone + Default + 'a>(
    what: &str,
    name: &str,
    entries: impl Iterator<Item = (&'a String, &'a Option<T>)> + Clone,
) -> Result<T> {
    match entries.clone().find(|(other, _)| *other == name) {
        Some((_, entry)) => Ok(entry.clone().unwrap_or_default()),
        None => bail!(
            "the kubeconfig has no {what} named `{name}`{}",
            suggest(name, entries.map(|(name, _)| name))
        ),
    }
}
