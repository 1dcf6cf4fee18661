//! Reads a MachineConfig's spec: the names of what it holds, and digests of the rest.

use super::content::{Content, Facet, Item, OS_IMAGE, is_blank};
use noderoles_sdk::{Json, Need, Object, Profile, Version, kinds};
use std::collections::HashSet;

const VERSION: &str = "spec.config.ignition.version";
const FILES: &str = "spec.config.storage.files";
const UNITS: &str = "spec.config.systemd.units";
const USERS: &str = "spec.config.passwd.users";
const FIPS: &str = "spec.fips";
const KERNEL_TYPE: &str = "spec.kernelType";

const FILE_SOURCES: &str = "spec.config.storage.files[*].contents.source";
const FILE_APPENDS: &str = "spec.config.storage.files[*].append[*]";
const DROP_INS: &str = "spec.config.systemd.units[*].dropins[*].contents";
const SSH_KEYS: &str = "spec.config.passwd.users[*].sshAuthorizedKeys[*]";
const PASSWORDS: &str = "spec.config.passwd.users[*].passwordHash";
const OF_FILES: [&str; 4] = [
    "spec.config.storage.files[*].group.id",
    "spec.config.storage.files[*].group.name",
    "spec.config.storage.files[*].user.id",
    "spec.config.storage.files[*].user.name",
];
const OF_UNITS: [&str; 3] = [
    "spec.config.systemd.units[*].contents",
    "spec.config.systemd.units[*].enabled",
    "spec.config.systemd.units[*].mask",
];
/// The operator fills it in where no config has it.
pub const EXTENSIONS_IMAGE: &str = "spec.baseOSExtensionsContainerImage";
const IMAGES: [&str; 2] = [EXTENSIONS_IMAGE, "spec.osImageURL"];
/// Lists that are often written as one word. Their digests as a whole show that.
const WORD_LISTS: [&str; 2] = ["spec.extensions", "spec.kernelArguments"];
const LISTS: [(&str, Item); 10] = [
    ("spec.extensions[*]", Item::Host("the extensions")),
    (
        "spec.kernelArguments[*]",
        Item::Host("the kernel arguments"),
    ),
    (
        "spec.config.kernelArguments.shouldExist[*]",
        Item::Fixed("Ignition's own kernel arguments"),
    ),
    (
        "spec.config.kernelArguments.shouldNotExist[*]",
        Item::Fixed("Ignition's own kernel arguments"),
    ),
    ("spec.config.passwd.groups[*]", Item::Fixed("the groups")),
    (
        "spec.config.storage.directories[*]",
        Item::Fixed("the directories"),
    ),
    ("spec.config.storage.disks[*]", Item::Fixed("the disks")),
    (
        "spec.config.storage.filesystems[*]",
        Item::Fixed("the file systems"),
    ),
    ("spec.config.storage.links[*]", Item::Fixed("the links")),
    (
        "spec.config.storage.raid[*]",
        Item::Fixed("the RAID arrays"),
    ),
];

/// The one user whose login can be changed on a running host.
const CORE_USER: &str = "core";
const UNIT_TYPES: [&str; 12] = [
    "automount",
    "device",
    "mount",
    "path",
    "scope",
    "service",
    "slice",
    "snapshot",
    "socket",
    "swap",
    "target",
    "timer",
];
/// Each with the first release that takes it.
const IGNITION_VERSIONS: [(&str, Version); 9] = [
    ("2.0.0", Version(4, 1)),
    ("2.1.0", Version(4, 1)),
    ("2.2.0", Version(4, 1)),
    ("3.0.0", Version(4, 5)),
    ("3.1.0", Version(4, 6)),
    ("3.2.0", Version(4, 7)),
    ("3.3.0", Version(4, 13)),
    ("3.4.0", Version(4, 13)),
    ("3.5.0", Version(4, 19)),
];

/// On demand, so that only forecasts have the contents listed.
pub fn need() -> Need {
    let need = Need::of(kinds::MACHINE_CONFIG).on_demand();
    need.fields(&[VERSION, FIPS, KERNEL_TYPE])
        .fields(&IMAGES)
        .fields(&[
            "metadata.ownerReferences[*].kind",
            "metadata.ownerReferences[*].name",
            "spec.config.passwd.users[*].name",
            "spec.config.storage.files[*].contents.compression",
            "spec.config.storage.files[*].mode",
            "spec.config.storage.files[*].path",
            "spec.config.systemd.units[*].dropins[*].name",
            "spec.config.systemd.units[*].name",
        ])
        .digests(&[FILE_SOURCES, FILE_APPENDS, DROP_INS, SSH_KEYS, PASSWORDS])
        .digests(&WORD_LISTS)
        .digests(&OF_FILES)
        .digests(&OF_UNITS)
        .digests(&LISTS.map(|(field, _)| field))
}

/// The fields whose edits the content shows.
pub fn examined_fields() -> Vec<&'static str> {
    let mut fields = vec![VERSION, FILES, UNITS, USERS, FIPS, KERNEL_TYPE];
    fields.extend(IMAGES);
    fields.extend(LISTS.map(|(field, _)| field.trim_end_matches("[*]")));
    fields
}

pub fn content(config: Object) -> Content {
    let mut content = Content::default();
    add_files(config, &mut content);
    add_units(config, &mut content);
    add_users(config, &mut content);
    for (field, item) in LISTS {
        content.append(item, config.digest(field));
    }
    for field in IMAGES {
        content.set(OS_IMAGE, Facet::Field(field), config.get(field));
    }
    if let Some(kernel) = kernel_type(config) {
        content.insert(
            Item::Host("the kernel type"),
            Facet::Field(KERNEL_TYPE),
            kernel,
        );
    }
    if config.get(FIPS).bool() == Some(true) {
        content.insert(Item::Fixed("FIPS"), Facet::Field(FIPS), "on");
    }
    content
}

fn kernel_type(config: Object) -> Option<&'static str> {
    config.known(KERNEL_TYPE).filter(|&name| name != "default")
}

fn nth(digests: Json, place: usize) -> Json {
    digests.items().get(place).copied().unwrap_or_default()
}

fn text_at(entry: Json, path: &str) -> &'static str {
    entry.get(path).text().unwrap_or_default()
}

fn add_files(config: Object, content: &mut Content) {
    let sources = config.digest(FILE_SOURCES);
    let appends = config.digest(FILE_APPENDS);
    let owners = OF_FILES.map(|field| (field, config.digest(field)));
    for (place, &file) in config.get(FILES).items().iter().enumerate() {
        let item = Item::File(text_at(file, "path"));
        content.insert(item, Facet::Field("path"), "");
        if let Some(source) = nth(sources, place).text() {
            let compression = text_at(file, "contents.compression");
            content.insert(item, Facet::Bytes, format!("{compression}:{source}"));
        }
        content.set(item, Facet::Field("mode"), file.key("mode"));
        for (field, digests) in owners {
            content.set(item, Facet::Field(field), nth(digests, place));
        }
        content.append(
            Item::Fixed("what is appended to files"),
            nth(appends, place),
        );
    }
}

fn add_units(config: Object, content: &mut Content) {
    let drop_ins = config.digest(DROP_INS);
    let parts = OF_UNITS.map(|field| (field, config.digest(field)));
    for (place, &unit) in config.get(UNITS).items().iter().enumerate() {
        let item = Item::Unit(text_at(unit, "name"));
        content.insert(item, Facet::Field("name"), "");
        for (field, digests) in parts {
            content.set(item, Facet::Field(field), nth(digests, place));
        }
        for (inner, &drop_in) in unit.key("dropins").items().iter().enumerate() {
            let digest = nth(nth(drop_ins, place), inner);
            content.insert(
                item,
                Facet::Field(text_at(drop_in, "name")),
                digest.to_string(),
            );
        }
    }
}

fn add_users(config: Object, content: &mut Content) {
    for (place, &user) in config.get(USERS).items().iter().enumerate() {
        let name = text_at(user, "name");
        if name != CORE_USER {
            content.insert(
                Item::Fixed("the users other than core"),
                Facet::Field(name),
                "",
            );
            continue;
        }
        for key in nth(config.digest(SSH_KEYS), place).items() {
            content.insert(
                Item::Login,
                Facet::Field(key.text().unwrap_or_default()),
                "",
            );
        }
        content.set(
            Item::Login,
            Facet::Field(PASSWORDS),
            nth(config.digest(PASSWORDS), place),
        );
    }
}

/// Why the operator would refuse it, as the rest of a sentence about it.
pub fn fault(config: Object, profile: &Profile) -> Option<String> {
    if config.is_part() || config.is_templated("spec") {
        return None;
    }
    if let Some(kernel) =
        kernel_type(config).filter(|name| !matches!(*name, "realtime" | "64k-pages"))
    {
        return Some(format!("has the unknown kernel type {kernel}"));
    }
    list_fault(config)
        .or_else(|| version_fault(config, profile))
        .or_else(|| file_fault(config))
        .or_else(|| unit_fault(config))
}

fn list_fault(config: Object) -> Option<String> {
    let is_no_list = |field: &&str| {
        let items = config.digest(&format!("{field}[*]"));
        !config.digest(field).is_null() && !matches!(items, Json::List(_))
    };
    let field = WORD_LISTS.into_iter().find(is_no_list)?;
    Some(format!("has something other than a list in {field}"))
}

fn version_fault(config: Object, profile: &Profile) -> Option<String> {
    let Some(version) = config.known(VERSION) else {
        let has_ignition = [FILES, UNITS, USERS]
            .iter()
            .any(|field| !is_blank(config.get(field)));
        return has_ignition.then(|| "names no Ignition version".into());
    };
    let known = IGNITION_VERSIONS
        .iter()
        .find(|(known, _)| *known == version);
    let (_, newest_release) = IGNITION_VERSIONS[IGNITION_VERSIONS.len() - 1];
    let is_refused = match known {
        Some(&(_, since)) => profile.is_before(since),
        // A later release may take a later version.
        None => Version::parse(version) <= Some(Version(3, 5)) || profile.is_before(newest_release),
    };
    is_refused
        .then(|| format!("has the Ignition version {version}, which this release does not take"))
}

fn file_fault(config: Object) -> Option<String> {
    // Only version 2 lets a file be given twice.
    let may_repeat = config.known(VERSION)?.starts_with('2');
    let mut paths = HashSet::new();
    for &file in config.get(FILES).items() {
        let path = text_at(file, "path");
        if !path.starts_with('/') {
            return Some(format!("has the path '{path}', which is not absolute"));
        }
        if !paths.insert(path) && !may_repeat {
            return Some(format!("has the path {path} twice"));
        }
        match file.key("mode") {
            Json::Null | Json::Int(0..=0o7777) => {}
            mode => return Some(format!("gives {path} the invalid mode {mode}")),
        }
    }
    None
}

fn unit_fault(config: Object) -> Option<String> {
    let has_type = |name: &str| {
        let ending = name.rsplit_once('.').map(|(_, ending)| ending);
        ending.is_some_and(|ending| UNIT_TYPES.contains(&ending))
    };
    let units = config.get(UNITS).items().iter();
    let untyped = units
        .map(|&unit| text_at(unit, "name"))
        .find(|name| !has_type(name))?;
    Some(format!(
        "has the unit '{untyped}', whose name ends in no type of unit"
    ))
}
