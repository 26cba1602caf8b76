#include "imaging/video.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>

#include "imaging/canvas.h"
#include "imaging/codec.h"
#include "imaging/mp4_file.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

void Validate(const Clip& clip) {
  if (clip.moments.empty()) {
    throw std::runtime_error("cannot make a video: the device sent no picture");
  }
  for (const Clip::Moment& moment : clip.moments) {
    if (moment.packet < 0 || moment.packet >= std::ssize(clip.packets) ||
        !clip.packets[moment.packet].key) {
      throw std::runtime_error("cannot make a video: a step has no key frame");
    }
  }
}

Size Largest(const std::vector<Packet>& packets) {
  Size largest;
  for (const Packet& packet : packets) {
    largest = {std::max(largest.width, packet.size.width),
               std::max(largest.height, packet.size.height)};
  }
  return largest;
}

// The video slows down as it nears the fault, then rests on it.
std::chrono::milliseconds TimeOnScreen(std::size_t moments_left) {
  if (moments_left == 0) return 2500ms;
  if (moments_left == 1) return 1200ms;
  return moments_left <= 4 ? 700ms : 333ms;
}

std::string Count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Note(const Clip& clip, std::size_t index) {
  const Clip::Moment& moment = clip.moments[index];
  std::vector<std::string> notes;
  if (index > 0 && moment.step > clip.moments[index - 1].step + 1) {
    notes.push_back(Count(moment.step - clip.moments[index - 1].step - 1, "step") + " not shown");
  }
  if (index + 1 == clip.moments.size() && clip.dropped_frames > 0) {
    notes.push_back(Count(clip.dropped_frames, "frame") + " dropped");
  }
  if (moment.dropped) notes.emplace_back("older picture (overload)");
  return fmt::to_string(fmt::join(notes, " · "));
}

Slide MakeSlide(const Clip& clip, std::size_t index, Overlay overlay) {
  std::string heading = overlay.alarm ? "FAULT" : fmt::format("STEP {}", clip.moments[index].step);
  return {.overlay = std::move(overlay),
          .heading = std::move(heading),
          .note = Note(clip, index),
          .progress = (index + 1.0) / clip.moments.size()};
}

void WriteFile(const std::filesystem::path& path, const AVPacket& content) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(content.data), content.size);
  file.close();
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

}  // namespace

void ExportClip(const Clip& clip, const std::function<Overlay(std::uint64_t step)>& overlay,
                const std::filesystem::path& video, const std::filesystem::path& frames) {
  Validate(clip);
  Canvas canvas(Largest(clip.packets));
  Mp4File mp4(video, canvas.size());
  Encoder png = Encoder::ForPng(canvas.size());
  const auto yuv = NewPicture(canvas.size(), AV_PIX_FMT_YUV420P);
  const auto rgb = NewPicture(canvas.size(), AV_PIX_FMT_RGB24);

  Decoder decoder;
  const AVFrame* picture = nullptr;
  for (std::size_t i = 0; i < clip.moments.size(); ++i) {
    const int packet = clip.moments[i].packet;
    if (i == 0 || packet != clip.moments[i - 1].packet)
      picture = &decoder.Decode(clip.packets[packet]);
    canvas.Draw(*picture, MakeSlide(clip, i, overlay(clip.moments[i].step)));
    canvas.CopyToYuv(*yuv);
    mp4.Add(*yuv, TimeOnScreen(clip.moments.size() - 1 - i));
    canvas.CopyToRgb(*rgb);
    WriteFile(frames / fmt::format("{:03}.png", i), png.Encode(*rgb));
  }
  mp4.Finish();
}

}  // namespace troop
