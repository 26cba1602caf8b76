#include "emulator/chromium/display.h"

#include <utility>

#include <fmt/format.h>

extern "C" {
#include <libavutil/base64.h>
}

namespace troop::chromium {
namespace {

// Before each frame is acknowledged. The video keeps no more than 30 a second.
constexpr std::chrono::milliseconds kFilmRest{28};

std::string DecodeBase64(const std::string& text) {
  std::string bytes(AV_BASE64_DECODE_SIZE(text.size()), '\0');
  const int size = av_base64_decode(reinterpret_cast<std::uint8_t*>(bytes.data()), text.c_str(),
                                    static_cast<int>(bytes.size()));
  bytes.resize(std::max(size, 0));
  return bytes;
}

}  // namespace

Display::Display(const Page& page, std::function<void(Frame)> on_frame)
    : channel_(page.devtools, page.session),
      rest_(page.devtools.reactor()),
      on_frame_(std::move(on_frame)) {
  channel_.Call("Emulation.setDeviceMetricsOverride",
                fmt::format(R"({{"width":{},"height":{},"deviceScaleFactor":1,"mobile":true}})",
                            kDisplay.width, kDisplay.height));
  channel_.Call("Emulation.setTouchEmulationEnabled", R"({"enabled":true,"maxTouchPoints":5})");
  channel_.Call("Emulation.setFocusEmulationEnabled", R"({"enabled":true})");
  if (!on_frame_) return;
  channel_.On("Page.screencastFrame", [this](Json frame) { Deliver(frame); });
  // Skipping every other frame could skip the last before a page goes still. This way the browser
  // holds the newest until the one before is acknowledged.
  channel_.Call("Page.startScreencast",
                R"({"format":"jpeg","quality":70,"maxFramesInFlight":1,"sendLastFrame":true})");
}

void Display::Deliver(Json frame) {
  if (++unacknowledged_ == 1) {
    rest_.After(kFilmRest, [this, cast = frame["sessionId"].number()] {
      for (; unacknowledged_ > 0; --unacknowledged_) {
        channel_.Call("Page.screencastFrameAck", fmt::format(R"({{"sessionId":{}}})", cast));
      }
    });
  }
  on_frame_({.format = Frame::Format::kJpeg,
             .size = kDisplay,
             .bytes = std::make_shared<std::string>(DecodeBase64(frame["data"].Print()))});
}

}  // namespace troop::chromium
