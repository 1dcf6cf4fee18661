#!/bin/sh
# Installs the plugin: from this checkout, from the unpacked release archive that this script lies in, or from --archive.
set -eu

usage() {
    cat <<'USAGE'
Usage: install.sh [--prefix DIR] [--archive FILE] [--demo] [--uninstall]

  --prefix DIR     Install into DIR/bin (default: ~/.local)
  --archive FILE   Install from a release archive, which needs no Rust
  --demo           End by checking the demo cluster, and rehearsing its upgrade
  --uninstall      Remove the programs and the cache; keep configuration, policies and undo journals
USAGE
}

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 2
}

here=$(cd "$(dirname "$0")" && pwd)
prefix=${HOME:-}/.local archive='' demo=false uninstall=false
while [ $# -gt 0 ]; do
    case $1 in
        --prefix=* | --archive=*) flag=${1%%=*} value=${1#*=}; shift; set -- "$flag" "$value" "$@"; continue ;;
        --prefix) [ -n "${2:-}" ] || fail "--prefix needs a folder"; prefix=$2; shift ;;
        --archive) [ -n "${2:-}" ] || fail "--archive needs a file"; archive=$2; shift ;;
        --demo) demo=true ;;
        --uninstall) uninstall=true ;;
        -h | --help) usage; exit ;;
        *) usage >&2; fail "unknown option $1" ;;
    esac
    shift
done
bin=$prefix/bin

if $uninstall; then
    for name in oc-noderoles kubectl-noderoles oc_complete-noderoles kubectl_complete-noderoles; do
        rm -f "$bin/$name"
    done
    case ${XDG_CACHE_HOME:-} in
        /*) rm -rf "$XDG_CACHE_HOME/oc-noderoles" ;;
        *) rm -rf "$HOME/.cache/oc-noderoles" ;;
    esac
    echo "Removed the plugin from $bin."
    exit
fi

unpack() {
    [ -f "$archive" ] || fail "there is no file $archive"
    sums=$(dirname "$archive")/SHA256SUMS
    if [ -f "$sums" ]; then
        sum=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$archive")
        grep -q "^${sum%% *} " "$sums" || fail "$archive does not have a checksum that $sums lists"
    else
        echo "warning: there is no $sums, so the archive is not verified" >&2
    fi
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    tar -xzf "$archive" -C "$scratch" oc-noderoles || fail "$archive is not a release archive of this plugin"
    plugin=$scratch/oc-noderoles
}

build() {
    command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null || fail "building needs Rust (https://rustup.rs); a release archive does not (--archive)"
    cd "$here"
    if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] && command -v rustup >/dev/null; then
        rustup target add wasm32-unknown-unknown
    fi
    cargo build --release --locked --package oc-noderoles --bin oc-noderoles
    plugin=${CARGO_TARGET_DIR:-target}/release/oc-noderoles
}

mkdir -p "$bin" || fail "cannot create $bin"
bin=$(cd "$bin" && pwd)
if [ -n "$archive" ]; then
    unpack
elif [ -f "$here/oc-noderoles" ]; then
    plugin=$here/oc-noderoles
else
    build
fi

"$plugin" --version >/dev/null || fail "the plugin does not run on this system"
# A rename also replaces a copy that is running.
cp "$plugin" "$bin/.oc-noderoles.new"
mv -f "$bin/.oc-noderoles.new" "$bin/oc-noderoles"
ln -sf oc-noderoles "$bin/kubectl-noderoles"
"$bin/oc-noderoles" completion install --dir "$bin" >/dev/null
# A build from source compiles the policies now, so that the first real run does not have to.
"$bin/oc-noderoles" policy list >/dev/null || echo "warning: the cache could not be warmed" >&2
echo "Installed $("$bin/oc-noderoles" --version) in $bin."

if $demo; then
    printf '\n$ oc noderoles check --demo\n'
    # The demo has faults, which are no failure of the installation.
    "$bin/oc-noderoles" check --demo --fail-on never
    printf '\n$ oc noderoles what-if --demo adm upgrade\n'
    "$bin/oc-noderoles" what-if --demo adm upgrade --fail-on never --allow-disruptive
fi

case :$PATH: in
    *":$bin:"* | *":$bin/:"*) ;;
    *) printf '\nwarning: %s is not on PATH, so oc and kubectl cannot find the plugin. Run:\n  export PATH="%s:%s"\n' \
        "$bin" "$bin" "\$PATH" >&2 ;;
esac
