//! How a request can fail, and what that proves.

use crate::tls;
use http::StatusCode;
use std::error::Error;
use std::time::Duration;
use std::{fmt, io};

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// No connection could be made, so nothing was sent.
    Unreachable(String),
    /// The server's certificate was not accepted, so nothing was sent.
    Untrusted(String),
    /// The connection broke. A write may have landed.
    Cut(String),
    TimedOut(Duration),
    /// The answer arrived, and is not what was asked for.
    Garbled(String),
    /// The answer was an error.
    Status {
        code: StatusCode,
        /// None if the answer is no Kubernetes `Status`, and so may be a proxy's.
        message: Option<String>,
        retry_after: Option<Duration>,
    },
    /// An HTML page, which the API server never sends.
    Page(StatusCode),
}

/// The codes that turn a request down, as against those that give up on it, such as 408 and 504.
const REFUSALS: [u16; 12] = [400, 401, 403, 404, 405, 407, 409, 410, 413, 415, 422, 429];

impl Failure {
    pub fn of_transport(error: &kube::Error) -> Self {
        let cause = root_cause(error);
        if let Some(problem) = tls::error_in(error) {
            if let Some(limit) = tls::limit_met_by_server(problem) {
                return Self::Unreachable(limit.into());
            }
            if tls::is_distrust(problem) {
                return Self::Untrusted(cause);
            }
        }
        let has_no_credentials = matches!(error, kube::Error::Auth(_));
        let cannot_connect = causes(error).any(is_connect_error) && !causes(error).any(is_reset);
        if has_no_credentials || cannot_connect {
            Self::Unreachable(cause)
        } else {
            Self::Cut(cause)
        }
    }

    pub fn code(&self) -> Option<StatusCode> {
        match self {
            Self::Status { code, .. } | Self::Page(code) => Some(*code),
            _ => None,
        }
    }

    pub fn is(&self, wanted: StatusCode) -> bool {
        matches!(self, Self::Status { code, .. } if *code == wanted)
    }

    /// What the API server said, if the answer is known to be its own.
    fn server_message(&self) -> Option<&str> {
        match self {
            Self::Status { message, .. } => message.as_deref(),
            _ => None,
        }
    }

    /// Whether the API server itself says that there is no such thing.
    pub fn proves_absence(&self) -> bool {
        self.is(StatusCode::NOT_FOUND) && self.server_message().is_some()
    }

    /// Whether the server took the request for one without a login. It says so only in its message.
    pub fn is_anonymous(&self) -> bool {
        let message = self.server_message().unwrap_or_default();
        message.contains("\"system:anonymous\"")
    }

    /// Whether the request was never sent or was turned down, so that nothing more will come of it.
    pub fn is_final(&self) -> bool {
        match self.code() {
            Some(code) => REFUSALS.contains(&code.as_u16()),
            None => matches!(self, Self::Unreachable(_) | Self::Untrusted(_)),
        }
    }

    /// Whether a write that failed like this certainly changed nothing. A proxy's word is no proof.
    pub fn proves_refusal(&self) -> bool {
        self.is_final() && (self.code().is_none() || self.server_message().is_some())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreachable(cause) | Self::Untrusted(cause) => {
                write!(f, "no connection: {cause}")
            }
            Self::Cut(cause) => write!(f, "the connection broke: {cause}"),
            Self::Garbled(cause) => f.write_str(cause),
            Self::TimedOut(limit) => write!(f, "timed out after {limit:?} (--request-timeout)"),
            Self::Status { code, message, .. } => match message.as_deref() {
                None | Some("") => write!(f, "{code}"),
                Some(message) => write!(f, "{code}: {message}"),
            },
            Self::Page(code) => write!(
                f,
                "the answer ({code}) is an HTML page, not the Kubernetes API; is a proxy or a login page in the way?"
            ),
        }
    }
}

impl Error for Failure {}

fn is_connect_error(error: &(dyn Error + 'static)) -> bool {
    error
        .downcast_ref::<hyper_util::client::legacy::Error>()
        .is_some_and(|error| error.is_connect())
}

fn is_reset(error: &(dyn Error + 'static)) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(
        kind,
        Some(io::ErrorKind::ConnectionReset | io::ErrorKind::UnexpectedEof)
    )
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}
