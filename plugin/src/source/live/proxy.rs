//! Chooses a proxy by Go's rules, which are kubectl's. The crates that read `NO_PROXY` follow curl's: they know no
//! ports, and let a leading dot match the domain itself.

use anyhow::{Result, anyhow, ensure};
use http::Uri;
use http::uri::{Authority, Scheme};
use ipnet::IpNet;
use std::env;
use std::net::IpAddr;

/// A cluster's own `proxy-url` holds whatever the environment says.
pub fn choose(server: &Uri, proxy_url: Option<&str>) -> Result<Option<Uri>> {
    if let Some(address) = proxy_url {
        return parse(address, "proxy-url").map(Some);
    }
    let (name, usual_port) = if server.scheme() == Some(&Scheme::HTTP) {
        ("HTTP_PROXY", 80)
    } else {
        ("HTTPS_PROXY", 443)
    };
    let Some(address) = variable(name) else {
        return Ok(None);
    };
    let host = bare(server.host().unwrap_or_default());
    let port = server.port_u16().unwrap_or(usual_port);
    let exceptions = variable("NO_PROXY").unwrap_or_default();
    let is_excepted = exceptions
        .split(',')
        .any(|exception| covers(exception.trim(), &host, port));
    if is_excepted || is_loopback(&host) {
        return Ok(None);
    }
    parse(&address, name).map(Some)
}

fn variable(name: &str) -> Option<String> {
    let spellings = [name.to_owned(), name.to_lowercase()];
    let mut values = spellings.into_iter().flat_map(env::var);
    values.find(|value| !value.is_empty())
}

/// The address is never quoted, as it may hold a password.
fn parse(address: &str, source: &str) -> Result<Uri> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
    let scheme = scheme.to_lowercase();
    ensure!(
        ["http", "https", "socks5", "socks5h"].contains(&scheme.as_str()),
        "{source} must be an http, https or socks5 address"
    );
    format!("{scheme}://{rest}")
        .parse()
        .map_err(|error| anyhow!("{source} is not an address: {error}"))
}

/// In lower case, and without the brackets of an IPv6 address.
fn bare(host: &str) -> String {
    host.trim_matches(['[', ']']).to_lowercase()
}

pub fn is_loopback(host: &str) -> bool {
    let address = bare(host).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// Whether one item of `NO_PROXY` covers a server. One that makes no sense covers none.
fn covers(exception: &str, host: &str, port: u16) -> bool {
    let address = host.parse::<IpAddr>().ok();
    if exception == "*" {
        return true;
    }
    if let Ok(network) = exception.parse::<IpNet>() {
        return address.is_some_and(|address| network.contains(&address));
    }
    if let Ok(excepted) = exception.parse::<IpAddr>() {
        return address == Some(excepted);
    }
    let Ok(authority) = exception.parse::<Authority>() else {
        return false;
    };
    if authority.port_u16().is_some_and(|other| other != port) {
        return false;
    }
    let excepted = bare(authority.host());
    if let Some(address) = address {
        return excepted.parse() == Ok(address);
    }
    match excepted.trim_start_matches('*').strip_prefix('.') {
        Some(parent) => host.ends_with(&format!(".{parent}")),
        None => host == excepted || host.ends_with(&format!(".{excepted}")),
    }
}
