//! Trades a stored login for what a registry takes.
//!
//! oci-client can do this, but it knows no identity tokens, and takes a busy token service for a refused login.

use super::failure::is_busy_status;
use crate::secrets::Secrets;
use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use docker_credential::DockerCredential::{self, IdentityToken, UsernamePassword};
use http::header::WWW_AUTHENTICATE;
use oci_client::Reference;
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::OciDistributionError;
use oci_client::secrets::RegistryAuth;
use reqwest::{Certificate, Client, RequestBuilder, Response, Url};
use serde_json::Value;

pub struct Login<'a> {
    pub reference: &'a Reference,
    pub credential: Option<DockerCredential>,
    /// `pull`, or `pull,push`.
    pub actions: &'a str,
    pub secrets: Secrets,
}

/// Where a registry sends its clients for a token.
struct TokenService {
    realm: Url,
    service: Option<String>,
}

impl Login<'_> {
    pub async fn present(&self, config: &ClientConfig) -> Result<RegistryAuth> {
        self.note_secrets();
        let client = client_like(config)?;
        let has_tls = config.protocol == ClientProtocol::Https;
        let scheme = if has_tls { "https" } else { "http" };
        let registry = self.reference.resolve_registry();
        let greeting = client.get(format!("{scheme}://{registry}/v2/"));
        let Some(service) = TokenService::named_in(&send(greeting).await?) else {
            return Ok(self.without_token());
        };
        ensure!(
            !has_tls || service.realm.scheme() == "https" || self.credential.is_none(),
            "the registry's token service has no TLS, so the login is not sent to it"
        );

        let answer = send(self.token_request(&client, service)).await?;
        if answer.status().is_client_error() {
            return Err(OciDistributionError::AuthenticationFailure(String::new()).into());
        }
        let answer = answer.error_for_status()?;
        let answer: Value = answer.json().await.unwrap_or_default();
        let mut tokens = ["access_token", "token"].into_iter();
        let token = tokens.find_map(|name| answer[name].as_str().filter(|text| !text.is_empty()));
        let token = token.context("the registry's token service gave no token")?;
        self.secrets.add(token);
        Ok(RegistryAuth::Bearer(token.into()))
    }

    fn note_secrets(&self) {
        if let RegistryAuth::Basic(user, password) = self.without_token() {
            self.secrets.add(&password);
            self.secrets
                .add(&BASE64.encode(format!("{user}:{password}")));
        }
    }

    fn without_token(&self) -> RegistryAuth {
        match &self.credential {
            Some(UsernamePassword(user, password)) => {
                RegistryAuth::Basic(user.clone(), password.clone())
            }
            Some(IdentityToken(token)) => RegistryAuth::Basic("<token>".into(), token.clone()),
            None => RegistryAuth::Anonymous,
        }
    }

    fn token_request(&self, client: &Client, from: TokenService) -> RequestBuilder {
        let scope = format!(
            "repository:{}:{}",
            self.reference.repository(),
            self.actions
        );
        let mut fields = vec![("scope", scope.as_str())];
        fields.extend(from.service.as_deref().map(|name| ("service", name)));
        match &self.credential {
            // To OAuth 2, an identity token is a refresh token.
            Some(IdentityToken(token)) => {
                fields.extend([
                    ("grant_type", "refresh_token"),
                    ("client_id", "oc-noderoles"),
                    ("refresh_token", token),
                ]);
                client.post(from.realm).form(&fields)
            }
            Some(UsernamePassword(user, password)) => {
                let request = client.get(from.realm).query(&fields);
                request.basic_auth(user, Some(password))
            }
            None => client.get(from.realm).query(&fields),
        }
    }
}

impl TokenService {
    fn named_in(answer: &Response) -> Option<Self> {
        let headers = answer.headers().get_all(WWW_AUTHENTICATE).iter();
        let bearer = headers
            .filter_map(|header| http_auth::parse_challenges(header.to_str().ok()?).ok())
            .flatten()
            .find(|challenge| challenge.scheme.eq_ignore_ascii_case("Bearer"))?;
        let parameter = |wanted: &str| {
            let mut parameters = bearer.params.iter();
            let (_, value) = parameters.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
            Some(value.to_unescaped())
        };
        Some(Self {
            realm: parameter("realm")?.parse().ok()?,
            service: parameter("service"),
        })
    }
}

/// A busy server's answer is an error, so that the attempt is made again.
async fn send(request: RequestBuilder) -> Result<Response> {
    let answer = request.send().await?;
    if is_busy_status(answer.status().as_u16()) {
        return Ok(answer.error_for_status()?);
    }
    Ok(answer)
}

/// oci-client does not lend out its own.
fn client_like(config: &ClientConfig) -> Result<Client> {
    let mut builder = Client::builder().user_agent(config.user_agent);
    for authority in &config.extra_root_certificates {
        builder = builder.tls_certs_merge([Certificate::from_pem(&authority.data)?]);
    }
    Ok(builder
        .connect_timeout(super::CONNECT_TIMEOUT)
        .read_timeout(super::READ_TIMEOUT)
        .build()?)
}
