#include "emulator/android/touchscreen.h"

#include <absl/strings/numbers.h>
#include <google/protobuf/empty.pb.h>

#include "emulator/android/proto/emulator_controller.pb.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
namespace control = ::android::emulation::control;

constexpr auto kPatience = 20s;

void Describe(const TouchStep& step, control::TouchEvent& event) {
  constexpr int kFullPressure = 1024;
  for (const Point finger : step.fingers) {
    control::Touch& touch = *event.add_touches();
    touch.set_x(finger.x);
    touch.set_y(finger.y);
    touch.set_identifier(event.touches_size() - 1);
    touch.set_pressure(step.down ? kFullPressure : 0);
  }
}

int Dimension(const control::EmulatorStatus& status, const std::string& key) {
  for (const control::Entry& entry : status.hardwareconfig().entry()) {
    int pixels = 0;
    if (entry.key() == key && absl::SimpleAtoi(entry.value(), &pixels) && pixels > 0) return pixels;
  }
  throw std::runtime_error("the emulator does not give its " + key);
}

}  // namespace

Touchscreen::Traits Touchscreen::Probe(RpcChannel& channel, const std::stop_token& stop) {
  const google::protobuf::Empty nothing;
  control::EmulatorStatus status;
  const RpcStatus asked = channel.Ask("getStatus", &nothing, &status, kPatience, stop);
  if (!asked.ok) throw std::runtime_error(asked.reason);

  // An empty stream finds out before any touch can be lost.
  const RpcStatus streamed = channel.Ask("streamInputEvent", nullptr, nullptr, kPatience, stop);
  return {.panel = {Dimension(status, "hw.lcd.width"), Dimension(status, "hw.lcd.height")},
          .streams = streamed.ok};
}

Touchscreen::Touchscreen(DeviceThreads& threads, RpcChannel& channel, Traits traits,
                         Listener listener)
    : threads_(threads), channel_(channel), traits_(traits), listener_(std::move(listener)) {
  if (traits_.streams) Call("streamInputEvent", std::nullopt);
}

void Touchscreen::Send(std::span<const TouchStep> steps, Display display) {
  for (const TouchStep& step : steps) {
    TouchStep on_panel = step;
    for (Point& finger : on_panel.fingers) finger = ToPanel(finger, display, traits_.panel);
    if (traits_.streams) {
      control::InputEvent event;
      Describe(on_panel, *event.mutable_touch_event());
      call_->Send(event, &step == &steps.back() ? RpcCall::Then::kFlush : RpcCall::Then::kMore);
    } else {
      waiting_.push_back(std::move(on_panel));
      if (waiting_.size() == 1) SendNextAlone();
    }
  }
}

// The emulator may reorder calls that overlap.
void Touchscreen::SendNextAlone() {
  control::TouchEvent event;
  Describe(waiting_.front(), event);
  Call("sendTouch", kPatience);
  call_->Send(event, RpcCall::Then::kClose);
}

void Touchscreen::Ended(const RpcStatus& status) {
  if (!status.ok) return listener_.on_failure(status.reason);
  if (traits_.streams) return listener_.on_failure("the emulator stopped taking touches");
  waiting_.pop_front();
  idle() ? listener_.on_idle() : SendNextAlone();
}

void Touchscreen::Call(std::string_view method, std::optional<std::chrono::milliseconds> patience) {
  const auto on_end = [this](RpcStatus status) {
    threads_.Post([this, status = std::move(status)] { Ended(status); });
  };
  call_.emplace(channel_,
                RpcCall::Options{.method = method, .patience = patience, .on_end = on_end});
}

}  // namespace troop::android
