//! The CNCF layout of a Wasm artifact: a config, and one layer that is the component.

use crate::digest;
use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use oci_client::client::{Config, ImageLayer};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest};
use serde_json::json;
use std::collections::BTreeMap;
use wit_component::DecodedWasm;

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";

pub struct Artifact {
    pub manifest: OciImageManifest,
    pub config: Config,
    pub layers: [ImageLayer; 1],
}

impl Artifact {
    /// `title` is the name under which `oras pull` saves the module.
    pub fn of(module: &[u8], title: &str, annotations: BTreeMap<String, String>) -> Result<Self> {
        let titled = BTreeMap::from([("org.opencontainers.image.title".into(), title.into())]);
        let layers = [ImageLayer::new(
            module.to_vec(),
            LAYER_TYPE.into(),
            Some(titled),
        )];
        let config = Config::new(describe(module)?, CONFIG_TYPE.into(), None);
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

pub fn module_layer(manifest: &OciImageManifest) -> Result<&OciDescriptor> {
    ensure!(
        manifest.config.media_type == CONFIG_TYPE,
        "it is not a Wasm artifact, whose config has the type {CONFIG_TYPE}"
    );
    match &manifest.layers[..] {
        [layer] if layer.media_type == LAYER_TYPE => Ok(layer),
        _ => bail!("it is not a Wasm artifact, which has one layer of the type {LAYER_TYPE}"),
    }
}
