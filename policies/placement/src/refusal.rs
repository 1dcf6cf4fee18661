//! The pods that admission refuses for their tolerations.

use noderoles_sdk::{Cluster, Json, Need, Object, Toleration, Workload, kinds, text};
use std::collections::HashMap;
use std::fmt;

pub const DEFAULTS: &str = "metadata.annotations[scheduler.alpha.kubernetes.io/defaultTolerations]";
pub const WHITELIST: &str =
    "metadata.annotations[scheduler.alpha.kubernetes.io/tolerationsWhitelist]";
/// How long Kubernetes lets an ordinary pod bear a node that is not ready or unreachable.
const DEFAULT_SECONDS: i64 = 300;

pub fn need() -> Need {
    Need::of(kinds::NAMESPACE).fields(&[DEFAULTS, WHITELIST, "metadata.deletionTimestamp"])
}

pub struct Refusal {
    pub namespace: Object,
    /// The annotation that is to blame.
    pub field: &'static str,
    /// A clause about the namespace, which starts with its verb.
    pub reason: String,
}

impl Refusal {
    /// Of a pod that asks for nothing.
    pub fn of_namespace(namespace: Object) -> Option<Self> {
        let bare = Workload(Object::new(Json::Null));
        Self::new(namespace, Timed::of_pods(bare))
    }

    pub fn of_workload(cluster: &Cluster, workload: Workload) -> Option<Self> {
        let namespace = *annotated_namespaces(cluster).get(workload.namespace()?)?;
        let is_unknown = workload.is_part()
            || workload.is_templated(&format!("{}.tolerations", workload.spec_path()));
        // A pod that exists has been admitted.
        if is_unknown || workload.kind() == kinds::POD.name {
            return None;
        }
        let mut tolerations = Timed::of_pods(workload);
        tolerations.extend(Timed::of_runtime_class(cluster, workload));
        Self::new(namespace, tolerations)
    }

    fn new(namespace: Object, mut tolerations: Vec<Timed>) -> Option<Self> {
        let refusal = |field, reason| {
            Some(Self {
                namespace,
                field,
                reason,
            })
        };
        let Some(defaults) = Timed::in_annotation(namespace, DEFAULTS) else {
            return refusal(
                DEFAULTS,
                "has default tolerations that are no JSON list of tolerations".into(),
            );
        };
        let Some(whitelist) = Timed::in_annotation(namespace, WHITELIST) else {
            return refusal(
                WHITELIST,
                "has a whitelist that is no JSON list of tolerations".into(),
            );
        };
        tolerations.extend(defaults);
        tolerations.retain(|asked| !whitelist.iter().any(|allowed| allowed.includes(asked)));
        if whitelist.is_empty() || tolerations.is_empty() {
            return None;
        }
        let lacking = text::list(tolerations);
        refusal(
            WHITELIST,
            format!("has a whitelist of tolerations that lacks {lacking}"),
        )
    }
}

/// By name, those that have either annotation and are not being deleted.
pub fn annotated_namespaces(cluster: &Cluster) -> &'static HashMap<&'static str, Object> {
    struct Annotated(HashMap<&'static str, Object>);
    let is_annotated = |namespace: &&Object| {
        !namespace.is_deleting()
            && [DEFAULTS, WHITELIST]
                .iter()
                .any(|field| !namespace.get(field).is_null())
    };
    let Annotated(namespaces) = cluster.derived(|cluster| {
        let annotated = cluster.seen(kinds::NAMESPACE).iter().filter(is_annotated);
        Annotated(
            annotated
                .map(|&namespace| (namespace.name(), namespace))
                .collect(),
        )
    });
    namespaces
}

/// A toleration, with its `tolerationSeconds`.
#[derive(Clone, Copy, PartialEq)]
struct Timed {
    toleration: Toleration,
    seconds: Option<i64>,
}

impl Timed {
    fn new(item: Json) -> Self {
        Self {
            toleration: Toleration::new(item),
            seconds: item.key("tolerationSeconds").int(),
        }
    }

    /// None if admission cannot parse it.
    fn in_annotation(namespace: Object, field: &str) -> Option<Vec<Self>> {
        let text = namespace.get(field).text().unwrap_or_default();
        // Any JSON has braces, so only these are a template's.
        let is_template =
            namespace.file().is_some() && (text.contains("${") || text.contains("{{"));
        if text.is_empty() || is_template {
            return Some(Vec::new());
        }
        let is_toleration = |item: &Json| matches!(item, Json::Map(_));
        match Json::parse(text.into()).ok()? {
            Json::Null => Some(Vec::new()),
            Json::List(items) if items.iter().all(is_toleration) => {
                Some(items.iter().copied().map(Self::new).collect())
            }
            _ => None,
        }
    }

    /// Those that a workload states, and those that Kubernetes adds to its pods.
    fn of_pods(workload: Workload) -> Vec<Self> {
        let stated = workload.pod_spec().key("tolerations").items();
        let mut all: Vec<_> = stated.iter().copied().map(Self::new).collect();
        let is_daemon = workload.kind() == kinds::DAEMON_SET.name;
        for &toleration in &workload.placement().tolerations[stated.len()..] {
            let is_timed = !is_daemon && toleration.effect == "NoExecute";
            let is_overridden = |other: &Self| {
                ["", toleration.key].contains(&other.toleration.key)
                    && ["", toleration.effect].contains(&other.toleration.effect)
            };
            if !(is_timed && all.iter().any(is_overridden)) {
                let seconds = is_timed.then_some(DEFAULT_SECONDS);
                all.push(Self {
                    toleration,
                    seconds,
                });
            }
        }
        all
    }

    fn of_runtime_class(cluster: &Cluster, workload: Workload) -> Vec<Self> {
        let name = workload.pod_spec().key("runtimeClassName").text();
        let class = name.and_then(|name| cluster.named(kinds::RUNTIME_CLASS, name).ok()?);
        let stated = class.map_or(Json::Null, |class| class.get("scheduling.tolerations"));
        stated.items().iter().copied().map(Self::new).collect()
    }

    /// Whether this entry of a whitelist allows all that the other asks for.
    fn includes(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.toleration, other.toleration);
        let has_key = ours.key == theirs.key || (ours.key.is_empty() && ours.operator == "Exists");
        let has_effect = ours.effect.is_empty() || ours.effect == theirs.effect;
        let lasts = match self.seconds.filter(|_| ours.effect == "NoExecute") {
            Some(most) => other.seconds.is_some_and(|seconds| seconds <= most),
            None => true,
        };
        let has_value =
            ours.operator == "Exists" || (theirs.operator == "Equal" && ours.value == theirs.value);
        self == other || (has_key && has_effect && lasts && has_value)
    }
}

impl fmt::Display for Timed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Toleration {
            key, value, effect, ..
        } = self.toleration;
        f.write_str(if key.is_empty() { "any key" } else { key })?;
        for (separator, part) in [('=', value), (':', effect)] {
            if !part.is_empty() {
                write!(f, "{separator}{part}")?;
            }
        }
        match self.seconds {
            Some(seconds) => write!(f, " for {seconds} s"),
            None => Ok(()),
        }
    }
}
