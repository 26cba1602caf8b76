#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "emulator/android/logcat/fault_watch.h"
#include "emulator/android/socket.h"
#include "emulator/reactor.h"

namespace troop::android {

// Feeds a device's log to a FaultWatch and tells each fault when it is due. It lives on the
// reactor.
class LogFollower {
 public:
  struct Listener {
    std::function<void(Fault)> on_fault;
    std::function<void(std::string_view reason)> on_end;  // of the stream; another may follow
  };

  LogFollower(Reactor& reactor, std::string package, Listener listener);

  // Takes the output of FaultWatch::Command.
  void Follow(Socket log);

  // Lets a report that has begun come to its end, since a kill would cut it short. Then calls
  // `kill`, and takes the end of the app's processes for troop's own doing.
  void BeforeKill(std::function<void()> kill);

  // The faults whose reports have begun, for when no more of them will come.
  std::vector<Fault> TakeUnfinished();

 private:
  void Deliver(FaultWatch::Time now);
  void Kill();

  Reactor& reactor_;
  Listener listener_;
  FaultWatch watch_;
  std::function<void()> kill_;
  Timer due_timer_;
  Timer kill_timer_;
  std::optional<Stream> stream_;
};

}  // namespace troop::android
