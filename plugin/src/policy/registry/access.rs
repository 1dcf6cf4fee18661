//! The logins and certificate authorities that podman and docker have for a registry.

use crate::home;
use anyhow::{Context, Result};
use docker_credential::DockerCredential;
use oci_client::Reference;
use oci_client::client::{Certificate, CertificateEncoding};
use std::env;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

const CERTIFICATE_FOLDERS: [&str; 2] = ["/etc/containers/certs.d", "/etc/docker/certs.d"];
const USER_CERTIFICATE_FOLDERS: [&str; 2] = [".config/containers/certs.d", ".docker/certs.d"];
const DOCKER_HUB_HOSTS: [&str; 3] = ["docker.io", "index.docker.io", "registry-1.docker.io"];
/// The name under which `docker login` stores Docker Hub's login. A credential helper knows no other.
const DOCKER_HUB_LOGIN_NAME: &str = "https://index.docker.io/v1/";

pub fn login(reference: &Reference) -> Option<DockerCredential> {
    let registry = reference.registry();
    let mut docker_names = vec![registry];
    if DOCKER_HUB_HOSTS.contains(&registry) {
        docker_names.insert(0, DOCKER_HUB_LOGIN_NAME);
    }
    let from_docker = |name| credential_in(&docker_file()?, name);
    podman_files()
        .iter()
        .find_map(|path| podman_credential(path, reference))
        .or_else(|| docker_names.into_iter().find_map(from_docker))
}

/// podman can hold a login for a repository, for each namespace above it, or for the registry. The narrowest wins.
fn podman_credential(path: &Path, reference: &Reference) -> Option<DockerCredential> {
    let repository = format!("{}/{}", reference.registry(), reference.repository());
    let mut scope = repository.as_str();
    loop {
        if let Some(credential) = credential_in(path, scope) {
            return Some(credential);
        }
        let (wider_scope, _) = scope.rsplit_once('/')?;
        scope = wider_scope;
    }
}

fn credential_in(path: &Path, scope: &str) -> Option<DockerCredential> {
    let reader = BufReader::new(File::open(path).ok()?);
    docker_credential::get_credential_from_reader(reader, scope).ok()
}

/// The crate's own search needs `HOME`, which Windows and many services do not set.
fn docker_file() -> Option<PathBuf> {
    let default_folder = env::home_dir().map(|home| home.join(".docker"));
    let folder = path_from_env("DOCKER_CONFIG").or(default_folder)?;
    Some(folder.join("config.json"))
}

/// In podman's order. The crate's own search misses the last, where logins that outlast a reboot are kept.
fn podman_files() -> Vec<PathBuf> {
    let runtime = path_from_env("XDG_RUNTIME_DIR");
    let default_config = env::home_dir().map(|home| home.join(".config"));
    let config = path_from_env("XDG_CONFIG_HOME").or(default_config);
    let mut files = Vec::new();
    files.extend(path_from_env("REGISTRY_AUTH_FILE"));
    for folder in [runtime, config].into_iter().flatten() {
        files.push(folder.join("containers/auth.json"));
    }
    files
}

fn path_from_env(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

pub fn authorities(registry: &str, named: Option<PathBuf>) -> Result<Vec<Certificate>> {
    let mut folders = Vec::new();
    if let Some(home) = env::home_dir() {
        folders.extend(USER_CERTIFICATE_FOLDERS.map(|folder| home.join(folder)));
    }
    // On Windows any user could make these folders, and no folder's name has a colon.
    let mut name = registry.to_owned();
    if cfg!(windows) {
        name.retain(|c| c != ':');
    } else {
        folders.extend(CERTIFICATE_FOLDERS.map(PathBuf::from));
    }
    let mut paths = Vec::new();
    for folder in folders {
        paths.extend(home::files_in(&folder.join(&name), "crt").unwrap_or_default());
    }
    paths.extend(named);
    paths.iter().map(|path| read_certificate(path)).collect()
}

fn read_certificate(path: &Path) -> Result<Certificate> {
    let data = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Certificate {
        encoding: CertificateEncoding::Pem,
        data,
    })
}
