#!/usr/bin/env bash
# Runs an APK and troop's agent on Android 14's framework, under Robolectric.
#
#   jvm.sh fetch APK          downloads the pinned jars with Maven, and turns the dex into classes
#   jvm.sh run SCRATCH PORT   compiles, then serves the troop-robolectric that listens on PORT
set -euo pipefail
export LC_ALL=C.UTF-8

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../../..
rig=$root/build/downloads/robolectric
digest=182b1886d232990dfd5ef0569c3d692d3482a5e2da75bd626eb47e77f98d3950 # of all that Maven gives

fetch() {
  cp "$1" "$rig/app.apk"
  cd "$rig"
  timeout 900 mvn --quiet --batch-mode --file "$here/pom.xml" -DoutputDirectory="$rig/lib" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies
  if [[ $(sha256sum lib/* | sha256sum) != "$digest  -" ]]; then
    echo "jvm.sh: the jars do not have their pinned checksum" >&2
    exit 1
  fi
  mv lib/android-all-instrumented-* . # Robolectric loads that one by itself
  for archive in lib/*.aar; do
    jar --extract --file "$archive" classes.jar
    mv classes.jar "$archive.jar"
  done
  java -classpath 'lib/*' com.googlecode.dex2jar.tools.Dex2jarCmd --debug-info -o app.jar app.apk
}

# Robolectric reads these three from text, and all else from the APK.
describe_app() {
  local badging package target
  badging=$(aapt dump badging "$rig/app.apk")
  package=$(sed -n "s/^package: name='\([^']*\)'.*/\1/p" <<<"$badging")
  target=$(sed -n "s/^targetSdkVersion:'\(.*\)'/\1/p" <<<"$badging")
  mkdir -p classes/com/android/tools
  printf '%s\n' "android_resource_apk=$rig/app.apk" "android_merged_manifest=$PWD/manifest.xml" \
    >classes/com/android/tools/test_config.properties
  cat >manifest.xml <<XML
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="$package">
  <uses-sdk android:targetSdkVersion="$target"/>
</manifest>
XML
}

run() {
  cd "$1"
  describe_app
  javac -J-XX:TieredStopAtLevel=1 -proc:none -classpath "$rig/lib/*" -d classes \
    "$root"/emulator/android/agent/{core,device}/*.java "$here"/java/*.java
  # dex2jar writes no stack maps, so its classes cannot be verified.
  exec java -Xmx2g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m \
    -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:-OmitStackTraceInFastThrow \
    --add-opens=java.base/{java.{io,lang,lang.reflect,net,nio,text,util},jdk.internal.access}=ALL-UNNAMED \
    -Djava.io.tmpdir="$PWD" -Dtroop.port="$2" \
    -Drobolectric.{offline,useRealAni,createActivityContexts,windowManager.useRequestedSize}=true \
    -Drobolectric.dependency.dir="$rig" \
    -classpath "classes:$rig/lib/*:$rig/app.jar" org.junit.runner.JUnitCore dev.troop.agent.Boot
}

case ${1-} in
  fetch | run) "$@" ;;
  *) echo "usage: jvm.sh fetch APK | run SCRATCH PORT" >&2 && exit 2 ;;
esac
