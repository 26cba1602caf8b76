#include "emulator/android/device_threads.h"

#include "emulator/error.h"

namespace troop::android {

DeviceThreads::DeviceThreads(Reactor& reactor, std::function<void(DeviceLost)> on_failure)
    : reactor_(reactor), on_failure_(std::move(on_failure)) {}

void DeviceThreads::Post(Task task) {
  reactor_.Post([open = open_, task = std::move(task)] {
    if (*open) task();
  });
}

void DeviceThreads::PostBlocking(Task task) {
  own_.Post([this, task = std::move(task)] {
    try {
      if (!stop_.stop_requested()) task();
    } catch (const std::exception& error) {
      if (stop_.stop_requested()) return;
      const DeviceLost lost{error.what(), dynamic_cast<const BadInput*>(&error) != nullptr};
      Post([this, lost] { on_failure_(lost); });
    }
  });
}

void DeviceThreads::Close(const Task& tear_down) {
  stop_.request_stop();
  own_.Call([] {});
  reactor_.Call([&] {
    *open_ = false;
    tear_down();
  });
}

}  // namespace troop::android
