#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "emulator/android/adb.h"
#include "emulator/android/emulator_target.h"
#include "emulator/device.h"

namespace troop::android {

// The surface of the target's app as this device has it. Throws BadInput if its files make no
// sense.
Surface ReadFromDevice(const Adb& adb, const EmulatorTarget& target);

// Learns an app's surface once for all devices of a target. Any thread may call.
class Survey {
 public:
  // Blocks until there is a result, and does the work on this device if no other is at it. The app
  // must be installed. Empty after a stop, which leaves the work to another caller.
  std::optional<Surveyed> Take(const EmulatorTarget& target, const std::string& serial,
                               const std::stop_token& stop);

 private:
  // False if there is no work left for this caller.
  bool BeginTurn(const std::stop_token& stop);
  void EndTurn(std::optional<Surveyed> result);

  std::mutex mutex_;
  std::condition_variable_any turn_ended_;
  bool busy_ = false;
  std::optional<Surveyed> result_;
};

}  // namespace troop::android
