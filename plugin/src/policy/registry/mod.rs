//! Pushes and pulls modules over OCI registries, in the CNCF Wasm artifact layout.

mod access;
mod artifact;

use super::Code;
use crate::runtime;
use crate::sandbox::MAX_MODULE_BYTES;
use anyhow::{Context, Result, anyhow, bail, ensure};
use artifact::Artifact;
use clap::Args;
use futures_util::TryStreamExt;
use oci_client::Client;
use oci_client::Reference;
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::OciDistributionError;
use oci_client::secrets::RegistryAuth;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

pub const SCHEME: &str = "oci://";

#[derive(Args, Default)]
#[command(next_help_heading = "Registry")]
pub struct Flags {
    /// Also trust the certificate authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Use HTTP without TLS; a registry on loopback needs no flag for that
    #[arg(long)]
    plain_http: bool,
}

pub fn pull(source: &str, flags: &Flags) -> Result<Code> {
    with_registry(source, flags, pull_module)
        .with_context(|| format!("cannot pull {}", without_login(source)))
}

async fn pull_module(client: &Client, reference: &Reference, auth: &RegistryAuth) -> Result<Code> {
    let (manifest, _) = client.pull_image_manifest(reference, auth).await?;
    let layer = artifact::module_layer(&manifest)?;
    let mut chunks = client.pull_blob_stream(reference, layer).await?;
    let mut module = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        module.extend_from_slice(&chunk);
        ensure!(
            module.len() as u64 <= MAX_MODULE_BYTES,
            "it is larger than the limit of {} MiB",
            MAX_MODULE_BYTES >> 20
        );
    }
    let code = Code::of(module);
    ensure!(
        code.digest == layer.digest,
        "the module does not have the digest that its manifest states"
    );
    Ok(code)
}

/// Returns the reference by digest.
pub fn push(
    target: &str,
    module: &[u8],
    annotations: &BTreeMap<String, String>,
    title: &str,
    flags: &Flags,
) -> Result<String> {
    let push = async |client: &Client, reference: &Reference, auth: &RegistryAuth| {
        let Artifact {
            manifest,
            config,
            layers,
        } = Artifact::of(module, title, annotations.clone())?;
        client
            .push(reference, &layers, config, auth, Some(manifest))
            .await?;
        let digest = client.fetch_manifest_digest(reference, auth).await?;
        Ok(format!(
            "{SCHEME}{}/{}@{digest}",
            reference.registry(),
            reference.repository()
        ))
    };
    with_registry(target, flags, push)
        .with_context(|| format!("cannot push to {}", without_login(target)))
}

/// A reference takes no `user:password@`, but someone may type one.
fn without_login(reference: &str) -> &str {
    match reference.split_once('@') {
        // A digest follows an `@` too, but has no slash.
        Some((_, rest)) if rest.contains('/') => rest,
        _ => reference,
    }
}

fn parse_reference(text: &str) -> Result<Reference> {
    let text = text.strip_prefix(SCHEME).unwrap_or(text);
    // The parser would take a reference without a host for one to Docker Hub.
    let names_host = text
        .split_once('/')
        .is_some_and(|(host, _)| host.contains(['.', ':']) || host == "localhost");
    match text.parse() {
        Ok(reference) if names_host => Ok(reference),
        _ => bail!("expected oci://REGISTRY/NAME:TAG"),
    }
}

fn with_registry<T>(
    text: &str,
    flags: &Flags,
    work: impl AsyncFn(&Client, &Reference, &RegistryAuth) -> Result<T>,
) -> Result<T> {
    let reference = parse_reference(text)?;
    let registry = reference.registry();
    // kube uses ring too; the provider that rustls prefers would add minutes of C to every build.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let auth = access::login(&reference);
    let authorities = access::authorities(registry, flags.ca_file.clone())?;
    let attempt = |protocol| {
        let config = ClientConfig {
            protocol,
            extra_root_certificates: authorities.clone(),
            use_monolithic_push: true,
            connect_timeout: Some(Duration::from_secs(10)),
            read_timeout: Some(Duration::from_secs(60)),
            user_agent: concat!("oc-noderoles/", env!("CARGO_PKG_VERSION")),
            ..ClientConfig::default()
        };
        runtime::get().block_on(async {
            let client = Client::try_from(config)?;
            work(&client, &reference, &auth).await
        })
    };
    let protocol = if flags.plain_http {
        ClientProtocol::Http
    } else {
        ClientProtocol::Https
    };
    let outcome = match attempt(protocol) {
        Err(error) if is_loopback(registry) && speaks_no_tls(&error) => {
            attempt(ClientProtocol::Http)
        }
        outcome => outcome,
    };
    outcome.map_err(|error| with_advice(&error, registry))
}

fn with_advice(error: &anyhow::Error, registry: &str) -> anyhow::Error {
    let cause = error.root_cause();
    if needs_login(error) {
        anyhow!(
            "the registry wants a login that it accepts. Run `podman login {registry}` or `docker login {registry}`"
        )
    } else if speaks_no_tls(error) {
        anyhow!("the registry does not speak TLS; --plain-http goes without")
    } else if is_about_certificates(error) {
        anyhow!("{cause}. Name its authority with --ca-file")
    } else {
        anyhow!("{cause}")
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

fn speaks_no_tls(error: &anyhow::Error) -> bool {
    error.chain().any(is_invalid_tls_message)
}

fn is_invalid_tls_message(error: &(dyn std::error::Error + 'static)) -> bool {
    // An io::Error hides what it wraps from the chain of sources.
    if let Some(io_error) = error.downcast_ref::<std::io::Error>()
        && let Some(inner) = io_error.get_ref()
    {
        return is_invalid_tls_message(inner);
    }
    matches!(error.downcast_ref(), Some(rustls::Error::InvalidMessage(_)))
}

fn is_loopback(registry: &str) -> bool {
    let host = registry.rsplit_once(':').map_or(registry, |(host, _)| host);
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}
