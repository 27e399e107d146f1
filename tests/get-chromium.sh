#!/bin/sh
# Puts a `chromium` command in the given folder, and in its lib/ the libraries that this machine
# lacks for Chromium and Playwright. It needs no root.
set -eu
folder=$1
echo "Fetching Chromium into $folder (first run only)"

if ! grep -qsx ID=debian /etc/os-release; then
    .venv/bin/playwright install --no-shell chromium
    mkdir -p "$folder"
    browser=$(.venv/bin/python -c '
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)')
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$browser" >"$folder/chromium"
    chmod +x "$folder/chromium"
    exit
fi

# Debian's own packages, unpacked and not installed.
mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial"
apt() {
    apt-get -qq -o Dir::State::Lists="$folder/apt/lists" -o Dir::Cache="$folder/apt" \
        -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update
apt install --download-only --reinstall --no-install-recommends \
    chromium chromium-common libatomic1 fonts-liberation
for package in "$folder"/apt/archives/*.deb; do
    dpkg --extract "$package" "$folder/root"
done
rm -r "$folder/apt"
mkdir -p "$folder/lib"
find "$folder/root" -path '*-linux-*' -name '*.so*' -exec ln -sft "$folder/lib" {} +

cat >"$folder/fonts.conf" <<XML
<fontconfig><dir prefix="relative">root/usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>
XML
cat >"$folder/chromium" <<'SCRIPT'
#!/bin/sh
here=$(dirname "$0")
FONTCONFIG_FILE="$here/fonts.conf" exec "$here/root/usr/lib/chromium/chromium" "$@"
SCRIPT
chmod +x "$folder/chromium"
