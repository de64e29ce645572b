# "./bromo package": lays out an installed Bromo, and packs it. docs/install.md describes the result.
# shellcheck shell=bash disable=SC2154

APACHE_LICENCE=/usr/share/common-licenses/Apache-2.0
# Beside the modules that Bromo's own classes name, the runtime gets one that LWJGL needs and the flight recorder.
MORE_MODULES=jdk.unsupported,jdk.jfr
# The libraries for sound, fonts and windows come with ImageIO's module, and would need libraries of the system.
UNUSED_LIBRARIES='regex:.*/lib(awt_xawt|jawt|splashscreen|jsound|fontmanager|freetype)[.]so'

jdk_tool() {
  LC_ALL=C.UTF-8 "$jdk/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData "${@:2}"
}

# Copies the tools and their libraries into the folder that the argument names.
pack_tools() {
  local element elements count=0
  mkdir "$1"
  cp "$jvm_options" "$player" "$1"
  IFS=: read -r -a elements <<<"$class_path"
  for element in "${elements[@]}"; do
    if [[ -d $element ]]; then
      jdk_tool jar --create --no-compress --file "$1/bromo-$((++count)).jar" -C "$element" .
    elif [[ $element == "$root"/*/target/* ]]; then
      cp "$element" "$1/bromo-$((++count)).jar"
    elif [[ ${element##*/} == *-natives-* ]]; then
      jdk_tool jar --extract --file "$element" --dir "$1" linux
    elif [[ ${element##*/} == lwjgl-vulkan-* ]]; then
      # Its thousands of like classes take half the room when they are compressed as one.
      jdk_tool jar --extract --file "$element" --dir "$1/unpacked" org
      jdk_tool jar --create --no-compress --file "$1/${element##*/}" -C "$1/unpacked" .
      rm -r "$1/unpacked"
    else
      cp "$element" "$1"
    fi
  done
}

# Links a Java runtime into the folder of the driver and the tools, which the argument names.
pack_runtime() {
  local modules foreign
  modules=$(jdk_tool jdeps --print-module-deps --ignore-missing-deps --no-recursive "$1"/{,tools/}bromo-*.jar)
  jdk_tool jlink --add-modules "$modules,$MORE_MODULES" --no-header-files --no-man-pages \
    --strip-java-debug-attributes --exclude-files "$UNUSED_LIBRARIES" --output "$1/runtime"
  # The tools start on the JDK's own class archive. jlink would make one for each mode of the JVM.
  "$1/runtime/bin/java" -XX:-UsePerfData -Xshare:dump >/dev/null
  foreign=$(find "$1/runtime" -name '*.so' -exec objdump --private-headers {} + |
    awk '$1 == "NEEDED" && $2 !~ /^(ld-|lib(c|m|dl|rt|pthread)\.so\.)/ && $2 ~ /\.so\./ { print $2 }' | sort -u | xargs)
  [[ -z $foreign ]] ||
    say "the runtime from $jdk also needs $foreign; with BROMO_JAVA_HOME set to a Temurin JDK it needs only glibc"
}

# An AOT cache fits only the runtime that made it, so the checkout's is of no use.
train() {
  local generator=$root/icd-bridge/src/generator
  LC_ALL=C.UTF-8 "$jdk/bin/java" "@$jvm_options" "@$generator/java.options" -cp "$class_path" \
    "$generator/java/org/bromo/generator/Train.java" "$root/icd-bridge" "$1"
  [[ -n $(find "$1" -name 'bromo-*.aot') ]] || fail "the driver does not run on the archive's runtime"
}

pack_licences() {
  mkdir "$1/licences"
  cp "$root/launcher/NOTICES.md" "$APACHE_LICENCE" "$1/licences"
  ln -s ../lib/runtime/legal "$1/licences/runtime"
}

package() {
  help_if_asked "$@" <<'HELP'
Usage: bromo package
Build one .tar.gz that holds the driver, the tools and a Java runtime, and print its path. See docs/install.md.
HELP
  (($# == 0)) || fail "package takes no arguments"
  require "base-files:$APACHE_LICENCE"
  prepare
  local name folder archive
  name=bromo-$(awk -F '[<>]' '$2 == "version" { print $3; exit }' "$root/pom.xml")
  folder=$root/target/package/$name
  archive=$root/target/$name-linux-$(uname -m).tar.gz
  can_write "$root/target" || fail "cannot build in $root, which is read-only"
  exec 9>"$built/lock"
  flock 9
  {
    rm -rf "$root/target/package"
    mkdir -p "$folder/bin"
    cp -R "$root/README.md" "$root/docs" "$folder"
    cp "$root/launcher/installed" "$folder/bin/bromo"
    cp -R "$driver" "$folder/lib"
    rm -f "$folder"/lib/bromo-*.{aot,sum}
    cp "$root"/launcher/{commands,environment}.sh "$folder/lib"
    pack_tools "$folder/lib/tools"
    pack_runtime "$folder/lib"
    pack_licences "$folder"
    train "$folder/lib"
    sed 's|"\./|"./lib/|' "$folder/lib/bromo_icd.json" >"$folder/bromo_icd.json"
    rm "$folder/lib/bromo_icd.json"
    tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
      --file "$archive.partial" --directory "$root/target/package" "$name"
    mv "$archive.partial" "$archive"
    rm -rf "$root/target/package"
  } >&2 </dev/null
  printf '%s\n' "$archive"
}
