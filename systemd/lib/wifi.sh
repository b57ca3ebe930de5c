# shellcheck shell=bash
# NetworkManager's profiles: for the home network, and for the table's own Wi-Fi, which battlekeep/own_wifi/ turns on.

has_network_manager() { command -v nmcli >/dev/null; }

# Trixie keeps the Imager's Wi-Fi in netplan files, which it rewrites at each boot. A power cut then can empty them.
# So save each connection as a plain keyfile too, which nothing rewrites. Its lower priority leaves the original in use.
save_netplan_connections() {
    local generated
    for generated in /run/NetworkManager/system-connections/netplan-*.nmconnection; do
        [[ -s $generated ]] || continue
        # Without a uuid, NetworkManager makes one from the file's name.
        sed -e '/^\[connection\]/,/^\[/ { /^uuid=/d; /^autoconnect-priority=/d; s/^id=\(netplan-\)\?/id=saved-/; }' \
            -e '/^\[connection\]/a autoconnect-priority=-1' "$generated" |
            put /dev/stdin "$PROFILES/saved-${generated##*/netplan-}" 600
        sync "$PROFILES"
    done
}

# random_letters COUNT: letters and digits, without those that are easily misread.
random_letters() {
    /usr/bin/python3 -c 'import secrets, sys
print("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(int(sys.argv[1]))))' "$1"
}

# Sets wifi_name and wifi_password from a settings file. Only builtins ever see the password, so `ps` never does.
read_wifi() {
    wifi_name=$(value_of BATTLEKEEP_WIFI_NAME <"$1")
    wifi_password=$(value_of BATTLEKEEP_WIFI_PASSWORD <"$1")
    local LC_ALL=C
    [[ $wifi_name =~ ^[A-Za-z0-9_.-]{1,32}$ && $wifi_password =~ ^[A-Za-z0-9_.-]{8,63}$ ]] ||
        refuse "$1 needs a BATTLEKEEP_WIFI_NAME of 1 to 32 letters, digits, dots or dashes," \
            "and a BATTLEKEEP_WIFI_PASSWORD of 8 to 63. Mend it, or delete it for new ones."
}

make_up_wifi() {
    local letters
    letters=$(random_letters 16)
    wifi_name=Battlekeep-${letters:0:4}
    wifi_password=${letters:4:4}-${letters:8:4}-${letters:12:4}
}

# save_wifi ap|infrastructure: whether this Pi makes the network, or joins it.
save_wifi() {
    local addresses=$'method=auto\nnever-default=true'
    [[ $1 != ap ]] || addresses=$'method=shared\naddress1='$OWN_WIFI_ADDRESS/24
    printf 'BATTLEKEEP_WIFI_NAME=%s\nBATTLEKEEP_WIFI_PASSWORD=%s\n' "$wifi_name" "$wifi_password" |
        write_settings "$SETTINGS/wifi.env"
    # Every country allows channel 6. pmf=1 turns off protected management frames, which leaves plain WPA2.
    put /dev/stdin "$OWN_WIFI_PROFILE" 600 <<END
[connection]
id=battlekeep
uuid=6f1d0c52-8a3b-4e77-9b54-0c6a2d7be1a9
type=wifi
autoconnect=false

[wifi]
ssid=$wifi_name
mode=$1
band=bg
channel=6

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk=$wifi_password

[ipv4]
$addresses

[ipv6]
method=disabled
END
    reload_profiles
}

remove_wifi_profile() {
    [[ -e $OWN_WIFI_PROFILE ]] || return 0
    rm "$OWN_WIFI_PROFILE"
    reload_profiles
}

network_manager_runs() { systemd_runs && systemctl --quiet is-active NetworkManager.service; }
reload_profiles() { ! network_manager_runs || nmcli connection reload; }

say_what_keeps_wifi_off() {
    local radios
    if ! has_network_manager || { systemd_runs && ! network_manager_runs; }; then
        echo "NetworkManager does not run here, so the table has no Wi-Fi of its own for another house."
    elif systemd_runs; then
        radios=$(LC_ALL=C nmcli --terse --fields TYPE,STATE device | grep '^wifi:' || true)
        if [[ -z $radios ]]; then
            echo "This Pi has no Wi-Fi radio, so the table has no Wi-Fi of its own for another house."
        elif ! grep -qv unavailable <<<"$radios"; then
            echo "Wi-Fi is off until the Pi knows your country. Set it in 'sudo raspi-config', under Localisation Options."
        fi
    fi
}
