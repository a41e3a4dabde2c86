# Sourced by the other scripts: makes .venv, and installs what Qt needs from the system.
# Messages go to standard error, so that a command's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${STABLEFACE_VENV:-$root/.venv}
bin=$venv/bin
case "$OSTYPE" in msys* | cygwin*) bin=$venv/Scripts ;; esac

# Installs Debian packages where that is allowed, and otherwise says how.
install_system() {
    [ $# -gt 0 ] || return 0
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo -n)
    local apt=(${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if "${apt[@]}" --version >/dev/null 2>&1; then
        echo "Installing $*" >&2
        "${apt[@]}" update >/dev/null || true
        "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null && return
    fi
    echo "Some system packages are missing. To install them: sudo apt-get install $*" >&2
}

# As requires-python in pyproject.toml has it.
is_supported() {
    "$1" -c 'import sys; sys.exit(sys.version_info[:2] != (3, 14))' 2>/dev/null
}

find_python() {
    local candidates=(python3.14 python3 python)
    [ -z "${STABLEFACE_PYTHON:-}" ] || candidates=("$STABLEFACE_PYTHON")
    for python in "${candidates[@]}"; do
        is_supported "$python" && return
    done
    echo "Stableface needs Python 3.14, and didn't find it among: ${candidates[*]}." \
        "Install Python 3.14, or point STABLEFACE_PYTHON at it." >&2
    exit 1
}

# set_up run|dev
set_up() {
    local stamp=$venv/installed-$1 extras=
    [ "$1" = dev ] && extras='[dev]'
    if ! is_supported "$bin/python" || ! ls "$bin"/pip* >/dev/null 2>&1; then
        find_python
        "$python" -c 'import ensurepip' 2>/dev/null || install_system python3-venv
        if [ -n "$(ls -A "$venv" 2>/dev/null)" ] && [ ! -f "$venv/pyvenv.cfg" ]; then
            echo "$venv is no virtual environment. Move it, or choose another STABLEFACE_VENV." >&2
            exit 1
        fi
        "$python" -m venv --clear "$venv" >&2
    fi
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing Stableface into ${venv#"$root"/}. The first time takes a few minutes." >&2
        "$bin/python" -m pip install --quiet --editable "$root$extras" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
    if [ "$(uname)" = Linux ]; then
        local missing
        missing=$("$bin/python" -m stableface.app.gui.system)
        [ -n "$(ls -A /usr/share/fonts 2>/dev/null)" ] || missing+=" fonts-dejavu-core"
        if [ "$1" = dev ]; then
            command -v dbus-daemon >/dev/null || missing+=" dbus"
            command -v Xvfb >/dev/null || missing+=" xvfb"
            command -v mosquitto_passwd >/dev/null || missing+=" mosquitto"
            /usr/bin/python3 -c 'import gi; gi.require_version("GstRtspServer", "1.0")' 2>/dev/null ||
                missing+=" python3-gi gir1.2-gst-rtsp-server-1.0 gstreamer1.0-plugins-good"
            for program in xdotool ffmpeg git; do
                command -v $program >/dev/null || missing+=" $program"
            done
        fi
        install_system $missing
    fi
}
