//! Turns a kubeconfig's user into the `Authorization` header of each request.

use super::oidc::Oidc;
use super::settings::{Settings, has_certificate};
use super::{ConnectionFlags, exec};
use crate::secrets::Secrets;
use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use http::HeaderValue;
use http::uri::Scheme;
use kube::config::AuthInfo;
use secrecy::ExposeSecret;

pub enum Login {
    /// No header of ours: there is no login, or it is a client certificate.
    None,
    /// There may be a login, but the server has no TLS.
    Withheld,
    Fixed(HeaderValue),
    Oidc(Box<Oidc>),
}

impl Login {
    /// Leaves in the settings only what kube is to send: a client certificate, and whom to impersonate.
    pub fn take(
        settings: &mut Settings,
        flags: &ConnectionFlags,
        secrets: &Secrets,
    ) -> Result<Self> {
        let config = &mut settings.config;
        let user = &mut config.auth_info;
        if config.cluster_url.scheme() != Some(&Scheme::HTTPS) {
            *user = only_impersonation(user);
            return Ok(Self::Withheld);
        }
        read_token_file(user)?;
        let basic = take_basic(user, secrets);
        ensure!(
            basic.is_none() || user.token.is_none(),
            "the kubeconfig's user has both a token and a username. Keep one of the two"
        );
        let has_login = basic.is_some() || user.token.is_some() || has_certificate(user);
        if let Some(command) = user.exec.take()
            && !has_login
        {
            exec::log_in(&command, user)?;
        }

        let provider = user.auth_provider.take();
        if let Some(token) = user.token.take() {
            return header("Bearer", token.expose_secret(), secrets).map(Self::Fixed);
        }
        if let Some(pair) = basic {
            return header("Basic", &pair, secrets).map(Self::Fixed);
        }
        match provider {
            Some(provider) if provider.name == "oidc" => {
                let oidc = Oidc::new(provider, flags, settings.context.clone());
                // Fails now, with one message, and not with each request.
                oidc.token(secrets)?;
                Ok(Self::Oidc(oidc.into()))
            }
            other => {
                user.auth_provider = other;
                Ok(Self::None)
            }
        }
    }

    pub fn header(&self, secrets: &Secrets) -> Result<Option<HeaderValue>> {
        match self {
            Self::None | Self::Withheld => Ok(None),
            Self::Fixed(value) => Ok(Some(value.clone())),
            Self::Oidc(oidc) => header("Bearer", &oidc.token(secrets)?, secrets).map(Some),
        }
    }
}

fn only_impersonation(user: &AuthInfo) -> AuthInfo {
    AuthInfo {
        impersonate: user.impersonate.clone(),
        impersonate_uid: user.impersonate_uid.clone(),
        impersonate_groups: user.impersonate_groups.clone(),
        impersonate_user_extra: user.impersonate_user_extra.clone(),
        ..AuthInfo::default()
    }
}

/// The file wins over `token`, which stands in when the file has nothing to give.
fn read_token_file(user: &mut AuthInfo) -> Result<()> {
    let Some(path) = user.token_file.take() else {
        return Ok(());
    };
    let content = std::fs::read_to_string(&path);
    let has_token = content.as_ref().is_ok_and(|text| !text.trim().is_empty());
    if !has_token && user.token.is_some() {
        return Ok(());
    }
    let token = content.with_context(|| format!("cannot read the token file {path}"))?;
    ensure!(has_token, "the token file {path} is empty");
    user.token = Some(token.into());
    Ok(())
}

/// The username and password, encoded for a header.
fn take_basic(user: &mut AuthInfo, secrets: &Secrets) -> Option<String> {
    let password = user.password.take().unwrap_or_default();
    let name = user.username.take()?;
    secrets.add(password.expose_secret());
    Some(BASE64.encode(format!("{name}:{}", password.expose_secret())))
}

fn header(scheme: &str, secret: &str, secrets: &Secrets) -> Result<HeaderValue> {
    let secret = secret.trim();
    ensure!(
        secret.bytes().all(|byte| byte.is_ascii_graphic()),
        "the token holds characters that no token has"
    );
    secrets.add(secret);
    let mut value = HeaderValue::try_from(format!("{scheme} {secret}"))?;
    value.set_sensitive(true);
    Ok(value)
}
