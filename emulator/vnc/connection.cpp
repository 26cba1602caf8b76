#include "emulator/vnc/connection.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "emulator/android/socket.h"
#include "emulator/screen.h"
#include "emulator/this_host.h"
#include "emulator/vnc/client.h"
#include "emulator/vnc/line.h"

namespace troop::vnc {
namespace {

// Two extensions to RFC 6143 that libvncclient lacks.
constexpr std::int32_t kPointerTypeEncoding = -257;
constexpr std::int32_t kFenceEncoding = -312;
constexpr std::uint8_t kFenceMessage = 248;

// A fence, after its type:  padding (3)  flags (4)  length (1)  payload
constexpr std::uint32_t kFenceRequest = 1U << 31;
constexpr std::uint32_t kFenceBlockBefore = 1;
constexpr std::uint32_t kFenceBlockAfter = 2;

void AppendBigEndian(std::string& bytes, std::uint32_t number) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
}

std::string FenceMessage(std::uint32_t flags, std::string_view payload) {
  std::string bytes = {static_cast<char>(kFenceMessage), 0, 0, 0};
  AppendBigEndian(bytes, flags);
  bytes += static_cast<char>(payload.size());
  return bytes.append(payload);
}

// The library's own list always has ExtendedDesktopSize, and it then ignores QEMU's resizes. All of
// these are lossless, so that the same picture has the same pixels. A server that can send the
// cursor's shape leaves it out of the picture.
std::string EncodingsMessage(bool local) {
  const auto encodings = std::to_array<std::uint32_t>(
      {rfbEncodingCopyRect, local ? 0U + rfbEncodingHextile : 0U + rfbEncodingZRLE, rfbEncodingRaw,
       rfbEncodingRichCursor, rfbEncodingNewFBSize, static_cast<std::uint32_t>(kFenceEncoding),
       static_cast<std::uint32_t>(kPointerTypeEncoding)});
  std::string bytes = {rfbSetEncodings, 0, 0, static_cast<char>(encodings.size())};
  for (const std::uint32_t encoding : encodings) AppendBigEndian(bytes, encoding);
  return bytes;
}

std::string PixelFormatMessage(rfbPixelFormat format) {
  for (std::uint16_t* most : {&format.redMax, &format.greenMax, &format.blueMax}) {
    *most = htons(*most);
  }
  const rfbSetPixelFormatMsg message{.type = rfbSetPixelFormat, .format = format};
  return {reinterpret_cast<const char*>(&message), sz_rfbSetPixelFormatMsg};
}

char connection_tag;

}  // namespace

class Connection::Impl {
 public:
  Impl(const Server& server, std::chrono::milliseconds patience, const std::stop_token& stop)
      : patience_(patience),
        encodings_(EncodingsMessage(IsLoopback(server.host))),
        line_(server, patience, stop),
        client_(NewClient(line_.descriptor())) {
    const std::stop_callback cut(stop, [this] { line_.Cut(); });
    IgnoreBrokenPipes();
    SetCallbacks();
    Check(LogIn(*client_, server));
    client_->width = client_->si.framebufferWidth;
    client_->height = client_->si.framebufferHeight;
    Check(Resize());
    Write(PixelFormatMessage(client_->format) + encodings_);
    Request(0);
    while (awaited_) Receive();
  }

  void Ping(bool whole_picture) {
    awaited_ = whole_picture ? Echo::kLastRow : echo_;
    if (awaited_ == Echo::kFence) Write(FenceMessage(kFenceRequest | kFenceBlockBefore, ""));
    if (awaited_ == Echo::kPointerType) Write(encodings_);
    if (awaited_ == Echo::kLastRow) Request(whole_picture ? 0 : size_.height - 1);
  }

  void Receive() {
    // The library asks for this area again after each update.
    client_->updateRect = {0, 0, size_.width, size_.height - (echo_ == Echo::kLastRow ? 1 : 0)};
    Check(HandleRFBServerMessage(client_.get()));
    // A server that has left Nagle's algorithm on would hold its next answer back for 40 ms.
    if (client_->buffered == 0) android::AcknowledgeNow(line_.descriptor());
  }

  void Check(bool succeeded) const {
    if (succeeded) return;
    if (line_.timed_out()) {
      throw std::runtime_error(fmt::format("the VNC server has not answered for {:g} s",
                                           std::chrono::duration<double>(patience_).count()));
    }
    throw std::runtime_error("the VNC connection ended: " + LastComplaint());
  }

 private:
  friend Connection;

  // RFB has no ping, so this is the quickest thing that a server has shown itself to answer.
  enum class Echo {
    kFence,        // TigerVNC and its kin
    kPointerType,  // QEMU repeats it after each list of encodings
    kLastRow,      // any server must send the pixels that are asked for, at its own pace
  };

  static Impl& Of(rfbClient* client) {
    return *static_cast<Impl*>(rfbClientGetClientData(client, &connection_tag));
  }

  void SetCallbacks() {
    static rfbClientProtocolExtension extension{
        .handleEncoding = [](rfbClient* client, rfbFramebufferUpdateRectHeader* rect) -> rfbBool {
          return Of(client).TakePointerType(*rect);
        },
        .handleMessage = [](rfbClient* client, rfbServerToClientMsg* message) -> rfbBool {
          return message->type == kFenceMessage && Of(client).TakeFence();
        }};
    static std::once_flag once;
    std::call_once(once, rfbClientRegisterExtension, &extension);

    rfbClientSetClientData(client_.get(), &connection_tag, this);
    client_->MallocFrameBuffer = [](rfbClient* client) -> rfbBool { return Of(client).Resize(); };
    client_->GotFrameBufferUpdate = [](rfbClient* client, int x, int y, int width, int height) {
      Of(client).TakeRectangle({x, y, x + width, y + height});
    };
  }

  // A request for the whole picture follows, whose answer must not be taken for a later ping's.
  bool Resize() {
    constexpr int kMaxPixels = 7'680 * 4'320;
    const auto [least, most] = std::minmax(client_->width, client_->height);
    if (least < 2 || most > Screen::kMaxSide || least * most > kMaxPixels) {
      rfbClientErr("a display of %dx%d pixels is out of range", client_->width, client_->height);
      return false;
    }
    // QEMU gives its pointer's type as a rectangle that begins at x = 1 and is rounded up to 16
    // pixels. The library drops a server whose rectangle sticks out, so it is told of a wider
    // display.
    constexpr int kMargin = 16;
    size_ = {client_->width, client_->height};
    client_->width = size_.width + kMargin;
    pixels_.assign(std::size_t{1} * client_->width * client_->height, 0);
    client_->frameBuffer = reinterpret_cast<std::uint8_t*>(pixels_.data());
    damage_.clear();
    if (!awaited_ && echo_ == Echo::kLastRow) awaited_ = echo_;
    return true;
  }

  void TakeRectangle(Rect rect) {
    if (std::exchange(skips_rectangle_, false)) return;
    rect = rect.Intersect({0, 0, size_.width, size_.height});
    if (rect.empty()) return;
    damage_.push_back(rect);
    if (rect.bottom == size_.height) Hear(Echo::kLastRow);
  }

  bool TakePointerType(const rfbFramebufferUpdateRectHeader& rect) {
    if (static_cast<std::int32_t>(rect.encoding) != kPointerTypeEncoding) return false;
    skips_rectangle_ = true;
    // A change comes unasked, so only a repeat is an answer.
    const bool absolute = rect.r.x != 0;
    if (std::exchange(absolute_, absolute) == absolute) Hear(Echo::kPointerType);
    if (echo_ == Echo::kLastRow) echo_ = Echo::kPointerType;
    return true;
  }

  bool TakeFence() {
    std::array<char, 8> header{};
    if (!ReadFromRFBServer(client_.get(), header.data(), header.size())) return false;
    std::string payload(static_cast<std::uint8_t>(header.back()), '\0');
    if (!ReadFromRFBServer(client_.get(), payload.data(), payload.size())) return false;
    std::uint32_t flags = 0;
    for (const char byte : std::span(header).subspan(3, 4)) {
      flags = flags << 8 | static_cast<std::uint8_t>(byte);
    }

    echo_ = Echo::kFence;
    if ((flags & kFenceRequest) == 0) {
      Hear(Echo::kFence);
      return true;
    }
    const std::string reply = FenceMessage(flags & (kFenceBlockBefore | kFenceBlockAfter), payload);
    return WriteToRFBServer(client_.get(), reply.data(), reply.size());
  }

  void Hear(Echo echo) {
    if (awaited_ != echo) return;
    awaited_.reset();
    line_.NoteAnswer();
  }

  // Asks for the rows from `top` down, changed or not.
  void Request(int top) {
    Check(SendFramebufferUpdateRequest(client_.get(), 0, top, size_.width, size_.height - top,
                                       /*incremental=*/FALSE));
  }

  void Write(std::string_view bytes) {
    Check(WriteToRFBServer(client_.get(), bytes.data(), bytes.size()));
  }

  const std::chrono::milliseconds patience_;
  const std::string encodings_;
  Line line_;
  Client client_;
  Size size_;
  std::vector<std::uint32_t> pixels_;
  std::vector<Rect> damage_;
  bool skips_rectangle_ = false;  // the library reports an extension's as if it had pixels
  Echo echo_ = Echo::kLastRow;
  std::optional<Echo> awaited_;
  std::optional<bool> absolute_;
};

Connection::Connection(const Server& server, std::chrono::milliseconds patience,
                       const std::stop_token& stop)
    : impl_(std::make_unique<Impl>(server, patience, stop)) {}

Connection::~Connection() = default;

void Connection::SendPointer(Point at, int buttons) {
  const Size size = picture().size;  // which may have shrunk since the point was chosen
  impl_->Check(SendPointerEvent(impl_->client_.get(), std::min(at.x, size.width - 1),
                                std::min(at.y, size.height - 1), buttons));
}

void Connection::SendKey(std::uint32_t keysym, bool down) {
  impl_->Check(SendKeyEvent(impl_->client_.get(), keysym, down ? TRUE : FALSE));
}

void Connection::Ping(bool whole_picture) { impl_->Ping(whole_picture); }

bool Connection::pinging() const { return impl_->awaited_.has_value(); }

void Connection::Receive() { impl_->Receive(); }

bool Connection::has_message() const { return impl_->client_->buffered > 0; }

int Connection::descriptor() const { return impl_->line_.descriptor(); }

std::vector<Rect> Connection::TakeDamage() { return std::exchange(impl_->damage_, {}); }

Pixmap Connection::picture() const {
  return {impl_->size_, impl_->client_->width, impl_->pixels_.data()};
}

bool Connection::has_absolute_pointer() const { return impl_->absolute_.value_or(true); }

// QEMU's key-delay-ms is 10 unless it is told otherwise, and its timer runs a little late.
std::chrono::milliseconds Connection::key_time() const {
  return std::chrono::milliseconds(impl_->echo_ == Impl::Echo::kPointerType ? 12 : 0);
}

void Connection::Cut() const { impl_->line_.Cut(); }

}  // namespace troop::vnc
