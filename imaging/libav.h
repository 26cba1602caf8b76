#pragma once

#include <memory>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
}

#include "imaging/geometry.h"

namespace troop {

struct LibavFree {
  void operator()(AVCodecContext* context) const { avcodec_free_context(&context); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
};

template <typename T>
using LibavPtr = std::unique_ptr<T, LibavFree>;

// Throws std::runtime_error, "cannot <task>: <reason>", if `status` is a libav error.
void CheckLibav(int status, std::string_view task);

// A context that is yet to be opened. Throws if `codec` is null. Keeps libav off stderr.
LibavPtr<AVCodecContext> NewCodecContext(const AVCodec* codec, std::string_view name);

LibavPtr<AVPacket> NewPacket();

// Pixels that are not yet set.
LibavPtr<AVFrame> NewPicture(Size size, AVPixelFormat format);

inline Size SizeOf(const AVFrame& picture) { return {picture.width, picture.height}; }

// 4:2:0 pictures have even sides.
inline Size RoundUpToEven(Size size) { return {(size.width + 1) & ~1, (size.height + 1) & ~1}; }

}  // namespace troop
