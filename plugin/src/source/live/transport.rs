//! Sends one request with its login, and follows redirects.

use super::credentials::Login;
use super::failure::{Failure, root_cause};
use super::flags::without_login;
use crate::secrets::Secrets;
use crate::tls;
use anyhow::{Result, anyhow};
use bytes::Bytes;
use http::{Method, Response, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use kube::client::RustlsTlsError;
use kube::{Client, Config};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use url::{Position, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 1 << 30;
const MAX_REDIRECTS: usize = 10;

pub struct Request<'a> {
    pub method: Method,
    /// Below the server's address, with any query.
    pub path: &'a str,
    pub accept: &'a str,
    pub body: Option<Body>,
}

pub struct Body {
    pub content_type: &'static str,
    pub bytes: Bytes,
}

pub struct Transport {
    /// Its address, without a slash at the end.
    pub server: String,
    pub login: Login,
    pub secrets: Secrets,
    config: Config,
    /// kube ties a client to one address, and a redirect may lead to another port.
    clients: Mutex<HashMap<String, Client>>,
}

impl Transport {
    pub fn new(mut config: Config, login: Login, secrets: Secrets) -> Result<Self> {
        let address = without_login(&config.cluster_url.to_string());
        let (address, _query) = address.split_once('?').unwrap_or((&address, ""));
        let server = address.trim_end_matches('/').to_owned();
        // kube's own retries are silent, last minutes and resend writes.
        config.default_retry = false;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        config
            .headers
            .push((header::USER_AGENT, crate::USER_AGENT.parse()?));
        let transport = Self {
            server,
            login,
            secrets,
            config,
            clients: Mutex::default(),
        };
        // Settings that cannot work fail now, with one message.
        let server = &transport.server;
        let client = Url::parse(server)
            .map_err(Into::into)
            .and_then(|url| transport.client_for(&url));
        client.map_err(|error| anyhow!("cannot set up a connection to {server}: {error}"))?;
        Ok(transport)
    }

    fn client_for(&self, url: &Url) -> Result<Client> {
        let origin = url.origin().ascii_serialization();
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(&origin) {
            return Ok(client.clone());
        }
        let mut config = self.config.clone();
        // A tunnel is asked for by host and port, so the port is always stated.
        let host = url.host_str().unwrap_or_default();
        config.cluster_url = match url.port_or_known_default() {
            Some(port) if config.proxy_url.is_some() => format!("{}://{host}:{port}", url.scheme()),
            _ => origin.clone(),
        }
        .parse()?;
        let _runtime_guard = crate::runtime::get().enter();
        let client = Client::try_from(config).map_err(explain_set_up)?;
        clients.insert(origin, client.clone());
        Ok(client)
    }

    pub async fn send(&self, request: &Request<'_>) -> Result<Response<Bytes>, Failure> {
        let address = format!("{}{}", self.server, request.path);
        let mut url = Url::parse(&address).map_err(not_sent)?;
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send_to(&url, request).await?;
            let Some(location) = redirect_in(&response, &request.method) else {
                return Ok(response);
            };
            url = self.follow(&url, location)?;
        }
        Err(Failure::Garbled(format!(
            "the server redirects more than {MAX_REDIRECTS} times"
        )))
    }

    /// The login goes along, so a redirect has to stay on the host and keep TLS.
    fn follow(&self, from: &Url, location: &str) -> Result<Url, Failure> {
        let Ok(to) = from.join(location) else {
            return Err(Failure::Garbled(
                "the server redirects to no valid address".into(),
            ));
        };
        let keeps_tls = to.scheme() == "https" || to.scheme() == from.scheme();
        if keeps_tls && to.host() == from.host() {
            return Ok(to);
        }
        let origin = self.secrets.hide(&to.origin().ascii_serialization());
        Err(Failure::Garbled(format!(
            "the server redirects to {origin}, and a login is not taken to another host or out of TLS. If that is the cluster, name it with --server"
        )))
    }

    async fn send_to(&self, url: &Url, request: &Request<'_>) -> Result<Response<Bytes>, Failure> {
        let mut builder = http::Request::builder()
            .method(&request.method)
            .uri(&url[Position::BeforePath..Position::AfterQuery])
            .header(header::ACCEPT, request.accept);
        if let Some(value) = self.login.header(&self.secrets).map_err(not_sent)? {
            builder = builder.header(header::AUTHORIZATION, value);
        }
        let mut body = Bytes::new();
        if let Some(given) = &request.body {
            builder = builder.header(header::CONTENT_TYPE, given.content_type);
            body = given.bytes.clone();
        }
        let request = builder.body(body.into()).map_err(not_sent)?;

        let client = self.client_for(url).map_err(not_sent)?;
        let response = client.send(request).await;
        let response = response.map_err(|error| Failure::of_transport(&error))?;
        let (head, body) = response.into_parts();
        match Limited::new(body, MAX_ANSWER_BYTES).collect().await {
            Ok(collected) => Ok(Response::from_parts(head, collected.to_bytes())),
            Err(error) => Err(Failure::Cut(root_cause(error.as_ref()))),
        }
    }
}

fn not_sent(error: impl std::fmt::Display) -> Failure {
    Failure::Unreachable(format!("{error:#}"))
}

/// Only 307 and 308 ask for a write to be sent again. The other codes would turn it into a read.
fn redirect_in<'a>(response: &'a Response<Bytes>, method: &Method) -> Option<&'a str> {
    let is_followed = match response.status() {
        StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => true,
        StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND | StatusCode::SEE_OTHER => {
            method == Method::GET
        }
        _ => false,
    };
    let location = response.headers().get(header::LOCATION)?.to_str().ok();
    location.filter(|_| is_followed)
}

fn explain_set_up(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::RustlsTls(RustlsTlsError::InvalidPrivateKey(problem)) => {
            anyhow!(tls::fault_of_client_certificate(&problem))
        }
        other => anyhow!("{other}"),
    }
}
