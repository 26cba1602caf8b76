#include "emulator/android/frame_stream.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <vector>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "emulator/android/display.h"
#include "emulator/android/proto/emulator_controller.pb.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
namespace control = ::android::emulation::control;

// Frames fit a square, so that they keep their size when turned: 360x800 for a usual phone.
constexpr std::uint32_t kLongSide = 800;
constexpr std::size_t kMaxFrameBytes = 3 * kLongSide * kLongSide;

// Memory that the emulator draws into.
class Region {
 public:
  Region() {
    const int file = mkostemp(path_.data(), O_CLOEXEC);
    if (file < 0) return;
    // Without the allocation, a full tmpfs would give SIGBUS later.
    if (posix_fallocate(file, 0, kMaxFrameBytes) == 0 &&
        write(file, kUndrawn.data(), kUndrawn.size()) == std::ssize(kUndrawn)) {
      memory_ = mmap(nullptr, kMaxFrameBytes, PROT_READ, MAP_SHARED, file, 0);
    }
    close(file);
  }
  ~Region() {
    Unlink();
    if (mapped()) munmap(memory_, kMaxFrameBytes);
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  // Once the emulator has mapped it, so that a killed troop leaves no file.
  void Unlink() { unlink(std::exchange(path_, {}).c_str()); }

  bool mapped() const { return memory_ != MAP_FAILED; }
  // An emulator that cannot open the file does not say so.
  bool drawn() const { return !bytes().starts_with(kUndrawn); }
  std::string handle() const { return "file://" + path_; }
  std::string_view bytes() const { return {static_cast<const char*>(memory_), kMaxFrameBytes}; }

 private:
  static constexpr std::string_view kUndrawn = "no frame has been drawn here";

  std::string path_ = "/dev/shm/troop-frames-XXXXXX";
  void* memory_ = MAP_FAILED;
};

// A fresh buffer of a frame's size costs more in page faults than the copy does.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  std::shared_ptr<std::string> Take() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) spare_.push_back(std::make_unique<std::string>());
    std::string* const buffer = spare_.back().release();
    spare_.pop_back();
    return {buffer, [pool = shared_from_this()](std::string* used) { pool->Return(used); }};
  }

 private:
  static constexpr std::size_t kMaxSpare = 2;

  void Return(std::string* used) {
    std::unique_ptr<std::string> buffer(used);
    const std::scoped_lock lock(mutex_);
    if (spare_.size() < kMaxSpare) spare_.push_back(std::move(buffer));
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<std::string>> spare_;
};

}  // namespace

class FrameStream::Impl {
 public:
  Impl(RpcChannel& channel, std::function<void(Frame)> on_frame, const std::stop_token& stop)
      : on_frame_(std::move(on_frame)) {
    if (region_->mapped() && TrySharedMemory(channel, stop)) return;
    call_.reset();
    region_.reset();
    Start(channel);
  }

  void SetRotation(int quarter_turns) {
    const std::scoped_lock lock(mutex_);
    rotation_ = quarter_turns;
    if (last_.bytes && last_rotation_ != quarter_turns) {
      Show(*last_.bytes, last_.size, last_rotation_);
    }
  }

 private:
  bool TrySharedMemory(RpcChannel& channel, const std::stop_token& stop) {
    Start(channel);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, 3s, [&] { return heard_; });
    region_->Unlink();
    return last_.bytes != nullptr;
  }

  void Start(RpcChannel& channel) {
    control::ImageFormat format;
    format.set_format(control::ImageFormat::RGB888);
    format.set_width(kLongSide);
    format.set_height(kLongSide);
    if (region_) {
      format.mutable_transport()->set_channel(control::ImageTransport::MMAP);
      format.mutable_transport()->set_handle(region_->handle());
    }
    call_.emplace(channel, RpcCall::Options{.method = "streamScreenshot",
                                            .reply = &image_,
                                            .on_reply = [this] { Received(); },
                                            .on_end = [this](const RpcStatus&) { Ended(); }});
    call_->Send(format, RpcCall::Then::kClose);
  }

  void Received() {
    const std::scoped_lock lock(mutex_);
    heard_ = true;
    changed_.notify_one();

    const control::ImageFormat& format = image_.format();
    if (format.width() > kLongSide || format.height() > kLongSide) return;
    const std::size_t length = 3 * format.width() * format.height();
    const bool shared = image_.image().empty() && region_ && region_->drawn();
    const std::string_view pixels = shared ? region_->bytes().substr(0, length) : image_.image();
    if (length == 0 || pixels.size() != length) return;  // a display that is off sends 0x0
    Show(pixels, {static_cast<int>(format.width()), static_cast<int>(format.height())},
         format.rotation().rotation() & 3);
  }

  // The touches' call is the one that reports a lost emulator.
  void Ended() {
    const std::scoped_lock lock(mutex_);
    heard_ = true;
    changed_.notify_one();
  }

  void Show(std::string_view pixels, Size size, int pose) {
    last_rotation_ = rotation_.value_or(pose);
    const int turns = last_rotation_ - pose;
    std::shared_ptr<std::string> buffer = pool_->Take();
    TurnPixels(pixels, size, turns, *buffer);
    last_ = {.size = Turned(size, turns), .bytes = std::move(buffer)};
    on_frame_(last_);
  }

  const std::function<void(Frame)> on_frame_;
  const std::shared_ptr<BufferPool> pool_ = std::make_shared<BufferPool>();
  std::unique_ptr<Region> region_ = std::make_unique<Region>();
  control::Image image_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool heard_ = false;
  std::optional<int> rotation_;
  Frame last_;
  int last_rotation_ = 0;

  std::optional<RpcCall> call_;  // last, so that its callbacks end first
};

FrameStream::FrameStream(RpcChannel& channel, std::function<void(Frame)> on_frame,
                         const std::stop_token& stop)
    : impl_(std::make_unique<Impl>(channel, std::move(on_frame), stop)) {}

FrameStream::~FrameStream() = default;

void FrameStream::SetRotation(int quarter_turns) { impl_->SetRotation(quarter_turns); }

}  // namespace troop::android
