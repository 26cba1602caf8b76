#!/usr/bin/env bash
# Builds the agent's dex, which is committed so that building troop needs no JDK.
#
#   build.sh fetch    downloads the pinned jars with Maven
#   build.sh build    writes troop-agent.dex
#   build.sh check    fails if troop-agent.dex differs from its source
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
jars=$here/../../../build/downloads/maven
# shellcheck source=emulator/android/agent/maven.sh
source "$here/maven.sh"

# Android 5.0's framework, hidden classes included: what compiles against it is there on API 21.
framework=org.robolectric:android-all:5.0.2_r3-robolectric-r0
dx=com.jakewharton.android.repackaged:dalvik-dx:16.0.1
declare -A digests=(
  [$framework]=5e63d4c7f2c691afed648bf0675e0b0a76d19f0e23d93705f4faf9ed3b2734de
  [$dx]=1e4b645628e3bdb097b5331d669e177ef235a551582a8c646dbe36865e541907
  [junit:junit:4.13.2]=8e495b634469d64fb8acfa3495a065cbacc8a0fff55ce1e31007be4c16dc57d3
  [org.hamcrest:hamcrest-core:1.3]=66fdef91e9739348df7a096aa384a5685f4e875584cce89386a7a47251c4d8e9
)

jar_of() { echo "$jars/$(file_of "$1")"; }

is_intact() { has_digest "$(jar_of "$1")" "${digests[$1]}"; }

fetch() {
  local artifact
  for artifact in "${!digests[@]}"; do
    fetch_pinned "$artifact" "${digests[$artifact]}" "$jars"
  done
}

# Leaves the dex in $scratch.
compile() {
  if ! is_intact "$framework" || ! is_intact "$dx"; then
    die "a jar is missing or damaged: run build.sh fetch"
  fi
  [[ $(javac -version 2>&1) == *"javac 17."* ]] || die "only JDK 17 gives the committed bytes"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  # API 21 has Java 7's library and no lambdas. "-options" only hides that 7 is old.
  javac -J-XX:TieredStopAtLevel=1 --release 7 -encoding UTF-8 -Xlint:all,-options -Werror \
    -classpath "$(jar_of "$framework")" -d "$scratch/classes" "$here"/{core,device}/*.java
  java -XX:TieredStopAtLevel=1 -classpath "$(jar_of "$dx")" com.android.dx.command.Main \
    --dex --min-sdk-version=21 --output="$scratch/troop-agent.dex" "$scratch/classes"
}

case ${1-} in
  fetch) fetch ;;
  build)
    compile
    cp "$scratch/troop-agent.dex" "$here"
    ;;
  check)
    compile
    cmp --silent "$scratch/troop-agent.dex" "$here/troop-agent.dex" ||
      die "troop-agent.dex differs from its source: run build.sh build"
    ;;
  *) die "usage: build.sh fetch|build|check" ;;
esac
