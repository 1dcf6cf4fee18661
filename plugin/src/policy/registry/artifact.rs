//! A policy in a registry: a config, and one layer that is the module or the definition.

use crate::digest;
use crate::policy::{Code, Form};
use anyhow::{Result, bail};
use jiff::Timestamp;
use oci_client::client::{Config, ImageLayer};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest};
use serde_json::json;
use std::collections::BTreeMap;
use wit_component::DecodedWasm;

/// The media types of the config and of the layer. A module's are those of the CNCF's Wasm layout.
fn media_types(form: Form) -> (&'static str, &'static str) {
    match form {
        Form::Module => ("application/vnd.wasm.config.v0+json", "application/wasm"),
        Form::Definition => (
            "application/vnd.noderoles.policy.config.v1+json",
            "application/yaml",
        ),
    }
}

pub struct Artifact {
    pub manifest: OciImageManifest,
    pub config: Config,
    pub layers: [ImageLayer; 1],
}

impl Artifact {
    /// `title` is the name under which `oras pull` saves the policy.
    pub fn of(code: &Code, title: &str, annotations: BTreeMap<String, String>) -> Result<Self> {
        let titled = BTreeMap::from([("org.opencontainers.image.title".into(), title.into())]);
        let (config_type, layer_type) = media_types(code.form);
        let bytes = code.bytes()?;
        let config = match code.form {
            Form::Module => describe(&bytes)?,
            Form::Definition => "{}".into(),
        };
        let config = Config::new(config, config_type.into(), None);
        let layers = [ImageLayer::new(
            bytes.into_owned(),
            layer_type.into(),
            Some(titled),
        )];
        let mut manifest = OciImageManifest::build(&layers, &config, Some(annotations));
        manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());
        Ok(Self {
            manifest,
            config,
            layers,
        })
    }
}

fn describe(module: &[u8]) -> Result<String> {
    let DecodedWasm::Component(resolve, world) = wit_component::decode(module)? else {
        bail!("it is not a component");
    };
    let world = &resolve.worlds[world];
    let name = |key| resolve.name_world_key(key);
    let config = json!({
        "created": Timestamp::now(),
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [digest::of_module(module)],
        "component": {
            "exports": world.exports.keys().map(name).collect::<Vec<_>>(),
            "imports": world.imports.keys().map(name).collect::<Vec<_>>(),
        },
    });
    Ok(config.to_string())
}

pub fn policy_layer(manifest: &OciImageManifest) -> Result<(Form, &OciDescriptor)> {
    for form in [Form::Module, Form::Definition] {
        let (config_type, layer_type) = media_types(form);
        if manifest.config.media_type != config_type {
            continue;
        }
        return match &manifest.layers[..] {
            [layer] if layer.media_type == layer_type => Ok((form, layer)),
            _ => bail!("it is not a policy, which has one layer of the type {layer_type}"),
        };
    }
    bail!("it is not a Wasm artifact, nor a policy in YAML as `policy push` stores one")
}
