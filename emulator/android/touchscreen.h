#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "emulator/android/device_threads.h"
#include "emulator/android/display.h"
#include "emulator/android/gesture.h"
#include "emulator/android/rpc.h"

namespace troop::android {

// Sends touches to an emulator, in order. It lives on the reactor, and so do its callbacks.
class Touchscreen {
 public:
  struct Traits {
    Size panel;
    bool streams = false;  // older emulators take one call for each touch
  };
  struct Listener {
    std::function<void()> on_idle;
    std::function<void(std::string reason)> on_failure;
  };

  // Blocks, and sends no touch. Throws if the emulator does not answer.
  static Traits Probe(RpcChannel& channel, const std::stop_token& stop);

  Touchscreen(DeviceThreads& threads, RpcChannel& channel, Traits traits, Listener listener);

  // Sends the steps at once, whatever their times. Their points are on `display`.
  void Send(std::span<const TouchStep> steps, Display display);

  // False while touches wait here for their turn.
  bool idle() const { return waiting_.empty(); }

 private:
  void SendNextAlone();
  void Ended(const RpcStatus& status);
  void Call(std::string_view method, std::optional<std::chrono::milliseconds> patience);

  DeviceThreads& threads_;
  RpcChannel& channel_;
  Traits traits_;
  Listener listener_;
  std::deque<TouchStep> waiting_;  // in panel pixels; the first is in flight
  std::optional<RpcCall> call_;
};

}  // namespace troop::android
