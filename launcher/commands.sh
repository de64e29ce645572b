# The commands that a checkout's ./bromo and an archive's bin/bromo share. The script that sources this file defines:
#   prepare      a function that makes the driver ready, and sets $jdk, $class_path and perhaps $java_flags
#   manifest     the driver's manifest
#   driver       the folder of the driver's files
#   jvm_options  the renderer's file of JVM flags, which also has the access rights that the tools need
#   player       the program that "bench" measures
# shellcheck shell=bash disable=SC2154

# shellcheck source=launcher/environment.sh
source "${BASH_SOURCE[0]%/*}/environment.sh"

# Every JVM reads these variables and says so on stderr. They are meant for the user's programs, not for Bromo's tools.
JAVA_VARIABLES=(JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS)
export -n "${JAVA_VARIABLES[@]}"

# These variables add a driver or hide a device, whatever VK_DRIVER_FILES says. The class Manifests has the same list.
DRIVER_FILTERS=(
  VK_ADD_DRIVER_FILES VK_LOADER_DRIVERS_SELECT VK_LOADER_DRIVERS_DISABLE
  VK_LOADER_VENDOR_ID_FILTER VK_LOADER_DEVICE_ID_FILTER VK_LOADER_DRIVER_ID_FILTER __VK_LAYER_NV_optimus
)

java_flags=()

say() {
  printf 'bromo: %s\n' "$*" >&2
}

fail() {
  say "$@"
  exit 2
}

# Prints the text on stdin and ends the script, if the argument asks for help.
help_if_asked() {
  if [[ ${1-} == -h || ${1-} == --help ]]; then
    cat
    exit 0
  fi
}

# Prints the list of commands. The arguments are the lines of any further ones.
usage() {
  cat <<'EOF'
Usage: bromo COMMAND [ARGUMENTS]

Bromo is a Vulkan driver that runs on the CPU.

  run -- COMMAND...     run any program on Bromo, and return its exit status
  manifest              print the driver manifest's path, for VK_DRIVER_FILES
  render [SCRIPT]       render the built-in scene to bromo.png, or run an AmberScript or a VkScript
  explain --pixel X,Y   tell how a pixel, or a --vertex or a --buffer, got its value
  compare INPUT...      compare a program, capture or script on two drivers, or two pictures
  inspect SHADER        show what the compiler makes of a shader
  cts --deqp PATH ...   run a subset of the Khronos CTS
  bench [SCENE...]      measure speed and memory, beside any driver named with --against
EOF
  (($# == 0)) || printf '  %s\n' "$@"
  cat <<'EOF'
  doctor                check that Bromo works here, and say what to fix
  --version             show the release and the rendering version
  help                  show this text

Every command takes --help. docs/settings.md lists the BROMO_* variables.
EOF
}

print_manifest() {
  help_if_asked "$@" <<'EOF'
Usage: bromo manifest
Print the path of the driver's manifest, as in: export VK_DRIVER_FILES=$(bromo manifest)
EOF
  (($# == 0)) || fail "manifest takes no arguments"
  prepare
  printf '%s\n' "$manifest"
}

# Makes this process, which the command is about to replace, the leader of a job whose programs share renderers. Its
# start time is field 22 of its stat file, counted here from the end of its name, which is field 2.
begin_job() {
  local stat fields
  stat=$(</proc/$$/stat)
  read -r -a fields <<<"${stat##*) }"
  set_variable BROMO_JOB "$$:${fields[19]}"
}

# Succeeds for an executable text without a #! line. As in bash, a NUL in the first line marks a binary.
is_bare_script() {
  local LC_ALL=C text=
  [[ -f $1 && -r $1 && -x $1 ]] || return 1
  # read also succeeds when it meets a NUL before the 80th byte.
  if IFS= read -r -d '' -n 80 text <"$1" && ((${#text} < 80)) && [[ $text != *$'\n'* ]]; then
    return 1
  fi
  [[ $text != '#!'* ]]
}

run() {
  local check=false fallback=false program
  while [[ ${1-} == -* ]]; do
    help_if_asked "$1" <<'EOF'
Usage: bromo run [OPTIONS] [--] COMMAND...
Run any program on Bromo, and return its exit status.
  --check      Check its shaders, and return 1 if it succeeds but a fault was found.
  --fallback   Use Bromo only if the machine has no working GPU.
  -h, --help   Show this help.
EOF
    case $1 in
      --check) check=true && shift ;;
      --fallback) fallback=true && shift ;;
      --) shift && break ;;
      *) fail "run has no option $1; see 'bromo run --help'" ;;
    esac
  done
  ! { $check && $fallback; } || fail "only Bromo can check shaders, so run takes --check or --fallback, not both"
  (($# > 0)) || fail "run needs a program, as in: bromo run -- vulkaninfo"
  prepare
  program=$(type -P -- "$1") || { say "$1: no such program" && exit 127; }
  # A user's bash runs such a script itself, whereas env would hand it to sh.
  ! is_bare_script "$program" || set -- "$BASH" -- "$program" "${@:2}"
  if $fallback && (start "$driver/has_gpu") &>/dev/null </dev/null; then
    start "$@"
  fi
  begin_job
  drop_variables "${DRIVER_FILTERS[@]}"
  set_variable VK_DRIVER_FILES "$manifest"
  # Loaders before 1.3.207 know only this name.
  set_variable VK_ICD_FILENAMES "$manifest"
  if $check; then
    run_checked "$@"
  fi
  start "$@"
}

# The findings come through a file, since the program may hide its stderr or start other processes.
run_checked() {
  local log status=0
  log=$(mktemp) || fail "run --check cannot make a temporary file"
  # shellcheck disable=SC2064
  trap "rm -f -- ${log@Q}" EXIT
  set_variable BROMO_CHECK 1
  set_variable BROMO_CHECK_LOG "$log"
  (start "$@") || status=$?
  if [[ -s $log ]]; then
    say "findings: $(wc -l <"$log")"
    [[ -z ${BROMO_CHECK_LOG-} ]] || cat -- "$log" >>"$BROMO_CHECK_LOG"
    ((status != 0)) || status=1
  fi
  exit "$status"
}

# Runs a main class from $class_path. The first argument is a pattern for the words of BROMO_JVM_OPTIONS that this JVM
# takes.
run_java() {
  local word words users=() flags complaint
  read -r -d '' -a words <<<"${BROMO_JVM_OPTIONS-}" || true
  for word in "${words[@]}"; do
    [[ ! $word =~ $1 ]] || users+=("$word")
  done
  shift
  flags=(
    -XX:-UsePerfData -Djava.awt.headless=true "${java_flags[@]}" "${users[@]}"
    "-Dbromo.manifest=$manifest" "-Dbromo.player=$player" -cp "$class_path"
  )
  [[ " ${users[*]} " =~ \ -XX:\+Use[A-Za-z0-9]+GC\  ]] || flags+=(-XX:+UseSerialGC)
  save_variables LC_ALL "${JAVA_VARIABLES[@]}"
  # In the C locale, Java cannot open a path that is not ASCII.
  set_variable LC_ALL C.UTF-8
  # A JVM that cannot start ends with status 1, which is that of a failed expectation. A trial start tells the two
  # apart. It takes time, so it happens only if the user's flags or memory limits could stop the JVM.
  if [[ ${#users[@]} != 0 || $(ulimit -v && ulimit -d) == *[0-9]* ]] &&
    ! complaint=$(start "$jdk/bin/java" "${flags[@]}" -XX:ErrorFile=/dev/null --dry-run "$1" 2>&1 </dev/null); then
    complaint=${complaint//$'\n'/ }
    fail "the JVM did not start${users[*]:+ with BROMO_JVM_OPTIONS=\"${users[*]}\"}: ${complaint:0:400}"
  fi
  start "$jdk/bin/java" "${flags[@]}" "$@"
}

# The user's flags are for the JVM that runs the driver's code, which is a renderer's for every tool but "inspect". Any
# other tool takes only a heap size and a temporary folder, so that two JVMs never write one log or recording.
run_tool() {
  local line taken='^-(Xmx|Djava\.io\.tmpdir=)'
  [[ $1 != inspect ]] || taken=.
  prepare
  # A tool runs no shader, so it needs the file's access rights and none of its flags for the JIT compilers.
  while read -r line; do
    [[ $line != --* ]] || java_flags+=("$line")
  done <"$jvm_options"
  # The programs that "cts" starts share renderers among themselves, which end with the command.
  [[ $1 != cts ]] || begin_job
  run_java "$taken" org.bromo.tools.Main "$@"
}

shared_command() {
  case $1 in
    manifest) print_manifest "${@:2}" ;;
    run) run "${@:2}" ;;
    *) run_tool "$@" ;;
  esac
}
