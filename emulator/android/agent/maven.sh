# shellcheck shell=bash
# Pinned files from Maven Central, for scripts to source. An artifact is GROUP:NAME:VERSION[:TYPE].

die() {
  echo "${0##*/}: $1" >&2
  exit 1
}

# file_of ARTIFACT
file_of() {
  local name version type
  IFS=: read -r _ name version type <<<"$1"
  echo "$name-$version.${type:-jar}"
}

# has_digest FILE SHA256
has_digest() { sha256sum --check --status <<<"$2  $1" 2>/dev/null; }

# fetch_pinned ARTIFACT SHA256 FOLDER
fetch_pinned() {
  local file
  file=$3/$(file_of "$1")
  has_digest "$file" "$2" && return
  rm -f "$file"
  timeout 600 mvn --quiet --batch-mode \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy \
    -Dartifact="$1" -DoutputDirectory="$3" </dev/null
  has_digest "$file" "$2" && return
  rm -f "$file"
  die "$1 does not have its pinned checksum"
}
