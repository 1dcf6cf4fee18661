//! Finds and verifies what `cosign sign --key` has stored beside an artifact.
//!
//! cosign 3 stores a Sigstore bundle as a referrer, and cosign 2 a "simple signing" payload under a
//! tag. Where a signature lies proves nothing: only the digest in its signed part does.

use super::{failure, pull_blob};
use crate::policy::trust::{Key, Trust};
use anyhow::{Result, bail};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oci_client::manifest::{OciDescriptor, OciManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use serde_json::Value;

const BUNDLE_TYPE: &str = "application/vnd.dev.sigstore.bundle";
const STATEMENT_TYPE: &str = "application/vnd.in-toto+json";
/// Other predicates are attestations, such as a scan that the artifact has failed.
const SIGN_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";
const SIMPLE_TYPE: &str = "application/vnd.dev.cosign.simplesigning.v1+json";
const SIMPLE_SIGNATURE: &str = "dev.cosignproject.cosign/signature";
const SIMPLE_CLAIM: &str = "cosign container image signature";

const MAX_BYTES: u64 = 1 << 20;

struct Signature {
    message: Vec<u8>,
    signature: Vec<u8>,
    /// Of the manifests that the message vouches for.
    digests: Vec<String>,
}

/// `artifact` names the manifest that was pulled, by its digest. Returns the fingerprints of the keys
/// that have signed it.
pub async fn verify(
    client: &Client,
    artifact: &Reference,
    auth: &RegistryAuth,
    trust: &Trust,
) -> Result<Vec<String>> {
    if trust.requires_nothing() {
        return Ok(Vec::new());
    }
    let mut search = Search {
        client,
        artifact,
        auth,
        found: Vec::new(),
        error: None,
    };
    search.run().await;

    let digest = artifact.digest().unwrap_or_default();
    let (of_artifact, of_others): (Vec<_>, Vec<_>) = search
        .found
        .into_iter()
        .partition(|signature| signature.digests.iter().any(|signed| signed == digest));
    let signed_by = signers(&of_artifact, trust);
    let Some(wanted) = trust.unmet_by(&signed_by) else {
        return Ok(signed_by);
    };
    if let Some(error) = search.error {
        return Err(error);
    }
    let cause = if !of_artifact.is_empty() {
        "is signed, but by another key"
    } else if !of_others.is_empty() {
        "has only the signature of another artifact"
    } else {
        "is not signed"
    };
    bail!("it needs a signature by {wanted}, and {digest} {cause}")
}

fn signers(signatures: &[Signature], trust: &Trust) -> Vec<String> {
    let has_signed = |key: &&Key| {
        signatures
            .iter()
            .any(|one| key.has_signed(&one.message, &one.signature))
    };
    let signers = trust.keys().filter(has_signed);
    let mut fingerprints: Vec<_> = signers.map(|key| key.fingerprint.clone()).collect();
    fingerprints.sort();
    fingerprints.dedup();
    fingerprints
}

/// One signature that cannot be fetched does not spoil a good one, so errors are put by.
struct Search<'a> {
    client: &'a Client,
    artifact: &'a Reference,
    auth: &'a RegistryAuth,
    found: Vec<Signature>,
    error: Option<anyhow::Error>,
}

impl Search<'_> {
    async fn run(&mut self) {
        let artifact = self.artifact;
        let tag = format!(
            "{}.sig",
            artifact.digest().unwrap_or_default().replace(':', "-")
        );
        let mut places = vec![Reference::with_tag(
            artifact.registry().into(),
            artifact.repository().into(),
            tag,
        )];
        // Not by type: where a registry has no API for referrers, cosign lists its bundle under the empty one.
        match self.client.pull_referrers(artifact, None).await {
            Ok(index) => {
                let referrers = index.manifests.into_iter();
                places.extend(referrers.map(|entry| artifact.clone_with_digest(entry.digest)));
            }
            Err(error) => self.error = Some(error.into()),
        }
        for place in &places {
            match self.look_in(place).await {
                Err(error) if !failure::is_not_found(&error) => self.error = Some(error),
                _ => {}
            }
        }
    }

    async fn look_in(&mut self, place: &Reference) -> Result<()> {
        let (OciManifest::Image(manifest), _) = self.client.pull_manifest(place, self.auth).await?
        else {
            return Ok(());
        };
        for layer in &manifest.layers {
            let is_bundle = layer.media_type.starts_with(BUNDLE_TYPE);
            if !is_bundle && layer.media_type != SIMPLE_TYPE {
                continue;
            }
            let content = pull_blob(self.client, place, layer, MAX_BYTES).await?;
            let signature = match is_bundle {
                true => Signature::in_bundle(&content),
                false => Signature::of_simple_payload(content, layer),
            };
            self.found.extend(signature);
        }
        Ok(())
    }
}

impl Signature {
    fn in_bundle(bundle: &[u8]) -> Option<Self> {
        let bundle: Value = serde_json::from_slice(bundle).ok()?;
        let envelope = &bundle["dsseEnvelope"];
        let payload = decode(envelope["payload"].as_str()?)?;
        let statement: Value = serde_json::from_slice(&payload).ok()?;
        if statement["predicateType"] != SIGN_PREDICATE {
            return None;
        }
        let subjects = statement["subject"].as_array()?.iter();
        let hashes = subjects.filter_map(|subject| subject["digest"]["sha256"].as_str());
        // What DSSE signs in place of the bare payload.
        let header = format!(
            "DSSEv1 {} {STATEMENT_TYPE} {} ",
            STATEMENT_TYPE.len(),
            payload.len()
        );
        Some(Self {
            message: [header.as_bytes(), &payload].concat(),
            // A bundle has exactly one.
            signature: decode(envelope["signatures"][0]["sig"].as_str()?)?,
            digests: hashes.map(|hash| format!("sha256:{hash}")).collect(),
        })
    }

    fn of_simple_payload(payload: Vec<u8>, layer: &OciDescriptor) -> Option<Self> {
        let claims: Value = serde_json::from_slice(&payload).ok()?;
        let critical = &claims["critical"];
        if critical["type"] != SIMPLE_CLAIM {
            return None;
        }
        Some(Self {
            message: payload,
            signature: decode(layer.annotations.as_ref()?.get(SIMPLE_SIGNATURE)?)?,
            digests: vec![critical["image"]["docker-manifest-digest"].as_str()?.into()],
        })
    }
}

fn decode(base64: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(base64).ok()
}
