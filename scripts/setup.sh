# Sourced by the other scripts: makes .venv, and installs what Qt needs from the system.
# Messages go to standard error, so that a command's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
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

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "Stableface needs Python 3.11 or newer. Install it and try again." >&2
    exit 1
}

# set_up run|dev
set_up() {
    local stamp=$venv/installed-$1 extras=
    [ "$1" = dev ] && extras='[dev]'
    if ! "$bin/python" -c '' 2>/dev/null || ! ls "$bin"/pip* >/dev/null 2>&1; then
        find_python
        "$python" -c 'import ensurepip' 2>/dev/null || install_system python3-venv
        "$python" -m venv --clear "$venv" >&2
    fi
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing Stableface into .venv. The first time takes a few minutes." >&2
        "$bin/python" -m pip install --quiet --editable "$root$extras" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
    if [ "$(uname)" = Linux ]; then
        local missing
        missing=$("$bin/python" -m app.gui.system)
        [ -n "$(ls -A /usr/share/fonts 2>/dev/null)" ] || missing+=" fonts-dejavu-core"
        if [ "$1" = dev ]; then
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
