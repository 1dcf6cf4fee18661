//! The objects of add-on operators that select nodes: one table, and the rows that a user adds.

use noderoles_sdk::{Json, Kind, Need, Object, Requirement, Selector, Setting};

pub const SETTING: &str = "node-selectors";

const NODE_SELECTOR: &[&str] = &["spec.nodeSelector"];
const NODE_SELECTORS: &[&str] = &["spec.nodeSelectors"];

const STORAGE_CLUSTER: Kind = Kind::namespaced(
    "ocs.openshift.io",
    "v1",
    "StorageCluster",
    "storageclusters",
);
const STORAGE_LABEL: &str = "cluster.ocs.openshift.io/openshift-storage";
const EXTERNAL_STORAGE: &str = "spec.externalStorage.enable";
const GATEWAY_STRATEGY: &str = "spec.multiCloudGateway.reconcileStrategy";

const BUILT_IN: [(Kind, &[&str]); 9] = [
    (
        Kind::cluster(
            "nmstate.io",
            "v1",
            "NodeNetworkConfigurationPolicy",
            "nodenetworkconfigurationpolicies",
        ),
        NODE_SELECTOR,
    ),
    (
        Kind::cluster("nmstate.io", "v1", "NMState", "nmstates"),
        &["spec.nodeSelector", "spec.infraNodeSelector"],
    ),
    (
        Kind::namespaced(
            "sriovnetwork.openshift.io",
            "v1",
            "SriovNetworkNodePolicy",
            "sriovnetworknodepolicies",
        ),
        NODE_SELECTOR,
    ),
    (
        Kind::namespaced("metallb.io", "v1beta1", "MetalLB", "metallbs"),
        NODE_SELECTOR,
    ),
    (
        Kind::namespaced(
            "metallb.io",
            "v1beta1",
            "L2Advertisement",
            "l2advertisements",
        ),
        NODE_SELECTORS,
    ),
    (
        Kind::namespaced(
            "metallb.io",
            "v1beta1",
            "BGPAdvertisement",
            "bgpadvertisements",
        ),
        NODE_SELECTORS,
    ),
    (
        Kind::namespaced("metallb.io", "v1beta2", "BGPPeer", "bgppeers"),
        NODE_SELECTORS,
    ),
    (
        Kind::namespaced("loki.grafana.com", "v1", "LokiStack", "lokistacks"),
        &[
            "spec.template.compactor.nodeSelector",
            "spec.template.distributor.nodeSelector",
            "spec.template.gateway.nodeSelector",
            "spec.template.indexGateway.nodeSelector",
            "spec.template.ingester.nodeSelector",
            "spec.template.querier.nodeSelector",
            "spec.template.queryFrontend.nodeSelector",
            "spec.template.ruler.nodeSelector",
        ],
    ),
    (STORAGE_CLUSTER, &["spec.labelSelector"]),
];

pub fn setting() -> Setting {
    Setting::object(
        SETTING,
        "More kinds for selector-matches-no-node: { PLURAL.GROUP: { version, kind, namespaced, fields } }",
    )
}

/// A kind, and the fields in which it selects nodes.
pub struct Row {
    pub kind: Kind,
    pub fields: Vec<&'static str>,
}

impl Row {
    pub fn built_in() -> Vec<Self> {
        let row = |(kind, fields): (Kind, &[&'static str])| Self {
            kind,
            fields: fields.to_vec(),
        };
        BUILT_IN.map(row).into()
    }

    pub fn of_setting(setting: Json) -> Result<Vec<Self>, String> {
        let row = |&(resource, entry): &(&'static str, Json)| {
            Self::of_entry(resource, entry)
                .map_err(|fault| format!("{SETTING}: {resource} {fault}"))
        };
        setting.entries().iter().map(row).collect()
    }

    fn of_entry(resource: &'static str, entry: Json) -> Result<Self, String> {
        const KEYS: [&str; 4] = ["version", "kind", "namespaced", "fields"];
        if let Some((key, _)) = entry.entries().iter().find(|(key, _)| !KEYS.contains(key)) {
            return Err(format!(
                "has the key `{key}`, which is none of {}",
                KEYS.join(", ")
            ));
        }
        let text = |key| entry.key(key).text().ok_or(format!("needs a `{key}`"));
        let (plural, group) = resource.split_once('.').unwrap_or((resource, ""));
        let kind = Kind {
            group,
            version: text("version")?,
            name: text("kind")?,
            plural,
            namespaced: entry
                .key("namespaced")
                .bool()
                .ok_or("needs `namespaced`, true or false")?,
        };
        let fields = entry.key("fields").items().iter().map(|field| field.text());
        let fields: Vec<_> = fields.collect::<Option<_>>().unwrap_or_default();
        if fields.is_empty() || fields.iter().any(|field| field.contains('*')) {
            return Err(
                "needs `fields`, a list of paths with no *, such as [spec.nodeSelector]".into(),
            );
        }
        Ok(Self { kind, fields })
    }

    pub fn need(&self) -> Need {
        let need = Need::of(self.kind).fields(&self.fields);
        let need = need.fields(&["metadata.deletionTimestamp"]).optional();
        match self.kind {
            STORAGE_CLUSTER => need.fields(&[EXTERNAL_STORAGE, GATEWAY_STRATEGY]),
            _ => need,
        }
    }

    /// What one field selects. A node has to meet one of the alternatives. There are none if it
    /// selects every node, or if that is unknown.
    pub fn alternatives(&self, object: Object, field: &str) -> Vec<Selector> {
        if object.leaves_open(field) {
            return Vec::new();
        }
        let value = object.get(field);
        if self.kind == STORAGE_CLUSTER {
            return of_storage_cluster(object, value).into_iter().collect();
        }
        let selectors = match value {
            Json::List(items) => items.iter().copied().map(selector).collect(),
            _ => selector(value).map(|only| vec![only]),
        };
        let selectors: Vec<_> = selectors.unwrap_or_default();
        if selectors.iter().any(Selector::is_empty) {
            return Vec::new();
        }
        selectors
    }
}

/// From a map of labels, or a label selector. None if that is invalid.
fn selector(value: Json) -> Option<Selector> {
    let is_label_selector = ["matchLabels", "matchExpressions"]
        .iter()
        .any(|key| !value.key(key).is_null());
    if is_label_selector {
        return Selector::from_label_selector(value).ok();
    }
    Some(Selector::from_map(value))
}

/// One with external storage, or with only the object gateway, needs no storage nodes.
fn of_storage_cluster(object: Object, stated: Json) -> Option<Selector> {
    let has_no_nodes = object.get(EXTERNAL_STORAGE).bool() == Some(true)
        || object.known(GATEWAY_STRATEGY) == Some("standalone");
    if has_no_nodes {
        return None;
    }
    if !stated.is_null() {
        return selector(stated).filter(|selector| !selector.is_empty());
    }
    Some(Selector {
        requirements: vec![Requirement::exists(STORAGE_LABEL)],
    })
}
