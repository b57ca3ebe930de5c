#!/bin/bash
# Installs or upgrades Battlekeep on a Pi, from the computer that has this checkout. It must suit macOS's bash 3 and tar.
set -euo pipefail

SOURCE=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
# shellcheck source-path=SCRIPTDIR
source "$SOURCE/systemd/lib/common.sh"
readonly CARD=battlekeep-card.svg

usage() {
    cat <<'END'
Usage: bash systemd/install-on.sh USER@PI [both|hub|node] [OPTIONS]

Copies this checkout to the Pi over SSH, installs or upgrades it, runs 'battlekeep doctor',
and saves the card to print as battlekeep-card.svg. A new Pi gets 'both' unless you say otherwise.
The options are those of 'bash systemd/install.sh --help'. A file that they name is on this computer.
END
}

pi='' role='' arguments='' work='' folder='' table_file='' url_file=''

# quoted TEXT: that text as one word for the Pi's shell.
quoted() { printf "'%s'" "$(printf %s "$1" | LC_ALL=C sed "s/'/'\\\\''/g")"; }

read_arguments() {
    while (($#)); do
        case $1 in
        -h | --help) usage && exit ;;
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        --table | --node | --url-file)
            [[ -n ${2-} ]] || refuse "$1 needs a value. See --help."
            read_option "$1" "$2"
            shift
            ;;
        both | hub | node) role=$1 arguments="$arguments $1" ;;
        --not-a-pi) arguments="$arguments $1" ;;
        -*) refuse "The installer does not know '$1'. See --help." ;;
        mqtt://* | mqtts://*) refuse "A URL holds a password, so it does not go on the command line. Paste it when asked." ;;
        *)
            [[ -z $pi ]] || refuse "Name one Pi, and not both '$pi' and '$1'. See --help."
            pi=$1
            ;;
        esac
        shift
    done
    [[ -n $pi ]] || refuse "Name the Pi and your user on it, like parent@castle.local. See --help."
}

# read_option NAME VALUE: a file that it names is copied to the Pi, so the installer is given the copy's name.
read_option() {
    local value=$2 ready
    ready=$SOURCE/hub/battlekeep_hub/tables/$(printf %s "$2" | tr '[:upper:]' '[:lower:]').toml
    if [[ $1 == --url-file ]]; then
        [[ -r $2 && ! -d $2 ]] || refuse "Cannot read $2. Check the path."
        url_file=$2 value=./url
    elif [[ $1 == --table && ($2 == */* || ! -f $ready) ]]; then
        [[ -f $2 && -r $2 ]] || refuse_table "$SOURCE" "$2"
        table_file=$2 value=./table.toml
    fi
    arguments="$arguments $1 $(quoted "$value")"
}

# on_pi COMMAND [SSH OPTION]: runs it over the connection that log_in opened.
# If that has dropped, ProxyCommand makes ssh fail at once, instead of asking for the password again.
on_pi() { ssh -S "$work/ssh" -o ControlMaster=no -o ProxyCommand=false -o LogLevel=ERROR "${2:--T}" -- "$pi" "$1"; }

log_in() {
    # The path of a socket must be short, and macOS's $TMPDIR is not.
    work=$(mktemp -d /tmp/battlekeep.XXXXXX)
    trap log_out EXIT
    trap 'exit 1' HUP INT TERM
    ssh -S "$work/ssh" -o ControlMaster=yes -o ControlPersist=no -o ServerAliveInterval=60 -f -N -- "$pi" ||
        fail "Could not log in to $pi. Check that the Pi is on, that SSH is on, and the user's name."
}

log_out() {
    [[ -z $folder ]] || on_pi "rm -rf $folder" </dev/null || true
    [[ ! -e $work/ssh ]] || ssh -q -S "$work/ssh" -O exit -- "$pi" || true
    rm -rf "$work"
}

copy() {
    step "Copying Battlekeep to $pi"
    local made
    # A login script may print words of its own first.
    made=$(on_pi 'mktemp -d /tmp/battlekeep.XXXXXX' </dev/null | tail -n 1)
    [[ $made == /tmp/battlekeep.?????? ]] || fail "Could not make a folder in /tmp on $pi."
    folder=$(quoted "$made")
    pack_sources "$SOURCE" -z | on_pi "tar -x -z -m -i -f - --warning=no-unknown-keyword -C $folder"
    [[ -z $table_file ]] || on_pi "cat >$folder/table.toml" <"$table_file"
    [[ -z $url_file ]] || on_pi "cat >$folder/url" <"$url_file"
}

run_installer() {
    [[ -n $role ]] || on_pi "test -e $UNITS/battlekeep-hub.service -o -e $UNITS/battlekeep-node.service" </dev/null ||
        arguments="both$arguments"
    local installer="bash systemd/install.sh $arguments" terminal=-T
    # sudo needs a terminal on the Pi to ask for its password.
    [[ ! -t 0 ]] || terminal=-t
    # The installer shows the pairing codes only on a terminal. If our output goes to a log, `cat` keeps them out of it.
    [[ -t 1 ]] || installer="bash -o pipefail -c $(quoted "$installer | cat")"
    on_pi "cd $folder && sudo $installer" $terminal
}

fetch_card() {
    on_pi "test -e $UNITS/battlekeep-hub.service" </dev/null || return 0
    (umask 077 && on_pi "cat $CARD" </dev/null | sed -n '/^<svg/,$p' >"$work/$CARD")
    mv -f "$work/$CARD" "./$CARD" || fail "Battlekeep is installed, but the card could not be saved in $PWD."
    echo "The card to print is on this computer now: $PWD/$CARD"
}

# Whether each FAIL in doctor's report is about a setting that the installer has changed for the next boot.
a_reboot_mends() {
    local failures
    failures=$(grep '^FAIL ' "$1") || return 1
    ! grep -qvE '(The serial port|SPI|I²C) is (on, and holds|switched off)' <<<"$failures"
}

main() {
    read_arguments "$@"
    log_in
    copy
    run_installer
    step "Checking the Pi"
    local healthy=true
    on_pi '/usr/local/bin/battlekeep doctor' </dev/null | tee "$work/report" || healthy=false
    step "Done"
    fetch_card
    if on_pi "test -e $REBOOT_NEEDED" </dev/null; then
        echo "The pins are set up from the next boot. Run: ssh -t $pi sudo reboot"
        if ! $healthy && a_reboot_mends "$work/report"; then
            echo "That mends each FAIL above. Afterwards, 'battlekeep doctor' on the Pi checks again."
            healthy=true
        fi
    fi
    $healthy || fail "Battlekeep is installed, but the check above found something to mend."
}

main "$@"
