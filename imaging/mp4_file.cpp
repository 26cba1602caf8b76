#include "imaging/mp4_file.h"

#include <string>
#include <system_error>
#include <utility>

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

namespace troop {
namespace {

constexpr AVRational kMillisecond{1, 1000};

}  // namespace

void Mp4File::Discard::operator()(AVFormatContext* muxer) const {
  avio_closep(&muxer->pb);
  avformat_free_context(muxer);
  std::error_code already_renamed;
  std::filesystem::remove(draft, already_renamed);
}

Mp4File::Mp4File(std::filesystem::path path, Size size)
    : path_(std::move(path)),
      draft_(path_.string() + ".part"),
      encoder_(Encoder::ForMp4(size)),
      muxer_(nullptr, {draft_}) {
  // Without the prefix, libav would take a name with a colon in it for a URL.
  const std::string url = "file:" + draft_.string();
  AVFormatContext* muxer = nullptr;
  Check(avformat_alloc_output_context2(&muxer, nullptr, "mp4", url.c_str()));
  muxer_.reset(muxer);

  AVStream* stream = avformat_new_stream(muxer, nullptr);
  if (stream == nullptr) Check(AVERROR(ENOMEM));
  stream->time_base = kMillisecond;
  Check(avcodec_parameters_from_context(stream->codecpar, &encoder_.context()));
  Check(av_opt_set(muxer->priv_data, "movflags", "+faststart", 0));
  Check(avio_open(&muxer->pb, url.c_str(), AVIO_FLAG_WRITE));
  Check(avformat_write_header(muxer, nullptr));
}

void Mp4File::Add(AVFrame& picture, std::chrono::milliseconds duration) {
  AVPacket& packet = encoder_.Encode(picture);
  packet.pts = packet.dts = length_.count();
  packet.duration = duration.count();
  length_ += duration;
  av_packet_rescale_ts(&packet, kMillisecond, muxer_->streams[0]->time_base);
  Check(av_write_frame(muxer_.get(), &packet));
}

void Mp4File::Finish() {
  Check(av_write_trailer(muxer_.get()));
  Check(avio_closep(&muxer_->pb));
  std::filesystem::rename(draft_, path_);
}

void Mp4File::Check(int status) const { CheckLibav(status, "write " + path_.string()); }

}  // namespace troop
