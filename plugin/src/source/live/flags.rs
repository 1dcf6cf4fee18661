//! kubectl's connection flags. As there, one with an empty value counts as not given.

use super::Kubeconfig;
use anyhow::{Result, anyhow};
use clap::Args;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Connection (as in oc and kubectl)")]
pub struct ConnectionFlags {
    /// The one kubeconfig file to use
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<OsString>,
    /// The kubeconfig context to use; `check` takes several
    #[arg(long, value_name = "NAME")]
    context: Vec<String>,
    /// The kubeconfig cluster to use
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub(super) cluster: Option<String>,
    /// The kubeconfig user to use
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub(super) user: Option<String>,
    /// The namespace of objects that a change names, and the one to fall back on when a list across all is refused
    #[arg(short, long, value_name = "NAME", hide_short_help = true)]
    namespace: Option<String>,
    /// The address of the API server
    #[arg(short, long, value_name = "URL", hide_short_help = true)]
    pub(super) server: Option<String>,
    /// A bearer token
    #[arg(long, hide_short_help = true)]
    pub(super) token: Option<String>,
    /// A file with the certificate authority
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub(super) certificate_authority: Option<String>,
    /// A file with a client certificate
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub(super) client_certificate: Option<String>,
    /// A file with the client certificate's key
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub(super) client_key: Option<String>,
    /// Do not verify the server's certificate
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_short_help = true)]
    pub(super) insecure_skip_tls_verify: Option<bool>,
    /// The name to expect in the server's certificate
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub(super) tls_server_name: Option<String>,
    /// How long one request may take, its retries included; 0 is no limit
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = parse_duration)]
    pub(super) request_timeout: Duration,
    /// The user to impersonate
    #[arg(long = "as", value_name = "USER", hide_short_help = true)]
    pub(super) as_user: Option<String>,
    /// A group to impersonate
    #[arg(long, value_name = "GROUP", hide_short_help = true)]
    pub(super) as_group: Vec<String>,
    /// The uid to impersonate
    #[arg(long, value_name = "UID", hide_short_help = true)]
    pub(super) as_uid: Option<String>,
    /// An extra attribute to impersonate
    #[arg(long, value_name = "KEY=VALUE", hide_short_help = true)]
    pub(super) as_user_extra: Vec<String>,
    /// Accepted and ignored: nothing from a cluster is cached
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    cache_dir: Option<OsString>,
    /// Do not ask the server to compress its answers
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_short_help = true)]
    pub(super) disable_compression: Option<bool>,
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

/// The value of a flag, unless it is empty.
pub(super) fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().filter(|value| !value.is_empty())
}

impl ConnectionFlags {
    pub fn kubeconfig(&self) -> Result<Kubeconfig> {
        Kubeconfig::load(self.kubeconfig_file())
    }

    pub(super) fn kubeconfig_file(&self) -> Option<&Path> {
        let file = self.kubeconfig.as_ref().filter(|file| !file.is_empty());
        file.map(Path::new)
    }

    pub fn contexts(&self) -> Vec<&str> {
        let names = self.context.iter().map(String::as_str);
        names.filter(|name| !name.is_empty()).collect()
    }

    pub fn namespace(&self) -> Option<&str> {
        given(&self.namespace)
    }

    /// Whether a flag holds something that can be true of one cluster only.
    pub fn is_for_one_cluster(&self) -> bool {
        let flags = [&self.token, &self.server, &self.cluster];
        flags.into_iter().any(|flag| given(flag).is_some())
    }

    /// The words with which `oc` reaches the same cluster as the same user. They hold no secret.
    pub fn words(&self, context: Option<&str>) -> Vec<String> {
        [self.route_words(context), self.impersonation_words()].concat()
    }

    pub(super) fn route_words(&self, context: Option<&str>) -> Vec<String> {
        let kubeconfig = self.kubeconfig_file().map(Path::to_string_lossy);
        let server = given(&self.server).map(without_login);
        let insecure = self.insecure_skip_tls_verify.map(|skip| skip.to_string());
        spelt_out([
            ("kubeconfig", kubeconfig.as_deref()),
            ("context", context),
            ("cluster", given(&self.cluster)),
            ("user", given(&self.user)),
            ("server", server.as_deref()),
            ("certificate-authority", given(&self.certificate_authority)),
            ("client-certificate", given(&self.client_certificate)),
            ("client-key", given(&self.client_key)),
            ("insecure-skip-tls-verify", insecure.as_deref()),
            ("tls-server-name", given(&self.tls_server_name)),
        ])
    }

    fn impersonation_words(&self) -> Vec<String> {
        let mut flags = vec![
            ("as", given(&self.as_user)),
            ("as-uid", given(&self.as_uid)),
        ];
        for (flag, values) in [
            ("as-group", &self.as_group),
            ("as-user-extra", &self.as_user_extra),
        ] {
            flags.extend(values.iter().map(|value| (flag, Some(value.as_str()))));
        }
        spelt_out(flags)
    }
}

fn spelt_out<'a>(flags: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Vec<String> {
    let mut words = Vec::new();
    for (flag, value) in flags {
        words.extend(value.map(|value| format!("--{flag}={value}")));
    }
    words
}

/// A server's address without any `user:password@`.
pub(super) fn without_login(address: &str) -> String {
    let Some((login, rest)) = address.rsplit_once('@') else {
        return address.into();
    };
    match login.split_once("://") {
        Some((scheme, _)) => format!("{scheme}://{rest}"),
        None => rest.into(),
    }
}
