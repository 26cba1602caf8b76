#!/usr/bin/env bash
# Checks that all that the agent uses is in Android's framework: on the oldest, a middle and the
# newest API level, or with `all` on each one in jars.txt.
#
#   link.sh fetch [all]    downloads the pinned jars with Maven
#   link.sh check [all]    prints a line for each level, and what does not link
#   link.sh test           tests the check itself, with the JUnit that build.sh fetches
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../../../..
agent=$root/emulator/android/agent
jars=$root/build/downloads/frameworks
# shellcheck source=emulator/android/agent/maven.sh
source "$agent/maven.sh"

mapfile -t levels < <(grep -o '^[0-9]\+' "$here/jars.txt")
[[ ${2-} == all ]] || levels=("${levels[0]}" 29 "${levels[-1]}")

# pins KEY...: prints an artifact and its digest on each line.
pins() {
  local key
  for key; do sed -n "s/^$key //p" "$here/jars.txt"; done
}

# files KEY...: prints a class path.
files() {
  local artifact file
  pins "$@" | while read -r artifact _; do
    file=$jars/$(file_of "$artifact")
    [[ -f $file ]] || die "$artifact is missing: run link.sh fetch"
    echo "$file"
  done | paste -sd:
}

fetch() {
  local artifact digest
  pins tool library "${levels[@]}" | while read -r artifact digest; do
    fetch_pinned "$artifact" "$digest" "$jars"
  done
}

# run CLASS_PATH SOURCE... -- MAIN ARGUMENT...
run() {
  local class_path=$1 sources=() library frameworks
  while shift && [[ $1 != -- ]]; do sources+=("$1"); done
  library=$(files library)
  frameworks=$(files "${levels[@]}")
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  javac -J-XX:TieredStopAtLevel=1 -Xlint:all,-path -Werror -classpath "$class_path" -d "$scratch" \
    "${sources[@]}"
  java -XX:TieredStopAtLevel=1 -classpath "$scratch:$class_path" -Djava.io.tmpdir="$scratch" \
    -Dagent="$agent" -Dlibrary="$library" -Dframeworks="$frameworks" "${@:2}"
}

checker=("$here"/{Android,JavaLibrary,LinkAgent,Linker,Program}.java)
case ${1-} in
  fetch) fetch ;;
  check)
    tools=$(files tool)
    run "$tools" "${checker[@]}" -- dev.troop.link.LinkAgent
    ;;
  test)
    tools=$(files tool)$(printf ':%s' "$jars"/../maven/{junit,hamcrest}-*.jar)
    run "$tools" "$here"/*.java -- org.junit.runner.JUnitCore dev.troop.link.LinkerTest
    ;;
  *) die "usage: link.sh fetch|check [all], or link.sh test" ;;
esac
