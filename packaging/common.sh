# shellcheck shell=bash
# Sourced by the scripts that pack: the version, a scratch folder, and what GNU's tools and BSD's spell differently.

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../Cargo.toml")
# shellcheck disable=SC2034 # How the name of each archive starts, for the scripts that source this.
stem=oc-noderoles-v$version
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Whoever runs the plugin is not who packed it.
umask 022

sha256_of() {
    local sum
    sum=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$1")
    echo "${sum%% *}"
}

tar_as_root() {
    tar --owner=0 --group=0 --numeric-owner "$@"
}
