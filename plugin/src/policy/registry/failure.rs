//! What an error from a registry means, and what to advise.

use crate::tls;
use oci_client::errors::{OciDistributionError, OciErrorCode};

pub fn explain(error: &anyhow::Error, registry: &str) -> String {
    let cause = error.root_cause();
    if let Some(limit) = tls_error(error).and_then(tls::limit_met_by_server) {
        limit.into()
    } else if needs_login(error) {
        format!(
            "the registry wants a login that it accepts. Run `podman login {registry}` or `docker login {registry}`"
        )
    } else if speaks_no_tls(error) {
        "the registry does not speak TLS; --plain-http goes without".into()
    } else if is_about_certificates(error) {
        format!("{cause}. Name its authority with --ca-file")
    } else {
        cause.to_string()
    }
}

pub fn is_busy_status(code: u16) -> bool {
    matches!(code, 429 | 503)
}

pub fn is_busy(error: &anyhow::Error) -> bool {
    let is_busy = |error: &reqwest::Error| {
        let status = error.status();
        status.is_some_and(|status| is_busy_status(status.as_u16()))
    };
    match error.downcast_ref() {
        Some(OciDistributionError::ServerError { code, .. }) => is_busy_status(*code),
        Some(OciDistributionError::RegistryError { envelope, .. }) => {
            let mut errors = envelope.errors.iter();
            errors.any(|error| error.code == OciErrorCode::Toomanyrequests)
        }
        Some(OciDistributionError::RequestError(error)) => is_busy(error),
        _ => error.downcast_ref().is_some_and(is_busy),
    }
}

pub fn is_not_found(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(OciDistributionError::RegistryError { envelope, .. }) => {
            let mut errors = envelope.errors.iter();
            errors.any(|error| {
                matches!(
                    error.code,
                    OciErrorCode::ManifestUnknown | OciErrorCode::NotFound
                )
            })
        }
        Some(OciDistributionError::ServerError { code, .. }) => *code == 404,
        _ => false,
    }
}

fn needs_login(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(
            OciDistributionError::UnauthorizedError { .. }
                | OciDistributionError::AuthenticationFailure(_)
                | OciDistributionError::ServerError {
                    code: 401 | 403,
                    ..
                }
        )
    )
}

/// Goes by the text, because the errors for a system without authorities and for a bad PEM file have no type of
/// their own.
fn is_about_certificates(error: &anyhow::Error) -> bool {
    error.root_cause().to_string().contains("certificate")
}

pub fn speaks_no_tls(error: &anyhow::Error) -> bool {
    matches!(tls_error(error), Some(rustls::Error::InvalidMessage(_)))
}

fn tls_error(error: &anyhow::Error) -> Option<&rustls::Error> {
    tls::error_in(error.as_ref())
}
