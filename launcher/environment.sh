# The environment of the programs that the launcher starts. It is a list of its own, since a script overwrites any
# exported variable whose name it uses, and bash adds and drops others. The launchers run under "bash -p", which keeps
# the user's exported functions and shell options out of them.
# shellcheck shell=bash

# The kernel's copy is the user's, whatever this shell has assigned since.
mapfile -d '' -t environment </proc/self/environ

drop_variables() {
  local name entry kept=()
  for entry in "${environment[@]}"; do
    for name; do
      [[ $entry != "$name="* ]] || continue 2
    done
    kept+=("$entry")
  done
  environment=("${kept[@]}")
}

# The arguments are a name and its value.
set_variable() {
  drop_variables "$1"
  environment+=("$1=$2")
}

# Takes variables away from a Java tool, in a way that lets its class UserEnvironment give them back to the programs
# that it starts: bromo.saved.NAME holds NAME=VALUE, or nothing if the user has no such variable.
save_variables() {
  local name entry saved
  for name; do
    saved=
    for entry in "${environment[@]}"; do
      [[ $entry != "$name="* ]] || saved=$entry
    done
    environment+=("bromo.saved.$name=$saved")
  done
  drop_variables "$@"
}

# Replaces the shell with a program that has exactly this environment. env reads the entries from variables, because
# any user of the machine could read them on a command line.
start() {
  local entry count=0 words='-i --'
  for entry in "${environment[@]}"; do
    if [[ $entry == ?*=* ]]; then
      export "e$((++count))=$entry"
      words+=" \${e$count}"
    fi
  done
  # env would take a program with "=" in its path for one more entry.
  [[ $1 != *=* ]] || set -- "$(command -pv nice)" -n 0 -- "$@"
  exec /usr/bin/env -S "$words" "$@"
}
