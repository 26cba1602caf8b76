// What carries a display's pictures: a phone's H.264 stream, and a VNC connection.

#include <cstring>

#include "emulator/android/phone/h264_stream.h"
#include "emulator/android/phone/letterbox.h"
#include "emulator/vnc/connection.h"
#include "imaging/codec.h"
#include "tests/fuzzers/parrot.h"
#include "tests/fuzzers/target.h"

namespace troop::fuzzers {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

// The first byte sets the size of the pieces. The link stalls after every third.
void H264(const std::string& input) {
  constexpr Size kDisplay{1'080, 2'400};
  const std::size_t piece = 64 + static_cast<unsigned char>(input[0]);
  android::H264Stream stream;
  const auto show = [&] {
    android::LooksSideways(stream.picture(), kDisplay);
    const Frame frame = android::CutOut(stream.picture(), kDisplay);
    Require(frame.size.width > 0 && frame.size.height > 0, "a frame has pixels");
  };
  Accepts<std::runtime_error>([&] {
    for (std::size_t at = 0; at < input.size(); at += piece) {
      if (stream.Add(input.substr(at, piece))) show();
      if (at / piece % 3 == 2 && stream.GuessWhole()) show();
    }
  });
}

Inputs Films() {
  Encoder encoder = Encoder::ForMp4({32, 32});
  const AVCodecContext& context = encoder.context();
  std::string film(context.extradata, context.extradata + context.extradata_size);
  for (int shade = 0; shade < 20; ++shade) {
    const auto picture = NewPicture(encoder.size(), AV_PIX_FMT_YUV420P);
    std::memset(picture->buf[0]->data, 12 * shade, picture->buf[0]->size);
    const AVPacket& packet = encoder.Encode(*picture);
    film.append(packet.data, packet.data + packet.size);
  }
  return {film};
}

// All that a server says. It ends as a lost connection.
void VncMessages(const std::string& input) {
  const vnc::Server server{.host = "127.0.0.1", .port = Parrot::Saying({input}), .password = "a"};
  Accepts<std::runtime_error>([&] {
    for (vnc::Connection connection(server, 60s, {});; connection.Receive()) {
      const Size size = connection.picture().size;
      for (const Rect& damage : connection.TakeDamage()) {
        Require(damage == damage.Intersect({0, 0, size.width, size.height}),
                "what was drawn is in the picture");
      }
      if (!connection.pinging()) connection.Ping(false);
    }
  });
}

Inputs VncTalk() {
  const std::string pixels(16, 'p');
  const std::string login = "RFB 003.008\n\1\1\0\0\0\0"s;
  const std::string display = "\0\2\0\2\x20\x18\0\1\0\xff\0\xff\0\xff\x10\x08\0\0\0\0\0\0\0\1a"s;
  const std::string update = "\0\0\0\1\0\0\0\0\0\2\0\2"s;  // one rectangle, and then its encoding
  const std::string raw = update + "\0\0\0\0"s + pixels;
  const std::string resize = update + "\xff\xff\xff\x21";
  const std::string pointer_type = update + "\xff\xff\xfe\xff";
  const std::string fence = "\xf8\0\0\0\x80\0\0\1\1a"s;
  return {login + display + raw + pointer_type + fence + resize + raw};
}

}  // namespace

Targets PictureTargets() { return {{"h264", H264, Films}, {"vnc", VncMessages, VncTalk}}; }

}  // namespace troop::fuzzers
