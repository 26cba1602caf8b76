#include "imaging/libav.h"

#include <array>
#include <mutex>
#include <new>
#include <stdexcept>

#include <fmt/core.h>

namespace troop {
namespace {

template <typename T>
LibavPtr<T> Own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return LibavPtr<T>(allocated);
}

}  // namespace

void CheckLibav(int status, std::string_view task) {
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw std::runtime_error(fmt::format("cannot {}: {}", task, reason.data()));
}

LibavPtr<AVCodecContext> NewCodecContext(const AVCodec* codec, std::string_view name) {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
  if (codec == nullptr) throw std::runtime_error(fmt::format("libavcodec lacks {}", name));
  auto context = Own(avcodec_alloc_context3(codec));
  context->thread_count = 1;
  return context;
}

LibavPtr<AVPacket> NewPacket() { return Own(av_packet_alloc()); }

LibavPtr<AVFrame> NewPicture(Size size, AVPixelFormat format) {
  auto picture = Own(av_frame_alloc());
  picture->width = size.width;
  picture->height = size.height;
  picture->format = format;
  CheckLibav(av_frame_get_buffer(picture.get(), 0), "allocate a picture");
  return picture;
}

}  // namespace troop
