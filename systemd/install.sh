#!/bin/bash
# Installs or upgrades Battlekeep on Raspberry Pi OS, from the checkout that holds this file.
set -euo pipefail
umask 022

SOURCE=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
# shellcheck source-path=SCRIPTDIR
source "$SOURCE/systemd/lib/common.sh"
source "$SOURCE/systemd/lib/pins.sh"
source "$SOURCE/systemd/lib/release.sh"
source "$SOURCE/systemd/lib/settings.sh"
source "$SOURCE/systemd/lib/system.sh"
source "$SOURCE/systemd/lib/wifi.sh"

usage() {
    cat <<'END'
Usage: sudo bash systemd/install.sh [both|hub|node] [OPTIONS]

  both   The broker, the hub and a sensor node: the first Pi of a table.
  hub    The broker and the hub, with no sensors on this Pi.
  node   A sensor node for a hub elsewhere.
With none of these, it upgrades what is installed. The data is always kept.

  --table TABLE     The first table file: one-pi (the default), all-on-one-pi, two-pis or a path.
  --node NAME       Which node the hub's own Pi is. Default: the table file's first.
  --url-file FILE   For 'node': a file with the URL from 'battlekeep pair NODE'. Default: ask.
  --not-a-pi        Leave out lgpio, I²C, Wi-Fi and switching off. A node gets mock pins.
END
}

role='' table='' node='' url_file='' url='' on_pi=true pins='' wifi_name='' wifi_password=''
# 'battlekeep-setup join' gives a second Pi this file, with its pins and the table's own Wi-Fi.
hub_file=''
parts=() parts_before=() previous='' release='' settings_before='' switched=false

read_arguments() {
    while (($#)); do
        case $1 in
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        both | hub | node)
            [[ -z $role ]] || refuse "Give only one of both, hub and node."
            role=$1
            ;;
        --table | --node | --url-file | --hub-file)
            [[ -n ${2-} ]] || refuse "$1 needs a value. See --help."
            case $1 in
            --table) table=$(table_path "$SOURCE" "$2") ;;
            --node) node=${2,,} ;;
            --url-file) url_file=$2 ;;
            --hub-file) hub_file=$2 ;;
            esac
            shift
            ;;
        --not-a-pi) on_pi=false ;;
        -h | --help) usage && exit ;;
        *://*) refuse "A URL holds a password, so it does not go on the command line. Leave it out, and paste it when asked." ;;
        *) refuse "The installer does not know '$1'. See --help." ;;
        esac
        shift
    done
}

wants() { [[ " ${parts[*]} " == *" $1 "* ]]; }

# A role adds parts, and never removes one.
choose_parts() {
    local part
    for part in broker hub node switch-off wifi; do
        ! has $part || parts_before+=("$part")
        case $role:$part in
        both:broker | both:hub | both:node | hub:broker | hub:hub | node:node) parts+=("$part") ;;
        *) ! has $part || parts+=("$part") ;;
        esac
    done
    ((${#parts[@]})) || refuse "Say what this Pi is: both (the first Pi of a table), hub or node. See --help."
    if wants hub; then
        [[ -z $url_file ]] || refuse "This is the hub's Pi, and its node needs no URL. Run this on the second Pi."
        [[ -z $node ]] || wants node || refuse "--node goes with 'both'."
    else
        [[ -z $table$node ]] || refuse "--table and --node are for the hub's Pi. A node's URL says which node it is."
    fi
}

# Another kind of machine may have other work to do, so Battlekeep neither switches it off nor changes its network.
choose_parts_of_a_pi() {
    wants switch-off || parts+=(switch-off)
    has_network_manager || return 0
    if [[ -n $hub_file ]] && grep -q '^BATTLEKEEP_WIFI_NAME=' "$hub_file"; then
        read_wifi "$hub_file"
    elif [[ -e $SETTINGS/wifi.env ]]; then
        read_wifi "$SETTINGS/wifi.env"
    elif wants hub; then
        make_up_wifi
    fi
    [[ -z $wifi_name ]] || wants wifi || parts+=(wifi)
}

read_url() {
    if [[ -n $url_file ]]; then
        [[ -r $url_file && ! -d $url_file ]] || refuse "Cannot read $url_file. Check the path."
        url=$(tr -d '[:space:]' <"$url_file")
    else
        url=$(setting "$SETTINGS/node.env" BATTLEKEEP_BROKER)
        [[ -n $url || ! -t 0 ]] || read -rp "Paste the URL that 'battlekeep pair NODE' prints on the hub: " url
    fi
    read_login "$url" ||
        refuse "A node needs its URL, like mqtt://table%2Fsiege:PASSWORD@castle.local:1883." \
            "'battlekeep pair NODE' on the hub prints it. The hub's address may stand in place of its name."
}

# The new release must accept the table file before it takes over.
prepare_table() {
    local file=$TABLE nodes choice=FILE
    if [[ ! -e $TABLE ]]; then
        # The default must not replace the wiring of a table whose file was lost.
        [[ -n $table || ! -e $LAST_GOOD_TABLE ]] ||
            refuse "$TABLE is missing. To put it back, run: battlekeep-setup table $LAST_GOOD_TABLE"
        file=${table:-$(table_path "$release" one-pi)}
    elif [[ -n $table ]] && ! cmp -s "$table" "$TABLE"; then
        # Name a ready table by its name: its path may be in a temporary copy of the checkout.
        [[ $table != "$SOURCE"/hub/* ]] || choice=$(basename "$table" .toml)
        echo "Your table file is kept. To replace it, run this on the Pi: battlekeep-setup table $choice"
    fi
    nodes=$(nodes_of "$release" "$file")
    if wants node; then
        node=${node:-$(setting "$SETTINGS/node.env" BATTLEKEEP_NODE)}
        node=${node:-${nodes%%$'\n'*}}
        [[ -n $node ]] || refuse "The table file has no nodes. Add one, or install 'hub' alone."
        grep -qxF -- "$node" <<<"$nodes" ||
            refuse "The table file has no node called $node. Give --node one of: ${nodes//$'\n'/, }."
        pins=$(pins_of "$release" "$file" "$node")
    fi
    [[ -e $TABLE ]] || write_table "$file"
}

prepare_settings() {
    local file=$SETTINGS/node.env switch_off_file=''
    if wants hub; then
        begin_settings hub
        ! wants switch-off || set_setting "$SETTINGS/hub.env" BATTLEKEEP_SWITCH_OFF_FILE /run/battlekeep-hub/switch-off
    elif wants switch-off; then
        # Only on a second Pi does the node switch off. The hub's Pi must stay on until the hub has told the others.
        switch_off_file=/run/battlekeep-node/switch-off
    fi
    wants node || return 0
    begin_settings node
    set_setting "$file" BATTLEKEEP_SWITCH_OFF_FILE "$switch_off_file"
    set_setting "$file" BATTLEKEEP_NODE "$node"
    set_setting "$file" BATTLEKEEP_BROKER "$url"
    if ! $on_pi; then
        echo "The node gets mock pins."
        set_setting "$file" BATTLEKEEP_PINS mock
    elif [[ $(setting "$file" BATTLEKEEP_PINS) == mock ]]; then
        set_setting "$file" BATTLEKEEP_PINS ''
    fi
}

# go_back cannot undo these changes, so they are made only once the new release has started.
set_up_pins_and_wifi() {
    if [[ -n $wifi_name ]]; then
        if wants hub; then save_wifi ap; else save_wifi infrastructure; fi
    fi
    wants node || return 0
    [[ -z $hub_file ]] || pins=$(value_of PINS <"$hub_file")
    # A second Pi that is upgraded without its join command does not know its pins, and keeps what it has.
    if wants hub || [[ -n $hub_file || ${#parts_before[@]} == 0 ]]; then free_pins "$pins"; fi
}

go_back() {
    local part
    for part in "${parts[@]}"; do
        [[ " ${parts_before[*]} " == *" $part "* ]] || remove_part "$part"
    done
    cp --archive "$settings_before/." "$SETTINGS"
    use_release "$previous" "${parts_before[@]}"
    # One at a time, so that a part that fails cannot leave the new hub running.
    for part in "${parts_before[@]}"; do restart "$part"; done
}

finish() {
    local status=$?
    # Finish even if the terminal has closed, or Ctrl-C is pressed again.
    set +e
    trap '' HUP INT TERM PIPE
    if ((status)) && [[ -n $previous ]]; then
        ! $switched || go_back
        echo "The upgrade failed. The version from before is still installed." >&2
    fi
    remove_unused_releases
    rm -rf "$settings_before"
    exit "$status"
}

say_what_is_next() {
    step "Installed"
    if ! systemd_runs; then
        echo "systemd is not running here, so the services start at the next boot."
        ! wants hub || echo "Then run: battlekeep-setup card"
    elif wants hub; then
        "$CURRENT/systemd/bin/battlekeep-setup" card
    else
        echo "This Pi is the node $url_node. The tablet's sensors page shows it, and 'battlekeep doctor' checks it."
    fi
    ! $on_pi || say_what_keeps_wifi_off
    say_if_reboot_is_needed
}

main() {
    read_arguments "$@"
    choose_parts
    ((EUID == 0)) || refuse "The installer needs root. Put 'sudo' in front."
    ! $on_pi || check_pi
    if ! command -v apt-get >/dev/null || ! command -v systemctl >/dev/null; then
        fail "The installer needs apt and systemd. Flash the card with Raspberry Pi OS Lite (64-bit)."
    fi
    check_user_name
    wants hub || read_url
    [[ -z $hub_file || -f $hub_file ]] || refuse "Cannot read $hub_file. Check the path."
    exec 9>/run/battlekeep-install.lock
    flock --nonblock 9 || fail "The installer is already running. Wait for it to finish."

    local packages=(python3 python3-venv ca-certificates procps sudo) extras=''
    if wants hub; then
        keep_debians_broker_off
        packages+=(mosquitto)
    fi
    ! $on_pi || packages+=(avahi-daemon libnss-mdns iw)
    # NetworkManager needs these two to make a network.
    if $on_pi && wants hub && has_network_manager; then packages+=(dnsmasq-base nftables); fi
    if wants node; then
        extras='[pi]'
        ! $on_pi || packages+=(python3-lgpio i2c-tools)
    fi
    install_packages "${packages[@]}"
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Battlekeep needs Python 3.11. Flash the card with Raspberry Pi OS Bookworm or later."
    add_user
    if $on_pi; then
        step "Setting up the Pi"
        keep_wifi_awake
        save_netplan_connections
        ! wants node || usermod --append --groups gpio,i2c "$SERVICE_USER"
        choose_parts_of_a_pi
    fi

    step "Installing Battlekeep. On a small Pi this takes some minutes, with nothing to see."
    [[ ! -e $CURRENT ]] || previous=$(realpath "$CURRENT")
    mkdir -p "$HOME_OF_RELEASES"
    trap finish EXIT
    trap 'exit 1' HUP INT TERM PIPE
    release=$(mktemp --directory "$HOME_OF_RELEASES/release-XXXXXX")
    build_release "$SOURCE" "$release" "$extras"
    ! wants hub || prepare_table

    settings_before=$(mktemp --directory)
    cp --archive "$SETTINGS/." "$settings_before"
    ! wants hub || hold_journal
    switched=true
    prepare_settings
    use_release "$release" "${parts[@]}"
    restart "${parts[@]}"
    # The new release has started, so a later failure must not undo it.
    previous=''
    release_journal
    make_data_private
    ! $on_pi || set_up_pins_and_wifi
    say_what_is_next
}

main "$@"
