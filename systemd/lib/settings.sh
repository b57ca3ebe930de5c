# shellcheck shell=bash
# The services' environment files. The installer sets a few names in them, and keeps every other line.

begin_settings() {
    [[ -e $SETTINGS/$1.env ]] ||
        echo "# Each flag of 'battlekeep $1' can be set here: --some-flag is BATTLEKEEP_SOME_FLAG." |
        write_settings "$SETTINGS/$1.env"
}

# set_setting FILE NAME VALUE: an empty value removes the name. Only builtins see the value, so `ps` never does.
set_setting() {
    {
        sed -e "/^$2=/d" -e "\$a\\" "$1"
        [[ -z $3 ]] || printf '%s=%s\n' "$2" "$3"
    } | write_settings "$1"
}

write_settings() {
    (umask 077 && cat >"$1.new")
    chown "$SERVICE_USER:" "$1.new"
    sync "$1.new"
    mv "$1.new" "$1"
}
