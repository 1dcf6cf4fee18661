//! What `openshift-install create manifests` wrote, and what is left of it.

use noderoles_sdk::{
    Cluster, ControlPlaneMachineSet, Coverage, InstallConfig, Kind, Machine, MachineSet, Need,
    NotRun, Object, Platform, Profile, ProviderSpec, Setting, kinds, text,
};

/// The key of the setting that says whether the install is user-provisioned.
pub const UPI: &str = "upi";

/// Files of the `openshift` folder that are about machines.
const MACHINE_FILES: [&str; 2] = ["99_openshift-cluster-api_", "99_openshift-machine-api_"];
/// Files that nobody deletes, and so show that a whole folder was given and not a few picked files.
const ALWAYS_KEPT_FILES: [&str; 2] = [
    "openshift-install-manifests.",
    "99_kubeadmin-password-secret.",
];

pub fn upi_setting() -> Setting {
    Setting::boolean(
        UPI,
        "Whether installer manifests are for user-provisioned infrastructure",
    )
}

pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.push(Machine::need());
    needs.push(ProviderSpec::add_to(
        MachineSet::need(),
        MachineSet::PROVIDER_SPEC,
    ));
    needs.push(ControlPlaneMachineSet::need());
    needs.push(InstallConfig::need());
    needs.push(Need::of(kinds::SOURCE_FILE).fields(&["objects"]));
    needs
}

/// An `openshift` folder together with the `manifests` folder beside it.
pub struct InstallerFolder {
    /// The path of the `openshift` folder with a closing slash, or empty if it is the working directory.
    pub path: &'static str,
    pub platform: Platform,
    pub masters: Vec<Object>,
    /// Worker and arbiter Machines, which only some platforms render.
    pub other_machines: Vec<Object>,
    pub control_plane_sets: Vec<Object>,
    pub machine_sets: Vec<Object>,
    pub config: Option<InstallConfig>,
    files: Vec<Object>,
}

impl InstallerFolder {
    pub fn all(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        if cluster.coverage(kinds::SOURCE_FILE) == Coverage::Refused {
            cluster.objects(kinds::SOURCE_FILE)?;
        }
        let folders = cluster.derived(Self::find_all);
        if folders.is_empty() {
            return Err(NotRun::not_applicable(
                "the input holds no installer manifests",
            ));
        }
        Ok(folders)
    }

    fn find_all(cluster: &Cluster) -> Vec<Self> {
        let mut paths = Vec::new();
        for file in cluster.seen(kinds::SOURCE_FILE) {
            let (folder, name) = split(file.name());
            if starts_with_any(name, &MACHINE_FILES) || starts_with_any(name, &ALWAYS_KEPT_FILES) {
                paths.push(folder);
            }
        }
        text::sorted(paths)
            .into_iter()
            .map(|path| Self::new(cluster, path))
            .collect()
    }

    fn new(cluster: &Cluster, path: &'static str) -> Self {
        let mut files = cluster.seen(kinds::SOURCE_FILE).to_vec();
        files.retain(|file| is_in_folder(file.name(), path));
        let (masters, other_machines) = objects_in(cluster, kinds::MACHINE, path)
            .into_iter()
            .partition(|&machine| Machine(machine).is_control_plane());
        let machine_sets = objects_in(cluster, kinds::MACHINE_SET, path);
        let own_configs = objects_in(cluster, kinds::INSTALL_CONFIG, path);
        let any_config = cluster.seen(kinds::INSTALL_CONFIG).first();
        let config = own_configs
            .first()
            .or(any_config)
            .copied()
            .map(InstallConfig);
        let platform = if let Some(config) = config {
            config.platform()
        } else if let Some(&set) = machine_sets.first() {
            MachineSet(set).provider_spec().platform()
        } else {
            Profile::of(cluster).platform
        };
        Self {
            path,
            platform,
            masters,
            other_machines,
            control_plane_sets: objects_in(cluster, kinds::CONTROL_PLANE_MACHINE_SET, path),
            machine_sets,
            config,
            files,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.files.iter().any(|file| {
            let (_, name) = split(file.name());
            // Releases before 4.3 wrote no list of manifests, but the folder beside this one shows as much.
            starts_with_any(name, &ALWAYS_KEPT_FILES)
                || file.name().ends_with("manifests/cluster-config.yaml")
        })
    }

    /// The installer goes by the file's name.
    pub fn has_user_data(&self, role: &str) -> bool {
        self.files
            .iter()
            .any(|file| file.name().contains(&format!("_{role}-user-data-secret.")))
    }

    /// Whether deleting the file would take nothing but machine objects with it.
    pub fn holds_only_machines(&self, path: &str) -> bool {
        for file in self.files.iter().filter(|file| file.name() == path) {
            for object in file.get("objects").items() {
                let api_version = object.key("apiVersion").text().unwrap_or_default();
                if !api_version.starts_with("machine.openshift.io/") {
                    return false;
                }
            }
        }
        true
    }

    /// Whether someone has begun to delete the master Machines, which only a user-provisioned install calls for.
    pub fn is_half_cleaned(&self) -> bool {
        let masters_written = self.config.map_or(1, |config| config.pools()[0].replicas);
        self.renders_machines()
            && self.platform != Platform::BareMetal
            && self.is_whole()
            && self.masters.len() < masters_written
    }

    pub fn renders_machines(&self) -> bool {
        self.platform != Platform::None
    }
}

fn objects_in(cluster: &Cluster, kind: Kind, folder: &str) -> Vec<Object> {
    let mut objects = cluster.seen(kind).to_vec();
    objects.retain(|object| object.file().is_some_and(|file| is_in_folder(file, folder)));
    objects
}

/// Whether the file is in this `openshift` folder, or in the `manifests` folder beside it.
fn is_in_folder(file: &str, folder: &str) -> bool {
    let (parent, _) = split(file);
    if parent == folder {
        return true;
    }
    match folder.strip_suffix("openshift/") {
        Some(root) => parent.strip_prefix(root) == Some("manifests/"),
        None => false,
    }
}

fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// A path's folder, with its closing slash, and its file name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
