# shellcheck shell=bash source-path=SCRIPTDIR
# Runs a Go adapter: the protocol in this folder, with the rebalance.go of the client's.
# shellcheck source=../common/adapter.sh
source "$(dirname "${BASH_SOURCE[0]}")/adapter.sh"

# pinned_version MODULE: the release that the adapter's go.mod names.
pinned_version() {
    sed -n "s|^\(require\)\?[[:space:]]*$1 v||p" "$here/go.mod"
}

# build_go MODULE TAGS FOLDER
build_go() {
    need go "Go 1.26 or later"
    cp "$common"/*.go "$here"/*.go "$here"/go.{mod,sum} "$3"
    cd "$3" || exit
    if [[ -n $checkout || $version != "$(pinned_version "$1")" ]]; then
        # The pinned dependencies are those of another release.
        rm go.mod go.sum
        go mod init assignbench/adapter 2>/dev/null
        go mod edit -require "$1@v$version" ${checkout:+-replace "$1=$checkout"}
        fetch 'unknown revision|invalid version|404 Not Found' go mod tidy
    fi
    CGO_ENABLED=0 go build -buildvcs=false -tags "$2" -o serve . ||
        fail 3 "cannot build against ${checkout:-$client $version}; it needs Go 1.26 or later"
}

# serve_go MODULE [TAGS]
serve_go() {
    local library=$version built
    [[ -z $checkout ]] || library=source-$(checksum_of_checkout -name '*.go' -o -name go.mod)
    built=$cache/$library-$(checksum "$common"/*.go "$here"/*.go "$here/go.mod")
    build_once "$built" build_go "$1" "${2-}"
    if $lint; then
        gofmt -d "$common" "$here" | diff /dev/null -
        CGO_ENABLED=0 exec go -C "$built" vet -tags "${2-}" .
    fi
    ASSIGNBENCH_LIBRARY=$(library_name) exec "$built/serve"
}
