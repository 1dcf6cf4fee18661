//! The short names that `oc` takes for kinds.

const PLURALS: [(&str, &str); 22] = [
    ("no", "nodes"),
    ("ns", "namespaces"),
    ("po", "pods"),
    ("cm", "configmaps"),
    ("svc", "services"),
    ("deploy", "deployments"),
    ("sts", "statefulsets"),
    ("ds", "daemonsets"),
    ("rs", "replicasets"),
    ("rc", "replicationcontrollers"),
    ("pdb", "poddisruptionbudgets"),
    ("pv", "persistentvolumes"),
    ("pvc", "persistentvolumeclaims"),
    ("sc", "storageclasses"),
    ("csr", "certificatesigningrequests"),
    ("mc", "machineconfigs"),
    ("mcp", "machineconfigpools"),
    ("mhc", "machinehealthchecks"),
    ("nncp", "nodenetworkconfigurationpolicies"),
    ("idms", "imagedigestmirrorsets"),
    ("itms", "imagetagmirrorsets"),
    ("ctrcfg", "containerruntimeconfigs"),
];

pub fn plural_of(short_name: &str) -> Option<&'static str> {
    let (_, plural) = PLURALS.iter().find(|(short, _)| *short == short_name)?;
    Some(plural)
}
