# shellcheck shell=bash disable=SC2034
# Where an install keeps things, and what all the scripts need. install-on.sh reads this file in bash 3.

readonly SERVICE_USER=battlekeep
readonly HOME_OF_RELEASES=/opt/battlekeep
readonly CURRENT=$HOME_OF_RELEASES/current
readonly PROGRAM=$CURRENT/venv/bin/battlekeep
readonly DATA=/var/lib/battlekeep
readonly TABLE=$DATA/table.toml
readonly LAST_GOOD_TABLE=$DATA/table.last-good.toml
readonly SETTINGS=/etc/battlekeep
readonly UNITS=/etc/systemd/system
readonly SUDOERS=/etc/sudoers.d/battlekeep
readonly WIFI_SETTING=/etc/NetworkManager/conf.d/battlekeep.conf
readonly PROFILES=/etc/NetworkManager/system-connections
readonly OWN_WIFI_PROFILE=$PROFILES/battlekeep.nmconnection
readonly OWN_WIFI_ADDRESS=10.42.0.1
readonly REBOOT_NEEDED=/run/battlekeep-reboot-needed
# What pip and the installer need of a checkout. Each release keeps a copy, which `join` sends to the second Pi.
readonly SOURCES=(pyproject.toml constraints.txt README.md battlekeep common dashboard firmware hub systemd)

export PATH=$PATH:/usr/sbin:/sbin

fail() { echo "$*" >&2; exit 1; }
refuse() { echo "$*" >&2; exit 2; }
step() { printf '\n== %s\n' "$*"; }

# pack_sources FOLDER [TAR OPTION]: its SOURCES as a tar archive, on standard output.
# tar is given files and no folder: it fails if a folder changes under it, as when Python starts and adds a __pycache__.
# COPYFILE_DISABLE and --no-xattrs keep macOS's tar from adding each file's attributes, which the Pi's tar warns of.
pack_sources() (
    cd -- "$1" || exit
    find "${SOURCES[@]}" -name __pycache__ -prune -o ! -type d -print0 |
        COPYFILE_DISABLE=1 tar -c -f - --no-xattrs ${2:+"$2"} --null -T -
)

has() { [[ -e $UNITS/battlekeep-$1.service ]]; }
systemd_runs() { [[ -d /run/systemd/system ]]; }

# as_service COMMAND...: runs it as the services' user, in the data folder.
# Even root writes there this way, so that a symlink left by a service cannot lead it to another file.
as_service() {
    local become=(sudo --user "$SERVICE_USER")
    ((EUID)) || become=(runuser --user "$SERVICE_USER")
    "${become[@]}" -- env --chdir="$DATA" BATTLEKEEP_DATA="$DATA" "$@"
}

# as_reader_of FILE COMMAND...: runs it as the services' user if FILE is in the data folder, whose files are private.
as_reader_of() {
    if [[ $1 == "$DATA"/* ]]; then as_service "${@:2}"; else "${@:2}"; fi
}
read_file() { as_reader_of "$1" cat -- "$1"; }

own_name() {
    local name=${HOSTNAME%%.*}
    echo "${name,,}.local"
}

# setting FILE NAME: its value in an environment file, or nothing.
setting() {
    [[ ! -e $1 ]] || as_service cat "$1" | value_of "$2"
}
value_of() { sed -n "s/^$1=//p" | tail -n 1 | tr -d "\"'\r"; }

own_node() { ! has node || setting "$SETTINGS/node.env" BATTLEKEEP_NODE; }

# On the table's own Wi-Fi, a second Pi reaches the hub at a fixed address, and not at the one in its URL.
follow_hub_to_own_wifi() {
    [[ -e /run/battlekeep-wifi/joined && -n ${BATTLEKEEP_BROKER-} ]] || return 0
    export BATTLEKEEP_BROKER=${BATTLEKEEP_BROKER%@*}@$OWN_WIFI_ADDRESS:1883
}

# Sets url_table and url_node from a node's broker URL, whose user is TABLE%2FNODE.
read_login() {
    local name='([a-z0-9][a-z0-9_-]*)'
    local shape="^mqtts?://$name%2[Ff]$name:[A-Za-z0-9%._~-]+@[][A-Za-z0-9:._-]+/?\$"
    [[ $1 =~ $shape ]] || return 1
    url_table=${BASH_REMATCH[1]} url_node=${BASH_REMATCH[2]}
}

# refuse_table RELEASE CHOICE: says that it is no table file, and names the ready ones.
refuse_table() {
    local file names=''
    for file in "$1"/hub/battlekeep_hub/tables/*.toml; do names="$names$(basename "$file" .toml), "; done
    refuse "There is no table file called '$2'. Give ${names}or the path of a file."
}

# table_path RELEASE CHOICE: the file that a ready table's name or a path stands for.
table_path() {
    local ready=$1/hub/battlekeep_hub/tables/${2,,}.toml
    if [[ $2 != */* && -f $ready ]]; then
        echo "$ready"
    elif [[ -f $2 ]]; then
        realpath -- "$2"
    else
        refuse_table "$1" "$2"
    fi
}

# nodes_of RELEASE FILE: the table's nodes that are Pis, one a line. Fails, with the reason, if the file is wrong.
nodes_of() {
    local table
    table=$(as_reader_of "$2" "$1/venv/bin/battlekeep" check --json "$2") || {
        [[ $2 != "$TABLE" || ! -e $LAST_GOOD_TABLE ]] ||
            echo "To put the last good table file back, run this on the Pi: battlekeep-setup table $LAST_GOOD_TABLE" >&2
        return 2
    }
    "$1/venv/bin/python" -c 'import json, sys
print(*(name for name, node in json.load(sys.stdin)["nodes"].items() if not node.get("external")), sep="\n")' <<<"$table"
}

# suits_this_pi FILE: whether that table file is right, and has this Pi's node.
suits_this_pi() {
    local nodes node
    nodes=$(nodes_of "$CURRENT" "$1") || return
    node=$(own_node)
    [[ -z $node ]] || grep -qxF -- "$node" <<<"$nodes" ||
        { echo "This Pi is the node $node, and that table file has none of that name. Keep the name." >&2 && false; }
}

# write_table FILE: makes it the table file. That is private, since a webhook's URL may hold a secret.
write_table() {
    as_service install -m 600 /dev/null "$TABLE.new"
    read_file "$1" | as_service tee "$TABLE.new" >/dev/null
    as_service sync "$TABLE.new"
    as_service mv "$TABLE.new" "$TABLE"
}
