//! How each cloud spells its zones. A name can prove that a zone is outside a region, never that it exists.

use crate::public_zones;
use noderoles_sdk::{Need, Node, Platform, Profile};

/// For telling a node's platform.
pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.push(Node::need().fields(Node::PROVIDER_ID));
    needs
}

/// Azure and IBM Cloud spell one place differently from field to field.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Config,
    NodeLabel,
}

/// Whether the name shows that this is no zone of the region.
pub fn is_outside(
    platform: Platform,
    spelling: Spelling,
    zone: &str,
    region: Option<&str>,
) -> bool {
    if platform == Platform::Azure && spelling == Spelling::Config {
        return !is_number(zone);
    }
    let Some(region) = region else {
        return false;
    };
    match platform {
        Platform::Aws => !is_aws_zone(zone, region),
        Platform::Azure => !is_azure_zone_label(zone, region),
        Platform::Gcp => after_region(zone, region).is_none_or(|rest| rest.contains('-')),
        // Classic data centres, such as dal10, do not carry their region's name.
        Platform::IbmCloud if spelling == Spelling::NodeLabel && !zone.contains('-') => false,
        Platform::IbmCloud => !after_region(zone, region).is_some_and(is_number),
        Platform::PowerVs => {
            public_zones::powervs_region(zone).is_some_and(|actual| actual != region)
        }
        _ => false,
    }
}

fn is_aws_zone(zone: &str, region: &str) -> bool {
    // A region cut short before its number would make every zone look like a Local Zone.
    if !region.ends_with(|last: char| last.is_ascii_digit()) {
        return false;
    }
    let suffix = zone.strip_prefix(region).unwrap_or_default();
    let is_standard_zone = matches!(suffix.as_bytes(), [b'a'..=b'z']);
    let is_local_zone = after_region(zone, region).is_some();
    is_standard_zone || is_local_zone
}

/// Such as `eastus-1`, or the bare number of a fault domain.
fn is_azure_zone_label(zone: &str, region: &str) -> bool {
    match zone.rsplit_once('-') {
        Some((location, number)) => location == azure_location(region) && is_number(number),
        None => is_number(zone),
    }
}

/// What follows the region and a dash in a zone's name, if anything does.
fn after_region<'a>(zone: &'a str, region: &str) -> Option<&'a str> {
    let rest = zone.strip_prefix(region)?.strip_prefix('-')?;
    if rest.is_empty() { None } else { Some(rest) }
}

/// The zone that was probably meant.
pub fn likely_zone(platform: Platform, zone: &str, region: Option<&str>) -> Option<String> {
    let last_part = zone.rsplit('-').next()?;
    let letter = zone
        .chars()
        .last()
        .filter(char::is_ascii_alphabetic)
        .map(|letter| letter.to_ascii_lowercase());
    let guess = match platform {
        Platform::Aws => format!("{}{}", region?, letter?),
        Platform::Gcp => format!("{}-{}", region?, letter?),
        Platform::IbmCloud => format!("{}-{last_part}", region?),
        Platform::Azure => last_part.into(),
        _ => return None,
    };
    if is_outside(platform, Spelling::Config, &guess, region) {
        return None;
    }
    Some(guess)
}

/// Such as `use1-az1`: AWS's name for a place across accounts, which the zone fields do not take.
pub fn is_aws_zone_id(zone: &str) -> bool {
    zone.rsplit_once("-az")
        .is_some_and(|(_, number)| is_number(number))
}

/// A node's platform. One that another provider registered is not bound by the cluster's.
pub fn platform_of(node: Node, profile: &Profile) -> Platform {
    let platform = match node.provider_id() {
        Some(provider_id) => Platform::of_provider_id(provider_id),
        None => profile.platform,
    };
    match platform {
        // IBM's hosted clusters also run on the customer's premises, in zones that the customer names.
        Platform::IbmCloud if profile.is_hosted() => Platform::Other,
        _ => platform,
    }
}

/// A node's zone as a config spells it. None for Azure's bare fault domain number, which is no zone.
pub fn configured_zone(node: Node, platform: Platform) -> Option<&'static str> {
    let zone = node.zone()?;
    if platform == Platform::Azure {
        zone.rsplit_once('-').map(|(_, number)| number)
    } else {
        Some(zone)
    }
}

/// The zone inside a provider ID, where the platform puts one there.
pub fn zone_in_provider_id(provider_id: &str) -> Option<&str> {
    // Such as `aws:///ZONE/INSTANCE` or `gce://PROJECT/ZONE/INSTANCE`.
    let expected_parts = match Platform::of_provider_id(provider_id) {
        Platform::Aws | Platform::Gcp => 5,
        Platform::PowerVs => 6,
        _ => return None,
    };
    if provider_id.split('/').count() != expected_parts {
        return None;
    }
    provider_id
        .split('/')
        .nth(3)
        .filter(|zone| !zone.is_empty())
}

fn azure_location(region: &str) -> String {
    region
        .chars()
        .filter(|letter| *letter != ' ')
        .map(|letter| letter.to_ascii_lowercase())
        .collect()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
