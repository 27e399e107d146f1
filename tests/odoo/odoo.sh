#!/usr/bin/env bash
# Real Odoo 19 Community for tests, from Debian's packages and PyPI only.
# Usage (as root): odoo.sh start|stop. with-odoo.sh wraps both round a command.
# Debian ships odoo-19 in sid only. It is pure Python, so it is unpacked (never installed)
# with a private apt state; the machine's apt sources and packages stay as they are.
set -euo pipefail
W=${ODOO_DIR:?set ODOO_DIR to an absolute folder that the postgres user can enter}
PG_PORT=${ODOO_PG_PORT:-15632}
HTTP_PORT=${ODOO_HTTP_PORT:-15669}
MODULES=account,purchase,stock,purchase_stock,rpc,api_doc,base_import,auth_totp
SITE=$W/root/usr/lib/python3/dist-packages
HERE=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$W"; cd "$W"

pgbin() { ls -d /usr/lib/postgresql/*/bin | sort -V | tail -1; }
pg() { runuser -u postgres -- "$(pgbin)/$1" "${@:2}"; }
sql() { psql -qAt -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$PG_PORT" -U odoo -d "$1" -c "$2"; }
timed() { local t=$SECONDS; "$@"; echo "TIME $1: $((SECONDS - t))s"; }

system_packages() {
  local need=()
  command -v curl >/dev/null || need+=(curl)
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || need+=(postgresql)
  dpkg -s libmagic1 >/dev/null 2>&1 || need+=(libmagic1)
  # The mirror is read from the machine's package lists, so they must exist.
  if ((${#need[@]})) || [ -z "$(mirror)" ]; then apt-get -o DPkg::Lock::Timeout=600 -qq update; fi
  if ((${#need[@]})); then
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 -qq install -y \
      --no-install-recommends --no-upgrade "${need[@]}"
  fi
}
mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p; }

unavailable() {
  cat >&2 <<BANNER

################################################################################
#  THE ODOO TESTS DID NOT RUN: odoo-19 could not be had from Debian unstable.  #
#  Nothing here has been checked against a real Odoo.                          #
################################################################################

BANNER
  exit 3
}

unpack_odoo() {
  [ -e root/.done ] && return
  local A=$W/apt
  mkdir -p "$A"/{lists/partial,cache/archives/partial,empty} debs root; : >"$A/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(mirror) sid main" >"$A/sources.list"
  cat >"$A/apt.conf" <<E
Dir::Etc::sourcelist "$A/sources.list"; Dir::Etc::sourceparts "$A/empty";
Dir::State::lists "$A/lists"; Dir::State::status "$A/status"; Dir::Cache "$A/cache";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
E
  apt-get -c "$A/apt.conf" -qq update || unavailable
  # Odoo's fonts and jQuery are relative symlinks into these packages.
  chown _apt debs
  (cd debs && apt-get -c "$A/apt.conf" -qq download odoo-19 libjs-jquery libjs-jquery-form \
    libjs-underscore fonts-font-awesome fonts-roboto-unhinted fonts-montserrat) || unavailable
  for d in debs/*.deb; do
    echo "unpacking ${d##*/}"
    # Translations are most of the size.
    dpkg-deb --fsys-tarfile "$d" | tar -x -C root --exclude='*.po'
  done
  rm -rf debs "$A"; touch root/.done
}

python_deps() {
  [ -e venv/.done ] && return
  python3 -m venv venv
  venv/bin/pip -q --disable-pip-version-check install --no-compile \
    aiohappyeyeballs==2.7.1 aiohttp==3.14.5 aiosignal==1.4.0 asn1crypto==1.5.1 attrs==26.2.0 babel==2.19.0 \
    beautifulsoup4==4.15.0 cbor2==6.4.0 certifi==2026.10.19.post1 cffi==2.1.1 chardet==5.2.0 \
    charset-normalizer==3.5.3 cryptography==42.0.8 docopt==0.6.2 docutils==0.23.2 et_xmlfile==2.0.0 \
    freezegun==1.5.5 frozenlist==1.8.0 geoip2==5.4.0 gevent==26.9.0 greenlet==3.5.6 idna==3.22 isodate==0.7.2 \
    Jinja2==3.1.6 libsass==0.23.0 lxml==5.4.0 lxml_html_clean==0.4.4 MarkupSafe==3.0.4 maxminddb==3.3.0 \
    multidict==7.3.0 num2words==0.5.14 ofxparse==0.21 openpyxl==3.1.5 passlib==1.10.0 pillow==13.0.0 \
    platformdirs==4.16.0 polib==1.2.0 propcache==0.5.4 psutil==7.2.2 \
    psycopg2-binary==2.9.13 pycparser==3.12 pyOpenSSL==24.1.0 pypdf==5.4.0 pyserial==3.5 \
    python-dateutil==4.0.0 python-magic==0.4.27 python-stdnum==2.2 pytz==2026.6 pyusb==1.3.1 qrcode==8.3.1 \
    reportlab==4.5.1 requests==2.34.2 requests-file==3.0.1 requests-toolbelt==1.0.0 rjsmin==1.3.0 six==1.17.0 \
    soupsieve==4.1.6 typing_extensions==4.16.0 tzdata==2026.6 urllib3==2.8.1 vobject==0.9.15 Werkzeug==3.0.1 \
    xlrd==2.0.2 xlsxwriter==3.3.8 xlwt==1.3.0 yarl==1.25.1 zeep==5.0.0 zope.event==6.2 zope.interface==8.7
  touch venv/.done
}

configure() {
  cat >odoo.conf <<E
[options]
http_interface = 127.0.0.1
http_port = $HTTP_PORT
db_host = 127.0.0.1
db_port = $PG_PORT
db_user = odoo
data_dir = $W/data
list_db = False
workers = 0
max_cron_threads = 0
publisher_warranty_url =
smtp_server = smtp.invalid
E
  cat >odoo-bin <<E
import sys
def only_our_ports(event, args):  # refuses before any packet or DNS look-up leaves
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", None):
        target = args[:2]
    elif event == "socket.connect" and args[1] != ("127.0.0.1", $HTTP_PORT):
        target = args[1]
    else:
        return
    print("OUTBOUND REFUSED", target, file=sys.stderr)
    raise OSError("outbound connections are off in the test Odoo")
sys.addaudithook(only_our_ports)
sys.path.insert(0, "$SITE")
import odoo.cli
odoo.cli.main()
E
}

start_pg() {
  if [ ! -e pg/PG_VERSION ]; then
    install -d -o postgres pg
    pg initdb -D "$W/pg" -U odoo -A trust -E UTF8 --locale=C.UTF-8 --no-sync >/dev/null
  fi
  pg pg_ctl -D "$W/pg" status >/dev/null || pg pg_ctl -D "$W/pg" -l "$W/pg/log" -w -s start -o \
    "-p $PG_PORT -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c synchronous_commit=off -c full_page_writes=off -c jit=off"
}

init_template() {
  [ -e template.done ] && return
  sql postgres 'DROP DATABASE IF EXISTS tpl'
  # --skip-auto-install keeps out iap, partner_autocomplete, sms, snailmail, gmail, outlook, unsplash.
  venv/bin/python odoo-bin -c odoo.conf -d tpl -i "$MODULES" --skip-auto-install \
    --stop-after-init --no-http >init.log 2>&1 || { tail -30 init.log; return 1; }
  sql tpl "UPDATE ir_cron SET active = false"
  touch template.done
}

seed_template() {  # The books that each test gets a copy of. Made again when seed.py changes.
  cmp -s "$HERE/seed.py" seed.done && return
  sql postgres 'DROP DATABASE IF EXISTS seeded WITH (FORCE)'
  sql postgres 'CREATE DATABASE seeded TEMPLATE tpl STRATEGY FILE_COPY'
  rm -rf data/filestore/seeded; cp -al data/filestore/tpl data/filestore/seeded
  venv/bin/python odoo-bin shell -c odoo.conf -d seeded --no-http <"$HERE/seed.py" >seed.log 2>&1 ||
    { tail -30 seed.log; return 1; }
  cp "$HERE/seed.py" seed.done
}

start_odoo() {
  [ -e odoo.pid ] && kill -0 "$(cat odoo.pid)" 2>/dev/null && return
  venv/bin/python odoo-bin -c odoo.conf --db-filter '^test_' </dev/null >>odoo.log 2>&1 &
  echo $! >odoo.pid
  for _ in $(seq 240); do
    curl -sf --noproxy '*' -o /dev/null "http://127.0.0.1:$HTTP_PORT/web/health" && return
    sleep 0.5
  done
  tail -30 odoo.log; return 1
}

stop() {
  if [ -e odoo.pid ]; then
    local p; p=$(cat odoo.pid)
    if [ "$(readlink "/proc/$p/cwd" 2>/dev/null)" = "$W" ]; then kill "$p"; timeout 20 tail --pid="$p" -f /dev/null || kill -9 "$p"; fi
    rm odoo.pid
  fi
  if [ -e pg/postmaster.pid ]; then pg pg_ctl -D "$W/pg" -m fast -w -s stop; fi
}

case ${1:-} in
  start)
    timed system_packages; timed unpack_odoo; timed python_deps; configure
    start_pg; timed init_template; timed seed_template; timed start_odoo ;;
  stop) stop ;;
  *) echo "usage: $0 start|stop" >&2; exit 2 ;;
esac
