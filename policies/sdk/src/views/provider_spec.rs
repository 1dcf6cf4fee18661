//! The schemaless provider block of Machines and their templates.

use crate::{Json, Need, Object, Platform};

const REGION_FIELDS: [&str; 3] = ["placement.region", "region", "location"];
const ZONE_FIELDS: [&str; 4] = [
    "placement.availabilityZone",
    "zone",
    "availabilityZone",
    "failureDomain.name",
];

/// Where a Machine is to run.
#[derive(Clone, Copy, Debug)]
pub struct ProviderSpec {
    object: Object,
    path: &'static str,
    block: Json,
}

impl ProviderSpec {
    /// Adds to a need the fields of the provider block at this path.
    pub fn add_to(mut need: Need, path: &str) -> Need {
        for field in ["kind"].iter().chain(&REGION_FIELDS).chain(&ZONE_FIELDS) {
            need = need.fields(&[&format!("{path}.{field}")]);
        }
        need
    }

    pub(crate) fn new(object: Object, path: &'static str) -> Self {
        Self {
            object,
            path,
            block: object.get(path),
        }
    }

    pub fn platform(self) -> Platform {
        self.block
            .key("kind")
            .text()
            .map_or(Platform::Unknown, Platform::named)
    }

    pub fn region(self) -> Option<&'static str> {
        REGION_FIELDS
            .iter()
            .find_map(|field| self.object.trusted(self.block.get(field)))
    }

    /// The zone as this platform's Machines spell it. On Nutanix it is the name of a failure domain.
    pub fn zone(self) -> Option<&'static str> {
        ZONE_FIELDS
            .iter()
            .find_map(|field| self.object.trusted(self.block.get(field)))
    }

    /// The path of the zone in its object.
    pub fn zone_field(self) -> String {
        for field in ZONE_FIELDS {
            if !self.block.get(field).is_null() {
                return format!("{}.{field}", self.path);
            }
        }
        self.path.into()
    }
}
