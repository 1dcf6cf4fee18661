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
    let Some(region) = region else {
        return platform == Platform::Azure && spelling == Spelling::Config && !is_number(zone);
    };
    let suffix = zone.strip_prefix(region);
    let tail = suffix
        .and_then(|suffix| suffix.strip_prefix('-'))
        .filter(|tail| !tail.is_empty());
    match platform {
        Platform::Aws => {
            let is_standard =
                suffix.is_some_and(|suffix| matches!(suffix.as_bytes(), [b'a'..=b'z']));
            // A region cut short before its number would make every zone look like a Local Zone.
            !(region.ends_with(|last: char| last.is_ascii_digit())
                && (is_standard || tail.is_some()))
        }
        Platform::Gcp => tail.is_none_or(|tail| tail.contains('-')),
        // Classic data centres, such as dal10, do not carry their region's name.
        Platform::IbmCloud if spelling == Spelling::NodeLabel && !zone.contains('-') => false,
        Platform::IbmCloud => !tail.is_some_and(is_number),
        Platform::Azure if is_number(zone) => false,
        Platform::Azure if spelling == Spelling::Config => true,
        Platform::Azure => !zone
            .rsplit_once('-')
            .is_some_and(|(place, number)| place == azure_location(region) && is_number(number)),
        Platform::PowerVs => public_zones::powervs_region(zone).is_some_and(|home| home != region),
        _ => false,
    }
}

/// The zone that was probably meant.
pub fn likely(platform: Platform, zone: &str, region: Option<&str>) -> Option<String> {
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
    (!is_outside(platform, Spelling::Config, &guess, region)).then_some(guess)
}

/// Such as `use1-az1`: AWS's name for a place across accounts, which the zone fields do not take.
pub fn is_aws_zone_id(zone: &str) -> bool {
    zone.rsplit_once("-az")
        .is_some_and(|(_, number)| is_number(number))
}

/// A node's platform. One that another provider registered is not bound by the cluster's.
pub fn platform_of(node: Node, profile: &Profile) -> Platform {
    match node
        .provider_id()
        .map_or(profile.platform, Platform::of_provider_id)
    {
        // IBM's hosted clusters also run on the customer's premises, in zones that the customer names.
        Platform::IbmCloud if profile.is_hosted() => Platform::Other,
        platform => platform,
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
    let parts = || provider_id.split('/').skip(2);
    let has_zone = match Platform::of_provider_id(provider_id) {
        Platform::Aws | Platform::Gcp => parts().count() == 3,
        Platform::PowerVs => parts().count() == 4,
        _ => false,
    };
    parts().nth(1).filter(|zone| has_zone && !zone.is_empty())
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
