#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "emulator/android/socket.h"
#include "emulator/reactor.h"

namespace troop::android {

// Tells whether a device as a whole is running. While nothing else is heard from it, it asks adbd
// a question that needs no new process, no app and no system service. It lives on the reactor.
class Pulse {
 public:
  struct Listener {
    std::function<void(bool silent)> on_silence;  // it is unheard or dropped, or no longer
    std::function<void()> on_stall;               // it, or this host, paused enough for an ANR
    std::function<void()> on_frozen;              // silent for too long
    std::function<void()> on_break;               // adb has dropped the device
  };

  Pulse(Reactor& reactor, Listener listener);

  // Takes a connection to the sync service.
  void Follow(Socket sync);
  bool connected() const { return stream_.has_value(); }

  // Something has come from the device.
  void Hear();

 private:
  void Beat();
  void Break();

  Reactor& reactor_;
  Listener listener_;
  Timer timer_;
  std::chrono::steady_clock::time_point beat_at_;
  int silent_beats_ = 0;
  bool asked_ = false;
  std::optional<Stream> stream_;
};

}  // namespace troop::android
