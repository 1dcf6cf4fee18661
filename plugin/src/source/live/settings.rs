//! Lays the connection flags over a kubeconfig's context, as kubectl does.

use super::flags::{ConnectionFlags, given};
use super::kubeconfig::{Context, Kubeconfig};
use super::proxy;
use crate::terminal;
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use std::env;

pub struct Settings {
    /// None inside a pod, or when flags stand in for a kubeconfig.
    pub context: Option<String>,
    pub config: Config,
}

impl Settings {
    pub fn resolve(
        flags: &ConnectionFlags,
        kubeconfig: &Kubeconfig,
        context_name: Option<&str>,
    ) -> Result<Self> {
        let context_name = context_name.or(kubeconfig.current_context.as_deref());
        let context = match context_name {
            Some(name) => kubeconfig.context(name)?,
            None => Context::default(),
        };
        let mut cluster = match given(&flags.cluster).or(context.cluster.as_deref()) {
            Some(name) => kubeconfig.cluster(name)?,
            None => Cluster::default(),
        };
        // `oc logout` leaves a context whose user is gone.
        let own_user = context.user.filter(|name| kubeconfig.has_user(name));
        let mut user = match given(&flags.user).or(own_user.as_deref()) {
            Some(name) => kubeconfig.user(name)?,
            None => AuthInfo::default(),
        };
        override_cluster(flags, &mut cluster)?;
        override_login(flags, &mut user);
        override_impersonation(flags, &mut user)?;

        let Some(server) = &cluster.server else {
            return Ok(Self {
                context: None,
                config: in_a_pod(flags, user)?,
            });
        };
        let mut config = config_of(server, &cluster, user)?;
        if let Some(namespace) = context.namespace {
            config.default_namespace = namespace;
        }
        Ok(Self {
            context: context_name.map(Into::into),
            config,
        })
    }
}

/// kube can do this itself, but would choose a proxy by rules that are not kubectl's.
fn config_of(server: &str, cluster: &Cluster, mut user: AuthInfo) -> Result<Config> {
    let address: Uri = server
        .parse()
        .context("the server's address is not valid")?;
    let described = ExecAuthCluster::try_from(cluster)
        .map_err(|error| anyhow!("cannot use the kubeconfig: {error}"))?;
    let authorities = described.certificate_authority_data.as_deref();

    let mut config = Config::new(address);
    config.root_cert = authorities.map(certificates_in).transpose()?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.disable_compression = cluster.disable_compression == Some(true);
    config.tls_server_name = cluster.tls_server_name.clone();
    config.proxy_url = proxy::choose(&config.cluster_url, cluster.proxy_url.as_deref())?;
    if let Some(exec) = &mut user.exec
        && exec.provide_cluster_info
    {
        exec.cluster = Some(described);
    }
    config.auth_info = user;
    Ok(config)
}

fn certificates_in(pem: &[u8]) -> Result<Vec<Vec<u8>>> {
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem)
        .flatten()
        .map(|certificate| certificate.to_vec())
        .collect();
    ensure!(
        !certificates.is_empty(),
        "the certificate authority holds no PEM certificate"
    );
    Ok(certificates)
}

fn in_a_pod(flags: &ConnectionFlags, mut user: AuthInfo) -> Result<Config> {
    if flags.kubeconfig_file().is_some() || env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
        bail!(
            "no kubeconfig names a cluster. Log in with `oc login`, set KUBECONFIG, check files with `-f PATH`, or try `--demo`"
        );
    }
    let mut config = Config::incluster().map_err(|error| {
        anyhow!("no kubeconfig, and the pod's service account cannot be used: {error}")
    })?;
    if user.token.is_none() {
        user.token_file = config.auth_info.token_file;
    }
    config.auth_info = user;
    Ok(config)
}

fn override_cluster(flags: &ConnectionFlags, cluster: &mut Cluster) -> Result<()> {
    let authority = given(&flags.certificate_authority);
    if authority.is_some() || flags.insecure_skip_tls_verify == Some(true) {
        cluster.certificate_authority = authority.map(Into::into);
        cluster.certificate_authority_data = None;
        cluster.insecure_skip_tls_verify = None;
    }
    if flags.insecure_skip_tls_verify.is_some() {
        cluster.insecure_skip_tls_verify = flags.insecure_skip_tls_verify;
    }
    let has_authority =
        cluster.certificate_authority.is_some() || cluster.certificate_authority_data.is_some();
    ensure!(
        !(has_authority && cluster.insecure_skip_tls_verify == Some(true)),
        "a certificate-authority contradicts insecure-skip-tls-verify. Keep one of the two"
    );

    let server = given(&flags.server);
    let server_name = given(&flags.tls_server_name);
    if server.is_some() || server_name.is_some() {
        cluster.tls_server_name = server_name.map(Into::into);
    }
    cluster.server = server.or(cluster.server.as_deref()).map(with_scheme);
    cluster.disable_compression = flags.disable_compression.or(cluster.disable_compression);
    Ok(())
}

fn with_scheme(server: &str) -> String {
    if server.contains("://") {
        server.into()
    } else {
        format!("https://{server}")
    }
}

fn override_login(flags: &ConnectionFlags, user: &mut AuthInfo) {
    if let Some(path) = given(&flags.client_certificate) {
        user.client_certificate = Some(path.into());
        user.client_certificate_data = None;
    }
    if let Some(path) = given(&flags.client_key) {
        user.client_key = Some(path.into());
        user.client_key_data = None;
    }
    let Some(token) = given(&flags.token) else {
        return;
    };
    user.token = Some(token.into());
    user.token_file = None;
    user.username = None;
    user.password = None;
    if has_certificate(user) && given(&flags.client_certificate).is_none() {
        terminal::warn(
            "the kubeconfig's client certificate is sent beside --token, and an API server that knows it goes by the certificate",
        );
    }
}

pub fn has_certificate(user: &AuthInfo) -> bool {
    user.client_certificate.is_some() || user.client_certificate_data.is_some()
}

fn override_impersonation(flags: &ConnectionFlags, user: &mut AuthInfo) -> Result<()> {
    if let Some(name) = given(&flags.as_user) {
        user.impersonate = Some(name.into());
    }
    if let Some(uid) = given(&flags.as_uid) {
        user.impersonate_uid = Some(uid.into());
    }
    if !flags.as_group.is_empty() {
        user.impersonate_groups = Some(flags.as_group.clone());
    }
    for extra in &flags.as_user_extra {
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
    Ok(())
}
