# shellcheck shell=bash
# What the installer changes in the system around Battlekeep: packages, the user, and Wi-Fi's power saving.

check_pi() {
    grep -qs 'Raspberry Pi' /proc/device-tree/model ||
        refuse "This is not a Raspberry Pi. To install without pins, I²C or Wi-Fi settings, add --not-a-pi."
    [[ $(getconf LONG_BIT) == 64 ]] ||
        refuse "This system is 32-bit. Flash the card with Raspberry Pi OS Lite (64-bit)."
}

# Debian starts its own Mosquitto as soon as the package is there, on the port that ours needs.
keep_debians_broker_off() {
    if [[ $(systemctl is-enabled mosquitto.service 2>/dev/null) == enabled ]] ||
        { systemd_runs && systemctl --quiet is-active mosquitto.service; }; then
        fail "This Pi already runs Mosquitto, and Battlekeep needs its port." \
            "If nothing else uses it, run 'sudo systemctl disable --now mosquitto' and install again."
    fi
    ln -sfn /dev/null "$UNITS/mosquitto.service"
}

# A new Pi may be busy with its own updates. apt's own DPkg::Lock::Timeout would not make `update` wait.
apt_when_free() {
    local errors status waiting=false give_up_at=$((SECONDS + 20 * 60))
    while true; do
        status=0
        { errors=$(LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq --yes "$@" 2>&1 >&3 </dev/null) ||
            status=$?; } 3>&1
        [[ $status != 0 && $errors == *'Could not get lock'* ]] || break
        ((SECONDS < give_up_at)) ||
            fail "${errors%%$'\n'*}. The Pi has been busy for 20 minutes. Reboot it, and install again."
        $waiting || echo "The Pi is busy with other updates. Waiting up to 20 minutes for them to finish."
        waiting=true
        sleep 2
    done
    [[ -z $errors ]] || echo "$errors" >&2
    return "$status"
}

install_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    { apt_when_free update && apt_when_free install --no-install-recommends "${missing[@]}"; } ||
        fail "apt could not install ${missing[*]}. Check the Pi's internet connection and its date, and install again."
}

add_user() {
    getent passwd "$SERVICE_USER" >/dev/null ||
        useradd --system --user-group --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin "$SERVICE_USER"
    install -d -m 755 -o "$SERVICE_USER" -g "$SERVICE_USER" "$DATA"
    install -d -m 755 "$SETTINGS"
}

# Earlier releases let every user read the table file and its copies.
make_data_private() {
    find "$DATA" -maxdepth 1 -type f -name 'table*' -exec chown --no-dereference "$SERVICE_USER:" {} +
    as_service find . -ignore_readdir_race -type f -user "$SERVICE_USER" -perm /077 -exec chmod go= {} +
}

# "battlekeep" is a likely name to type into the Imager, and --purge would then delete that person's account.
check_user_name() {
    local home
    home=$(getent passwd "$SERVICE_USER" | cut -d: -f6) || return 0
    [[ $home == "$DATA" ]] ||
        fail "The services need the user name '$SERVICE_USER', and somebody has it. Flash the card with another user name."
}

# Power saving delays packets by up to hundreds of milliseconds.
keep_wifi_awake() {
    printf '[connection]\nwifi.powersave = 2\n' | install -D -m 644 /dev/stdin "$WIFI_SETTING"
    # NetworkManager reads that when it next starts. Restarting it now would cut the SSH connection.
    local radio
    for radio in $(iw dev | awk '$1 == "Interface" { print $2 }'); do
        iw dev "$radio" set power_save off || echo "Power saving on $radio goes off at the next boot."
    done
}
