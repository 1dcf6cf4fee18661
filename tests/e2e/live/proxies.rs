//! Whether a proxy is used, with the real `kubectl` and with the plugin.

use super::connection::healthy;
use super::like_kubectl::user_with;
use noderoles_tests::{ApiServer, proxy};
use serde_json::json;
use std::time::Duration;

/// It leads to this machine, and yet is no loopback address to a client.
const NOT_LOOPBACK: &str = "0.0.0.0";

struct Case<'a> {
    host: &'a str,
    /// `PROXY` stands for the proxy's `host:port`, and `PORT` for the server's.
    variables: &'a str,
    has_proxy_url: bool,
    /// A command that runs the rest of its line.
    wrapper: &'a str,
}

impl<'a> Case<'a> {
    fn new(host: &'a str, variables: &'a str) -> Self {
        Self {
            host,
            variables,
            has_proxy_url: false,
            wrapper: "",
        }
    }

    /// Both clients must reach the server, and by the same way.
    #[track_caller]
    fn is_proxied(&self, server: &ApiServer) -> bool {
        let (port, tunnels) = proxy::tunnel(server.port, Duration::ZERO);
        let proxy = format!("127.0.0.1:{port}");
        let cluster = json!({
            "server": format!("https://{}:{}", self.host, server.port),
            "tls-server-name": "127.0.0.1",
            "proxy-url": self.has_proxy_url.then(|| format!("http://{proxy}")),
        });
        let user = user_with(server, cluster, json!({}));
        user.write("hosts", "127.0.0.1 api.cluster.test\n");
        let variables = self.variables.replace("=PROXY", &format!("={proxy}"));
        let variables = variables.replace("@PROXY", &format!("@{proxy}"));
        let variables = variables.replace("PORT", &server.port.to_string());
        let [kubectl, plugin] = ["kubectl get nodes", "oc noderoles check -v"].map(|command| {
            let clean = "env -u HTTPS_PROXY -u https_proxy -u NO_PROXY -u no_proxy";
            user.does(&format!("{} {clean} {variables} {command}", self.wrapper))
                .never_says("hunter2");
            tunnels.try_iter().count() > 0
        });
        assert_eq!(plugin, kubectl, "{} with {variables}", self.host);
        plugin
    }
}

#[test]
fn the_variables_are_read_as_kubectl_reads_them() {
    let server = healthy();
    for (variables, expected) in [
        ("HTTPS_PROXY=http://name:hunter2@PROXY", true),
        ("HTTPS_PROXY=PROXY", true),
        ("HTTPS_PROXY= https_proxy=PROXY", true),
        ("HTTP_PROXY=PROXY", false),
        ("HTTPS_PROXY=PROXY NO_PROXY=other.test,", true),
        ("HTTPS_PROXY=PROXY NO_PROXY=0.0.0.0,", false),
        ("HTTPS_PROXY=PROXY NO_PROXY=0.0.0.0:PORT", false),
        ("HTTPS_PROXY=PROXY NO_PROXY=0.0.0.0:1", true),
        ("HTTPS_PROXY=PROXY no_proxy='other.test, 0.0.0.0/8'", false),
        ("HTTPS_PROXY=PROXY NO_PROXY='*'", false),
    ] {
        let is_proxied = Case::new(NOT_LOOPBACK, variables).is_proxied(&server);
        assert_eq!(is_proxied, expected, "{variables}");
    }
}

#[test]
fn loopback_goes_round_the_variables_but_nothing_goes_round_proxy_url() {
    let server = healthy();
    for host in ["127.0.0.1", "localhost"] {
        assert!(!Case::new(host, "HTTPS_PROXY=PROXY").is_proxied(&server));
    }
    for host in ["127.0.0.1", NOT_LOOPBACK] {
        let case = Case {
            has_proxy_url: true,
            ..Case::new(host, "NO_PROXY='*'")
        };
        assert!(case.is_proxied(&server));
    }
}

mod unshared {
    use super::*;

    #[test]
    fn no_proxy_covers_a_domain_and_those_below_it() {
        let server = healthy();
        for (exception, expected) in [
            ("cluster.test", false),
            (".cluster.test", false),
            ("'*.cluster.test'", false),
            ("API.cluster.test:PORT", false),
            (".api.cluster.test", true),
            ("uster.test", true),
        ] {
            let variables = format!("HTTPS_PROXY=PROXY NO_PROXY={exception}");
            let case = Case {
                wrapper: r#"unshare --map-root-user --mount sh -c 'mount --bind hosts /etc/hosts && exec "$@"' -"#,
                ..Case::new("api.cluster.test", &variables)
            };
            assert_eq!(case.is_proxied(&server), expected, "{exception}");
        }
    }
}
