//! The keys that a policy from a registry has to be signed with.

use crate::config::Config;
use crate::digest;
use crate::source::files;
use anyhow::{Context, Result, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer};
use std::path::{Path, PathBuf};
use webpki::RawPublicKeyEntity;

/// What cosign signs with. Its Ed25519 is a variant that ring lacks.
const ALGORITHMS: [&dyn SignatureVerificationAlgorithm; 4] = [
    webpki::ring::ECDSA_P256_SHA256,
    webpki::ring::ECDSA_P384_SHA256,
    webpki::ring::ECDSA_P384_SHA384,
    webpki::ring::RSA_PKCS1_2048_8192_SHA256,
];

pub struct Key {
    /// The digest of its DER form, which is the same however its file was saved.
    pub fingerprint: String,
    der: SubjectPublicKeyInfoDer<'static>,
}

impl Key {
    fn all_in(path: &Path) -> Result<Vec<Self>> {
        let file = path.display();
        let text = files::read_stored_text(path)?;
        ensure!(
            !text.contains("PRIVATE KEY"),
            "{file} holds a private key. Name the public one, such as cosign.pub"
        );
        let mut keys = Vec::new();
        for der in SubjectPublicKeyInfoDer::pem_slice_iter(text.as_bytes()) {
            let der = der
                .ok()
                .filter(|der| RawPublicKeyEntity::try_from(der).is_ok());
            let der = der.with_context(|| format!("{file} holds a damaged public key"))?;
            let fingerprint = digest::of_module(&der);
            let key = Self { fingerprint, der };
            ensure!(
                key.is_supported(),
                "{file} holds a type of key that is not supported. Use ECDSA on P-256 or P-384, or RSA"
            );
            keys.push(key);
        }
        ensure!(
            !keys.is_empty(),
            "{file} holds no public key in PEM, as cosign.pub does"
        );
        Ok(keys)
    }

    pub fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        self.attempts(message, signature)
            .any(|attempt| attempt.is_ok())
    }

    /// An algorithm for another type of key gives another error.
    fn is_supported(&self) -> bool {
        self.attempts(&[], &[])
            .any(|attempt| attempt == Err(webpki::Error::InvalidSignatureForPublicKey))
    }

    fn attempts(
        &self,
        message: &[u8],
        signature: &[u8],
    ) -> impl Iterator<Item = Result<(), webpki::Error>> {
        ALGORITHMS.into_iter().map(move |algorithm| {
            RawPublicKeyEntity::try_from(&self.der)?.verify_signature(algorithm, message, signature)
        })
    }
}

/// A signature by any one of these keys meets it.
struct Requirement {
    /// Completes "a signature by".
    description: String,
    keys: Vec<Key>,
}

/// Every requirement has to be met. With none, no signature is looked for.
#[derive(Default)]
pub struct Trust(Vec<Requirement>);

impl Trust {
    pub fn of_config(config: &Config) -> Result<Self> {
        let Some(files) = &config.trusted_keys else {
            return Ok(Self::default());
        };
        let place = config.place_of("trustedKeys");
        let description = format!("one of the trusted keys ({place})");
        Self::default().requiring(description, files).context(place)
    }

    pub fn with_key(self, file: &Path) -> Result<Self> {
        self.requiring(format!("the key {}", file.display()), &[file.into()])
    }

    fn requiring(mut self, description: String, files: &[PathBuf]) -> Result<Self> {
        let mut keys = Vec::new();
        for file in files {
            keys.extend(Key::all_in(file)?);
        }
        self.0.push(Requirement { description, keys });
        Ok(self)
    }

    pub fn requires_nothing(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.iter().flat_map(|requirement| &requirement.keys)
    }

    /// Takes the fingerprints of the keys that have signed, and describes a key that is lacking.
    pub fn unmet_by(&self, signed_by: &[String]) -> Option<&str> {
        let has_signed = |key: &Key| signed_by.contains(&key.fingerprint);
        let mut requirements = self.0.iter();
        let unmet = requirements.find(|requirement| !requirement.keys.iter().any(has_signed))?;
        Some(&unmet.description)
    }
}
