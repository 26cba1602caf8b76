#include "emulator/android/frame_stream.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "emulator/android/buffer_pool.h"
#include "emulator/android/display.h"
#include "emulator/android/proto/emulator_controller.pb.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
namespace control = ::android::emulation::control;

// Frames fit a square, so that they keep their size when turned: 360x800 for a usual phone.
constexpr std::uint32_t kLongSide = 800;
constexpr std::size_t kMaxFrameBytes = 3 * kLongSide * kLongSide;

control::ImageFormat Square(std::uint32_t side) {
  control::ImageFormat format;
  format.set_format(control::ImageFormat::RGB888);
  format.set_width(side);
  format.set_height(side);
  return format;
}

// The square to ask for. The emulator's rewrite does not fit frames into it: it scales the panel to
// the square's width, so it must be asked for a smaller one.
std::uint32_t SideToAskFor(RpcChannel& channel, const std::stop_token& stop) {
  constexpr std::uint32_t kTrialSide = 200;
  const control::ImageFormat trial = Square(kTrialSide);
  control::Image image;  // stays empty if nothing has been drawn yet
  channel.Ask("getScreenshot", &trial, &image, 10s, stop);
  const auto [narrow, tall] = std::minmax({image.format().width(), image.format().height()});
  if (tall <= kTrialSide) return kLongSide;
  return std::uint64_t{kLongSide} * narrow / (tall + 1ULL);  // `tall` was rounded down
}

// Memory that the emulator draws into.
class Region {
 public:
  Region() {
    const int file = mkostemp(path_.data(), O_CLOEXEC);
    if (file < 0) return;
    // Without the allocation, a full tmpfs would give SIGBUS later.
    if (posix_fallocate(file, 0, kMaxFrameBytes) == 0) {
      memory_ = mmap(nullptr, kMaxFrameBytes, PROT_READ, MAP_SHARED, file, 0);
    }
    close(file);
  }
  ~Region() {
    Unlink();
    if (memory_ != MAP_FAILED) munmap(memory_, kMaxFrameBytes);
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  // Once the emulator has mapped it, so that a killed troop leaves no file.
  void Unlink() { unlink(std::exchange(path_, {}).c_str()); }

  // An emulator that cannot open the file draws through a wild pointer, so this must be certain.
  // It cannot if it is another user's, or is in a container or sandbox.
  bool ReachableBy(int pid) const {
    const std::string process = "/proc/" + std::to_string(pid);
    struct stat owner{};
    std::error_code hidden;
    return memory_ != MAP_FAILED && stat(process.c_str(), &owner) == 0 &&
           owner.st_uid == geteuid() &&
           std::filesystem::equivalent(path_, process + "/root" + path_, hidden);
  }

  std::string handle() const { return "file://" + path_; }
  std::string_view bytes() const { return {static_cast<const char*>(memory_), kMaxFrameBytes}; }

 private:
  std::string path_ = "/dev/shm/troop-frames-XXXXXX";
  void* memory_ = MAP_FAILED;
};

}  // namespace

class FrameStream::Impl {
 public:
  Impl(RpcChannel& channel, int pid, std::function<void(Frame)> on_frame,
       const std::stop_token& stop)
      : on_frame_(std::move(on_frame)), side_(SideToAskFor(channel, stop)) {
    if (region_->ReachableBy(pid) && TrySharedMemory(channel, stop)) return;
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

  bool shares_memory() const { return region_ != nullptr; }

 private:
  bool TrySharedMemory(RpcChannel& channel, const std::stop_token& stop) {
    Start(channel);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, 3s, [&] { return heard_; });
    if (!last_.bytes) return false;
    region_->Unlink();
    return true;
  }

  void Start(RpcChannel& channel) {
    control::ImageFormat format = Square(side_);
    if (region_) {
      format.mutable_transport()->set_channel(control::ImageTransport::MMAP);
      format.mutable_transport()->set_handle(region_->handle());
    }
    call_.emplace(channel, RpcCall::Options{.method = "streamScreenshot",
                                            .reply = &image_,
                                            .on_reply =
                                                [this] {
                                                  Received();
                                                  NoteHeard();
                                                },
                                            .on_end = [this](const RpcStatus&) { NoteHeard(); }});
    call_->Send(format, RpcCall::Then::kClose);
  }

  void Received() {
    const std::scoped_lock lock(mutex_);
    const control::ImageFormat& format = image_.format();
    if (format.width() > kLongSide || format.height() > kLongSide) return;
    const std::size_t length = 3 * format.width() * format.height();
    const bool shared = image_.image().empty() && region_;
    const std::string_view pixels = shared ? region_->bytes().substr(0, length) : image_.image();
    if (length == 0 || pixels.size() != length) return;  // a display that is off sends 0x0
    Show(pixels, {static_cast<int>(format.width()), static_cast<int>(format.height())},
         format.rotation().rotation() & 3);
  }

  // An early end of the stream is not reported: the touches' call tells of a lost emulator.
  void NoteHeard() {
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
  const std::uint32_t side_;
  const std::shared_ptr<BufferPool> pool_ = BufferPool::Shared();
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

FrameStream::FrameStream(RpcChannel& channel, int emulator_pid, std::function<void(Frame)> on_frame,
                         const std::stop_token& stop)
    : impl_(std::make_unique<Impl>(channel, emulator_pid, std::move(on_frame), stop)) {}

FrameStream::~FrameStream() = default;

void FrameStream::SetRotation(int quarter_turns) { impl_->SetRotation(quarter_turns); }

bool FrameStream::shares_memory() const { return impl_->shares_memory(); }

}  // namespace troop::android
