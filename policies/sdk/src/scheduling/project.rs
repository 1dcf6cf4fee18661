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
        let in_scheduler = |text, origin| {
            Self::new(
                text,
                origin,
                kinds::SCHEDULER.object("cluster"),
                SCHEDULER_FIELD,
            )
        };
        let in_file = |text, origin| {
            Self::new(
                text,
                origin,
                kinds::MASTER_CONFIG.object("master-config"),
                MASTER_CONFIG_FIELD,
            )
        };
        let is_version_3 = || Profile::of(cluster).distribution == Distribution::OpenShift3;
        let read = |object: Object, field| match object.is_templated(field) {
            true => Err(NotRun::partial(
                "the default node selector is masked or templated",
            )),
            false => Ok(object.get(field).text().unwrap_or_default()),
        };
        if let Some(text) = cluster.setting(SETTING).text() {
            let origin = SelectorOrigin::Setting;
            return Ok(if is_version_3() {
                in_file(text, origin)
            } else {
                in_scheduler(text, origin)
            });
        }
        let scheduler = cluster.named(kinds::SCHEDULER, "cluster");
        if let Ok(Some(scheduler)) = scheduler {
            return Ok(in_scheduler(
                read(scheduler, SCHEDULER_FIELD)?,
                SelectorOrigin::Scheduler,
            ));
        }
        if let Some(&config) = cluster.seen(kinds::MASTER_CONFIG).first() {
            return Ok(in_file(
                read(config, MASTER_CONFIG_FIELD)?,
                SelectorOrigin::MasterConfig,
            ));
        }
        if is_version_3() {
            return Err(NotRun::needs_setting(format!(
                "OpenShift 3 keeps its default node selector in master-config.yaml: add that file, or pass --set \
                 {}.{SETTING}=node-role.kubernetes.io/compute=true with your own value",
                cluster.policy_name()
            )));
        }
        scheduler.map(|_| in_scheduler("", SelectorOrigin::Scheduler))
    }

    /// The selector that a Namespace sets for itself. Even an empty one takes the place of the default.
    pub fn of_namespace(cluster: &Cluster, namespace: Object) -> Option<Self> {
        let read = |field, origin| {
            let text = namespace.get(field).text()?;
            // What a template will put here is unknown, and an empty selector is the one that accuses nobody.
            let text = if namespace.is_templated(field) {
                ""
            } else {
                text
            };
            Some(Self::new(text, origin, namespace.into(), field))
        };
        read(KUBERNETES_ANNOTATION, SelectorOrigin::KubernetesAnnotation).or_else(|| {
            read(OPENSHIFT_ANNOTATION, SelectorOrigin::OpenShiftAnnotation)
                .filter(|_| Profile::of(cluster).distribution != Distribution::Kubernetes)
        })
    }

    /// The selector of a workload's namespace, else the default; none where that is unknown.
    pub fn for_pods_of(cluster: &Cluster, workload: Object) -> Option<Self> {
        let namespace = cluster
            .named(kinds::NAMESPACE, workload.namespace()?)
            .ok()??;
        Self::of_namespace(cluster, namespace).or_else(|| Self::cluster_default(cluster).ok())
    }

    pub fn is_default(&self) -> bool {
        !matches!(
            self.origin,
            SelectorOrigin::KubernetesAnnotation | SelectorOrigin::OpenShiftAnnotation
        )
    }

    /// The command that sets it to the given text; none where a file on the masters holds it.
    pub fn command_to_set(&self, selector: &str) -> Option<String> {
        if let Some((_, key)) = self.field.trim_end_matches(']').split_once('[') {
            let pair = format!("{key}={selector}");
            let (name, pair) = (text::quote(&self.holder.name), text::quote(&pair));
            return Some(format!("oc annotate namespace {name} --overwrite {pair}"));
        }
        let patch = format!(
            r#"{{"spec":{{"defaultNodeSelector":{}}}}}"#,
            crate::finding::to_json(selector)
        );
        (self.field == SCHEDULER_FIELD).then(|| {
            format!(
                "oc patch scheduler cluster --type merge -p {}",
                text::quote(&patch)
            )
        })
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
