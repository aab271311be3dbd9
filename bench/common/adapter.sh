# shellcheck shell=bash disable=SC2034 # The scripts that source this use its variables.
# What the adapters share: options, messages, and building once into a cache. A script sets
# `program` (its name in messages, such as sarama/serve) and `here` (its folder), then sources this.
: "${program:?}" "${here:?}"

client=${program%/*}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/assignbench/$client
common=$(dirname "${BASH_SOURCE[0]}")
lint=false
version=
checkout=

fail() {
    local status=$1
    shift
    echo "$program: $*" >&2
    exit "$status"
}

# need COMMAND WHAT_TO_INSTALL
need() {
    command -v "$1" >/dev/null || fail 3 "cannot find $1; install $2"
}

# at_least RELEASE: whether `version` is that release or a later one.
at_least() {
    printf '%s\n' "$1" "$version" | sort --version-sort --check=quiet
}

checksum() {
    cat "$@" | cksum | tr ' ' -
}

# checksum_of_checkout FIND_TEST...: of the files under `checkout` that pass the test.
checksum_of_checkout() {
    find "$checkout" -type f \( "$@" \) -print0 | sort -z | xargs -0r cat | checksum -
}

adapter_usage() {
    cat <<EOF
usage: serve [--version X | --source DIR] [--lint]

Answers assignor requests on stdin with $client's own code. See docs/clients.md.

  --version X   the release, $2 or later (default $1)
  --source DIR  your own checkout of $client, in place of a release
  --lint        lint the adapter, and exit
EOF
}

# read_options DEFAULT OLDEST MARKER ARGUMENT...: sets `version`, `checkout` and `lint`. MARKER is a
# path that every checkout of the client has.
read_options() {
    local default=$1 oldest=$2 marker=$3
    shift 3
    while (($#)); do
        case $1 in
        --version=* | --source=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        --version | --source)
            [[ -n ${2-} ]] || fail 2 "$1 needs a value"
            if [[ $1 == --version ]]; then version=${2#v}; else checkout=$2; fi
            shift
            ;;
        --lint) lint=true ;;
        -h | --help) adapter_usage "$default" "$oldest" && exit ;;
        *) fail 2 "unknown option '$1'; try --help" ;;
        esac
        shift
    done
    if [[ -n $checkout ]]; then
        [[ -z $version ]] || fail 2 "give --version or --source, not both"
        [[ -e $checkout/$marker ]] || fail 2 "--source: '$checkout' has no $marker"
        checkout=$(readlink -f "$checkout")
    fi
    version=${version:-$default}
    [[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] ||
        fail 2 "--version '$version' is not a release; give three numbers, as in $default"
    at_least "$oldest" || fail 2 "--version $version is too old; the oldest is $oldest"
}

# The client and its release, or its checkout, for the "version" of an answer.
library_name() {
    if [[ -n $checkout ]]; then echo "$client from $checkout"; else echo "$client $version"; fi
}

# fetch UNKNOWN COMMAND...: runs a package manager quietly. UNKNOWN is a pattern for what it says
# of a release that its registry lacks.
fetch() {
    local unknown=$1 log
    shift
    log=$("$@" 2>&1) && return
    grep -Eq "$unknown" <<<"$log" && fail 2 "--version $version: $1 finds no such release of $client"
    echo "$log" >&2
    fail 3 "$1 could not fetch $client $version"
}

# build_once FOLDER COMMAND...: unless FOLDER exists, has COMMAND fill the folder given as its last
# argument. The rename keeps an interrupted build from being used. One lock covers all releases,
# because Maven's local repository is not safe for two writers.
build_once() {
    local folder=$1
    shift
    [[ -d $folder ]] && return
    # A sweep waits longer for a program that says why it is slow to start.
    echo "$program: building for ${checkout:-$client $version} in $cache" >&2
    need flock "util-linux"
    mkdir -p "$cache" || fail 3 "cannot create $cache; set XDG_CACHE_HOME to a folder that you can write"
    (
        flock 9
        [[ -d $folder ]] && exit
        rm -rf "$folder.partial"
        mkdir -p "$folder.partial"
        "$@" "$folder.partial"
        mv "$folder.partial" "$folder"
    ) 9>"$cache/lock" </dev/null >&2
}
