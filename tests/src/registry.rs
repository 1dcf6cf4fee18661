//! A real registry on loopback.

use crate::User;
use crate::daemon::{Daemon, free_ports, wait_for};
use serde_json::json;

/// `author:open-sesame`, as htpasswd and as docker store it.
const PASSWORD_FILE: &str = "author:$2b$04$QMnkIHbZYtCHyhFPCIBS1.CW/3i8ZMn4j/RHQ2ZYI1OzhpO0YPW26\n";
pub const LOGIN: &str = "YXV0aG9yOm9wZW4tc2VzYW1l";

/// Sets `$REGISTRY` for the user. A private one has a password, and TLS with an authority of its own.
pub fn start(user: &mut User, is_private: bool) -> (Daemon, String) {
    let [port] = free_ports();
    let address = format!("127.0.0.1:{port}");
    let mut config =
        json!({"version": "0.1", "storage": {"inmemory": {}}, "http": {"addr": address}});
    if is_private {
        user.write("registry/passwords", PASSWORD_FILE);
        user.does(
            "cd registry; new='openssl req -x509 -newkey rsa:2048 -nodes'
             $new -keyout ca.key -out ca.crt -subj /CN=authority
             $new -keyout tls.key -out tls.crt -subj /CN=registry -CA ca.crt -CAkey ca.key \
                 -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        );
        config["auth"] = json!({"htpasswd": {"realm": "test", "path": "passwords"}});
        config["http"]["tls"] = json!({"certificate": "tls.crt", "key": "tls.key"});
    }
    user.write("registry/config.yml", config.to_string());
    let daemon = Daemon::start(&user.path("registry"), "docker-registry serve config.yml");
    wait_for("the registry", || {
        std::net::TcpStream::connect(&address).ok()
    });
    user.set("REGISTRY", &address);
    (daemon, address)
}
