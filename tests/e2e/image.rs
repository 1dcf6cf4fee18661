//! The image and the CronJob, with bubblewrap in place of a kubelet.

use crate::support::{code_blocks, pack};
use noderoles_tests::objects::{demo, items, text};
use noderoles_tests::{ApiServer, User, registry, release};
use serde_json::json;

/// As OpenShift would pick one.
const UID: u32 = 1_000_680_000;

/// Leaves the image's files in `root`, by way of the registry, and returns its entry point.
fn push_and_pull(user: &User) -> String {
    pack(user, &["linux-amd64"]);
    let made = user.does("$CHECKOUT/packaging/image dist");
    let push = made
        .stdout
        .lines()
        .last()
        .unwrap()
        .replace("REGISTRY", "$REGISTRY");
    user.does(&format!("{push} --to-plain-http"));
    let image = format!(
        "{} --insecure --filter-by-os linux/amd64",
        push.rsplit(' ').next().unwrap()
    );
    user.does(&format!(
        "mkdir root; oc image extract {image} --path /:root"
    ));
    assert_eq!(user.does("ls -A root").stdout, "oc-noderoles\n");
    let info = user.does(&format!("oc image info {image} -o json")).json();
    let config = &info["config"]["config"];
    assert_eq!(config["User"], "65532");
    // `oc` drops the modes of what it extracts.
    let layer = text(&info["layers"][0]["digest"]);
    user.does(&format!("oras blob fetch --plain-http --output - $REGISTRY/oc-noderoles@{layer} | tar -xzpv -v -C root"))
        .says("-rwxr-xr-x 0/0");
    text(&config["Entrypoint"][0]).into()
}

#[test]
fn the_cron_job_stores_a_report_from_the_pulled_image() {
    let server = ApiServer::openshift(&demo());
    let mut user = server.user();
    let _registry = registry::start(&mut user, false);
    let entry_point = push_and_pull(&user);

    user.write(
        "overlay/kustomization.yaml",
        &code_blocks("docs/fleets.md", "yaml")[0],
    );
    user.does(
        "cp -r $CHECKOUT/packaging/cronjob .; oc apply --validate=strict --warnings-as-errors -k overlay
         until oc auth can-i list nodes --as system:serviceaccount:noderoles:noderoles; do sleep 0.1; done
         mkdir account; oc create token noderoles -n noderoles >account/token; printf noderoles >account/namespace",
    );
    std::fs::copy(
        server.folder.join("apiserver.crt"),
        user.path("account/ca.crt"),
    )
    .unwrap();
    let job = server.get("/apis/batch/v1/namespaces/noderoles/cronjobs/noderoles");
    let container = &job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(
        container["image"],
        "registry.example.com/tools/oc-noderoles:0.1.0"
    );
    assert_eq!(container["command"], json!(null));
    let arguments: Vec<_> = items(&container["args"]).iter().map(text).collect();

    // The checkout's own build is not static.
    let libraries = match release() {
        Some(_) => "",
        None => "--ro-bind /lib /lib --ro-bind-try /lib64 /lib64 --ro-bind /usr/lib /usr/lib",
    };
    let pod = format!(
        "bwrap --unshare-all --share-net --uid {UID} --gid 0 --cap-drop ALL --clearenv \
         --ro-bind root/oc-noderoles /oc-noderoles {libraries} \
         --ro-bind account /var/run/secrets/kubernetes.io/serviceaccount --remount-ro / --chdir / \
         --setenv KUBERNETES_SERVICE_HOST 127.0.0.1 --setenv KUBERNETES_SERVICE_PORT {}",
        server.port
    );
    // The first run creates the report. Container runtimes differ on `HOME`.
    for home in ["", "--setenv HOME /"] {
        let run = user.does(&format!(
            "{pod} {home} {entry_point} {}",
            arguments.join(" ")
        ));
        assert!(
            run.stderr.starts_with("Stored") && run.stderr.lines().count() == 1,
            "{run}"
        );
    }
    let report = server.get("/apis/wgpolicyk8s.io/v1alpha2/clusterpolicyreports/noderoles");
    assert_eq!(
        report["summary"]["fail"],
        user.json("check")["summary"]["error"]
    );
    assert_eq!(report["summary"]["error"], 0);
}

#[test]
fn the_cron_jobs_role_is_the_one_that_rbac_prints() {
    User::default().does(
        "oc-noderoles rbac --store-report --name noderoles-reporter | diff - <(grep -v '^#' $CHECKOUT/packaging/cronjob/role.yaml)",
    );
}
