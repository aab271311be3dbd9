# shellcheck shell=bash source-path=SCRIPTDIR
# Runs a Python adapter: protocol.py in this folder, with the rebalance.py of the client's.
# shellcheck source=../common/adapter.sh
source "$(dirname "${BASH_SOURCE[0]}")/adapter.sh"

# install_package REQUIREMENT FOLDER
install_package() {
    python3 -m pip --version >/dev/null 2>&1 || fail 3 "cannot find pip; install it (Debian: python3-pip)"
    fetch 'from versions: [0-9]' python3 -m pip install --quiet --target "$2" "$1"
}

serve_python() {
    need python3 "Python 3.10 or later, with pip (Debian: python3-pip)"
    ! $lint || fail 2 "scripts/check-python lints this adapter, with all the other Python"
    # A checkout comes first on the path, and still needs the release's dependencies.
    build_once "$cache/$version" install_package "$client==$version"
    # Sets of topic names are ordered by a hash, which Python would seed afresh in each process.
    PYTHONHASHSEED=${PYTHONHASHSEED:-0} PYTHONPATH=$common:${checkout:+$checkout:}$cache/$version \
        ASSIGNBENCH_LIBRARY=$(library_name) exec python3 -B "$here/rebalance.py"
}
