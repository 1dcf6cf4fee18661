//! What `openshift-install create manifests` wrote, and what is left of it.

use noderoles_sdk::{
    Cluster, ControlPlaneMachineSet, Coverage, InstallConfig, Machine, MachineSet, Need, NotRun,
    Object, Platform, Profile, ProviderSpec, Setting, kinds, text,
};

/// The key of the setting that says whether the install is user-provisioned.
pub const UPI: &str = "upi";

/// Files of the `openshift` folder that are about machines.
const MACHINE_FILES: [&str; 2] = ["99_openshift-cluster-api_", "99_openshift-machine-api_"];
/// Files that nobody deletes, and so show that a whole folder was given and not a few picked files.
const LANDMARKS: [&str; 2] = [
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
        let folders = cluster.derived(|cluster| {
            let is_installers = |name: &str| {
                MACHINE_FILES
                    .iter()
                    .chain(&LANDMARKS)
                    .any(|it| name.starts_with(it))
            };
            let paths = cluster
                .seen(kinds::SOURCE_FILE)
                .iter()
                .map(|file| split(file.name()));
            let paths = text::sorted(
                paths
                    .filter(|(_, name)| is_installers(name))
                    .map(|(path, _)| path),
            );
            paths
                .into_iter()
                .map(|path| Self::new(cluster, path))
                .collect::<Vec<_>>()
        });
        if folders.is_empty() {
            Err(NotRun::not_applicable(
                "the input holds no installer manifests",
            ))
        } else {
            Ok(folders)
        }
    }

    fn new(cluster: &Cluster, path: &'static str) -> Self {
        let sibling = path
            .strip_suffix("openshift/")
            .map(|root| format!("{root}manifests/"));
        let holds = |file: &str| split(file).0 == path || Some(split(file).0) == sibling.as_deref();
        let within = |kind| {
            cluster
                .seen(kind)
                .iter()
                .copied()
                .filter(|it| it.file().is_some_and(holds))
                .collect::<Vec<_>>()
        };
        let (masters, other_machines) = within(kinds::MACHINE)
            .into_iter()
            .partition(|it| Machine(*it).is_control_plane());
        let config = within(kinds::INSTALL_CONFIG)
            .first()
            .or(cluster.seen(kinds::INSTALL_CONFIG).first())
            .copied()
            .map(InstallConfig);
        let machine_sets = within(kinds::MACHINE_SET);
        let by_machine_set = machine_sets
            .first()
            .map(|set| MachineSet(*set).provider_spec().platform());
        Self {
            path,
            platform: config
                .map(InstallConfig::platform)
                .or(by_machine_set)
                .unwrap_or(Profile::of(cluster).platform),
            masters,
            other_machines,
            control_plane_sets: within(kinds::CONTROL_PLANE_MACHINE_SET),
            machine_sets,
            config,
            files: cluster
                .seen(kinds::SOURCE_FILE)
                .iter()
                .copied()
                .filter(|file| holds(file.name()))
                .collect(),
        }
    }

    pub fn is_whole(&self) -> bool {
        let is_landmark = |path: &str| LANDMARKS.iter().any(|name| split(path).1.starts_with(name));
        // Releases before 4.3 wrote no list of manifests, but the folder beside this one shows as much.
        self.files.iter().any(|file| {
            is_landmark(file.name()) || file.name().ends_with("manifests/cluster-config.yaml")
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
        let mut documents = self
            .files
            .iter()
            .filter(|file| file.name() == path)
            .flat_map(|it| it.get("objects").items());
        documents.all(|it| {
            it.key("apiVersion")
                .text()
                .is_some_and(|version| version.starts_with("machine.openshift.io/"))
        })
    }

    /// Whether someone has begun to delete the master Machines, which only a user-provisioned install calls for.
    pub fn is_half_cleaned(&self) -> bool {
        let rendered = self.config.map_or(1, |config| config.pools()[0].replicas);
        self.renders_machines()
            && self.platform != Platform::BareMetal
            && self.is_whole()
            && self.masters.len() < rendered
    }

    pub fn renders_machines(&self) -> bool {
        self.platform != Platform::None
    }
}

/// A path's folder, with its closing slash, and its file name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
