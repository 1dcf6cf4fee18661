//! Pushes and pulls policies over OCI registries.

mod access;
mod artifact;
mod failure;
mod signature;
mod token;

use super::Code;
use super::trust::Trust;
use crate::sandbox::MAX_MODULE_BYTES;
use crate::secrets::Secrets;
use crate::source::live;
use crate::{retry, runtime, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use artifact::Artifact;
use clap::Args;
use futures_util::TryStreamExt;
use oci_client::Client;
use oci_client::Reference;
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::manifest::OciDescriptor;
use oci_client::secrets::RegistryAuth;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use token::Login;

pub const SCHEME: &str = "oci://";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Registry")]
pub struct Flags {
    /// Also trust the certificate authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Use HTTP without TLS; a registry on loopback needs no flag for that
    #[arg(long)]
    plain_http: bool,
}

pub struct Pulled {
    pub code: Code,
    /// The fingerprints of those keys of the trust that have signed it.
    pub signed_by: Vec<String>,
}

pub fn pull(source: &str, flags: &Flags, trust: &Trust) -> Result<Pulled> {
    let pull = async |client: &Client, reference: &Reference, auth: &RegistryAuth| {
        // The client works the digest out from the manifest's bytes. The tag is not asked again, as it may move.
        let (manifest, digest) = client.pull_image_manifest(reference, auth).await?;
        let pinned = reference.clone_with_digest(digest);
        let (form, layer) = artifact::policy_layer(&manifest)?;
        let signed_by = signature::verify(client, &pinned, auth, trust).await?;
        let code = Code::of(
            form,
            pull_blob(client, &pinned, layer, MAX_MODULE_BYTES).await?,
        );
        ensure!(
            code.digest == layer.digest,
            "the policy does not have the digest that its manifest states"
        );
        Ok(Pulled { code, signed_by })
    };
    with_registry(source, "pull", flags, pull)
        .with_context(|| format!("cannot pull {}", without_login(source)))
}

async fn pull_blob(
    client: &Client,
    reference: &Reference,
    layer: &OciDescriptor,
    max_bytes: u64,
) -> Result<Vec<u8>> {
    let mut chunks = client.pull_blob_stream(reference, layer).await?;
    let mut blob = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        blob.extend_from_slice(&chunk);
        ensure!(
            blob.len() as u64 <= max_bytes,
            "it is larger than the limit of {} MiB",
            max_bytes >> 20
        );
    }
    Ok(blob)
}

/// Returns the reference by digest.
pub fn push(
    target: &str,
    code: &Code,
    annotations: &BTreeMap<String, String>,
    title: &str,
    flags: &Flags,
) -> Result<String> {
    let push = async |client: &Client, reference: &Reference, auth: &RegistryAuth| {
        let Artifact {
            manifest,
            config,
            layers,
        } = Artifact::of(code, title, annotations.clone())?;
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
    with_registry(target, "pull,push", flags, push)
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

/// `actions` are what the login has to allow.
fn with_registry<T>(
    text: &str,
    actions: &str,
    flags: &Flags,
    work: impl AsyncFn(&Client, &Reference, &RegistryAuth) -> Result<T>,
) -> Result<T> {
    let reference = parse_reference(text)?;
    let registry = reference.registry();
    // kube uses ring too; the provider that rustls prefers would add minutes of C to every build.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let login = Login {
        reference: &reference,
        credential: access::login(&reference),
        actions,
        secrets: Secrets::default(),
    };
    let authorities = access::authorities(registry, flags.ca_file.clone())?;
    let attempt = |protocol: &ClientProtocol| {
        let config = ClientConfig {
            protocol: protocol.clone(),
            extra_root_certificates: authorities.clone(),
            use_monolithic_push: true,
            connect_timeout: Some(CONNECT_TIMEOUT),
            read_timeout: Some(READ_TIMEOUT),
            user_agent: crate::USER_AGENT,
            ..ClientConfig::default()
        };
        runtime::get().block_on(async {
            let auth = login.present(&config).await?;
            work(&Client::try_from(config)?, &reference, &auth).await
        })
    };
    let patiently = |protocol| while_busy(registry, || attempt(&protocol));
    let protocol = if flags.plain_http {
        ClientProtocol::Http
    } else {
        ClientProtocol::Https
    };
    let outcome = match patiently(protocol) {
        Err(error) if is_on_loopback(registry) && failure::speaks_no_tls(&error) => {
            patiently(ClientProtocol::Http)
        }
        outcome => outcome,
    };
    outcome.map_err(|error| anyhow!(login.secrets.hide(&failure::explain(&error, registry))))
}

/// A push is as safe to repeat as a pull: all that it stores is named by its content.
fn while_busy<T>(registry: &str, attempt: impl Fn() -> Result<T>) -> Result<T> {
    for number in 1..retry::ATTEMPTS {
        match attempt() {
            Err(error) if failure::is_busy(&error) => {
                let wait = retry::wait_after(number);
                terminal::warn(retry::notice(registry, "it is busy", wait, number + 1));
                std::thread::sleep(wait);
            }
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_on_loopback(registry: &str) -> bool {
    let host = registry.rsplit_once(':').map_or(registry, |(host, _)| host);
    live::is_loopback(host)
}
