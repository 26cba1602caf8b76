#include "imaging/compressor.h"

#include <algorithm>
#include <exception>

namespace troop {
namespace {

constexpr std::size_t kMaxEncoders = 6;  // three kinds of device, each held both ways

}  // namespace

std::optional<Packet> Compressor::Compress(const Frame& frame) {
  try {
    AVFrame* picture = converter_.Convert(frame);
    if (picture == nullptr) return std::nullopt;
    const AVPacket& packet = EncoderFor(SizeOf(*picture)).Encode(*picture);
    return Packet{.bytes = std::make_shared<const std::string>(
                      reinterpret_cast<const char*>(packet.data), packet.size),
                  .key = (packet.flags & AV_PKT_FLAG_KEY) != 0,
                  .size = SizeOf(*picture)};
  } catch (const std::exception&) {
    encoders_.clear();  // a lost picture must not end a campaign, nor spoil the next picture
    return std::nullopt;
  }
}

Encoder& Compressor::EncoderFor(Size size) {
  const auto found = std::ranges::find(encoders_, size, &Encoder::size);
  if (found != encoders_.end()) {
    encoders_.splice(encoders_.begin(), encoders_, found);
  } else {
    if (encoders_.size() == kMaxEncoders) encoders_.pop_back();
    encoders_.push_front(Encoder::ForRing(size));
  }
  return encoders_.front();
}

}  // namespace troop
