# shellcheck shell=bash disable=SC2034,SC2154
# What ./run and .ci/run share. They set `root`, and read the lists of packages.

build_packages=(g++ make cmake ninja-build pkg-config verilator libsystemc-dev libboost1.81-dev
  libboost-json1.81-dev libcereal-dev libcli11-dev libfmt-dev libyaml-cpp-dev zlib1g-dev libjs-chart.js
  libcsv-dev liblemon-dev libprotobuf-dev protobuf-compiler libre2-dev)
synthesis_packages=(opensta qflow-tech-osu018)
mpi_packages=(libboost-mpi1.81-dev openmpi-bin)
test_packages=(libgtest-dev libgmock-dev graphviz chromium libunicorn-dev gcc-riscv64-unknown-elf
  dpkg-dev file procps python3-jsonschema
  "${synthesis_packages[@]}" "${mpi_packages[@]}")

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]] ||
    { [[ $1 == libboost* ]] && grep -qsE 'BOOST_VERSION 1(08[1-9]|09|[1-9])' /usr/include/boost/version.hpp &&
      compgen -G "/usr/lib/*/libboost_$([[ $1 == *mpi* ]] && echo mpi || echo json).so" >/dev/null; }
}

# Without apt, the most that can be told is whether a package's program or header is in sight.
seems_present() {
  local header
  case $1 in
    ninja-build) command -v ninja >/dev/null; return ;;
    graphviz) command -v dot >/dev/null; return ;;
    opensta) command -v "${WEFT_STA:-sta}" >/dev/null; return ;;
    openmpi-bin) command -v mpirun >/dev/null; return ;;
    gcc-riscv64-unknown-elf) command -v riscv64-unknown-elf-gcc >/dev/null; return ;;
    # The commands that need these say so.
    libjs-chart.js | dpkg-dev | procps | python3-jsonschema | libclang-rt* | qflow-tech-osu018 | libprotobuf-dev | protobuf-compiler) return 0 ;;
    libboost-mpi*) header=boost/mpi/config.hpp ;;
    libsystemc-dev) pkg-config --exists systemc 2>/dev/null; return ;;
    libboost*) header=boost/json.hpp ;;
    libcereal-dev) header=cereal/cereal.hpp ;;
    libcli11-dev) header=CLI/CLI.hpp ;;
    libfmt-dev) header=fmt/format.h ;;
    libre2-dev) header=re2/re2.h ;;
    libcsv-dev) header=csv.h ;;
    liblemon-dev) header=lemon/matching.h ;;
    libyaml-cpp-dev) header=yaml-cpp/yaml.h ;;
    libunicorn-dev) header=unicorn/unicorn.h ;;
    zlib1g-dev) header=zlib.h ;;
    libgtest-dev) header=gtest/gtest.h ;;
    libgmock-dev) header=gmock/gmock.h ;;
    *) command -v "$1" >/dev/null; return ;;
  esac
  "${CXX:-c++}" -std=c++20 -E -x c++ - <<<"#if !__has_include(<$header>)
#error
#endif" &>/dev/null
}

require_packages() {
  local package missing=() has=is_installed as_root=()
  command -v apt-get >/dev/null || has=seems_present
  for package in "$@"; do
    "$has" "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if [[ $has == seems_present ]]; then
    echo "This system has no apt. Install what Debian calls: ${missing[*]}"
    exit 1
  fi
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  # Later releases have a newer Boost, under the plain names.
  apt-cache show libboost1.81-dev &>/dev/null || missing=("${missing[@]/1.81/}")
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Debian's Yosys cannot read SystemVerilog; conda-forge's has read_slang.
provide_yosys() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/weft/yosys installer
  for WEFT_YOSYS in "${WEFT_YOSYS:-yosys}" "$home/bin/yosys"; do
    export WEFT_YOSYS
    if "$WEFT_YOSYS" -p 'help read_slang' 2>/dev/null | grep -- --top >/dev/null; then return 0; fi
  done
  if installer=$(command -v micromamba || command -v conda); then
    echo "Installing Yosys from conda-forge into $home"
    "$installer" create --yes --quiet --prefix "$home" --override-channels -c conda-forge 'yosys>=0.69' ||
      echo "Yosys could not be installed."
  fi
}

# Quiet unless it has work to do.
build() {
  local options=()
  # Without these, ccache passes over a source that has a precompiled header.
  local -x CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=true
  [[ ${CI:-} == true ]] && options+=(-DWEFT_WARNINGS_AS_ERRORS=ON)
  if [[ ! -f $root/build/CMakeCache.txt ]]; then
    options+=(-G Ninja)
    command -v ccache >/dev/null && options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  # Configuring again finds GoogleTest or MPI, if it has just been installed.
  if [[ ! -f $root/build/CMakeFiles/cmake.verify_globs || ${#options[@]} -gt 0 || $# -gt 1 ]]; then
    cmake -S "$root" -B "$root/build" --log-level=WARNING "${options[@]}" >/dev/null
  fi
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" |
    { grep --line-buffered -v -e 'no work to do' -e 'Re-checking globbed' || true; }
}
