#include "tests/imaging/pixels.h"

#include <algorithm>
#include <cstdlib>

extern "C" {
#include <libavformat/avformat.h>
}
#include <libyuv/convert_argb.h>
#include <libyuv/planar_functions.h>

#include "imaging/codec.h"
#include "tests/imaging/sample_frames.h"

namespace troop::testing {
namespace {

Image ToImage(const AVFrame& from) {
  const int stride = 3 * from.width;
  Image image{SizeOf(from), std::string(stride * from.height, '\0')};
  auto* to = reinterpret_cast<std::uint8_t*>(image.rgb.data());
  if (from.format == AV_PIX_FMT_RGB24) {
    libyuv::CopyPlane(from.data[0], from.linesize[0], to, stride, stride, from.height);
    return image;
  }
  const auto convert = from.color_range == AVCOL_RANGE_JPEG     ? libyuv::J420ToRAW
                       : from.colorspace == AVCOL_SPC_SMPTE170M ? libyuv::I420ToRAW
                                                                : libyuv::H420ToRAW;
  convert(from.data[0], from.linesize[0], from.data[1], from.linesize[1], from.data[2],
          from.linesize[2], to, stride, from.width, from.height);
  return image;
}

void CloseInput(AVFormatContext* file) { avformat_close_input(&file); }

}  // namespace

int Distance(Rgb a, Rgb b) {
  return std::max(
      {std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)});
}

Rgb Image::At(Point p) const {
  const auto channel = [&](int i) -> int {
    return static_cast<std::uint8_t>(rgb.at(3 * (p.y * size.width + p.x) + i));
  };
  return {channel(0), channel(1), channel(2)};
}

Frame PlainFrame(Rgb colour, Size size) {
  const std::size_t length = 3 * size.width * size.height;
  std::string pixels = {static_cast<char>(colour.red), static_cast<char>(colour.green),
                        static_cast<char>(colour.blue)};
  while (pixels.size() < length) pixels += pixels;
  return RgbFrame(size, pixels.substr(0, length));
}

Image Decode(const Packet& packet) {
  thread_local Decoder decoder;  // slow to make under a sanitizer
  return ToImage(decoder.Decode(packet));
}

std::vector<Image> ReadImages(const std::filesystem::path& path) {
  AVFormatContext* opened = nullptr;
  CheckLibav(avformat_open_input(&opened, path.c_str(), nullptr, nullptr), "open " + path.string());
  const Owned<AVFormatContext, CloseInput> file(opened);
  const AVStream& stream = *file->streams[0];
  const auto decoder =
      NewCodecContext(avcodec_find_decoder(stream.codecpar->codec_id), "a decoder");
  CheckLibav(avcodec_parameters_to_context(decoder.get(), stream.codecpar), "set up");
  CheckLibav(avcodec_open2(decoder.get(), nullptr, nullptr), "open a decoder");

  std::vector<Image> images;
  const LibavPtr<AVFrame> picture(av_frame_alloc());
  for (auto packet = NewPacket(); av_read_frame(file.get(), packet.get()) == 0;
       packet = NewPacket()) {
    CheckLibav(avcodec_send_packet(decoder.get(), packet.get()), "decode");
    CheckLibav(avcodec_receive_frame(decoder.get(), picture.get()), "decode");
    images.push_back(ToImage(*picture));
    images.back().seconds = packet->duration * av_q2d(stream.time_base);
  }
  return images;
}

Clip CutNow(Backtrack& ring, std::uint64_t step) {
  Clip clip;
  ring.Cut(step, [&clip](Clip cut) { clip = std::move(cut); });
  ring.Drain();
  return clip;
}

}  // namespace troop::testing
