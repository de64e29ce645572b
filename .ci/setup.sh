# This file installs the system packages that the launcher needs, and finds or fetches a JDK.
# shellcheck shell=bash disable=SC2034

# Each entry is a Debian package and the program, or the file, by which it is recognised.
BUILD_NEEDS=(
  maven:mvn
  gcc:gcc
  libc6-dev:/usr/include/pthread.h
  libvulkan-dev:/usr/include/vulkan/vulkan.h
  libxcb1-dev:/usr/include/xcb/xcb.h
)
TEST_NEEDS=(
  shellcheck:shellcheck
  glslang-tools:glslangValidator
  spirv-tools:spirv-as
  vulkan-tools:vulkaninfo
  vulkan-validationlayers:/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
  mesa-vulkan-drivers:/usr/share/doc/mesa-vulkan-drivers/copyright
  xvfb:Xvfb
  xauth:xauth
  weston:weston
  libx11-xcb-dev:/usr/include/X11/Xlib-xcb.h
  mesa-vulkan-drivers:/usr/share/vulkan/implicit_layer.d/VkLayer_MESA_device_select.json
  mesa-utils:glxinfo
  libegl-dev:/usr/include/EGL/egl.h
  "libopengl-dev:/usr/lib/$HOSTTYPE-linux-gnu/libOpenGL.so"
  glmark2-x11:glmark2
  gfxreconstruct:gfxrecon-replay
  vkd3d-demos:vkd3d-gears
  gdb:gdb
  valgrind:valgrind
)
FETCH_NEEDS=(curl:curl ca-certificates:/etc/ssl/certs/ca-certificates.crt)

JDK_PACKAGE=openjdk-25-jdk-headless
TEMURIN_RELEASE=25.0.3+9
TEMURIN_SHA256_X64=69264a7a211bf5029830d07bc3370f879769d62ebc5b5488e90c9343a2da0e1f
TEMURIN_SHA256_AARCH64=3e4287cb98870ba824ed698854bdc27cff984254caf66dd12cc291e7bfdde26b
JDK_CACHE=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/bromo

can_write() {
  mkdir -p "$1" 2>/dev/null && [[ -w $1 ]]
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo --non-interactive)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2 </dev/null
}

# Fails silently where apt-get cannot be used.
apt_update() {
  apt_get --version &>/dev/null || return 1
  # One unreachable source fails the update, and the packages may well come from another.
  apt_get update || true
}

apt_install() {
  say "installing $*"
  apt_get install --yes --no-install-recommends "$@"
}

require() {
  local need missing=()
  for need in "$@"; do
    [[ ${need#*:} == /* && -e ${need#*:} ]] || command -v "${need#*:}" >/dev/null || missing+=("${need%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! { apt_update && apt_install "${missing[@]}"; }; then
    fail "some packages are missing; install them with: sudo apt-get install ${missing[*]}"
  fi
}

# The version must be exactly 25, because the Vector API is still incubating and changes between releases.
is_jdk() {
  [[ -x $1/bin/javac && -f $1/include/jni.h ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

# The last pattern finds the JDK that the launcher of an earlier release has cached.
find_jdk() {
  local home javac
  javac=$(readlink -f "$(command -v javac)") || true
  for home in "${BROMO_JAVA_HOME-}" "${JAVA_HOME-}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${javac%/bin/javac}" "${HOME-}"/{.sdkman/candidates/java,.jdks}/* \
    "$JDK_CACHE/jdk" "$JDK_CACHE"/openjdk-25*/lib/jvm; do
    if is_jdk "$home"; then
      readlink -f "$home"
      return
    fi
  done
  return 1
}

jdk_from_apt() {
  apt_update && apt_get install --simulate "$JDK_PACKAGE" &>/dev/null && apt_install "$JDK_PACKAGE"
}

# The argument is micromamba or conda. The link comes last, so that an interrupted installation is not taken for a JDK.
jdk_from_conda() {
  command -v "$1" >/dev/null || return 1
  say "installing conda-forge's openjdk 25 with $1 into $JDK_CACHE"
  rm -rf "$JDK_CACHE/conda"
  "$1" create --quiet --yes --prefix "$JDK_CACHE/conda" --override-channels --channel conda-forge openjdk=25 \
    >&2 </dev/null 9>&- && is_jdk "$JDK_CACHE/conda/lib/jvm" && ln -s conda/lib/jvm "$JDK_CACHE/jdk"
}

# Downloads Temurin's pinned release. It runs in a subshell, which owns the trap.
jdk_from_temurin() (
  case $(uname -m) in
    x86_64) cpu=x64 sum=$TEMURIN_SHA256_X64 ;;
    aarch64) cpu=aarch64 sum=$TEMURIN_SHA256_AARCH64 ;;
    *) fail "no JDK 25 found; install one and set JAVA_HOME" ;;
  esac
  url=https://github.com/adoptium/temurin25-binaries/releases/download/jdk-${TEMURIN_RELEASE/+/%2B}
  url+=/OpenJDK25U-jdk_${cpu}_linux_hotspot_${TEMURIN_RELEASE/+/_}.tar.gz
  require "${FETCH_NEEDS[@]}"
  say "fetching Temurin $TEMURIN_RELEASE into $JDK_CACHE"
  partial=$JDK_CACHE/partial
  trap 'rm -rf "$partial"' EXIT
  rm -rf "$partial"
  mkdir -p "$partial/jdk"
  curl --fail --silent --show-error --location --retry 3 --output "$partial/archive" "$url" ||
    fail "cannot fetch $url; install a JDK 25 and set JAVA_HOME"
  [[ $(sha256sum <"$partial/archive") == "$sum  -" ]] || fail "$url has the wrong checksum"
  tar --extract --gzip --no-same-owner --strip-components=1 --file "$partial/archive" --directory "$partial/jdk" ||
    fail "cannot unpack the JDK into $JDK_CACHE"
  mv "$partial/jdk" "$JDK_CACHE/jdk"
)

# Installs a JDK by the first route that works, and prints its folder. Runs in a subshell, which owns the lock.
fetch_jdk() (
  jdk_from_apt && find_jdk && exit
  can_write "$JDK_CACHE" || fail "no JDK 25 found, and $JDK_CACHE cannot hold one; set JAVA_HOME or XDG_CACHE_HOME"
  exec 9>"$JDK_CACHE/lock"
  flock 9
  if ! is_jdk "$JDK_CACHE/jdk"; then
    rm -rf "$JDK_CACHE/jdk"
    jdk_from_conda micromamba || jdk_from_conda conda || jdk_from_temurin || exit
  fi
  readlink -f "$JDK_CACHE/jdk"
)
