#include "harness/reel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emulator/screen.h"
#include "harness/json.h"

namespace troop {
namespace {

Json Describe(Size size) { return {size.width, size.height}; }

// The library would cast any number to an int, whether or not it fits.
int PixelsFrom(double number) {
  if (std::abs(number) > 1e9) throw std::invalid_argument("a coordinate is out of range");
  return static_cast<int>(number);
}

Size SizeFrom(const Json& json) {
  const Size size{PixelsFrom(json.at(0)), PixelsFrom(json.at(1))};
  if (std::min(size.width, size.height) < 0 ||
      std::max(size.width, size.height) > Screen::kMaxSide) {
    throw std::invalid_argument("a size is out of range");
  }
  return size;
}

Json Describe(const Clip::Moment& moment, const Overlay& overlay) {
  Json strokes = Json::array();
  for (const auto& [from, to] : overlay.strokes) strokes.push_back({from.x, from.y, to.x, to.y});
  return {{"step", moment.step},       {"packet", moment.packet},
          {"dropped", moment.dropped}, {"caption", overlay.caption},
          {"strokes", strokes},        {"screen", Describe(overlay.screen)},
          {"alarm", overlay.alarm}};
}

Overlay OverlayFrom(const Json& json) {
  Overlay overlay{.caption = json.at("caption"),
                  .screen = SizeFrom(json.at("screen")),
                  .alarm = json.at("alarm")};
  for (const Json& stroke : json.at("strokes")) {
    const auto at = [&](int index) { return PixelsFrom(stroke.at(index)); };
    overlay.strokes.push_back({{at(0), at(1)}, {at(2), at(3)}});
  }
  return overlay;
}

}  // namespace

std::string Reel::Bytes() const {
  Json header = {{"format", kFormat}, {"dropped_frames", clip.dropped_frames}};
  for (std::size_t index = 0; index < clip.moments.size(); ++index) {
    header["moments"].push_back(Describe(clip.moments[index], overlays[index]));
  }
  std::string packets;
  for (const Packet& packet : clip.packets) {
    header["packets"].push_back({{"bytes", packet.bytes->size()}, {"size", Describe(packet.size)}});
    packets += *packet.bytes;
  }
  return Line(header) + packets;
}

Reel Reel::From(std::string_view bytes) {
  const auto take = [&](std::size_t count) {
    if (count == 0 || count > bytes.size()) throw std::invalid_argument("it is cut short");
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  };
  const Json header = ParseStored(take(bytes.find('\n') + 1));
  Reel reel{.clip = {.dropped_frames = static_cast<int>(CountOf(header, "dropped_frames"))}};
  for (const Json& moment : header.at("moments")) {
    reel.clip.moments.push_back({static_cast<std::uint64_t>(CountOf(moment, "step")),
                                 static_cast<int>(CountOf(moment, "packet")),
                                 moment.at("dropped")});
    reel.overlays.push_back(OverlayFrom(moment));
  }
  for (const Json& packet : header.at("packets")) {
    reel.clip.packets.push_back(
        {.bytes = std::make_shared<std::string>(take(CountOf(packet, "bytes"))),
         .key = true,
         .size = SizeFrom(packet.at("size"))});
  }
  return reel;
}

void Reel::Export(const std::filesystem::path& video, const std::filesystem::path& frames) const {
  const auto overlay = [this](std::uint64_t step) {
    return overlays[std::ranges::find(clip.moments, step, &Clip::Moment::step) -
                    clip.moments.begin()];
  };
  ExportClip(clip, overlay, video, frames);
}

}  // namespace troop
