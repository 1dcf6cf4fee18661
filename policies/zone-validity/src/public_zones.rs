//! The few lists of zones that are well founded. They go stale, so absence from one is never an error.

use noderoles_sdk::Platform;

/// GCP regions known in March 2023 to have the zones a, b and c.
const GCP_ABC: &str = "asia-east1 asia-east2 asia-northeast1 asia-northeast2 asia-northeast3 asia-south1 asia-south2 \
asia-southeast1 asia-southeast2 australia-southeast1 australia-southeast2 europe-central2 europe-north1 \
europe-southwest1 europe-west2 europe-west3 europe-west4 europe-west6 europe-west8 europe-west9 me-west1 \
northamerica-northeast1 northamerica-northeast2 southamerica-east1 southamerica-west1 us-east4 us-east5 us-south1 \
us-west1 us-west2 us-west3 us-west4";

const POWERVS: [(&str, &[&str]); 11] = [
    ("dal", &["dal10", "dal12", "dal14"]),
    ("eu-de", &["eu-de-1", "eu-de-2"]),
    ("lon", &["lon04", "lon06"]),
    ("mad", &["mad02", "mad04"]),
    ("osa", &["osa21"]),
    ("sao", &["sao01", "sao04"]),
    ("syd", &["syd04", "syd05"]),
    ("tor", &["tor01"]),
    ("us-east", &["us-east"]),
    ("us-south", &["us-south"]),
    ("wdc", &["wdc06", "wdc07"]),
];

pub fn powervs_region(zone: &str) -> Option<&'static str> {
    POWERVS
        .iter()
        .find(|(_, zones)| zones.contains(&zone))
        .map(|(region, _)| *region)
}

/// The public zones of the region, if this zone is named like one of them but is not among them.
pub fn instead_of(platform: Platform, zone: &str, region: Option<&str>) -> Option<Vec<String>> {
    match platform {
        Platform::Gcp => instead_of_gcp_zone(zone, region?),
        Platform::PowerVs => instead_of_powervs_zone(zone),
        _ => None,
    }
}

fn instead_of_gcp_zone(zone: &str, region: &str) -> Option<Vec<String>> {
    let letter = zone.strip_prefix(region)?.strip_prefix('-')?;
    let public_letters = match region {
        "us-east1" | "europe-west1" => "bcd",
        "us-central1" => "abcf",
        _ if GCP_ABC.split(' ').any(|known| known == region) => "abc",
        _ => return None,
    };
    if letter.len() != 1 || public_letters.contains(letter) {
        return None;
    }
    let zones = public_letters
        .chars()
        .map(|letter| format!("{region}-{letter}"));
    Some(zones.collect())
}

fn instead_of_powervs_zone(zone: &str) -> Option<Vec<String>> {
    let (_, zones) = POWERVS
        .iter()
        .find(|(region, _)| zone.starts_with(region))?;
    if zones.contains(&zone) {
        return None;
    }
    Some(zones.iter().map(ToString::to_string).collect())
}
