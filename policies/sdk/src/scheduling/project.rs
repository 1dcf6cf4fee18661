//! The node selector that admission adds to every pod of a namespace.

use crate::{
    Cluster, Distribution, Need, NotRun, Object, ObjectRef, Profile, Selector, Setting, kinds, text,
};

const SETTING: &str = "default-node-selector";
const KUBERNETES_ANNOTATION: &str =
    "metadata.annotations[scheduler.alpha.kubernetes.io/node-selector]";
const OPENSHIFT_ANNOTATION: &str = "metadata.annotations[openshift.io/node-selector]";
const SCHEDULER_FIELD: &str = "spec.defaultNodeSelector";
const MASTER_CONFIG_FIELD: &str = "projectConfig.defaultNodeSelector";

/// Where a project selector is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectorOrigin {
    /// A Namespace's `scheduler.alpha.kubernetes.io/node-selector`.
    KubernetesAnnotation,
    /// A Namespace's `openshift.io/node-selector`.
    OpenShiftAnnotation,
    Scheduler,
    MasterConfig,
    /// The user's `default-node-selector`.
    Setting,
}

/// A namespace's own node selector, or the cluster's default one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProjectSelector {
    pub text: &'static str,
    /// The error says why admission cannot parse the text.
    pub parsed: Result<Selector, String>,
    pub origin: SelectorOrigin,
    /// The object that holds it or, for the setting, the one that the setting stands in for.
    pub holder: ObjectRef,
    pub field: &'static str,
}

impl ProjectSelector {
    pub fn needs() -> Vec<Need> {
        let mut needs = Profile::needs();
        needs.extend([
            Need::of(kinds::SCHEDULER).fields(&[SCHEDULER_FIELD]),
            Need::of(kinds::MASTER_CONFIG).fields(&[MASTER_CONFIG_FIELD]),
            Need::of(kinds::NAMESPACE).fields(&[KUBERNETES_ANNOTATION, OPENSHIFT_ANNOTATION]),
        ]);
        needs
    }

    /// Declare it so that users can give the default selector of OpenShift 3, which no API serves.
    pub fn setting() -> Setting {
        Setting::text(
            SETTING,
            "The default node selector, for OpenShift 3, where only master-config.yaml holds it",
        )
    }

    /// The cluster's default, which is empty if none is set.
    pub fn cluster_default(cluster: &Cluster) -> Result<Self, NotRun> {
        if let Some(text) = cluster.setting(SETTING).text() {
            if Profile::of(cluster).distribution == Distribution::OpenShift3 {
                return Ok(Self::in_master_config(text, SelectorOrigin::Setting));
            }
            return Ok(Self::in_scheduler(text, SelectorOrigin::Setting));
        }
        let scheduler = cluster.named(kinds::SCHEDULER, "cluster");
        if let Ok(Some(scheduler)) = scheduler {
            let text = read_default(scheduler, SCHEDULER_FIELD)?;
            return Ok(Self::in_scheduler(text, SelectorOrigin::Scheduler));
        }
        if let Some(&config) = cluster.seen(kinds::MASTER_CONFIG).first() {
            let text = read_default(config, MASTER_CONFIG_FIELD)?;
            return Ok(Self::in_master_config(text, SelectorOrigin::MasterConfig));
        }
        if Profile::of(cluster).distribution == Distribution::OpenShift3 {
            return Err(NotRun::needs_setting(format!(
                "OpenShift 3 keeps its default node selector in master-config.yaml: add that file, or pass --set \
                 {}.{SETTING}=node-role.kubernetes.io/compute=true with your own value",
                cluster.policy_name()
            )));
        }
        if Profile::of(cluster).distribution == Distribution::Kubernetes {
            let reason = "plain Kubernetes has no default node selector".into();
            scheduler.clone().map_err(|why| NotRun { reason, ..why })?;
        }
        // No Scheduler means no default, provided that Schedulers were read.
        scheduler?;
        Ok(Self::in_scheduler("", SelectorOrigin::Scheduler))
    }

    /// The selector that a Namespace sets for itself. Even an empty one takes the place of the default.
    pub fn of_namespace(cluster: &Cluster, namespace: Object) -> Option<Self> {
        let kubernetes = Self::in_annotation(
            namespace,
            KUBERNETES_ANNOTATION,
            SelectorOrigin::KubernetesAnnotation,
        );
        if kubernetes.is_some() {
            return kubernetes;
        }
        let openshift = Self::in_annotation(
            namespace,
            OPENSHIFT_ANNOTATION,
            SelectorOrigin::OpenShiftAnnotation,
        )?;
        if Profile::of(cluster).distribution == Distribution::Kubernetes {
            return None;
        }
        Some(openshift)
    }

    /// The selector of a workload's namespace, else the default; none where that is unknown.
    pub fn for_pods_of(cluster: &Cluster, workload: Object) -> Option<Self> {
        let Ok(Some(namespace)) = cluster.named(kinds::NAMESPACE, workload.namespace()?) else {
            return None;
        };
        match Self::of_namespace(cluster, namespace) {
            None if !namespace.is_part() => Self::cluster_default(cluster).ok(),
            own => own,
        }
    }

    pub fn is_default(&self) -> bool {
        !matches!(
            self.origin,
            SelectorOrigin::KubernetesAnnotation | SelectorOrigin::OpenShiftAnnotation
        )
    }

    /// Whether the DaemonSet controller makes no pod for a node that it shuts out. Otherwise that
    /// pod is made, and stays Pending.
    pub fn is_known_to_daemon_sets(&self, profile: &Profile) -> bool {
        match profile.distribution {
            Distribution::OpenShift3 => true,
            Distribution::Kubernetes => false,
            _ => !self.is_default(),
        }
    }

    /// The command that sets it to the given text; none where a file on the masters holds it.
    pub fn command_to_set(&self, selector: &str) -> Option<String> {
        if let Some((_, annotation)) = self.field.trim_end_matches(']').split_once('[') {
            let namespace = text::object_words("namespace", &self.holder.name);
            let pair = format!("{annotation}={selector}");
            let pair = text::quote(&pair);
            return Some(format!("oc annotate {namespace} --overwrite {pair}"));
        }
        if self.field != SCHEDULER_FIELD {
            return None;
        }
        let value = crate::finding::to_json(selector);
        let patch = format!(r#"{{"spec":{{"defaultNodeSelector":{value}}}}}"#);
        let patch = text::quote(&patch);
        Some(format!(
            "oc patch scheduler cluster --type merge -p {patch}"
        ))
    }

    fn in_scheduler(text: &'static str, origin: SelectorOrigin) -> Self {
        let holder = kinds::SCHEDULER.object("cluster");
        Self::new(text, origin, holder, SCHEDULER_FIELD)
    }

    fn in_master_config(text: &'static str, origin: SelectorOrigin) -> Self {
        let holder = kinds::MASTER_CONFIG.object("master-config");
        Self::new(text, origin, holder, MASTER_CONFIG_FIELD)
    }

    fn in_annotation(
        namespace: Object,
        field: &'static str,
        origin: SelectorOrigin,
    ) -> Option<Self> {
        let mut text = namespace.get(field).text()?;
        // What a template will put here is unknown. An empty selector causes no finding.
        if namespace.is_templated(field) {
            text = "";
        }
        Some(Self::new(text, origin, namespace.into(), field))
    }

    fn new(
        text: &'static str,
        origin: SelectorOrigin,
        holder: ObjectRef,
        field: &'static str,
    ) -> Self {
        Self {
            text,
            parsed: Selector::from_pairs(text),
            origin,
            holder,
            field,
        }
    }
}

fn read_default(holder: Object, field: &str) -> Result<&'static str, NotRun> {
    if holder.leaves_open(field) {
        return Err(NotRun::partial(
            "the default node selector is masked, templated or left out of a part",
        ));
    }
    Ok(holder.get(field).text().unwrap_or_default())
}
