#pragma once

#include <string>
#include <string_view>

#include "emulator/sim/model/app.h"
#include "emulator/sim/model/log.h"

namespace troop::sim {

inline constexpr std::string_view kFingerprint =
    "troop/sdk_gphone64_x86_64/emu64xa:14/UE1A.230829.036/1:userdebug/dev-keys";

std::string InstallFolder(std::string_view package);
std::string ApkPath(std::string_view package, std::string_view split = "");

// Logs the life and death of one process, in Android 14's words.
struct Reports {
  Log& log;
  std::string package;
  int pid = 0;
  int uid = 0;

  void Started(std::string_view cause, std::string_view name) const;
  void Resumed(std::string_view activity) const;
  void JavaCrash(const Failure& failure) const;
  void FatalSignal() const;
  void Tombstone(const Failure& failure, int dumper_pid, WallTime now) const;
  void CrashedTooOften() const;
  void AnrDetected(std::string_view activity, Duration waited) const;
  void AnrDumped(std::string_view activity, Duration waited) const;
  void Killed(std::string_view reason, bool in_front) const;  // by the activity manager
  void Died(bool in_front) const;                             // by itself, or by another's hand
  void SystemDied() const;
  void AboutToLoseMemory() const;  // lmkd, as up to Android 9
  void LostMemory() const;
  void LeftNoneCached() const;  // all that shows of the kernel's low-memory killer
};

}  // namespace troop::sim
