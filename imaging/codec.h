#pragma once

#include "imaging/backtrack.h"
#include "imaging/libav.h"

namespace troop {

// Turns each picture of one size into one packet, with no delay and no threads of its own.
// One thread at a time may call. Throws std::runtime_error.
class Encoder {
 public:
  // H.264 from full-range yuv420p, as JPEG has it. Every packet decodes on its own.
  static Encoder ForRing(Size size);

  // H.264 from limited-range yuv420p, which every player shows in its true colours.
  static Encoder ForMp4(Size size);

  // Whole PNG files from rgb24.
  static Encoder ForPng(Size size);

  // The packet lasts until the next call.
  AVPacket& Encode(AVFrame& picture);

  const AVCodecContext& context() const { return *context_; }
  Size size() const { return {context_->width, context_->height}; }

 private:
  Encoder(LibavPtr<AVCodecContext> context, Size size, AVPixelFormat format, const char* options);

  LibavPtr<AVCodecContext> context_;
  LibavPtr<AVPacket> packet_ = NewPacket();
  std::int64_t pictures_ = 0;
};

// Reads a ring's packets, in any order. Throws std::runtime_error.
class Decoder {
 public:
  Decoder();

  // Full-range yuv420p, which lasts until the next call.
  const AVFrame& Decode(const Packet& packet);

 private:
  LibavPtr<AVCodecContext> context_;
  LibavPtr<AVFrame> picture_{av_frame_alloc()};
};

}  // namespace troop
