#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "imaging/codec.h"

struct AVFormatContext;

namespace troop {

// An H.264 video that a browser can play while it loads. It appears under its name only once it is
// whole. One thread may call. Throws std::runtime_error.
class Mp4File {
 public:
  Mp4File(std::filesystem::path path, Size size);

  // `picture` is limited-range yuv420p.
  void Add(AVFrame& picture, std::chrono::milliseconds duration);
  void Finish();

 private:
  struct Discard {
    std::filesystem::path draft;
    void operator()(AVFormatContext* muxer) const;
  };

  void Check(int status) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  Encoder encoder_;
  std::unique_ptr<AVFormatContext, Discard> muxer_;
  std::chrono::milliseconds length_{0};
};

}  // namespace troop
