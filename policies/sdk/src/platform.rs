//! Infrastructure platforms, under the names that each API gives them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    Aws,
    Azure,
    BareMetal,
    Gcp,
    IbmCloud,
    Nutanix,
    OpenStack,
    PowerVs,
    VSphere,
    /// `none` or `external`: no machine controller runs.
    None,
    /// A platform that has no variant here.
    Other,
    /// The input does not say.
    Unknown,
}

/// Each platform's name, which also starts the kind of its provider block, and the scheme of its provider IDs.
const SPELLINGS: [(Platform, &str, &str); 10] = [
    (Platform::Aws, "aws", "aws"),
    (Platform::Azure, "azure", "azure"),
    (Platform::BareMetal, "baremetal", "baremetalhost"),
    (Platform::Gcp, "gcp", "gce"),
    (Platform::IbmCloud, "ibmcloud", "ibm"),
    (Platform::Nutanix, "nutanix", "nutanix"),
    (Platform::OpenStack, "openstack", "openstack"),
    (Platform::OpenStack, "powervc", "openstack"),
    (Platform::PowerVs, "powervs", "ibmpowervs"),
    (Platform::VSphere, "vsphere", "vsphere"),
];

impl Platform {
    /// From an Infrastructure's type, an install-config's key, or the kind of a Machine's provider block.
    pub fn named(name: &str) -> Self {
        for (platform, prefix, _) in SPELLINGS {
            if starts_with_ignoring_case(name, prefix) {
                return platform;
            }
        }
        if starts_with_ignoring_case(name, "none") || starts_with_ignoring_case(name, "external") {
            Self::None
        } else {
            Self::Other
        }
    }

    pub fn of_provider_id(provider_id: &str) -> Self {
        let scheme = provider_id.split(':').next();
        for (platform, _, known_scheme) in SPELLINGS {
            if scheme == Some(known_scheme) {
                return platform;
            }
        }
        Self::Other
    }
}

fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
