//! A default or namespace selector is applied when a pod is created, and never afterwards.

use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Profile, ProjectSelector, kinds,
};

const MESSAGE: &str =
    "Only pods created from now on get the changed node selector. It moves no running pod";
const NAMESPACE_FIELDS: [&str; 2] = [
    "metadata.annotations[openshift.io/node-selector]",
    "metadata.annotations[scheduler.alpha.kubernetes.io/node-selector]",
];

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    if let Ok(default) = ProjectSelector::cluster_default(after) {
        let cause = Cause::field(default.holder.clone(), default.field);
        match ProjectSelector::cluster_default(before) {
            Ok(was) if was.text != default.text => {
                let message = message(after, [&default]);
                consequences
                    .add(Effect::new(default.holder, Disruption::No, message).caused_by([cause]));
            }
            _ => consequences.harmless([cause], "Pods get the same node selector as before."),
        }
    }
    for change in Change::all(before, after, kinds::MASTER_CONFIG) {
        consequences.harmless(
            [Cause::existence(change.object())],
            "The file only says more about the cluster.",
        );
    }
    for edit in Edit::all(before, after, kinds::NAMESPACE) {
        let causes = Cause::fields(edit.after, &NAMESPACE_FIELDS);
        let was = ProjectSelector::of_namespace(before, edit.before);
        let selector = ProjectSelector::of_namespace(after, edit.after);
        if was == selector {
            consequences.harmless(causes, "Pods get the same node selector as before.");
        } else {
            let message = message(after, was.iter().chain(&selector));
            consequences.add(Effect::new(edit.after, Disruption::No, message).caused_by(causes));
        }
    }
}

fn message<'a>(
    cluster: &Cluster,
    selectors: impl IntoIterator<Item = &'a ProjectSelector>,
) -> String {
    let mut selectors = selectors.into_iter();
    match selectors.any(|selector| selector.is_known_to_daemon_sets(Profile::of(cluster))) {
        true => format!("{MESSAGE}, other than a DaemonSet's."),
        false => format!("{MESSAGE}."),
    }
}
