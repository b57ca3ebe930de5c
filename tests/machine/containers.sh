# shellcheck shell=bash disable=SC2034
# For a script that is given ROOT and FOLDER: boots copies of that root in FOLDER as containers, and plays on them.

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
work=$2
declare -A init keeper
readonly INSTALL='sudo bash battlekeep/systemd/install.sh --not-a-pi'
readonly RELEASES=$work/castle/opt/battlekeep

fail() { echo "FAILED: $*" >&2; exit 1; }
ok() { echo "ok ($SECONDS s): $*"; }

[[ $(ip -brief link | awk '$1 != "lo" && $2 != "DOWN"') == '' ]] || fail "This needs a network namespace of its own."
ip link set lo up

cgroups=$(findmnt --noheadings --first-only --types cgroup2 --output TARGET)$(sed -n 's/^0:://p' /proc/self/cgroup)
cgroups=${cgroups%/}/battlekeep-check-$$

eventually() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.3
    done
}

boot() {
    mkdir -p "$cgroups/$1"
    (echo "$BASHPID" >"$cgroups/$1/cgroup.procs" && exec "$here/image/enter" "$work/$1" "$1" /lib/systemd/systemd) \
        >"$work/$1.console" 2>&1 &
    keeper[$1]=$!
    eventually pgrep --parent "${keeper[$1]}" --exact systemd
    init[$1]=$(pgrep --parent "${keeper[$1]}" --exact systemd)
    eventually root "$1" systemctl is-active multi-user.target
}

pull_plug() {
    kill -KILL "${init[$1]:-${keeper[$1]}}"
    wait "${keeper[$1]}" || true
    unset "init[$1]" "keeper[$1]"
    eventually find "$cgroups/$1" -depth -type d -delete
}

finish() {
    local status=$? pi
    set +e
    for pi in "${!keeper[@]}"; do
        ((status == 0)) || cat "$work/$pi.console"
        ((status == 0)) || root "$pi" journalctl --no-pager --lines 40 --unit 'battlekeep-*'
        pull_plug "$pi"
    done
    rmdir "$cgroups"
    rm -rf --one-file-system "$work/castle" "$work/siege"
}
trap finish EXIT
trap 'exit 1' INT TERM

root() { nsenter --target "${init[$1]}" --all env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 "${@:2}"; }
parent() { root "$1" runuser --login parent --command "$2"; }
at_terminal() { parent "$1" "script --quiet --return --command '$2' /dev/null" </dev/null; }
unit() { root "$1" systemctl show --value --property "$3" "battlekeep-$2"; }
says() { [[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"; }
fails() { ! "$@" 2>&1 || fail "should have failed: $*"; }

state_is() {
    curl --silent --fail --noproxy '*' http://127.0.0.1:8080/api/state |
        python3 -c "import json, sys; s = json.load(sys.stdin); g = s['game']; sys.exit(not ($1))"
}
post() {
    curl --silent --show-error --fail-with-body --noproxy '*' --json "$2" "http://127.0.0.1:8080/api/$1" \
        --header "Authorization: Bearer $(<"$work/castle/var/lib/battlekeep/token")" >"$work/answer" ||
        fail "$2: $(<"$work/answer")"
}
online() { eventually state_is "s['nodes']['$1']['online'] and s['nodes']['$1']['inputs']"; }
down() { eventually state_is "not g['figures']['$1']['standing']"; }

# knock PI PIN: the unit's own node lifts that mock pin, by a setting in its environment file.
knock() {
    printf 'seconds,pin,level\n3,%s,1\n' "$2" >"$work/$1/etc/battlekeep/knock.csv"
    echo BATTLEKEEP_REPLAY=/etc/battlekeep/knock.csv >>"$work/$1/etc/battlekeep/node.env"
    root "$1" systemctl restart battlekeep-node
    sed -i /REPLAY/d "$work/$1/etc/battlekeep/node.env"
}
# fires ARMY PI PIN FIGURE
fires() {
    post games '{"kind": "castle-combat"}'
    post actions '{"type": "start"}'
    post actions '{"type": "roll", "army": "red", "dice": [2, 3]}'
    [[ $1 == red ]] || post actions '{"type": "roll", "army": "blue", "dice": [2, 3]}'
    state_is "g['figures']['$4']['standing']" || fail "$4 is down before the shot"
    knock "$2" "$3"
    down "$4"
    root "$2" systemctl restart battlekeep-node
    online "$2"
}
