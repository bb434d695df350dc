# shellcheck shell=bash
# Installing system packages, for dev and .ci/run.

describe_needs() {
    cat >&2 <<'TEXT'
tileplan needs: a C++20 compiler (GCC 12 or newer), CMake 3.25, Qt 6.4 (Widgets, Charts, Svg, DBus, Test and the
Linguist tools), the development files of Python 3.11 or newer, fmt 9, CLI11, nlohmann_json 3.11 and utfcpp; and, to
read Ascend C, those of Clang 19.
  Fedora: dnf install gcc-c++ cmake ninja-build python3-devel fmt-devel cli11-devel json-devel utf8cpp-devel \
              qt6-qtbase-devel qt6-qtcharts-devel qt6-qtsvg-devel qt6-qttools-devel qt6-qtwayland
  Arch:   pacman -S gcc cmake ninja python fmt cli11 nlohmann-json utf8cpp qt6-base qt6-charts qt6-svg qt6-tools
If your system's packages are older, as on Ubuntu 22.04 and openEuler, or you are not root: put micromamba or conda on
PATH, and run this command again. It then builds with conda-forge's libraries.
TEXT
}

# Installs those of the given Debian packages that are not installed, and fails if it cannot. On other systems it
# installs nothing, and the build says what it lacks.
install_missing() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        return
    fi

    # A name counts as installed if another package provides it, as happens where a distribution has merged two.
    local installed package missing=() as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package},${Provides}\n' |
        sed -n 's/^installed //p' | tr ',' '\n' | sed 's/^ *//; s/ .*//')
    for package in "$@"; do
        grep -qxF -- "$package" <<<"$installed" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0

    if [[ $EUID -ne 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "Some packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable third-party source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >&2; then
        echo "The packages could not be installed. These names are those of Debian 12 and Ubuntu 24.04." >&2
        return 1
    fi
}
