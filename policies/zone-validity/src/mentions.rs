//! Every place that names a zone.

use crate::grammar::{self, Spelling};
use crate::pool_zones;
use noderoles_sdk::{
    Cluster, ControlPlaneMachineSet, Finding, InstallConfig, Machine, MachineSet, Need, Node,
    NotRun, Object, Platform, Profile, ProviderSpec, keys, kinds,
};

pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(grammar::needs());
    needs.push(InstallConfig::need());
    needs.push(ProviderSpec::add_to(
        Machine::need(),
        Machine::PROVIDER_SPEC,
    ));
    needs.push(ProviderSpec::add_to(
        MachineSet::need(),
        MachineSet::PROVIDER_SPEC,
    ));
    needs.push(ControlPlaneMachineSet::need());
    needs
}

/// One field that names zones, or on vSphere and Nutanix failure domains.
pub struct Mention {
    pub object: Object,
    pub platform: Platform,
    pub region: Option<&'static str>,
    pub zone: &'static str,
    place: Place,
}

/// Where the object names the zone. Most mentions cause no finding, so a path is built only when one does.
enum Place {
    Provider(ProviderSpec),
    NodeLabel,
    Path(String),
}

impl Mention {
    /// Fails if the input holds none of the kinds that name zones.
    pub fn all(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        let others = [
            kinds::INSTALL_CONFIG,
            kinds::MACHINE,
            kinds::MACHINE_SET,
            kinds::CONTROL_PLANE_MACHINE_SET,
        ];
        if others.into_iter().all(|kind| cluster.seen(kind).is_empty()) {
            cluster.objects(kinds::NODE)?;
        }
        Ok(cluster.derived(collect))
    }

    pub fn spelling(&self) -> Spelling {
        if matches!(self.place, Place::NodeLabel) {
            Spelling::NodeLabel
        } else {
            Spelling::Config
        }
    }

    pub fn is_outside(&self) -> bool {
        grammar::is_outside(self.platform, self.spelling(), self.zone, self.region)
    }

    /// Whether it is in the installer's record of a cluster that is now running, which nothing reads any more.
    pub fn is_past_install(&self, cluster: &Cluster) -> bool {
        self.object.kind() == kinds::INSTALL_CONFIG.name
            && is_past_install(cluster, InstallConfig(self.object))
    }

    pub fn finding(&self, message: String) -> Finding {
        let finding = Finding::new(self.object, message);
        match &self.place {
            Place::Provider(provider) => finding.field(provider.zone_field()),
            Place::NodeLabel => {
                let key = if self.object.label(keys::ZONE).is_some() {
                    keys::ZONE
                } else {
                    keys::LEGACY_ZONE
                };
                finding.field(format!("metadata.labels[{key}]"))
            }
            Place::Path(path) => finding.field(path).discriminator(path),
        }
    }
}

/// Whether this is the installer's record of a cluster that is now running.
pub fn is_past_install(cluster: &Cluster, config: InstallConfig) -> bool {
    config.is_recorded() && !Node::seen(cluster).is_empty()
}

/// Machines can be made only in the cluster's own region, whatever their spec says.
fn region_for(
    profile: &Profile,
    platform: Platform,
    stated: Option<&'static str>,
) -> Option<&'static str> {
    if profile.platform == platform {
        profile.region.or(stated)
    } else {
        stated
    }
}

fn collect(cluster: &Cluster) -> Vec<Mention> {
    let profile = Profile::of(cluster);
    let mut mentions = Vec::new();
    for config in InstallConfig::seen(cluster) {
        mentions.extend(in_install_config(config));
    }
    for set in ControlPlaneMachineSet::seen(cluster) {
        mentions.extend(in_provider(profile, *set, set.provider_spec()));
        mentions.extend(in_failure_domains(profile, set));
    }
    for set in MachineSet::seen(cluster) {
        mentions.extend(in_provider(profile, *set, set.provider_spec()));
    }
    for machine in Machine::seen(cluster) {
        mentions.extend(in_provider(profile, *machine, machine.provider_spec()));
    }
    for node in [Node::seen(cluster), Node::parts(cluster)].concat() {
        mentions.extend(on_node(profile, node));
    }
    mentions
}

fn in_provider(profile: &Profile, object: Object, provider: ProviderSpec) -> Option<Mention> {
    let zone = provider.zone()?;
    let platform = provider.platform();
    let region = region_for(profile, platform, provider.region());
    Some(Mention {
        object,
        platform,
        region,
        zone,
        place: Place::Provider(provider),
    })
}

fn on_node(profile: &Profile, node: Node) -> Option<Mention> {
    let zone = node.zone()?;
    let platform = grammar::platform_of(node, profile);
    let region = node.region().or(region_for(profile, platform, None));
    Some(Mention {
        object: *node,
        platform,
        region,
        zone,
        place: Place::NodeLabel,
    })
}

fn in_install_config(config: InstallConfig) -> Vec<Mention> {
    let mention = |zone, path| Mention {
        object: *config,
        platform: config.platform(),
        region: config.region(),
        zone,
        place: Place::Path(path),
    };
    let mut mentions = Vec::new();
    for list in pool_zones::written(config) {
        for (index, entry) in list.entries.iter().enumerate() {
            if let Some(zone) = *entry {
                mentions.push(mention(zone, format!("{}[{index}]", list.path)));
            }
        }
    }
    let powervs_path = "platform.powervs.zone";
    if let Some(zone) = config.known(powervs_path) {
        mentions.push(mention(zone, powervs_path.into()));
    }
    mentions
}

fn in_failure_domains(profile: &Profile, set: ControlPlaneMachineSet) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for (key, domains) in set.get(ControlPlaneMachineSet::FAILURE_DOMAINS).entries() {
        let platform = Platform::named(key);
        let field = match platform {
            Platform::Aws => "placement.availabilityZone",
            Platform::OpenStack => "availabilityZone",
            Platform::VSphere | Platform::Nutanix => "name",
            _ => "zone",
        };
        let region = region_for(profile, platform, set.provider_spec().region());
        for (index, domain) in domains.items().iter().enumerate() {
            let Some(zone) = set.trusted(domain.get(field)) else {
                continue;
            };
            let path = format!(
                "{}.{key}[{index}].{field}",
                ControlPlaneMachineSet::FAILURE_DOMAINS
            );
            mentions.push(Mention {
                object: *set,
                platform,
                region,
                zone,
                place: Place::Path(path),
            });
        }
    }
    mentions
}
