# shellcheck shell=bash
# Turns off whatever else would use the table's pins: the serial port, SPI, I²C or the search for a HAT.

readonly BOOT_CONFIG=/boot/firmware/config.txt
readonly BOOT_COMMAND_LINE=/boot/firmware/cmdline.txt

# pins_of RELEASE FILE NODE: the GPIO numbers that the node opens, as doctor counts them, with commas between.
pins_of() {
    as_reader_of "$2" "$1/venv/bin/battlekeep" check --json "$2" 2>/dev/null |
        "$1/venv/bin/python" -I -c 'import json, sys, msgspec
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.sensing.plan import plan_of
node = json.load(sys.stdin)["nodes"][sys.argv[1]]
plan = plan_of(msgspec.convert(node["inputs"], dict[str, InputSpec]))
print(*sorted(plan.pins | {output["pin"] for output in node.get("outputs", {}).values()}), sep=",")' "$3"
}

boot_settings() { cat "$BOOT_CONFIG" "$BOOT_COMMAND_LINE" 2>/dev/null || true; }

add_to_boot_config() {
    grep -qsx "$1" "$BOOT_CONFIG" || printf '\n[all]\n# Battlekeep needs the pins.\n%s\n' "$1" >>"$BOOT_CONFIG"
}

# free_pins PINS: also turns I²C on, for hand guards, unless PINS has 2 or 3. To raspi-config, 0 is on and 1 is off.
free_pins() {
    local pins=,$1, before
    before=$(boot_settings)
    if [[ $pins =~ ,[23], ]]; then
        raspi-config nonint do_i2c 1
    else
        raspi-config nonint do_i2c 0
    fi
    if [[ $pins =~ ,1[45], ]]; then
        raspi-config nonint do_serial_cons 1
        raspi-config nonint do_serial_hw 1
    fi
    if [[ $pins =~ ,([789]|1[01]), ]] && grep -qs '^dtparam=spi=on' "$BOOT_CONFIG"; then
        raspi-config nonint do_spi 1
    fi
    if [[ $pins =~ ,[01], ]]; then
        # The firmware looks on these for a HAT's EEPROM, and for the PoE HAT's fan.
        add_to_boot_config force_eeprom_read=0
        add_to_boot_config disable_poe_fan=1
    fi
    [[ $(boot_settings) == "$before" ]] || { sync && touch "$REBOOT_NEEDED"; }
}

say_if_reboot_is_needed() {
    [[ ! -e $REBOOT_NEEDED ]] || printf "\nThe pins are set up for this table from the next boot. Run 'sudo reboot'.\n"
}
