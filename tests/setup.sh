# shellcheck shell=bash
# Sourced by tests/run, tests/bench, packaging/release and .ci/run: fetches tools into target/tools, and builds what the tests drive.

if [[ -n ${NODEROLES_RELEASE:-} ]]; then
    NODEROLES_RELEASE=$(cd "$NODEROLES_RELEASE" && pwd) || exit 2
fi
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2
command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/tools
export NODEROLES_E2E=$target/e2e
export PATH=$PATH:$tools/conda/bin:$tools/python/bin:$tools/debian/usr/bin

have() {
    local program
    for program; do type -P "$program" >/dev/null || return 1; done
}

# Takes PROGRAM=PACKAGE pairs. Failing is no error: the caller says what it cannot do without.
from_conda_forge() {
    local pair packages=() verb=create conda
    for pair; do have "${pair%=*}" || packages+=("${pair#*=}"); done
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 0
    [[ ${#packages[@]} -gt 0 ]] || return 0
    [[ ! -d $tools/conda ]] || verb=install
    echo "Fetching ${packages[*]} from conda-forge"
    "$conda" $verb --yes --quiet --prefix "$tools/conda" --override-channels --channel conda-forge "${packages[@]}" \
        >/dev/null || true
}

# Takes PROGRAM=REQUIREMENT pairs.
from_pypi() {
    local pair requirements=()
    for pair; do have "${pair%%=*}" || requirements+=("${pair#*=}"); done
    [[ ${#requirements[@]} -gt 0 ]] && have python3 || return 0
    echo "Fetching ${requirements[*]} from PyPI"
    { python3 -m venv "$tools/python" && "$tools/python/bin/pip" install --quiet --disable-pip-version-check \
        "${requirements[@]}"; } || true
}

# Unpacks a package that is named like its program, which needs no root.
from_debian() {
    ! have "$1" && have apt-get || return 0
    echo "Fetching $1 from the system's package archive"
    mkdir -p "$tools/debian/lists/partial" "$tools/debian/cache"
    local apt=(apt-get -qq -o "Dir::State::Lists=$tools/debian/lists" -o "Dir::Cache=$tools/debian/cache")
    apt+=(-o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true)
    (cd "$tools/debian" && "${apt[@]}" update && "${apt[@]}" download "$1" && dpkg-deb --extract "$1"_*.deb .) || true
}

fetch_cluster_tools() {
    from_conda_forge kube-apiserver=kubernetes-server kube-scheduler=kubernetes-server \
        kube-controller-manager=kubernetes-server etcd=etcd oc=openshift-cli kubectl=kubernetes-client openssl=openssl "$@"
}

fetch_python_toolchain() {
    from_pypi componentize-py=componentize-py==0.25.1
}

add_rust_targets() {
    local triple
    for triple; do
        [[ -d $(rustc --print target-libdir --target "$triple") ]] || rustup target add "$triple"
    done
}

add_wasm_targets() {
    add_rust_targets wasm32-unknown-unknown wasm32-wasip2
}

# Installs the plugin as a user would, and builds the policies that are not built in. With NODEROLES_RELEASE, the plugin is
# that release's static one.
build_for_tests() {
    local modules=$NODEROLES_E2E/modules origin=()
    [[ -z ${NODEROLES_RELEASE:-} ]] || origin=(--archive "$NODEROLES_RELEASE"/*-linux-amd64.tar.gz)
    add_wasm_targets
    PATH=$NODEROLES_E2E/bin:$PATH XDG_CACHE_HOME=$NODEROLES_E2E/cache XDG_CONFIG_HOME=$NODEROLES_E2E/none \
        XDG_DATA_HOME=$NODEROLES_E2E/none ./install.sh --prefix "$NODEROLES_E2E" ${origin[@]+"${origin[@]}"}
    mkdir -p "$modules"
    cargo build --locked --profile policy --target wasm32-wasip2 --target-dir "$target/policies" \
        --package mirror --package misfit --package probe --package role-requirements
    cp "$target/policies/wasm32-wasip2/policy/"{mirror,misfit,probe}.wasm "$modules"
    cp "$target/policies/wasm32-wasip2/policy/role_requirements.wasm" "$modules/role-requirements.wasm"
    # Each build differs, and a new module takes seconds to compile, so one that is up to date is kept.
    local python=policies/examples/kubelet-skew
    if have componentize-py && [[ ! $modules/kubelet-skew.wasm -nt $python/kubelet_skew.py ]]; then
        componentize-py --quiet --wit-path wit/v1.0 --world policy componentize --python-path $python kubelet_skew \
            --output "$modules/kubelet-skew.wasm"
    fi
}
