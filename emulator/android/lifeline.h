#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "emulator/android/adb.h"
#include "emulator/android/device_threads.h"
#include "emulator/android/log_follower.h"
#include "emulator/android/pulse.h"
#include "emulator/android/revivals.h"

namespace troop::android {

// A device's pulse and log, which it opens again whenever adb has dropped them. It is made and
// destroyed on the reactor, and its listener is called there unless it says otherwise.
class Lifeline {
 public:
  // Blocks for one try at having adb serve the booted device, and gives what is still in the way.
  using Approach = std::function<std::optional<std::string>()>;

  struct Listener {
    std::function<void(Fault)> on_fault;
    std::function<void(bool silent)> on_silence;
    std::function<void(std::string reason)> on_lost;
    std::function<void()> on_new_connection;  // on the device's own thread
  };

  Lifeline(DeviceThreads& threads, const Adb& adb, std::shared_ptr<FaultWatch> watch,
           Approach approach, Listener listener);

  // On the device's own thread. Both throw if the device is out of reach or has rebooted, and give
  // a number that changes with each new connection.
  int Connect();
  int Reconnect();  // waits a few seconds for adb to have the device again
  int connection() const { return connections_; }

  // On the reactor.
  LogFollower& log() { return log_; }
  void Hear() { pulse_.Hear(); }

 private:
  void AwaitDevice() const;
  void RequireSameBoot();
  void Mend();

  DeviceThreads& threads_;
  const Adb& adb_;
  const Approach approach_;
  const Listener listener_;
  LogFollower log_;
  Pulse pulse_;

  // The device's own thread uses these.
  int connections_ = 0;
  std::optional<std::string> boot_;
  Revivals log_revivals_;
};

}  // namespace troop::android
