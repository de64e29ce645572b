# "bromo test --clients": installs other people's programs, and runs the tests that use them.
# shellcheck shell=bash disable=SC2154

CLIENT_NEEDS=(chromium:chromium ffmpeg:ffmpeg nodejs:node npm:npm)
WGPU_VERSION=0.31.0
NUMPY_VERSION=2.5.5
FFMPEG_VERSION=9.0.2

install_wgpu() {
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
      python=3.14 "wgpu-py=$WGPU_VERSION" "numpy=$NUMPY_VERSION"
  else
    require python3-venv:/usr/share/doc/python3-venv
    python3 -m venv "$1" && "$1/bin/pip" install --quiet "wgpu==$WGPU_VERSION" 'numpy==2.*'
  fi
}

# Debian's FFmpeg is too old for the Vulkan codecs and for libplacebo's 10-bit formats.
install_ffmpeg() {
  if ! command -v micromamba >/dev/null; then
    echo "bromo: skipping the tests of FFmpeg $FFMPEG_VERSION, which needs micromamba on the path"
  elif [[ ! -e $1/ffmpeg-$FFMPEG_VERSION ]]; then
    rm -rf "$1"
    micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "ffmpeg=$FFMPEG_VERSION=gpl*" &&
      touch "$1/ffmpeg-$FFMPEG_VERSION"
  fi
}

test_clients() {
  require "${BUILD_NEEDS[@]}" "${TEST_NEEDS[@]}" "${CLIENT_NEEDS[@]}"
  build
  local folder=$built/clients
  cp --recursive --no-target-directory "$root/icd-bridge/src/test/clients" "$folder"
  (cd "$folder/dawn" && npm ci --ignore-scripts --no-audit --no-fund) >&2 || fail "cannot install Dawn from npm"
  if [[ ! -e $folder/python/wgpu-$WGPU_VERSION ]]; then
    rm -rf "$folder/python"
    install_wgpu "$folder/python" >&2 || fail "cannot install wgpu-py"
    touch "$folder/python/wgpu-$WGPU_VERSION"
  fi
  install_ffmpeg "$folder/ffmpeg" >&2 || fail "cannot install FFmpeg from conda-forge"
  maven --quiet --file "$folder/lwjgl/pom.xml" -DskipTests test || fail "cannot build the LWJGL client"
  maven --projects icd-bridge --also-make -Dtest='*ClientTest,*ClientIT' -Dsurefire.failIfNoSpecifiedTests=false verify
}
