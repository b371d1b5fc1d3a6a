# What the scripts share. Source it; it runs nothing.
# shellcheck shell=bash disable=SC2034

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/build/venv

# ccache is among these because adding it later would change every compile command.
BUILD_PACKAGES=(g++ cmake ninja-build ccache protobuf-compiler libprotobuf-dev libprotozero-dev
  libleveldb-dev libisal-dev libsnappy-dev zlib1g-dev libtbb-dev libfmt-dev libcli11-dev libre2-dev
  libutf8proc-dev rapidjson-dev libflatbuffers-dev libarchive-dev libbrotli-dev libzstd-dev
  libfarmhash-dev libhighwayhash-dev pkgconf)
TEST_PACKAGES=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev python3-dev
  python3-venv graphviz time git ca-certificates groff-base)
EXTENDED_PACKAGES=(default-jdk-headless maven chromium firefox-esr golang-go nodejs npm)
SANITIZER_PACKAGES=(clang libclang-rt-dev)
LINT_PACKAGES=(clang-format clang-tidy shellcheck nodejs npm)

say() { echo "==> $*" >&2; }

# A toolchain that is already on PATH, from wherever, stands in for its package.
has_package() {
  case $1 in
    golang-go) command -v go >/dev/null && return ;;
    nodejs) command -v node >/dev/null && return ;;
    default-jdk-headless) command -v javac >/dev/null && return ;;
    npm) command -v npm >/dev/null && return ;;
  esac
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt. If the next step fails, install what Debian calls:"
    echo "    $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do has_package "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "As root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# Brings build/venv up to date with each requirements file.
install_requirements() {
  [[ -x $VENV/bin/pip ]] || python3 -m venv "$VENV"
  local file
  for file in "$@"; do
    cmp -s "$file" "$VENV/${file##*/}" && continue
    say "Installing the Python packages of $file"
    local alone=()
    [[ $file == *-alone.txt ]] && alone=(--no-deps)
    quietly "$VENV/bin/pip" install "${alone[@]}" -r "$file"
    cp "$file" "$VENV/${file##*/}"
  done
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    echo "$output" >&2
    return 2
  }
}

configure() { quietly cmake -S "$ROOT" --preset "$@" ${CI:+-DTFDIG_WERROR=ON}; }

configure_everything() {
  configure release -DTFDIG_TESTS=ON -DTFDIG_PYTHON=ON -DPython_EXECUTABLE="$VENV/bin/python"
}

# Standard input and output are left for the command that is being built.
build() { cmake --build "$ROOT/build/$1" --parallel "$(nproc)" "${@:2}" >&2 </dev/null; }
