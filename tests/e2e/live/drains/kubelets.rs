//! Stands in for the kubelets. Nothing is run: a bound pod turns Ready, and a deleted one goes.

use noderoles_tests::ApiServer;
use noderoles_tests::api_server::merge;
use noderoles_tests::objects::{items, name, text};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

pub struct Kubelets<'a> {
    pub server: &'a ApiServer,
    /// The value of the label `batch` on the pods that they look after.
    pub batch: String,
}

impl Kubelets<'_> {
    pub fn pods(&self) -> Vec<Value> {
        let list = self.server.get(&format!(
            "/api/v1/pods?labelSelector=batch%3D{}",
            self.batch
        ));
        items(&list["items"]).to_vec()
    }

    /// Works until `is_done` accepts the pods, given how long none has changed. Returns them.
    pub fn work_until(&self, mut is_done: impl FnMut(&[Value], Duration) -> bool) -> Vec<Value> {
        let mut last_change = Instant::now();
        let mut last_state = Vec::new();
        loop {
            let pods = self.pods();
            pods.iter().for_each(|pod| self.tend(pod));
            if state(&pods) != last_state {
                last_state = state(&pods);
                last_change = Instant::now();
            } else if is_done(&pods, last_change.elapsed()) {
                return pods;
            }
            std::thread::sleep(Duration::from_millis(300));
        }
    }

    fn tend(&self, pod: &Value) {
        if !pod["metadata"]["deletionTimestamp"].is_null() {
            let options =
                json!({"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}});
            // It may have gone meanwhile.
            self.server.send("DELETE", &path(pod), &options.to_string());
        } else if node_of(pod).is_some() && pod["status"]["phase"] == "Pending" {
            let mut running = pod.clone();
            running["status"] = status("True");
            // On a conflict, the next pass tries again.
            self.server.send(
                "PUT",
                &format!("{}/status", path(pod)),
                &running.to_string(),
            );
        }
    }

    pub fn make_unready(&self, pod: &Value) {
        merge(
            self.server.plain_port,
            &format!("{}/status", path(pod)),
            &json!({"status": status("False")}),
        );
    }
}

fn status(ready: &str) -> Value {
    json!({"phase": "Running", "conditions": [{"type": "Ready", "status": ready}]})
}

fn path(pod: &Value) -> String {
    format!(
        "/api/v1/namespaces/{}/pods/{}",
        text(&pod["metadata"]["namespace"]),
        name(pod)
    )
}

pub fn node_of(pod: &Value) -> Option<&str> {
    pod["spec"]["nodeName"].as_str()
}

/// What tells that something has happened.
pub fn state(pods: &[Value]) -> Vec<Value> {
    let essence = |pod: &Value| {
        let metadata = &pod["metadata"];
        json!([
            metadata["uid"],
            metadata["deletionTimestamp"],
            node_of(pod),
            pod["status"]["phase"]
        ])
    };
    pods.iter().map(essence).collect()
}
