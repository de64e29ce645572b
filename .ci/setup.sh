# The launcher's knowledge of the machine: system packages, and where a JDK is or comes from.
# shellcheck shell=bash disable=SC2034

# Each is a Debian package and the program, or the file, by which it is recognised.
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
  libx11-xcb-dev:/usr/include/X11/Xlib-xcb.h
  mesa-vulkan-drivers:/usr/share/vulkan/implicit_layer.d/VkLayer_MESA_device_select.json
  mesa-utils:glxinfo
  libegl-dev:/usr/include/EGL/egl.h
  "libopengl-dev:/usr/lib/$HOSTTYPE-linux-gnu/libOpenGL.so"
  glmark2-x11:glmark2
  gfxreconstruct:gfxrecon-replay
  vkd3d-demos:vkd3d-gears
)
FETCH_NEEDS=(curl:curl ca-certificates:/etc/ssl/certs/ca-certificates.crt unzip:unzip zstd:zstd)

JDK_BUILD=openjdk-25.0.2-h1602c4f_26
JDK_URL=https://conda.anaconda.org/conda-forge/linux-64/$JDK_BUILD.conda
JDK_SHA256=703aa71462f1b7b8804e1ba6f2663073c47808c693e8a912eb0ce3191ebe90fb
JDK_CACHE=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/bromo

can_write() {
  mkdir -p "$1" 2>/dev/null && [[ -w $1 ]]
}

require() {
  local need missing=() as_root=()
  for need in "$@"; do
    [[ ${need#*:} == /* && -e ${need#*:} ]] || command -v "${need#*:}" >/dev/null || missing+=("${need%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo --non-interactive)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if "${apt[@]}" --version &>/dev/null; then
    say "installing ${missing[*]}"
    # One unreachable source fails the update, and the packages may well come from another.
    "${apt[@]}" update >&2 </dev/null || true
    if "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 </dev/null; then
      return
    fi
  fi
  fail "some packages are missing; install them with: sudo apt-get install ${missing[*]}"
}

# Exactly 25: the Vector API is still incubating, and changes between releases.
is_jdk() {
  [[ -x $1/bin/javac && -f $1/include/jni.h ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk() {
  local home javac
  javac=$(readlink -f "$(command -v javac)") || true
  for home in "${BROMO_JAVA_HOME-}" "${JAVA_HOME-}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${javac%/bin/javac}" "${HOME-}"/{.sdkman/candidates/java,.jdks}/* "$JDK_CACHE/$JDK_BUILD/lib/jvm"; do
    if is_jdk "$home"; then
      readlink -f "$home"
      return
    fi
  done
  return 1
}

# Runs in a subshell, which owns the lock and the trap.
fetch_jdk() (
  [[ $(uname -m) == x86_64 ]] || fail "no JDK 25 found; install one and set JAVA_HOME"
  require "${FETCH_NEEDS[@]}"
  can_write "$JDK_CACHE" || fail "no JDK 25 found, and $JDK_CACHE cannot hold one; set JAVA_HOME or XDG_CACHE_HOME"
  exec 9>"$JDK_CACHE/lock"
  flock 9
  if ! is_jdk "$JDK_CACHE/$JDK_BUILD/lib/jvm"; then
    say "no JDK 25 found; fetching $JDK_BUILD (120 MB) into $JDK_CACHE"
    partial=$JDK_CACHE/partial
    trap 'rm -rf "$partial"' EXIT
    rm -rf "$partial" "${JDK_CACHE:?}/$JDK_BUILD"
    mkdir -p "$partial/jdk"
    curl --fail --silent --show-error --location --retry 3 --output "$partial/archive" "$JDK_URL" ||
      fail "cannot fetch $JDK_URL; install a JDK 25 and set JAVA_HOME"
    [[ $(sha256sum <"$partial/archive") == "$JDK_SHA256  -" ]] || fail "$JDK_URL has the wrong checksum"
    unzip -p "$partial/archive" 'pkg-*' | tar --extract --zstd --no-same-owner --directory "$partial/jdk" ||
      fail "cannot unpack the JDK into $JDK_CACHE"
    mv "$partial/jdk" "$JDK_CACHE/$JDK_BUILD"
  fi
  readlink -f "$JDK_CACHE/$JDK_BUILD/lib/jvm"
)
