//! The id token of a kubeconfig's `oidc` auth provider.
//!
//! A refresh may use up the refresh token, so whoever refreshes has to store the next one. That is left to `oc` or
//! `kubectl`, which own the kubeconfig, lock it, and know every setting of the provider.

use super::ConnectionFlags;
use super::settings::Settings;
use crate::invocation;
use crate::secrets::Secrets;
use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jiff::Timestamp;
use kube::config::AuthProviderConfig;
use serde_json::Value;
use std::sync::{Mutex, PoisonError};

/// Less than the ten seconds of the clients, so that they refresh whenever they are asked to.
const MARGIN_SECONDS: f64 = 5.0;

pub struct Oidc {
    flags: ConnectionFlags,
    context: Option<String>,
    provider: Mutex<AuthProviderConfig>,
}

impl Oidc {
    pub fn new(
        provider: AuthProviderConfig,
        flags: &ConnectionFlags,
        context: Option<String>,
    ) -> Self {
        Self {
            flags: flags.clone(),
            context,
            provider: provider.into(),
        }
    }

    pub fn token(&self, secrets: &Secrets) -> Result<String> {
        let mut provider = self.provider.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(token) = valid_token(&provider, MARGIN_SECONDS) {
            return Ok(token);
        }
        for key in ["id-token", "refresh-token", "client-secret"] {
            secrets.add(provider.config.get(key).map_or("", String::as_str));
        }
        let complaint = self.have_it_refreshed()?;
        *provider = self.stored_provider()?;
        match valid_token(&provider, 0.0) {
            Some(token) => Ok(token),
            None => bail!(
                "the OIDC login has expired, and cannot be refreshed: {:.500}",
                secrets.hide(&complaint)
            ),
        }
    }

    /// Any request makes the client refresh. Returns its last word, which matters only if it did not.
    fn have_it_refreshed(&self) -> Result<String> {
        // The contexts of a fleet may share a user, whose refresh token is good only once.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

        let mut words = Vec::from(["get", "--raw", "/version"].map(String::from));
        words.extend(self.flags.route_words(self.context.as_deref()));
        let timeout = self.flags.request_timeout.as_millis();
        words.push(format!("--request-timeout={timeout}ms"));
        let output = invocation::run_client(&words)
            .context("the OIDC login has expired, and cannot be refreshed")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        Ok(errors.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn stored_provider(&self) -> Result<AuthProviderConfig> {
        let kubeconfig = self.flags.kubeconfig()?;
        let settings = Settings::resolve(&self.flags, &kubeconfig, self.context.as_deref())?;
        let provider = settings.config.auth_info.auth_provider;
        provider.context("the kubeconfig no longer has this OIDC login")
    }
}

/// A token that does not tell when it expires is left for the server to judge.
fn valid_token(provider: &AuthProviderConfig, margin_seconds: f64) -> Option<String> {
    let token = provider.config.get("id-token")?;
    let soon = Timestamp::now().as_second() as f64 + margin_seconds;
    let is_valid = expiry(token).is_none_or(|second| second > soon);
    is_valid.then(|| token.clone())
}

fn expiry(token: &str) -> Option<f64> {
    let payload = URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    let claims: Value = serde_json::from_slice(&payload).ok()?;
    claims["exp"].as_f64()
}
