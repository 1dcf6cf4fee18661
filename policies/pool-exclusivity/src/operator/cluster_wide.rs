//! The cluster's own settings that controllers write into the config of every built-in pool.

use super::content::{Content, Facet, Item};
use super::cost::{CA_BUNDLE, REGISTRIES, SIGNATURE_POLICY};
use noderoles_sdk::{Cluster, Json, Kind, Need, Object, kinds};

const PROXY_FILE: &str = "/etc/mco/proxy.env";
const SEARCH_FILE: &str = "/etc/containers/registries.conf.d/01-image-searchRegistries.conf";

/// The fields that go into files, each with that file.
const OF_IMAGE_CONFIG: [(&str, &str); 4] = [
    (
        "spec.registrySources.allowedRegistries[*]",
        SIGNATURE_POLICY,
    ),
    ("spec.registrySources.blockedRegistries[*]", REGISTRIES),
    ("spec.registrySources.insecureRegistries[*]", REGISTRIES),
    (
        "spec.registrySources.containerRuntimeSearchRegistries[*]",
        SEARCH_FILE,
    ),
];
const OF_PROXY: [(&str, &str); 3] = [
    ("spec.httpProxy", PROXY_FILE),
    ("spec.httpsProxy", PROXY_FILE),
    ("spec.noProxy", PROXY_FILE),
];
/// It is read, as its stock value is the empty text, which a digest would not show.
const TRUSTED_CA: &str = "spec.trustedCA.name";
const OF_CA_BUNDLE: [(&str, &str); 1] = [("data", CA_BUNDLE)];

/// How the objects of one kind reach the nodes.
#[derive(Clone, Copy)]
enum Shape {
    /// One object of this name, whose fields go into files.
    Single(&'static str, &'static [(&'static str, &'static str)]),
    /// Any number of objects with a list of mirrors in this field.
    Mirrors(&'static str, fn(&'static str) -> Facet),
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub kind: Kind,
    shape: Shape,
}

pub const SETTINGS: [Setting; 6] = [
    Setting {
        kind: kinds::IMAGE_CONFIG,
        shape: Shape::Single("cluster", &OF_IMAGE_CONFIG),
    },
    Setting {
        kind: kinds::PROXY,
        shape: Shape::Single("cluster", &OF_PROXY),
    },
    Setting {
        kind: kinds::CONFIG_MAP,
        shape: Shape::Single("user-ca-bundle", &OF_CA_BUNDLE),
    },
    Setting {
        kind: kinds::IMAGE_DIGEST_MIRROR_SET,
        shape: Shape::Mirrors("spec.imageDigestMirrors", Facet::DigestMirror),
    },
    Setting {
        kind: kinds::IMAGE_CONTENT_SOURCE_POLICY,
        shape: Shape::Mirrors("spec.repositoryDigestMirrors", Facet::DigestMirror),
    },
    Setting {
        kind: kinds::IMAGE_TAG_MIRROR_SET,
        shape: Shape::Mirrors("spec.imageTagMirrors", Facet::Setting),
    },
];

/// They are the same before a step and after it unless it changes one, so only then are they read.
pub fn needs() -> Vec<Need> {
    let needs = SETTINGS.iter().map(Setting::need);
    needs.map(|need| need.on_demand().optional()).collect()
}

impl Setting {
    fn need(&self) -> Need {
        let need = Need::of(self.kind);
        let need = match self.shape {
            Shape::Single(name, fields) => {
                let fields: Vec<_> = fields.iter().map(|&(field, _)| field).collect();
                need.named(name).digests(&fields)
            }
            Shape::Mirrors(list, _) => {
                let [sources, mirrors, policies] = mirror_fields(list);
                need.digests(&[&sources, &mirrors]).fields(&[&policies])
            }
        };
        match self.kind {
            kinds::CONFIG_MAP => need.in_namespace("openshift-config"),
            kinds::PROXY => need.fields(&[TRUSTED_CA]),
            _ => need,
        }
    }

    /// The fields whose edits the content shows.
    pub fn examined_fields(&self) -> Vec<&'static str> {
        let mut fields = match self.shape {
            Shape::Single(_, fields) => fields
                .iter()
                .map(|(field, _)| field.trim_end_matches("[*]"))
                .collect(),
            Shape::Mirrors(list, _) => vec![list],
        };
        fields.extend((self.kind == kinds::PROXY).then_some(TRUSTED_CA));
        fields
    }

    /// Each object of the kind, with what it adds.
    pub fn contents(&self, cluster: &Cluster) -> Vec<(Object, Content)> {
        let objects = cluster.seen(self.kind).iter();
        objects
            .map(|&object| (object, self.content(object)))
            .collect()
    }

    fn content(&self, object: Object) -> Content {
        let mut content = Content::default();
        match self.shape {
            Shape::Single(_, fields) => {
                for &(field, file) in fields {
                    content.set(
                        Item::File(file),
                        Facet::Setting(field),
                        object.digest(field),
                    );
                }
                content.set(
                    Item::File(CA_BUNDLE),
                    Facet::Setting(TRUSTED_CA),
                    object.get(TRUSTED_CA),
                );
            }
            Shape::Mirrors(list, facet) => add_mirrors(object, list, facet, &mut content),
        }
        content
    }
}

fn mirror_fields(list: &str) -> [String; 3] {
    ["source", "mirrors[*]", "mirrorSourcePolicy"].map(|field| format!("{list}[*].{field}"))
}

fn add_mirrors(set: Object, list: &str, facet: fn(&'static str) -> Facet, content: &mut Content) {
    let [sources, mirrors, _] = mirror_fields(list);
    let digests = set
        .digest(&sources)
        .items()
        .iter()
        .zip(set.digest(&mirrors).items());
    for ((source, mirrors), entry) in digests.zip(set.get(list).items()) {
        let blocks_source = entry.key("mirrorSourcePolicy") == Json::Text("NeverContactSource");
        for mirror in mirrors.items() {
            let pair = format!("{source} {mirror}").leak();
            content.insert(
                Item::File(REGISTRIES),
                facet(pair),
                blocks_source.to_string(),
            );
        }
    }
}
