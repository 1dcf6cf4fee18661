//! Pushes and pulls modules over OCI registries, in the CNCF Wasm artifact layout.

mod access;
mod artifact;
mod failure;
mod token;

use super::Code;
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
use oci_client::secrets::RegistryAuth;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use token::Login;

pub const SCHEME: &str = "oci://";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(60);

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
    with_registry(source, "pull", flags, pull_module)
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
