#!/bin/bash
# Install, upgrade or remove the Funfair service. `make install` and `make uninstall` run this.
#
#   CONFIG=balloon    the wiring for a first install: a name from config/, or a file
#   BOOT=yes          also write the boot settings that the wiring needs, with a backup
#   DESTDIR=DIR       put the files under DIR, and leave the running system alone
#   PYTHON=PATH       the interpreter to build on, instead of the system's
#   RGBMATRIX=PATH    a checkout or wheel of the matrix library, instead of downloading it
#   WHEEL=FILE        install this wheel, from which this script was unpacked, as an SD card does
#
# It ends with status 78 if the owner has a file to correct. `install.sh reinstate`, run from an
# installed release, makes that the current one again.
set -euo pipefail
umask 022

checkout=$(dirname "$(dirname "$(readlink -f "$0")")")
root=${DESTDIR:+$(realpath -m "$DESTDIR")}
root=${root%/}
python=${PYTHON:-/usr/bin/python3}
# The matrix library's CMake would obey these too, and leave pip an empty wheel.
unset DESTDIR MAKEFLAGS

home=$root/opt/funfair
config=$root/etc/funfair/funfair.toml
other_games=$root/etc/funfair/games.txt
sounds=$root/etc/funfair/sounds
games=$root/etc/funfair/games
prefix=$root/usr/local
# pip and the compiler work here, because /tmp may be in the RAM that the compiler needs.
scratch=$home/scratch
source=$scratch/source
package=${WHEEL:-$source}

# Each file that a release puts outside its own folder, and where under $prefix it goes.
declare -A system_files=(
    [funfair.sysusers]=lib/sysusers.d/funfair.conf
    [60-funfair.rules]=lib/udev/rules.d/60-funfair.rules
    [60-funfair-journal.conf]=lib/systemd/journald.conf.d/60-funfair.conf
    [completion.bash]=share/bash-completion/completions/funfair
    [completion.zsh]=share/zsh/site-functions/_funfair
    [completion.fish]=share/fish/vendor_completions.d/funfair.fish
)
for unit in "$checkout"/systemd/*.{service,socket,path,timer}; do
    system_files[${unit##*/}]=lib/systemd/system/${unit##*/}
done
# The units that an owner may enable beside the daemon.
clients=(funfair-panel.service funfair-mqtt.service)
# These do nothing unless the SD card has a folder for Funfair.
card_units=(funfair-card.service funfair-backup.timer)

step() { printf '\n==> %s\n' "$*"; }
fail() { printf 'funfair: %s\n' "$*" >&2; exit "${fail_status:-1}"; }
live() { [[ -z $root ]]; }

# `uname` would not do: a Pi 4 runs the 32-bit system on a 64-bit kernel.
require_64_bits() {
    [[ $(getconf LONG_BIT) == 64 ]] ||
        fail "this system is 32-bit, and some of Funfair's libraries exist only for 64-bit ones." \
            "Write Raspberry Pi OS Lite (64-bit) to the card; it runs on a Pi 3, 4, 5 or Zero 2."
}

require_a_system() {
    live || return 0
    ((EUID == 0)) || fail "this changes the system, so it needs root: sudo make $1"
    [[ -d /run/systemd/system ]] || fail "systemd is not running here; for an image, use DESTDIR="
}

# Two runs at once would each delete the release that the other is building.
lock() {
    mkdir -p "$home"
    exec {lock}<"$home"
    flock --nonblock "$lock" || fail "another install is running; wait for it to end"
}

# ---- Building a release, which changes nothing that the running one uses ----

chosen_config() {
    local name=${CONFIG:-starter} file names
    for file in "$name" "$checkout/config/${name%.toml}.toml"; do
        [[ -f $file ]] && realpath "$file" && return
    done
    names=$(basename -s .toml "$checkout"/config/*.toml | xargs)
    fail "CONFIG=$name is neither a file nor one of: $names"
}

apt_install() {
    live || return 0
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends \
        --no-upgrade --fix-broken -o DPkg::Lock::Timeout=300 "$@"
}

install_packages() {
    live || return 0
    step "Installing system packages"
    local packages
    mapfile -t packages < <(grep -v '^#' "$checkout/systemd/packages.txt")
    # apt refuses to work until an install that a power cut ended is finished.
    DEBIAN_FRONTEND=noninteractive dpkg --configure --pending || true
    apt-get update --quiet || echo "Going on with the package lists that apt already has."
    # Only Raspberry Pi OS packages lgpio. A pattern may match nothing, and pip then brings it.
    apt_install "${packages[@]}" '?exact-name(python3-lgpio)'
}

pip() { TMPDIR=$scratch "$release/bin/python" -m pip --disable-pip-version-check "$@"; }

# The matrix library must run with apt's Pillow, so pip may not replace that to suit the newest
# release of some other package.
pip_install() {
    "$release/bin/python" -P -c 'from importlib.metadata import distributions
if pillow := next(iter(distributions(name="pillow")), None):
    print(f"pillow=={pillow.version}")' >"$source/constraints.txt"
    pip install --progress-bar off --prefer-binary --constraint "$source/constraints.txt" "$@"
}

build_environment() {
    step "Building ${release#"$root"}"
    # pip builds inside the source tree, and would leave root's files in the owner's checkout.
    tar -C "$checkout" -c --exclude='./.*' --exclude=./build --exclude='*.egg-info' \
        --exclude=__pycache__ . | tar -C "$source" -x --no-same-owner --no-same-permissions
    "$python" -m venv --system-site-packages --without-pip "$release"
    pip_install "${package}[pi,mqtt]"
    if [[ -e $other_games ]]; then pip_install --requirement "$other_games"; fi

    cp -r "$source/systemd" "$release"
    if [[ -d $source/docs ]]; then cp -r "$source/docs" "$release"; fi
    for shell in bash zsh fish; do
        _FUNFAIR_COMPLETE=${shell}_source "$release/bin/funfair" >"$release/systemd/completion.$shell"
    done
}

# Reads `funfair check --json`. A matrix that takes no pin is a TV.
has_led_matrix() {
    "$python" -c 'import json, sys
rows = json.load(sys.stdin)["wiring"]
sys.exit(not any(row["device"] == "matrix" and row["header_pin"] for row in rows))'
}

# One compiler takes the build to 250 MB, and each further one adds up to 100 MB.
jobs_that_fit() {
    local free_mb jobs cores
    free_mb=$(free --mebi | awk 'NR == 2 { print $NF }')
    jobs=$((1 + (free_mb - 250) / 100))
    cores=$(nproc)
    echo $((jobs < 1 ? 1 : jobs > cores ? cores : jobs))
}

build_matrix_library() {
    step "Building the LED matrix library, which takes a few minutes"
    # It is compiled against the Imaging.h of apt's Pillow and then reads Pillow's memory, so it
    # must run with that very Pillow: not one from pip, and not as a wheel cached long ago.
    "$release/bin/python" -c 'import PIL, sys; sys.exit(PIL.__file__.startswith(sys.prefix))' ||
        fail "the matrix library needs apt's python3-pil, which is missing"
    apt_install git g++ make cmake python3-dev
    CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(jobs_that_fit)} \
        pip_install --no-cache-dir "${RGBMATRIX:-${package}[matrix]}"
    "$release/bin/python" -P -c 'from rgbmatrix import RGBMatrix' ||
        fail "the matrix library was built, but does not load"
}

# The owner's config is checked too: a release that refuses it must not replace one that runs it.
check_configs() {
    local file sandbox wiring matrix=no
    if live; then systemd-sysusers "$release/systemd/funfair.sysusers"; fi
    for file in "$@"; do
        step "Checking $file"
        # Checking it runs the owner's games, which must not run as root.
        sandbox=()
        if live && [[ $file == "$config" ]]; then sandbox=(bash "$release/systemd/sandboxed"); fi
        wiring=$("${sandbox[@]}" "$release/bin/funfair" check --config "$file" --json) ||
            fail_status=78 fail "correct that file, then install again"
        if has_led_matrix <<<"$wiring"; then matrix=yes; fi
    done
    if [[ $matrix == yes ]]; then build_matrix_library; fi
}

# A virtual environment's scripts name the folder that it was built in.
forget_destdir() {
    live && return
    local file text
    while read -r file; do
        text=$(<"$file")
        printf '%s\n' "${text//"$root"/}" >"$file"
    done < <(grep -rIlF -- "$root" "$release/bin" "$release/pyvenv.cfg")
}

# ---- Putting a release to work ----

place_config() {
    mkdir -p "$sounds" "$games"
    if [[ ! -e $config ]]; then
        install -D -m 644 "$1" "$config"
    elif [[ -n ${CONFIG:-} ]] && ! cmp -s "$1" "$config"; then
        install -m 644 "$1" "$config.new"
        notes+=("Your config is unchanged. To use $CONFIG instead:"
            "    sudo mv --backup=numbered ${config#"$root"}.new ${config#"$root"}"
            "    sudo systemctl restart funfair")
    fi
}

# Owners pull the plug, so a file is whole on the card before it takes its name, and a release
# before the link to it.
switch_to() {
    local name file
    for name in "${!system_files[@]}"; do
        file=$prefix/${system_files[$name]}
        if [[ -e $1/systemd/$name ]]; then install -D -m 644 "$1/systemd/$name" "$file~"; fi
    done
    if live; then sync; fi
    for name in "${!system_files[@]}"; do
        file=$prefix/${system_files[$name]}
        # An older release, which is being gone back to, lacks some.
        if [[ -e $1/systemd/$name ]]; then mv -f "$file~" "$file"; else rm -f "$file"; fi
    done
    ln -sfn "releases/${1##*/}" "$home/next"
    mv -T "$home/next" "$home/current"
    mkdir -p "$prefix/bin"
    ln -sfn /opt/funfair/current/bin/funfair "$prefix/bin/funfair"
    if live; then systemctl daemon-reload; fi
}

grant_access() {
    udevadm control --reload
    # The rules cover devices to come. To replay the events of those that are here would make
    # Raspberry Pi OS drop its /dev/gpiochip4 link, which other programs use.
    local group
    for group in gpio i2c spi; do
        find /dev -maxdepth 1 -type c -regex "/dev/$group\(chip\|-\|dev\)[0-9.]+" \
            -exec chgrp $group {} + -exec chmod 660 {} +
    done
    local owner=${SUDO_USER:-root}
    if [[ $owner != root && " $(id -nG "$owner") " != *" funfair "* ]]; then
        usermod --append --groups funfair "$owner"
        notes+=("$owner has joined the group funfair. Log in again to use funfair without sudo.")
    fi
}

# journald reads its settings only at its start, and moves to the card only when it is told to.
keep_the_log() {
    { systemctl restart systemd-journald.service && journalctl --flush; } ||
        notes+=("The log will be kept on the card from the next boot on.")
}

# Perhaps to rewire the pump, so only its owner may start it again.
stopped_by_owner() { [[ $(systemctl is-active funfair.service) == inactive ]]; }

start_service() {
    systemctl enable --quiet "${card_units[@]}"
    systemctl start funfair-backup.timer
    if [[ -z $previous ]]; then
        systemctl enable funfair.service
    elif stopped_by_owner; then
        notes+=("The service was stopped, and still is: sudo systemctl start funfair")
        return
    fi
    step "Starting the service"
    if ! systemctl restart funfair.service; then
        journalctl --unit funfair.service --lines 20 --no-pager >&2
        fail "the service did not start; the lines above say why"
    fi
    systemctl try-restart "${clients[@]}"
}

show_boot_settings() {
    step "Boot settings for this wiring"
    local apply=()
    if [[ ${BOOT:-no} == yes ]]; then apply=(--apply); fi
    "$prefix/bin/funfair" boot-settings --config "$config" "${apply[@]}" ||
        fail_status=78 fail "Funfair is installed, but its boot settings are not; the line above says why"
}

# Runs at every exit before the release has proved itself, Ctrl-C included.
back_out() {
    rm -rf "$scratch"
    if [[ $home/current -ef $release ]]; then
        # With nothing to go back to, a first install stays for its owner to look into.
        [[ -n $previous ]] || return 0
        switch_to "$previous"
        if live && ! stopped_by_owner; then systemctl restart funfair.service || true; fi
    fi
    rm -rf "$release"
    echo "The install failed.${previous:+ Funfair stays at ${previous##*/}.}" >&2
}

install_funfair() {
    local chosen configs=() notes=()
    require_64_bits
    require_a_system install
    [[ ${BOOT:-no} =~ ^(yes|no)$ ]] || fail "BOOT=$BOOT must be yes or no"
    chosen=$(chosen_config)
    if [[ -e $config ]]; then configs+=("$config"); fi
    if [[ ! -e $config || -n ${CONFIG:-} ]]; then configs+=("$chosen"); fi
    lock
    install_packages

    previous=$(readlink -e "$home/current" || true)
    version=$(sed -n 's/^VERSION = "\(.*\)"$/\1/p' "$checkout/daemon/__init__.py")
    mkdir -p "$home/releases"
    release=$(mktemp -d "$home/releases/$version-$(date +%Y%m%d)-XXXX")
    chmod 755 "$release"
    rm -rf "$scratch"
    mkdir -p "$source"
    trap back_out EXIT
    build_environment
    check_configs "${configs[@]}"
    forget_destdir

    step "Switching to ${release##*/}"
    place_config "$chosen"
    switch_to "$release"
    if live; then
        grant_access
        keep_the_log
        start_service
    fi
    trap - EXIT
    rm -rf "$scratch"
    find "$home/releases" -mindepth 1 -maxdepth 1 ! -name "${release##*/}" \
        ! -name "${previous##*/}" -exec rm -rf {} +

    if live; then sync; fi
    step "Funfair $version is installed"
    printf '%s\n' "${notes[@]}" "If anything does not work, run: funfair doctor"
    if live; then show_boot_settings; fi
}

reinstate_funfair() {
    lock
    switch_to "$checkout"
}

uninstall_funfair() {
    require_a_system uninstall
    lock
    if live && [[ -e $prefix/${system_files[funfair.service]} ]]; then
        local unit
        # One at a time, since an older release lacks some.
        for unit in funfair.service "${clients[@]}" "${card_units[@]}"; do
            if [[ -e $prefix/lib/systemd/system/$unit ]]; then systemctl disable --now "$unit"; fi
        done
        systemctl stop 'funfair-*'
        rm -rf /run/systemd/system/funfair.service.d /run/funfair-card
    fi
    rm -f "${system_files[@]/#/$prefix/}" "$prefix/bin/funfair"
    rm -rf "$home"
    if live; then
        systemctl daemon-reload
        udevadm control --reload
    fi
    echo "Funfair is removed. Its config (/etc/funfair), its scores (/var/lib/funfair),"
    echo "the user that owns them and the boot settings are kept."
}

case ${1:-} in
install | reinstate | uninstall) "$1_funfair" ;;
*) fail "usage: $0 install|uninstall" ;;
esac
