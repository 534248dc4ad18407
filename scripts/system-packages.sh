#!/bin/sh
# Installs the Debian packages named, or by default those that Qt and the text view need.
# Where it may not, it prints the command. Other systems are left alone.
set -eu
command -v dpkg-query >/dev/null 2>&1 || exit 0

[ $# -gt 0 ] || set -- libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 \
    libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-randr0 libxcb-render-util0 \
    libxcb-shape0 libxcb-xkb1 fonts-dejavu-core fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji

missing=
for package in "$@"; do
    # Newer releases add t64 to some names.
    dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=
elif sudo -n true 2>/dev/null; then
    as_root=sudo
else
    printf 'Some system packages are missing. Install them with:\n\n    sudo apt-get update && sudo apt-get install -y%s\n\n' "$missing" >&2
    # Without the fonts the window still opens.
    for package in $missing; do
        case $package in fonts-*) ;; *) exit 1 ;; esac
    done
    exit 0
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
