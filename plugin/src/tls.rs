//! What rustls's errors mean. It refuses some certificates that Go's TLS takes, and its own words hide that.

use rustls::{AlertDescription, CertificateError, OtherError};
use std::error::Error;
use std::io;

/// The TLS error among the causes of an error.
pub fn error_in<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a rustls::Error> {
    if let Some(found) = error.downcast_ref() {
        return Some(found);
    }
    // An io::Error hides what it wraps from the chain of sources.
    match error.downcast_ref().and_then(io::Error::get_ref) {
        Some(wrapped) => error_in(wrapped),
        None => error_in(error.source()?),
    }
}

pub fn is_distrust(error: &rustls::Error) -> bool {
    matches!(
        error,
        rustls::Error::InvalidCertificate(_) | rustls::Error::NoCertificatesPresented
    )
}

/// Why a server cannot be used although other clients may take it, and what would help.
pub fn limit_met_by_server(error: &rustls::Error) -> Option<&'static str> {
    use CertificateError::{
        UnsupportedSignatureAlgorithmContext, UnsupportedSignatureAlgorithmForPublicKeyContext,
    };
    match (error, webpki_error(error)) {
        (_, Some(webpki::Error::UnsupportedCertVersion)) => Some(
            "its certificate is X.509 v1, and this plugin's TLS library (rustls) takes only v3. Have it issued again as v3",
        ),
        (_, Some(webpki::Error::CaUsedAsEndEntity)) => Some(
            "it presents a CA certificate as its own, as a self-signed server often does, and this plugin's TLS library (rustls) does not take that. Give it a certificate with CA:FALSE",
        ),
        (
            rustls::Error::InvalidCertificate(
                UnsupportedSignatureAlgorithmContext { .. }
                | UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
            ),
            _,
        ) => Some(
            "its certificate is signed with P-521, SHA-1 or another algorithm that this plugin's TLS library (rustls) lacks. RSA, P-256, P-384 and Ed25519 work",
        ),
        // The server hangs up before it shows its certificate, so the cause cannot be seen.
        (rustls::Error::AlertReceived(AlertDescription::HandshakeFailure), _) => Some(
            "it ended the TLS handshake. A server does so if its key is P-521, which this plugin's TLS library (rustls) lacks, or if it wants a client certificate",
        ),
        _ => None,
    }
}

/// Why a client certificate with its key was not taken.
pub fn fault_of_client_certificate(error: &rustls::Error) -> String {
    match (error, webpki_error(error)) {
        (_, Some(webpki::Error::UnsupportedCertVersion)) => {
            "the client certificate is X.509 v1, and this plugin's TLS library (rustls) takes only v3. Have it issued again as v3, or log in with a token".into()
        }
        (rustls::Error::InconsistentKeys(_), _) => {
            "the client key does not belong to the client certificate".into()
        }
        (rustls::Error::General(_), _) => {
            "the client key is P-521, or of another kind that this plugin's TLS library (rustls) lacks. RSA of 2048 to 4096 bits, P-256, P-384 and Ed25519 work".into()
        }
        _ => format!("the client certificate cannot be used: {error}"),
    }
}

fn webpki_error(error: &rustls::Error) -> Option<&webpki::Error> {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::Other(OtherError(cause))) => {
            cause.downcast_ref()
        }
        _ => None,
    }
}
