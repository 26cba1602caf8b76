#include "emulator/sim/wire/screenshots.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fcntl.h>
#include <google/protobuf/io/coded_stream.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace troop::sim {
namespace {

namespace proto = ::android::emulation::control;
using namespace std::chrono_literals;

constexpr Duration kRefreshPeriod = 16ms;

// A client's shared memory. It is empty if that cannot be opened, or is smaller than it should be.
class Region {
 public:
  Region(const std::string& handle, std::size_t size) {
    constexpr std::string_view kScheme = "file://";
    const int file = handle.starts_with(kScheme) ? open(&handle[kScheme.size()], O_RDWR | O_CLOEXEC)
                                                 : shm_open(handle.c_str(), O_RDWR, 0);
    if (file < 0) return;
    struct stat status = {};
    if (fstat(file, &status) == 0 && std::cmp_greater_equal(status.st_size, size)) {
      void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
      if (start != MAP_FAILED) bytes_ = {static_cast<std::uint8_t*>(start), size};
    }
    close(file);
  }

  ~Region() {
    if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  }

  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  std::span<std::uint8_t> bytes_;
};

// The largest size of the picture's shape that fits the box, but no larger than the picture.
Size Fit(Size picture, std::int64_t width, std::int64_t height) {
  if (width == 0 || height == 0) return picture;
  width = std::min<std::int64_t>(width, picture.width);
  height = std::min<std::int64_t>(height, picture.height);
  const auto at_least_one = [](std::int64_t length) {
    return std::max(1, static_cast<int>(length));
  };
  return {at_least_one(std::min(width, picture.width * height / picture.height)),
          at_least_one(std::min(height, picture.height * width / picture.width))};
}

// Makes Image messages as one request wants them.
class Camera {
 public:
  Camera(Phone& phone, Painter& painter, const ImageFormat& request)
      : phone_(phone), painter_(painter), request_(request) {
    if (request.transport().channel() == proto::ImageTransport::MMAP) {
      const bool whole = phone.core().settings.scales_by_width;
      region_.emplace(request.transport().handle(), whole
                                                        ? Bytes(kPanel.width, kPanel.height)
                                                        : Bytes(request.width(), request.height()));
    }
  }

  // Null if the picture does not fit the shared memory.
  std::unique_ptr<Payload> Shoot(std::uint32_t sequence) {
    Display& display = phone_.display();
    const int pose = display.pose();
    const Size size = display.awake() ? SizeIn(pose) : Size{};
    auto message = std::make_unique<Payload>(Header(size, pose, sequence));
    if (!display.awake()) return message;

    painter_.Paint(display.scene(), (pose - display.scene().rotation + 4) % 4, size);
    const std::string png = request_.format() == ImageFormat::PNG ? painter_.Png() : "";
    const std::size_t length = png.empty() ? Bytes(size.width, size.height) : png.size();
    if (region_ && region_->bytes().size() < length) return nullptr;
    std::uint8_t* pixels = region_ ? region_->bytes().data() : AppendImageField(*message, length);
    if (!png.empty()) {
      std::ranges::copy(png, pixels);
    } else if (request_.format() == ImageFormat::RGB888) {
      painter_.CopyRgb(pixels);
    } else {
      painter_.CopyRgba(pixels);
    }
    ++phone_.core().tally.frames;
    return message;
  }

 private:
  Size SizeIn(int pose) const {
    const auto turn = [pose](Size size) {
      return pose % 2 == 0 ? size : Size{size.height, size.width};
    };
    return phone_.core().settings.scales_by_width
               ? turn(Fit(kPanel, request_.width(), kPanel.height))
               : Fit(turn(kPanel), request_.width(), request_.height());
  }

  std::size_t Bytes(std::size_t width, std::size_t height) const {
    return width * height * (request_.format() == ImageFormat::RGB888 ? 3 : 4);
  }

  std::string Header(Size size, int pose, std::uint32_t sequence) const {
    proto::Image image;
    ImageFormat& format = *image.mutable_format();
    format.set_format(request_.format());
    format.set_width(size.width);
    format.set_height(size.height);
    format.mutable_rotation()->set_rotation(static_cast<proto::Rotation::SkinRotation>(pose));
    image.set_seq(sequence);
    image.set_timestampus(std::chrono::system_clock::now().time_since_epoch() / 1us);
    return image.SerializeAsString();
  }

  // Protobuf takes fields in any order, so the pixels can be drawn straight into the message.
  static std::uint8_t* AppendImageField(Payload& message, std::size_t length) {
    constexpr int kLengthDelimited = 2;
    std::array<std::uint8_t, 8> prefix = {proto::Image::kImageFieldNumber << 3 | kLengthDelimited};
    std::uint8_t* end =
        google::protobuf::io::CodedOutputStream::WriteVarint32ToArray(length, &prefix[1]);
    message.Append(std::string(prefix.data(), end));
    return message.AppendSpace(length);
  }

  Phone& phone_;
  Painter& painter_;
  ImageFormat request_;
  std::optional<Region> region_;
};

// One picture is on its way at a time, so a slow reader gets the newest.
class FrameStream : public std::enable_shared_from_this<FrameStream> {
 public:
  FrameStream(Phone& phone, Painter& painter, const ImageFormat& request,
              std::shared_ptr<Call> call)
      : phone_(phone),
        camera_(phone, painter, request),
        call_(std::move(call)),
        timers_(phone.core().clock),
        on_redraw_(phone.display().redrawn().Listen([this] { Want(); })) {}

  void Want() {
    wanted_ = true;
    if (std::exchange(busy_, true)) return;
    timers_.After(std::max(Duration(), next_refresh_ - phone_.core().clock.now()),
                  [this] { Send(); });
  }

 private:
  void Send() {
    wanted_ = false;
    next_refresh_ = phone_.core().clock.now() + kRefreshPeriod;
    const bool awake = phone_.display().awake();
    const bool news = std::exchange(was_awake_, awake) || awake;
    auto message = news ? camera_.Shoot(phone_.display().frame_number()) : nullptr;
    busy_ = message != nullptr;
    if (!message) return;
    call_->Write(std::move(message), [self = shared_from_this()](bool sent) {
      if (!sent) return;
      self->busy_ = false;
      if (self->wanted_) self->Want();
    });
  }

  Phone& phone_;
  Camera camera_;
  std::shared_ptr<Call> call_;
  Timers timers_;
  Subscription on_redraw_;
  Time next_refresh_;
  bool wanted_ = false;
  bool busy_ = false;
  bool was_awake_ = true;
};

bool CheckDisplay(const ImageFormat& request, Call& call) {
  if (request.display() == 0) return true;
  call.Finish(GRPC_STATUS_INVALID_ARGUMENT,
              "Invalid display: " + std::to_string(request.display()));
  return false;
}

}  // namespace

void GetScreenshot(Phone& phone, Painter& painter, const ImageFormat& request,
                   const std::shared_ptr<Call>& call) {
  if (!CheckDisplay(request, *call)) return;
  if (!phone.core().settings.posts_frames) {
    return call->Finish(GRPC_STATUS_FAILED_PRECONDITION, "The guest has not posted new frame yet");
  }
  if (auto message = Camera(phone, painter, request).Shoot(0))
    return call->Reply(std::move(message));
  call->Finish(GRPC_STATUS_FAILED_PRECONDITION, "The shared memory region is too small");
}

void StreamScreenshots(Phone& phone, Painter& painter, const ImageFormat& request,
                       const std::shared_ptr<Call>& call) {
  if (!CheckDisplay(request, *call)) return;
  if (!phone.core().settings.posts_frames) return call->WhenCancelled([call] {});
  const auto stream = std::make_shared<FrameStream>(phone, painter, request, call);
  call->WhenCancelled([stream] {});  // which keeps it alive until then
  stream->Want();
}

}  // namespace troop::sim
