//! One request to the API server: its deadline, its retries, and what a failure means.

use crate::snapshot::{ObjectRef, Resource};
use crate::terminal;
use anyhow::{Result, anyhow};
use bytes::Bytes;
use http::{Method, Request, StatusCode, header};
use http_body_util::{BodyExt, Limited};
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

    /// Whether a write that failed like this certainly changed nothing.
    pub fn is_definite(&self) -> bool {
        matches!(self, Self::Unreachable(_))
            || matches!(self, Self::Status { code, .. } if code.is_client_error())
    }

    fn may_pass(&self, method: &Method) -> bool {
        match self {
            Self::Status { code, .. } | Self::Foreign(code) => {
                *code == StatusCode::TOO_MANY_REQUESTS
                    || (code.is_server_error() && method == Method::GET)
            }
            Self::Cut(_) => method == Method::GET,
            Self::Unreachable(_) | Self::TimedOut(_) | Self::Garbled(_) => false,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreachable(cause) => write!(f, "no connection: {cause}"),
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
    /// Twenty lists that meet the same trouble need not each say so.
    announced: Mutex<HashSet<(String, u32)>>,
}

impl Api {
    pub fn new(mut config: kube::Config, timeout: Duration) -> Result<Self> {
        let url = &config.cluster_url;
        let host = url
            .authority()
            .and_then(|authority| authority.as_str().rsplit('@').next())
            .unwrap_or_default();
        let server = format!(
            "{}://{host}{}",
            url.scheme_str().unwrap_or("https"),
            url.path().trim_end_matches('/')
        );
        // kube's own retries are silent, last minutes and resend writes.
        config.default_retry = false;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        config.headers.push((
            header::USER_AGENT,
            concat!("oc-noderoles/", env!("CARGO_PKG_VERSION")).parse()?,
        ));
        let _inside = crate::runtime::get().enter();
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
        let (start, mut attempt) = (Instant::now(), 1);
        loop {
            let (sent, left) = (Instant::now(), limit.saturating_sub(start.elapsed()));
            let outcome =
                tokio::time::timeout(left, self.send_once(method, path, accept, body.clone()))
                    .await;
            let outcome = outcome.unwrap_or(Err(Failure::TimedOut(limit)));
            let summary = outcome.as_ref().map_or_else(Failure::to_string, |answer| {
                format!("{} bytes", answer.len())
            });
            terminal::trace(format_args!(
                "{method} {}{path} in {:.0?}: {summary}",
                self.server,
                sent.elapsed()
            ));
            let failure = match outcome {
                Err(failure) if failure.may_pass(method) && attempt < ATTEMPTS => failure,
                outcome => return outcome,
            };
            let wait = match failure {
                Failure::Status {
                    retry_after: Some(wait),
                    ..
                } => wait,
                _ => FIRST_WAIT * 2u32.pow(attempt - 1),
            };
            if wait > LONGEST_WAIT || start.elapsed() + wait >= limit {
                return Err(failure);
            }
            attempt += 1;
            if self
                .announced
                .lock()
                .is_ok_and(|mut announced| announced.insert((summary, attempt)))
            {
                terminal::warn(format_args!(
                    "{}: {failure}; retrying in {wait:?} (attempt {attempt} of {ATTEMPTS})",
                    self.server
                ));
            }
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
        let (head, body) = self
            .client
            .send(request)
            .await
            .map_err(|error| transport_failure(&error))?
            .into_parts();
        let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await;
        let body = body
            .map_err(|error| Failure::Cut(root_cause(error.as_ref())))?
            .to_bytes();
        for warning in head
            .headers
            .get_all(header::WARNING)
            .iter()
            .filter_map(|value| value.to_str().ok())
        {
            if self
                .announced
                .lock()
                .is_ok_and(|mut announced| announced.insert((warning.into(), 0)))
            {
                terminal::warn(format_args!(
                    "the server says: {}",
                    warning.trim_start_matches("299 - ")
                ));
            }
        }
        if body.trim_ascii_start().starts_with(b"<") {
            return Err(Failure::Foreign(head.status));
        }
        if head.status.is_success() {
            return Ok(body);
        }
        let status: Value = serde_json::from_slice(&body).unwrap_or_default();
        let retry_after = head
            .headers
            .get(header::RETRY_AFTER)
            .and_then(|value| value.to_str().ok()?.parse().ok());
        Err(Failure::Status {
            code: head.status,
            message: status["message"]
                .as_str()
                .unwrap_or_default()
                .chars()
                .take(500)
                .collect(),
            retry_after: retry_after.map(Duration::from_secs),
        })
    }
}

fn transport_failure(error: &kube::Error) -> Failure {
    let is_connect = |cause: &(dyn Error + 'static)| {
        cause
            .downcast_ref::<hyper_util::client::legacy::Error>()
            .is_some_and(|error| error.is_connect())
    };
    let is_reset = |cause: &(dyn Error + 'static)| {
        cause.downcast_ref::<io::Error>().is_some_and(|error| {
            matches!(
                error.kind(),
                io::ErrorKind::ConnectionReset | io::ErrorKind::UnexpectedEof
            )
        })
    };
    let cause = root_cause(error);
    if matches!(error, kube::Error::Auth(_))
        || (causes(error).any(is_connect) && !causes(error).any(is_reset))
    {
        Failure::Unreachable(cause)
    } else {
        Failure::Cut(cause)
    }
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
    format!(
        "/{}/{}",
        if resource.group.is_empty() {
            "api"
        } else {
            "apis"
        },
        resource.api_version()
    )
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
