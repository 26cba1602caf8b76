#include "emulator/android/lifeline.h"

#include <utility>

#include "emulator/patience.h"

namespace troop::android {

using namespace std::chrono_literals;

Lifeline::Lifeline(DeviceThreads& threads, const Adb& adb, std::shared_ptr<FaultWatch> watch,
                   Approach approach, Listener listener)
    : threads_(threads),
      adb_(adb),
      approach_(std::move(approach)),
      listener_(std::move(listener)),
      log_(threads.reactor(), std::move(watch),
           {.on_fault = listener_.on_fault,
            .on_end = [this] { Mend(); },
            .on_bytes = [this] { Hear(); },
            .on_system_down = [this] { listener_.on_lost("Android's system_server has died"); }}),
      pulse_(threads.reactor(),
             {.on_silence = listener_.on_silence,
              .on_stall = [this] { log_.NoteStall(); },
              .on_frozen = [this] { listener_.on_lost("the device is frozen or out of reach"); },
              .on_break = [this] { Mend(); }}) {}

int Lifeline::Connect() {
  Reactor& reactor = threads_.reactor();
  bool dropped = false;
  std::optional<std::string> log_command;
  reactor.Call([&] {
    dropped = !pulse_.connected();
    if (dropped || !log_.following()) log_command = log_.NextCommand();
  });
  if (!log_command) return connections_;

  if (dropped) {
    RequireSameBoot();
    Socket sync = adb_.OpenSync();
    reactor.Call([&] { pulse_.Follow(std::move(sync)); });
    ++connections_;
    listener_.on_new_connection();
  } else if (log_revivals_.Count() > Revivals::kMostInARow) {
    throw std::runtime_error("logcat keeps ending, so crashes would go unseen");
  }
  Socket log = adb_.Exec(*log_command);
  reactor.Call([&] { log_.Follow(std::move(log)); });
  return connections_;
}

int Lifeline::Reconnect() {
  AwaitDevice();
  try {
    return Connect();
  } catch (const std::runtime_error&) {
    AwaitDevice();  // it may have been dropped again, just then
    return Connect();
  }
}

// A restarted adb server or adbd is back within this.
void Lifeline::AwaitDevice() const {
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  while (const std::optional<std::string> obstacle = approach_()) {
    if (std::chrono::steady_clock::now() > deadline || !Pause(100ms, threads_.stop())) {
      throw std::runtime_error(*obstacle);
    }
  }
}

// However quick, a reboot ends the app and takes the unread log with it.
void Lifeline::RequireSameBoot() {
  const std::string boot = adb_.Shell({"cat", "/proc/sys/kernel/random/boot_id"}).output;
  if (!boot_) boot_ = boot;
  if (boot != boot_) throw std::runtime_error("the device has rebooted");
}

void Lifeline::Mend() {
  threads_.PostBlocking([this] { Reconnect(); });
}

}  // namespace troop::android
