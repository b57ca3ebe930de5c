# shellcheck shell=bash
# A release is a folder with the source and its own venv. The link $CURRENT points at the one in use.

# build_release SOURCE RELEASE EXTRAS
build_release() {
    pack_sources "$1" | tar --directory "$2" --extract --no-same-owner --touch
    # A checkout may be private, or have lost its modes in a zip file.
    chmod -R u=rwX,go=rX "$2"
    chmod 755 "$2"/systemd/bin/* "$2"/systemd/*.sh
    # lgpio comes from apt. --ignore-installed puts all other libraries in the venv, where apt cannot change them.
    /usr/bin/python3 -m venv --system-site-packages "$2/venv"
    # Unlike --constraint, the variable also sets the version of the tool that builds Battlekeep.
    PIP_CONSTRAINT=$2/constraints.txt "$2/venv/bin/pip" install --quiet --disable-pip-version-check \
        --ignore-installed --no-warn-conflicts --prefer-binary "$2$3" </dev/null ||
        fail "pip could not install Battlekeep. Check the Pi's internet connection and free space, and install again."
    "$2/venv/bin/battlekeep" --version
}

# put FILE TARGET MODE: copies it, so that a power cut never leaves half a file.
put() {
    install -D -m "$3" "$1" "$2.new"
    sync "$2.new"
    mv "$2.new" "$2"
}

# The unit to enable and start for a part. For switch-off that is the path unit: its service would switch the Pi off.
unit_of() {
    if [[ $1 == switch-off ]]; then echo "battlekeep-$1.path"; else echo "battlekeep-$1.service"; fi
}

# use_release RELEASE PART...: makes it the one that runs at the next start.
use_release() {
    local release=$1 part command file
    shift
    sync --file-system "$release"
    ln -sfn "$release" "$CURRENT.new"
    mv --no-target-directory "$CURRENT.new" "$CURRENT"
    put "$release/systemd/units/battlekeep-.service.d/common.conf" "$UNITS/battlekeep-.service.d/common.conf" 644
    for part; do
        for file in "$release/systemd/units/battlekeep-$part".{service.d/*,service,path}; do
            [[ ! -e $file ]] || put "$file" "$UNITS/${file#"$release/systemd/units/"}" 644
        done
        systemctl --quiet enable "$(unit_of "$part")"
    done
    for command in battlekeep battlekeep-setup; do
        ln -sfn "$CURRENT/systemd/bin/$command" "/usr/local/bin/$command"
    done
    put "$release/systemd/sudoers" "$SUDOERS" 440
    sync --file-system "$release"
}

# A new hub does not upgrade the journal while the data folder is locked. So after a failure, the old release can open it.
hold_journal() { exec 8<"$DATA" && flock --wait 30 8; }
release_journal() { exec 8<&-; }

restart() {
    systemd_runs || return 0
    systemctl daemon-reload
    local part since
    for part; do
        since=$(date +%s)
        echo "Starting $(unit_of "$part")"
        systemctl --quiet restart "$(unit_of "$part")" && continue
        journalctl --unit "$(unit_of "$part")" --since "@$since" --lines 15 --output cat --no-pager >&2
        echo "The $part did not start. Its last words are above." >&2
        return 1
    done
}

remove_part() {
    has "$1" || return 0
    ! systemd_runs || systemctl stop "$(unit_of "$1")"
    systemctl --quiet disable "$(unit_of "$1")"
    rm -f "$UNITS/battlekeep-$1".{path,service,service.d/differences.conf}
    [[ ! -d $UNITS/battlekeep-$1.service.d ]] || rmdir --ignore-fail-on-non-empty "$UNITS/battlekeep-$1.service.d"
}

remove_unused_releases() {
    local release
    for release in "$HOME_OF_RELEASES"/release-*; do
        [[ $release -ef $CURRENT ]] || rm -rf "$release"
    done
}
