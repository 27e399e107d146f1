#!/bin/sh
# Runs a command while a real Odoo is up on loopback. The first run installs it, as root, on Debian.
set -eu
export ODOO_DIR="${ODOO_DIR:-/var/tmp/ledgerlane-odoo}"
export ODOO_PG_PORT="${ODOO_PG_PORT:-15632}" ODOO_HTTP_PORT="${ODOO_HTTP_PORT:-15669}"
[ "$(id -u)" = 0 ] && sudo= || sudo="sudo --preserve-env=ODOO_DIR,ODOO_PG_PORT,ODOO_HTTP_PORT"
odoo="$(dirname "$0")/odoo.sh"

trap '$sudo "$odoo" stop' EXIT
trap 'exit 130' INT TERM
$sudo "$odoo" start
"$@"
