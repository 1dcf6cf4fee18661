//! The flags of `oc`'s verbs. One that could change the result is either followed or not taken.

use super::TargetFlags;
use super::action::PatchType;
use super::files::FileFlags;
use clap::{Args, ValueEnum};
use noderoles_engine::snapshot::LabelSelector;
use std::path::PathBuf;

/// What every verb that writes objects takes.
#[derive(Args)]
#[group(skip)]
pub struct WriteFlags {
    /// The name under which the server notes who owns which fields
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub field_manager: Option<String>,
    // These say only whether `oc` really writes, what it prints, and how long it or a pod waits.
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, aliases = ["wait", "now", "validate", "record", "show-managed-fields"])]
    dry_run: Option<Option<String>>,
    #[arg(long, hide = true, allow_negative_numbers = true, alias = "timeout")]
    grace_period: Option<String>,
}

/// Flags of `apply` that other verbs take too, as scripts may pass them. They mean nothing there.
#[derive(Args)]
#[group(skip)]
pub struct Meaningless {
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, alias = "force-conflicts")]
    server_side: Option<Option<String>>,
}

#[derive(Args)]
pub struct Objects {
    /// What would follow the verb in `oc`: a kind, names, and the changes
    #[arg(value_name = "ARGUMENT")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub targets: TargetFlags,
    #[command(flatten)]
    pub write: WriteFlags,
    /// For `delete`: do not mind an object that is not there
    #[arg(long, hide_short_help = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub ignore_not_found: Option<bool>,
    // It spares a pod its grace period.
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    force: Option<Option<String>>,
    #[command(flatten)]
    _meaningless: Meaningless,
}

#[derive(Args)]
pub struct Pairs {
    /// Replace a value that is already there
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub overwrite: Option<bool>,
    /// Only if the object is still at this version
    #[arg(long, value_name = "VERSION", hide_short_help = true)]
    pub resource_version: Option<String>,
    #[command(flatten)]
    pub objects: Objects,
}

#[derive(Args)]
pub struct PatchFlags {
    /// The patch, as JSON or YAML
    #[arg(short, long, required_unless_present = "patch_file")]
    pub patch: Option<String>,
    /// A file with the patch
    #[arg(long, value_name = "FILE", conflicts_with = "patch")]
    pub patch_file: Option<PathBuf>,
    /// The kind of patch [default: strategic, or merge for a custom resource]
    #[arg(long = "type", value_name = "TYPE")]
    pub patch_type: Option<PatchType>,
    #[command(flatten)]
    pub objects: Objects,
}

#[derive(Args)]
pub struct ScaleFlags {
    /// The new number of replicas
    #[arg(long, value_name = "COUNT")]
    pub replicas: u32,
    /// Only if it has so many now
    #[arg(long, value_name = "COUNT", allow_negative_numbers = true)]
    pub current_replicas: Option<i64>,
    /// Only if the object is still at this version
    #[arg(long, value_name = "VERSION", hide_short_help = true)]
    pub resource_version: Option<String>,
    #[command(flatten)]
    pub objects: Objects,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Cascade {
    #[value(alias = "true")]
    Background,
    Foreground,
    #[value(alias = "false")]
    Orphan,
}

#[derive(Args)]
pub struct DeleteFlags {
    /// With `orphan`, what the object owns stays
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_value = "background", default_missing_value = "background")]
    pub cascade: Cascade,
    #[command(flatten)]
    pub objects: Objects,
}

/// What `apply`, `create` and `replace` share.
#[derive(Args)]
pub struct ManifestFlags {
    #[command(flatten)]
    pub files: FileFlags,
    /// Only the objects with these labels
    #[arg(short = 'l', long)]
    pub selector: Option<LabelSelector>,
    /// Delete an object and make it again, if it cannot be changed in place
    #[arg(long, hide_short_help = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub force: Option<bool>,
    #[command(flatten)]
    pub write: WriteFlags,
    // As for `Meaningless`.
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    ignore_not_found: Option<Option<String>>,
}

#[derive(Args)]
pub struct ApplyFlags {
    /// A pull request: what this git revision or folder has, and the files lack, is deleted
    #[arg(long, value_name = "REV|PATH", conflicts_with = "selector")]
    pub base: Option<String>,
    /// Merge by who owns which fields, as the server does
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub server_side: Option<bool>,
    /// With --server-side, take over the fields of other managers
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub force_conflicts: Option<bool>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub overwrite: Option<bool>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub prune: Option<bool>,
    #[command(flatten)]
    pub manifests: ManifestFlags,
}

#[derive(Args)]
pub struct CreateFlags {
    /// For `create`: `namespace NAME`, in place of files
    #[arg(value_name = "ARGUMENT")]
    pub words: Vec<String>,
    /// Note the manifest in the object, for a later `apply`
    #[arg(long, hide_short_help = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub save_config: Option<bool>,
    #[command(flatten)]
    pub manifests: ManifestFlags,
    #[command(flatten)]
    _meaningless: Meaningless,
}

/// What an operation befalls.
#[derive(Args)]
pub struct Nodes {
    /// The names of the nodes
    #[arg(value_name = "NODE")]
    pub words: Vec<String>,
    /// The nodes with these labels
    #[arg(short = 'l', long)]
    pub selector: Option<LabelSelector>,
}
