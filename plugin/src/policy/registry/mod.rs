//! Pushes and pulls modules over OCI registries, in the CNCF Wasm artifact layout.

mod access;

use super::Code;
use crate::runtime;
use crate::sandbox::MAX_MODULE_BYTES;
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use futures_util::TryStreamExt;
use oci_client::Reference;
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::OciDistributionError;
use oci_client::secrets::RegistryAuth;
use oci_wasm::{WASM_LAYER_MEDIA_TYPE, WasmClient, WasmConfig};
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
    let pull = async |client: &WasmClient, reference: &Reference, auth: &RegistryAuth| {
        let (manifest, _, _) = client.pull_manifest_and_config(reference, auth).await?;
        let layer = manifest
            .layers
            .first()
            .filter(|layer| layer.media_type == WASM_LAYER_MEDIA_TYPE)
            .context("it is not a Wasm artifact")?;
        let (mut chunks, mut module) =
            (client.pull_blob_stream(reference, layer).await?, Vec::new());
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
    };
    with_registry(source, flags, pull)
        .with_context(|| format!("cannot pull {}", without_login(source)))
}

/// Returns the reference by digest.
pub fn push(
    target: &str,
    module: &[u8],
    annotations: &BTreeMap<String, String>,
    title: &str,
    flags: &Flags,
) -> Result<String> {
    let push = async |client: &WasmClient, reference: &Reference, auth: &RegistryAuth| {
        let (config, mut layer) = WasmConfig::from_raw_component(module.to_vec(), None)?;
        // `oras pull` saves only layers that have a title.
        layer.annotations = Some(BTreeMap::from([(
            "org.opencontainers.image.title".into(),
            title.into(),
        )]));
        client
            .push(reference, auth, layer, config, Some(annotations.clone()))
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
    reference
        .split_once('@')
        .filter(|(_, rest)| rest.contains('/'))
        .map_or(reference, |(_, rest)| rest)
}

fn with_registry<T>(
    text: &str,
    flags: &Flags,
    work: impl AsyncFn(&WasmClient, &Reference, &RegistryAuth) -> Result<T>,
) -> Result<T> {
    let text = text.strip_prefix(SCHEME).unwrap_or(text);
    let names_host = text
        .split_once('/')
        .is_some_and(|(host, _)| host.contains(['.', ':']) || host == "localhost");
    let reference: Reference = text
        .parse()
        .ok()
        .filter(|_| names_host)
        .context("expected oci://REGISTRY/NAME:TAG")?;
    let registry = reference.registry();
    // kube uses ring too; the provider that rustls prefers would add minutes of C to every build.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let (auth, authorities) = (
        access::login(&reference),
        access::authorities(registry, flags.ca_file.clone())?,
    );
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
            work(
                &oci_client::Client::try_from(config)?.into(),
                &reference,
                &auth,
            )
            .await
        })
    };
    let outcome = match attempt(if flags.plain_http {
        ClientProtocol::Http
    } else {
        ClientProtocol::Https
    }) {
        Err(error) if is_loopback(registry) && speaks_no_tls(&error) => {
            attempt(ClientProtocol::Http)
        }
        outcome => outcome,
    };
    outcome.map_err(|error| match error.downcast_ref() {
        Some(
            OciDistributionError::UnauthorizedError { .. }
            | OciDistributionError::AuthenticationFailure(_)
            | OciDistributionError::ServerError { code: 401 | 403, .. },
        ) => {
            anyhow!(
                "the registry wants a login that it accepts. Run `podman login {registry}` or `docker login {registry}`"
            )
        }
        _ if speaks_no_tls(&error) => anyhow!("the registry does not speak TLS; --plain-http goes without"),
        _ if error.root_cause().to_string().contains("certificate") => {
            anyhow!("{}. Name its authority with --ca-file", error.root_cause())
        }
        _ => anyhow!("{}", error.root_cause()),
    })
}

fn speaks_no_tls(error: &anyhow::Error) -> bool {
    // An io::Error hides what it wraps from the chain of sources.
    fn is_not_tls(error: &(dyn std::error::Error + 'static)) -> bool {
        matches!(error.downcast_ref(), Some(rustls::Error::InvalidMessage(_)))
            || error
                .downcast_ref::<std::io::Error>()
                .and_then(|error| error.get_ref())
                .is_some_and(|inner| is_not_tls(inner))
    }
    error.chain().any(is_not_tls)
}

fn is_loopback(registry: &str) -> bool {
    let host = registry.rsplit_once(':').map_or(registry, |(host, _)| host);
    host == "localhost"
        || host
            .trim_matches(['[', ']'])
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}
