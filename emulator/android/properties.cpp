#include "emulator/android/properties.h"

#include <absl/strings/ascii.h>

#include "emulator/android/shell_output.h"

namespace troop::android {

std::string Property(const Adb& adb, const std::string& name) {
  return std::string(
      absl::StripAsciiWhitespace(WithoutLinkerWarnings(adb.Shell({"getprop", name}).output)));
}

SystemBuild ReadBuild(const Adb& adb) {
  const std::string seconds = Property(adb, "ro.build.date.utc");
  return {.fingerprint = Property(adb, "ro.build.fingerprint"),
          .incremental = Property(adb, "ro.build.version.incremental"),
          .milliseconds = seconds.empty() ? "" : seconds + "000"};
}

}  // namespace troop::android
