# shellcheck shell=bash
# What the measurements of the gate share. A script sets `config` and then sources this, from the root.
: "${config:?}"

work=$(mktemp -d)
spinners=()
trap '((${#spinners[@]} == 0)) || kill "${spinners[@]}"; rm -rf "$work"' EXIT
missed=0

# gate OLD NEW: runs it with its defaults, and lists its findings as "ASSIGNOR CONSUMERS METRIC VERDICT".
gate() {
    local status=0
    build/assignbench gate "$config" --old "$1" --new "$2" --no-charts -o "$work/out" \
        >"$work/log" 2>&1 || status=$?
    if ((status > 1)); then
        cat "$work/log" >&2
        exit "$status"
    fi
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { print $at["assignor"], $at["consumers"], $at["metric"], $at["verdict"] }' \
        "$work/out/comparison.csv" | sort >"$work/verdicts"
    cut -d' ' -f1 /proc/loadavg >>"$work/load"
    return "$status"
}

# found PATTERN: whether the last gate has such a finding.
found() {
    grep -Eq -- "$1" "$work/verdicts"
}

print_conditions() {
    printf '%d s, mean load %s on %d cores\n' "$SECONDS" \
        "$(awk '{ sum += $1 } END { printf "%.1f", sum / NR }' "$work/load")" "$(nproc)"
}

# row NAME COUNT TRIALS [TARGET IS_MET]
row() {
    local result=
    if (($# > 3)); then
        result="$4: met"
        (($5)) || result="$4: MISSED" missed=1
    fi
    printf '%-50s %4d of %-4d %s\n' "$1" "$2" "$3" "$result"
}
