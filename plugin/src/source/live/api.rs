//! One request to the API server: its deadline, its retries, and what the answer means.

use super::failure::Failure;
use super::transport::{Body, Request, Transport};
use crate::{retry, terminal};
use bytes::Bytes;
use http::{HeaderMap, Method, StatusCode, header};
use serde_json::Value;
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub const JSON: &str = "application/json";
pub const JSON_PATCH: &str = "application/json-patch+json";
/// JSON is YAML too.
pub const SERVER_SIDE_APPLY: &str = "application/apply-patch+yaml";

pub struct Api {
    pub transport: Transport,
    timeout: Duration,
    /// Many requests run at once, and would each give the same warning.
    announced: Mutex<HashSet<Warning>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Warning {
    Retry { failure: String, attempt: u32 },
    FromServer(String),
}

pub struct WriteFailure {
    pub cause: Failure,
    /// Whether every attempt is proved to have changed nothing.
    pub is_refusal: bool,
}

impl Api {
    pub fn new(transport: Transport, timeout: Duration) -> Self {
        Self {
            transport,
            timeout,
            announced: Mutex::default(),
        }
    }

    pub fn server(&self) -> &str {
        &self.transport.server
    }

    pub async fn get(&self, path: &str, accept: &str) -> Result<Bytes, Failure> {
        let request = Request {
            method: Method::GET,
            path,
            accept,
            body: None,
        };
        self.send(&request, |_| {}).await
    }

    pub async fn get_json(&self, path: &str) -> Result<Value, Failure> {
        let body = self.get(path, JSON).await?;
        serde_json::from_slice(&body).map_err(|_| Failure::Garbled("the answer is not JSON".into()))
    }

    pub async fn patch(
        &self,
        path: &str,
        content_type: &'static str,
        patch: &Value,
    ) -> Result<(), WriteFailure> {
        let bytes = patch.to_string().into();
        let request = Request {
            method: Method::PATCH,
            path,
            accept: JSON,
            body: Some(Body {
                content_type,
                bytes,
            }),
        };
        let mut is_refusal = true;
        let note = |failure: &Failure| is_refusal &= failure.proves_refusal();
        match self.send(&request, note).await {
            Ok(_) => Ok(()),
            Err(cause) => Err(WriteFailure { cause, is_refusal }),
        }
    }

    /// `note` is shown the failure of each attempt.
    async fn send(
        &self,
        request: &Request<'_>,
        mut note: impl FnMut(&Failure),
    ) -> Result<Bytes, Failure> {
        let limit = if self.timeout.is_zero() {
            Duration::MAX
        } else {
            self.timeout
        };
        let start = Instant::now();
        let mut attempt = 1;
        loop {
            let time_left = limit.saturating_sub(start.elapsed());
            let sent = Instant::now();
            let outcome = tokio::time::timeout(time_left, self.send_once(request)).await;
            let outcome = outcome.unwrap_or(Err(Failure::TimedOut(limit)));
            self.trace(request, sent.elapsed(), &outcome);
            let failure = match outcome {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            note(&failure);
            let wait = wait_after(&failure, attempt);
            let has_time = wait <= LONGEST_WAIT && start.elapsed() + wait < limit;
            if !is_retryable(&failure, &request.method) || attempt == retry::ATTEMPTS || !has_time {
                return Err(failure);
            }
            attempt += 1;
            let message = retry::notice(self.server(), &failure, wait, attempt);
            let failure = failure.to_string();
            self.warn_once(Warning::Retry { failure, attempt }, message);
            tokio::time::sleep(wait).await;
        }
    }

    async fn send_once(&self, request: &Request<'_>) -> Result<Bytes, Failure> {
        let (head, body) = self.transport.send(request).await?.into_parts();
        self.show_server_warnings(&head.headers);
        if body.trim_ascii_start().starts_with(b"<") {
            return Err(Failure::Page(head.status));
        }
        if head.status.is_success() {
            return Ok(body);
        }
        Err(Failure::Status {
            code: head.status,
            message: self.message_in(&body),
            retry_after: retry_after(&head.headers),
        })
    }

    /// None if the body is no Kubernetes `Status`.
    fn message_in(&self, body: &[u8]) -> Option<String> {
        let status: Value = serde_json::from_slice(body).ok()?;
        let message = status["message"].as_str().unwrap_or_default();
        // Cutting first could leave a part of a secret.
        let message = self.transport.secrets.hide(message);
        (status["kind"] == "Status").then(|| format!("{message:.500}"))
    }

    fn trace(&self, request: &Request, duration: Duration, outcome: &Result<Bytes, Failure>) {
        let summary = match outcome {
            Ok(answer) => format!("{} bytes", answer.len()),
            Err(failure) => failure.to_string(),
        };
        let Request { method, path, .. } = request;
        terminal::trace(format_args!(
            "{method} {}{path} in {duration:.0?}: {summary}",
            self.server()
        ));
    }

    fn show_server_warnings(&self, headers: &HeaderMap) {
        for value in headers.get_all(header::WARNING) {
            if let Ok(text) = value.to_str() {
                let text = self.transport.secrets.hide(text);
                let message = format!("the server says: {}", text.trim_start_matches("299 - "));
                self.warn_once(Warning::FromServer(text), message);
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

fn is_retryable(failure: &Failure, method: &Method) -> bool {
    let is_read = method == Method::GET;
    match failure.code() {
        Some(StatusCode::TOO_MANY_REQUESTS) => true,
        Some(code) => is_read && code.is_server_error(),
        None => is_read && matches!(failure, Failure::Cut(_)),
    }
}

fn wait_after(failure: &Failure, attempt: u32) -> Duration {
    match failure {
        Failure::Status {
            retry_after: Some(asked),
            ..
        } => *asked,
        _ => retry::wait_after(attempt),
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(header::RETRY_AFTER)?;
    let seconds = value.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds))
}
