//! The logins and certificate authorities that podman and docker have for a registry.

use crate::home;
use anyhow::{Context, Result};
use docker_credential::DockerCredential;
use oci_client::Reference;
use oci_client::client::{Certificate, CertificateEncoding};
use oci_client::secrets::RegistryAuth;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::PathBuf;
use std::{env, iter};

const CERTIFICATE_FOLDERS: [&str; 2] = ["/etc/containers/certs.d", "/etc/docker/certs.d"];
const USER_CERTIFICATE_FOLDERS: [&str; 2] = [".config/containers/certs.d", ".docker/certs.d"];

pub fn login(reference: &Reference) -> RegistryAuth {
    // podman can hold a login for each repository or namespace of a registry.
    let whole = format!("{}/{}", reference.registry(), reference.repository());
    let in_file = |path: PathBuf| {
        iter::successors(Some(whole.as_str()), |scope| {
            Some(scope.rsplit_once('/')?.0)
        })
        .find_map(|scope| {
            docker_credential::get_credential_from_reader(
                BufReader::new(File::open(&path).ok()?),
                scope,
            )
            .ok()
        })
    };
    match podman_files()
        .find_map(in_file)
        .or_else(|| docker_credential::get_credential(reference.registry()).ok())
    {
        Some(DockerCredential::UsernamePassword(user, password)) => {
            RegistryAuth::Basic(user, password)
        }
        Some(DockerCredential::IdentityToken(token)) => {
            RegistryAuth::Basic("<token>".into(), token)
        }
        None => RegistryAuth::Anonymous,
    }
}

/// In podman's order. The crate's own search misses the last, where logins that outlast a reboot are kept.
fn podman_files() -> impl Iterator<Item = PathBuf> {
    let path = |variable| {
        env::var_os(variable)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let config = path("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
    let usual = [path("XDG_RUNTIME_DIR"), config].into_iter().flatten();
    path("REGISTRY_AUTH_FILE")
        .into_iter()
        .chain(usual.map(|folder| folder.join("containers/auth.json")))
}

pub fn authorities(registry: &str, named: Option<PathBuf>) -> Result<Vec<Certificate>> {
    let own = env::home_dir()
        .into_iter()
        .flat_map(|home| USER_CERTIFICATE_FOLDERS.map(|folder| home.join(folder)));
    let folders = own
        .chain(CERTIFICATE_FOLDERS.map(PathBuf::from))
        .map(|folder| folder.join(registry));
    let read = |path: PathBuf| {
        let data = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Certificate {
            encoding: CertificateEncoding::Pem,
            data,
        })
    };
    folders
        .flat_map(|folder| home::files_in(&folder, "crt").unwrap_or_default())
        .chain(named)
        .map(read)
        .collect()
}
