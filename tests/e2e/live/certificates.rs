//! Client certificates, and the certificates that `kubectl` takes and rustls does not.

use super::connection::healthy;
use super::like_kubectl::{Outcome, both, user_with};
use noderoles_tests::daemon::{Daemon, free_ports, wait_for};
use noderoles_tests::{ApiServer, User};
use serde_json::json;

const P256: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256";
const P521: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-521";
const LEAF: &str = "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
/// Without extensions, which need version 3. From OpenSSL 3.2 it takes a flag as well.
const VERSION_1: &str = "-config /dev/null $(openssl req -help 2>&1 | grep -om1 -e -x509v1)";

/// An administrator whose only login is a certificate that `openssl req` makes with these options.
fn certified(server: &ApiServer, options: &str) -> User {
    let login =
        json!({"token": null, "client-certificate": "../me.crt", "client-key": "../me.key"});
    let (user, folder) = (user_with(server, json!({}), login), server.folder.display());
    user.does(&format!(
        "openssl req -x509 -nodes -keyout me.key -out me.crt -subj /O=system:masters/CN=me \
         -CA {folder}/clients.crt -CAkey {folder}/key {options}"
    ));
    user
}

#[test]
fn a_token_flag_keeps_the_client_certificate() {
    let server = healthy();
    let user = certified(&server, &format!("{P256} {LEAF}"));
    both(&user, "", Outcome::Reads);
    both(&user, "--token limited-token", Outcome::Reads).says("goes by the certificate");
}

#[test]
fn a_client_certificate_that_rustls_cannot_take_is_named_for_what_it_is() {
    let server = healthy();
    for (options, cause) in [
        (format!("{P256} {VERSION_1}"), "certificate is X.509 v1"),
        (format!("{P521} {LEAF}"), "key is P-521"),
    ] {
        let user = certified(&server, &options);
        user.does("kubectl get nodes");
        user.run("check").refuses(cause);
    }
}

#[test]
fn so_is_a_servers() {
    let signed = "-CA ca.crt -CAkey ca.key";
    let own_authority = "-addext subjectAltName=IP:127.0.0.1; cp server.crt ca.crt";
    for (authority, server, cause) in [
        (
            P256,
            format!("{P256} {own_authority}"),
            "a CA certificate as its own",
        ),
        (P256, format!("{P521} {LEAF} {signed}"), "its key is P-521"),
        (P521, format!("{P256} {LEAF} {signed}"), "signed with P-521"),
        (P256, format!("{P256} {VERSION_1} {signed}"), "is X.509 v1"),
    ] {
        let (user, [port]) = (User::default(), free_ports());
        user.does(&format!(
            "openssl req -x509 -nodes -keyout ca.key -out ca.crt -subj /CN=authority {authority}
             openssl req -x509 -nodes -keyout server.key -out server.crt -subj /CN=server {server}"
        ));
        let serve = format!(
            "openssl s_server -www -accept 127.0.0.1:{port} -cert server.crt -key server.key"
        );
        let _server = Daemon::start(&user.path(""), &serve);
        wait_for("openssl", || {
            std::net::TcpStream::connect(("127.0.0.1", port)).ok()
        });

        let flags =
            format!("--server https://127.0.0.1:{port} --certificate-authority ca.crt --token any");
        // Version 1 has no place for an address, so no client verifies such a server.
        if !server.contains(VERSION_1) {
            user.does(&format!("kubectl get --raw / {flags}"));
        }
        user.run(&format!("check {flags}"))
            .refuses(cause)
            .never_says("--certificate-authority");
    }
}
