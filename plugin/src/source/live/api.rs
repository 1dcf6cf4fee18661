//! One request to the API server: its deadline, its retries, and what a failure means.

use crate::terminal;
use anyhow::{Result, anyhow};
use bytes::Bytes;
use http::{HeaderMap, Method, Request, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use noderoles_engine::snapshot::{ObjectRef, Resource};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use std::collections::HashSet;
use std::error::Error;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fmt, io};

const ATTEMPTS: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 1 << 30;

pub const JSON: &str = "application/json";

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
    /// The API server said no.
    Status {
        code: StatusCode,
        message: String,
        retry_after: Option<Duration>,
    },
    /// Something answered that is not the API server.
    Foreign(StatusCode),
}

impl Failure {
    pub fn is(&self, wanted: StatusCode) -> bool {
        matches!(self, Self::Status { code, .. } if *code == wanted)
    }

    /// Whether the server took the request for one without a login. It says so only in its message.
    pub fn is_anonymous(&self) -> bool {
        matches!(self, Self::Status { message, .. } if message.contains("\"system:anonymous\""))
    }

    /// Whether a write that failed like this certainly changed nothing.
    pub fn is_definite(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::Untrusted(_) => true,
            Self::Status { code, .. } => code.is_client_error(),
            Self::Cut(_) | Self::TimedOut(_) | Self::Garbled(_) | Self::Foreign(_) => false,
        }
    }

    fn is_retryable(&self, method: &Method) -> bool {
        match self {
            Self::Status { code, .. } | Self::Foreign(code) => {
                *code == StatusCode::TOO_MANY_REQUESTS
                    || (code.is_server_error() && method == Method::GET)
            }
            Self::Cut(_) => method == Method::GET,
            Self::Unreachable(_) | Self::Untrusted(_) | Self::TimedOut(_) | Self::Garbled(_) => {
                false
            }
        }
    }

    /// How long to wait after this attempt: as long as the server asks, or else twice as long each time.
    fn retry_delay(&self, attempt: u32) -> Duration {
        match self {
            Self::Status {
                retry_after: Some(wait),
                ..
            } => *wait,
            _ => FIRST_WAIT * 2u32.pow(attempt - 1),
        }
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
            Self::Status { code, message, .. } if message.is_empty() => write!(f, "{code}"),
            Self::Status { code, message, .. } => write!(f, "{code}: {message}"),
            Self::Foreign(code) => write!(
                f,
                "the answer ({code}) is an HTML page, not the Kubernetes API; is a proxy or a login page in the way?"
            ),
        }
    }
}

impl Error for Failure {}

pub struct Api {
    client: kube::Client,
    timeout: Duration,
    pub server: String,
    /// Many requests run at once, and would each give the same warning.
    announced: Mutex<HashSet<Warning>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Warning {
    Retry { failure: String, attempt: u32 },
    FromServer(String),
}

impl Api {
    pub fn new(mut config: kube::Config, timeout: Duration) -> Result<Self> {
        let server = without_login(&config.cluster_url);
        // kube's own retries are silent, last minutes and resend writes.
        config.default_retry = false;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        config.headers.push((
            header::USER_AGENT,
            concat!("oc-noderoles/", env!("CARGO_PKG_VERSION")).parse()?,
        ));
        let _runtime_guard = crate::runtime::get().enter();
        let client = kube::Client::try_from(config).map_err(|error| match error {
            // Its own message holds the proxy's URL, and so perhaps a password.
            kube::Error::ProxyProtocolUnsupported { .. } => {
                anyhow!("the proxy must be http, https or socks5")
            }
            other => anyhow!("cannot set up a connection to {server}: {other}"),
        })?;
        Ok(Self {
            client,
            timeout,
            server,
            announced: Mutex::default(),
        })
    }

    pub async fn get(&self, path: &str, accept: &str) -> Result<Bytes, Failure> {
        self.send(&Method::GET, path, accept, Bytes::new()).await
    }

    pub async fn json_patch(&self, path: &str, patch: &Value) -> Result<Bytes, Failure> {
        self.send(&Method::PATCH, path, JSON, patch.to_string().into())
            .await
    }

    async fn send(
        &self,
        method: &Method,
        path: &str,
        accept: &str,
        body: Bytes,
    ) -> Result<Bytes, Failure> {
        let limit = if self.timeout.is_zero() {
            Duration::MAX
        } else {
            self.timeout
        };
        let start = Instant::now();
        let mut attempt = 1;
        loop {
            let sent = Instant::now();
            let time_left = limit.saturating_sub(start.elapsed());
            let request = self.send_once(method, path, accept, body.clone());
            let outcome = match tokio::time::timeout(time_left, request).await {
                Ok(outcome) => outcome,
                Err(_) => Err(Failure::TimedOut(limit)),
            };
            let summary = match &outcome {
                Ok(answer) => format!("{} bytes", answer.len()),
                Err(failure) => failure.to_string(),
            };
            terminal::trace(format_args!(
                "{method} {}{path} in {:.0?}: {summary}",
                self.server,
                sent.elapsed()
            ));
            let failure = match outcome {
                Err(failure) if failure.is_retryable(method) && attempt < ATTEMPTS => failure,
                outcome => return outcome,
            };
            let wait = failure.retry_delay(attempt);
            if wait > LONGEST_WAIT || start.elapsed() + wait >= limit {
                return Err(failure);
            }
            attempt += 1;
            self.warn_once(
                Warning::Retry {
                    failure: summary,
                    attempt,
                },
                format!(
                    "{}: {failure}; retrying in {wait:?} (attempt {attempt} of {ATTEMPTS})",
                    self.server
                ),
            );
            tokio::time::sleep(wait).await;
        }
    }

    async fn send_once(
        &self,
        method: &Method,
        path: &str,
        accept: &str,
        body: Bytes,
    ) -> Result<Bytes, Failure> {
        let mut request = Request::builder()
            .method(method)
            .uri(path)
            .header(header::ACCEPT, accept);
        if method == Method::PATCH {
            request = request.header(header::CONTENT_TYPE, "application/json-patch+json");
        }
        let request = request
            .body(body.into())
            .map_err(|error| Failure::Unreachable(error.to_string()))?;
        let response = self
            .client
            .send(request)
            .await
            .map_err(|error| transport_failure(&error))?;
        let (head, body) = response.into_parts();
        let body = match Limited::new(body, MAX_ANSWER_BYTES).collect().await {
            Ok(collected) => collected.to_bytes(),
            Err(error) => return Err(Failure::Cut(root_cause(error.as_ref()))),
        };
        self.show_server_warnings(&head.headers);
        if body.trim_ascii_start().starts_with(b"<") {
            return Err(Failure::Foreign(head.status));
        }
        if head.status.is_success() {
            return Ok(body);
        }
        let status: Value = serde_json::from_slice(&body).unwrap_or_default();
        let message = status["message"].as_str().unwrap_or_default();
        Err(Failure::Status {
            code: head.status,
            message: message.chars().take(500).collect(),
            retry_after: retry_after(&head.headers),
        })
    }

    fn show_server_warnings(&self, headers: &HeaderMap) {
        for value in headers.get_all(header::WARNING) {
            if let Ok(text) = value.to_str() {
                let message = format!("the server says: {}", text.trim_start_matches("299 - "));
                self.warn_once(Warning::FromServer(text.into()), message);
            }
        }
    }

    fn warn_once(&self, warning: Warning, message: String) {
        let is_new = match self.announced.lock() {
            Ok(mut announced) => announced.insert(warning),
            Err(_) => false,
        };
        if is_new {
            terminal::warn(message);
        }
    }
}

/// A server's URL without any `user:password@`.
fn without_login(url: &http::Uri) -> String {
    let scheme = url.scheme_str().unwrap_or("https");
    let authority = url.authority().map_or("", |authority| authority.as_str());
    let host = authority.rsplit('@').next().unwrap_or_default();
    let path = url.path().trim_end_matches('/');
    format!("{scheme}://{host}{path}")
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(header::RETRY_AFTER)?;
    let seconds = value.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds))
}

fn transport_failure(error: &kube::Error) -> Failure {
    let cause = root_cause(error);
    let has_no_credentials = matches!(error, kube::Error::Auth(_));
    let cannot_connect = causes(error).any(is_connect_error) && !causes(error).any(is_reset);
    if !has_no_credentials && !cannot_connect {
        Failure::Cut(cause)
    } else if causes(error).any(is_certificate_error) {
        Failure::Untrusted(cause)
    } else {
        Failure::Unreachable(cause)
    }
}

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

fn is_certificate_error(error: &(dyn Error + 'static)) -> bool {
    // An io::Error hides what it wraps from the chain of sources.
    if let Some(io_error) = error.downcast_ref::<io::Error>()
        && let Some(inner) = io_error.get_ref()
    {
        return is_certificate_error(inner);
    }
    matches!(
        error.downcast_ref(),
        Some(rustls::Error::InvalidCertificate(_) | rustls::Error::NoCertificatesPresented)
    )
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

pub fn escape(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn group_path(resource: &Resource) -> String {
    let root = if resource.group.is_empty() {
        "api"
    } else {
        "apis"
    };
    format!("/{root}/{}", resource.api_version())
}

pub fn list_path(resource: &Resource, namespace: Option<&str>) -> String {
    let scope = namespace
        .map(|namespace| format!("/namespaces/{}", escape(namespace)))
        .unwrap_or_default();
    format!("{}{scope}/{}", group_path(resource), resource.plural)
}

pub fn object_path(resource: &Resource, id: &ObjectRef) -> String {
    format!(
        "{}/{}",
        list_path(resource, id.namespace.as_deref()),
        escape(&id.name)
    )
}
