# shellcheck shell=bash
# `battlekeep restore FILE` on an installed Pi, from the login user's shell.

restore_installed() {
    local file=$1 copy services=(battlekeep-hub.service) status=0
    has hub || refuse "This Pi has no hub. Run that on the hub's Pi."
    if [[ $file != - ]]; then
        # It may be one of the hub's daily copies, which only the services' user can read.
        [[ $(realpath -m -- "$file") != "$DATA"/* ]] || file=$(realpath -m -- "$file")
        as_reader_of "$file" test -r "$file" -a ! -d "$file" || refuse "Cannot read $file. Check the path."
    fi
    ! has node || services+=(battlekeep-node.service)

    # The services' user cannot read the caller's folders. /tmp may be in memory, and too small.
    stage=$(as_service mktemp --directory --tmpdir=/var/tmp)
    trap 'as_service rm -rf "$stage"' EXIT
    as_service mkdir "$stage/copy"
    copy=$stage/copy/${file##*/}
    read_file "$file" | as_service tee "$copy" >/dev/null
    # A trial in an empty folder finds a bad file while the game goes on.
    as_service "$PROGRAM" restore --data "$stage/trial" "$copy" 2>&1 >/dev/null | sed "s|$stage/copy/||g" >&2
    as_service rm -rf "$stage/trial"

    # From here the services must be started again, even if the terminal closes or Ctrl-C is pressed.
    sudo true
    trap '' HUP INT TERM
    ! systemd_runs || sudo systemctl stop "${services[@]}"
    as_service "$SELF" restore "$copy" || status=$?
    # A backup from a laptop may have no table file.
    [[ -e $TABLE ]] || write_table "$(table_path "$CURRENT" one-pi)"
    if ! suits_this_pi "$TABLE"; then
        echo "Run the installer again with --node, to say which node this Pi is." >&2
        services=(battlekeep-hub.service) status=1
    fi
    ! systemd_runs || sudo systemctl start "${services[@]}"
    ((status == 0)) || exit "$status"
    "$CURRENT/systemd/bin/battlekeep-setup" pins
    echo "The table is running again."
}
