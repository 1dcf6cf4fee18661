//! A real etcd and kube-apiserver on loopback. No controller runs, unless a test asks for them.

use crate::User;
use crate::daemon::{Daemon, free_ports, wait_for};
use crate::objects::{items, name, text};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// API version, kind, and whether it is namespaced.
type Kind = (&'static str, &'static str, bool);

const CUSTOM_KINDS: [Kind; 16] = [
    ("config.openshift.io/v1", "ClusterVersion", false),
    ("config.openshift.io/v1", "ImageDigestMirrorSet", false),
    ("config.openshift.io/v1", "Infrastructure", false),
    ("config.openshift.io/v1", "Ingress", false),
    ("config.openshift.io/v1", "Scheduler", false),
    ("imageregistry.operator.openshift.io/v1", "Config", false),
    ("machine.openshift.io/v1", "ControlPlaneMachineSet", true),
    ("machine.openshift.io/v1beta1", "Machine", true),
    ("machine.openshift.io/v1beta1", "MachineSet", true),
    (
        "machineconfiguration.openshift.io/v1",
        "ContainerRuntimeConfig",
        false,
    ),
    (
        "machineconfiguration.openshift.io/v1",
        "KubeletConfig",
        false,
    ),
    (
        "machineconfiguration.openshift.io/v1",
        "MachineConfig",
        false,
    ),
    (
        "machineconfiguration.openshift.io/v1",
        "MachineConfigPool",
        false,
    ),
    ("operator.openshift.io/v1", "IngressController", true),
    ("operator.openshift.io/v1", "MachineConfiguration", false),
    ("wgpolicyk8s.io/v1alpha2", "ClusterPolicyReport", false),
];
const CORE_KINDS: [Kind; 10] = [
    ("v1", "Node", false),
    ("v1", "Pod", true),
    ("v1", "ConfigMap", true),
    ("apps/v1", "DaemonSet", true),
    ("apps/v1", "Deployment", true),
    ("apps/v1", "ReplicaSet", true),
    ("apps/v1", "StatefulSet", true),
    ("policy/v1", "PodDisruptionBudget", true),
    ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", false),
    ("rbac.authorization.k8s.io/v1", "RoleBinding", true),
];
pub const ADMIN_TOKEN: &str = "admin-token-4f1c";

/// Another administrator's, in the form of an OIDC token that expires in 2096.
pub const ID_TOKEN: &str = "e30.eyJleHAiOjQwMDAwMDAwMDB9.fresh";

pub struct ApiServer {
    /// It holds `apiserver.crt`, and the authority for clients: `clients.crt` with `key`.
    pub folder: PathBuf,
    pub port: u16,
    /// Of a `kubectl proxy`, which spares the tests TLS.
    pub plain_port: u16,
    kinds: Vec<Kind>,
    agent: ureq::Agent,
    /// The paths of what the server made for itself.
    own: BTreeSet<String>,
    daemons: Vec<Daemon>,
}

impl ApiServer {
    /// The shared server that has OpenShift's kinds, holding just these objects.
    pub fn openshift(objects: &[Value]) -> MutexGuard<'static, Self> {
        static SERVER: LazyLock<Mutex<ApiServer>> = LazyLock::new(|| ApiServer::start(true).into());
        Self::take_turn(&SERVER, objects)
    }

    /// The shared server that has no custom kinds, with a real scheduler and the admission plugins of namespaces'
    /// selectors and tolerations.
    pub fn kubernetes(objects: &[Value]) -> MutexGuard<'static, Self> {
        static SERVER: LazyLock<Mutex<ApiServer>> =
            LazyLock::new(|| ApiServer::start(false).into());
        Self::take_turn(&SERVER, objects)
    }

    /// A server of its own like [`Self::kubernetes`], for objects that a reset would not remove.
    pub fn private() -> Self {
        Self::start(false)
    }

    /// The same, with the controllers of workloads, budgets and volumes too.
    pub fn with_controllers() -> Self {
        let mut server = Self::private();
        server.spawn(
            "kube-controller-manager --kubeconfig=kubeconfig --secure-port=0 --leader-elect=false \
             --kube-api-qps=1000 --kube-api-burst=1000 \
             --controllers=daemonset,deployment,disruption,persistentvolume-binder,replicaset,statefulset",
        );
        server
    }

    fn take_turn(shared: &'static Mutex<Self>, objects: &[Value]) -> MutexGuard<'static, Self> {
        let server = shared.lock().unwrap_or_else(PoisonError::into_inner);
        server.reset(objects);
        server
    }

    fn start(is_openshift: bool) -> Self {
        let folder = tempfile::tempdir().unwrap().keep();
        let [etcd, peer, port, plain_port] = free_ports();
        let tokens = format!(
            "{ADMIN_TOKEN},admin,1,system:masters\nlimited-token,limited,2\n{ID_TOKEN},single-sign-on,3,system:masters\n"
        );
        std::fs::write(folder.join("tokens"), tokens).unwrap();
        let key = Command::new("openssl")
            .args(["req", "-x509", "-newkey", "rsa:2048", "-nodes"])
            .args([
                "-keyout",
                "key",
                "-out",
                "clients.crt",
                "-subj",
                "/CN=clients",
            ])
            .current_dir(&folder)
            .output();
        assert!(key.unwrap().status.success());
        let agent = agent();
        let kinds = CORE_KINDS
            .iter()
            .chain(CUSTOM_KINDS.iter().filter(|_| is_openshift))
            .copied()
            .collect();
        let mut server = Self {
            folder,
            port,
            plain_port,
            kinds,
            agent,
            own: BTreeSet::new(),
            daemons: Vec::new(),
        };
        std::fs::write(
            server.folder.join("kubeconfig"),
            server.kubeconfig().to_string(),
        )
        .unwrap();

        server.spawn(&format!(
            "etcd --data-dir=data --unsafe-no-fsync --listen-client-urls=http://127.0.0.1:{etcd} \
             --advertise-client-urls=http://127.0.0.1:{etcd} --listen-peer-urls=http://127.0.0.1:{peer}"
        ));
        server.spawn(&format!(
            "kube-apiserver --etcd-servers=http://127.0.0.1:{etcd} --cert-dir=. --secure-port={port} \
             --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none \
             --service-cluster-ip-range=127.1.0.0/24 --token-auth-file=tokens --authorization-mode=RBAC \
             --enable-admission-plugins=PodNodeSelector,PodTolerationRestriction \
             --disable-admission-plugins=ServiceAccount,TaintNodesByCondition \
             --service-account-issuer=https://127.0.0.1 --service-account-key-file=key \
             --service-account-signing-key-file=key --client-ca-file=clients.crt"
        ));
        let is_listening = |port| std::net::TcpStream::connect(("127.0.0.1", port)).ok();
        wait_for("kube-apiserver", || is_listening(port));
        server.spawn(&format!(
            "kubectl proxy --kubeconfig=kubeconfig --port={plain_port}"
        ));
        wait_for("kubectl proxy", || is_listening(plain_port));
        wait_for("readiness", || {
            (server.send("GET", "/readyz", "").0 == 200).then_some(())
        });
        if is_openshift {
            CUSTOM_KINDS
                .into_iter()
                .for_each(|kind| server.create(&definition(kind)));
            for (version, kind, _) in CUSTOM_KINDS {
                wait_for(kind, || {
                    (server.send("GET", &collection(version, kind, None), "").0 == 200)
                        .then_some(())
                });
            }
        } else {
            server.start_scheduler();
        }
        server.own = server.state().into_keys().collect();
        server.daemons.push(Daemon::sweeper(&server.folder));
        server
    }

    /// It tries a pod again within a second, so that a quiet cluster is one at rest.
    fn start_scheduler(&mut self) {
        let config = json!({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": "kubeconfig", "qps": 1000, "burst": 1000},
            "leaderElection": {"leaderElect": false},
            "podMaxBackoffSeconds": 1,
        });
        std::fs::write(self.folder.join("scheduler.json"), config.to_string()).unwrap();
        self.spawn("kube-scheduler --config=scheduler.json --secure-port=0 --pod-max-in-unschedulable-pods-duration=1s");
    }

    fn spawn(&mut self, command_line: &str) {
        self.daemons.push(Daemon::start(&self.folder, command_line));
    }

    /// The context `admin`, which is current, and `limited`, a user with no rights.
    pub fn kubeconfig(&self) -> Value {
        let cluster = json!({
            "server": format!("https://127.0.0.1:{}", self.port),
            "certificate-authority": self.folder.join("apiserver.crt"),
        });
        let user = |name, token| json!({"name": name, "user": {"token": token}});
        let context = |name| json!({"name": name, "context": {"cluster": "test", "user": name}});
        json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "admin",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [user("admin", ADMIN_TOKEN), user("limited", "limited-token")],
            "contexts": [context("admin"), context("limited")],
        })
    }

    /// Someone who is logged in, and goes through the real `oc`.
    pub fn user(&self) -> User {
        let mut user = User::default();
        user.write(".kube/config", self.kubeconfig().to_string());
        user.plugin = "oc noderoles";
        user
    }

    pub fn send(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        let request = ureq::http::Request::builder()
            .method(method)
            .header("Content-Type", "application/json");
        let request = request
            .uri(format!("http://127.0.0.1:{}{path}", self.plain_port))
            .body(body)
            .unwrap();
        let mut response = self.agent.run(request).unwrap();
        (
            response.status().as_u16(),
            response
                .body_mut()
                .with_config()
                .limit(u64::MAX)
                .read_to_string()
                .unwrap(),
        )
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let (status, answer) = self.send("GET", path, "");
        assert_eq!(status, 200, "{path}: {answer}");
        serde_json::from_str(&answer).unwrap()
    }

    pub fn try_create(&self, object: &Value) -> Result<(), String> {
        let (status, answer) = self.send("POST", &collection_of(object), &object.to_string());
        if status < 300 { Ok(()) } else { Err(answer) }
    }

    /// A Namespace is never deleted, as nothing here would finalise it, so one that exists is updated.
    pub fn create(&self, object: &Value) {
        match self.try_create(object) {
            Err(answer) if object["kind"] == "Namespace" && answer.contains("AlreadyExists") => {
                merge(
                    self.plain_port,
                    &format!("/api/v1/namespaces/{}", name(object)),
                    object,
                );
            }
            outcome => outcome.unwrap(),
        }
    }

    /// Removes everything that tests have made, and creates these objects.
    pub fn reset(&self, objects: &[Value]) {
        let made: Vec<String> = self
            .state()
            .into_keys()
            .filter(|path| !self.own.contains(path))
            .collect();
        in_parallel(&made, |path| {
            drop(self.send("DELETE", &format!("{path}?gracePeriodSeconds=0"), ""))
        });
        for namespace in items(&self.get("/api/v1/namespaces")["items"]) {
            if !namespace["metadata"]["annotations"].is_null() {
                let path = format!("/api/v1/namespaces/{}", name(namespace));
                merge(
                    self.plain_port,
                    &path,
                    &json!({"metadata": {"annotations": null}}),
                );
            }
        }
        let (namespaces, others): (Vec<_>, Vec<_>) = objects
            .iter()
            .partition(|object| object["kind"] == "Namespace");
        namespaces
            .into_iter()
            .for_each(|namespace| self.create(namespace));
        for name in others
            .iter()
            .filter_map(|object| object["metadata"]["namespace"].as_str())
            .collect::<BTreeSet<_>>()
        {
            self.create(
                &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
            );
        }
        in_parallel(&others, |object| self.create(object));
    }

    /// Every object that tests may change, by its path.
    pub fn state(&self) -> BTreeMap<String, Value> {
        let mut state = BTreeMap::new();
        for (version, kind, _) in &self.kinds {
            for object in items(&self.get(&collection(version, kind, None))["items"]) {
                let collection =
                    collection(version, kind, object["metadata"]["namespace"].as_str());
                state.insert(format!("{collection}/{}", name(object)), object.clone());
            }
        }
        state
    }

    /// The state without the bookkeeping that differs after any write.
    pub fn contents(&self) -> BTreeMap<String, Value> {
        let essence = |object: Value| {
            json!([
                object["metadata"]["labels"],
                object["metadata"]["annotations"],
                object["spec"],
                object["status"]
            ])
        };
        let made = self
            .state()
            .into_iter()
            .filter(|(path, _)| !self.own.contains(path));
        made.map(|(path, object)| (path, essence(object))).collect()
    }

    pub fn labels(&self, node: &str) -> Value {
        self.get(&format!("/api/v1/nodes/{node}"))["metadata"]["labels"].take()
    }
}

fn in_parallel<T: Sync>(all: &[T], work: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for part in all.chunks(all.len() / 3 + 1) {
            scope.spawn(|| part.iter().for_each(&work));
        }
    });
}

fn plural(kind: &str) -> String {
    kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" }
}

fn collection(version: &str, kind: &str, namespace: Option<&str>) -> String {
    let scope = namespace
        .map(|namespace| format!("/namespaces/{namespace}"))
        .unwrap_or_default();
    format!(
        "/{}/{version}{scope}/{}",
        if version.contains('/') { "apis" } else { "api" },
        plural(kind)
    )
}

fn collection_of(object: &Value) -> String {
    collection(
        text(&object["apiVersion"]),
        text(&object["kind"]),
        object["metadata"]["namespace"].as_str(),
    )
}

/// It takes any fields, and stores a status with the object.
fn definition((api_version, kind, namespaced): Kind) -> Value {
    let (group, version) = api_version.split_once('/').unwrap();
    let any_fields = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let mut served = json!({"name": version, "served": true, "storage": true, "schema": {"openAPIV3Schema": any_fields}});
    if kind == "MachineSet" {
        let mut spec = any_fields;
        spec["properties"] = json!({
            "replicas": {"type": "integer", "default": 1},
            "hooks": {
                "type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
                "items": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "owner": {"type": "string"}}},
            },
            "selector": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-map-type": "atomic"},
        });
        served["schema"]["openAPIV3Schema"]["properties"] = json!({"spec": spec});
        let scale =
            json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
        served["subresources"] = json!({"scale": scale});
    }
    let short_names: &[&str] = match kind {
        "MachineConfig" => &["mc"],
        "MachineConfigPool" => &["mcp"],
        _ => &[],
    };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{}.{group}", plural(kind))},
        "spec": {
            "group": group, "scope": if namespaced { "Namespaced" } else { "Cluster" },
            "names": {"kind": kind, "plural": plural(kind), "shortNames": short_names},
            "versions": [served],
        },
    })
}

/// Patches an object from where the server itself cannot be borrowed, such as a proxy's script.
pub fn merge(plain_port: u16, path: &str, patch: &Value) {
    let request = agent()
        .patch(format!("http://127.0.0.1:{plain_port}{path}"))
        .content_type("application/merge-patch+json");
    assert!(
        request
            .send(patch.to_string())
            .unwrap()
            .status()
            .is_success(),
        "cannot patch {path}"
    );
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .build()
        .into()
}
