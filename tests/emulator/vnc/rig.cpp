#include "tests/emulator/vnc/rig.h"

#include <csignal>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "emulator/android/socket.h"
#include "emulator/patience.h"
#include "emulator/text.h"
#include "tests/testing/command.h"
#include "tests/testing/resources.h"

namespace troop::vnc {
namespace {

using namespace std::chrono_literals;

std::string Program(std::string_view name) {
  if (const auto path = FindProgram({name})) return *path;
  throw std::runtime_error(fmt::format("{} is missing: ./dev test installs it", name));
}

std::string ReadIfThere(const std::filesystem::path& path) {
  return exists(path) ? ReadFile(path) : "";
}

}  // namespace

void Eventually(const std::function<bool()>& condition) {
  if (!WaitFor(condition, 60s)) throw std::runtime_error("it did not come to pass");
}

std::string Loopback(int port) { return fmt::format("127.0.0.1:{}", port); }

Halt::Halt(pid_t pid) : pid_(pid) { kill(pid_, SIGSTOP); }

Halt::~Halt() { kill(pid_, SIGCONT); }

Desktop::Desktop(std::string mode, std::string password)
    : mode_(std::move(mode)), password_(std::move(password)), port_(android::FreePort()) {
  Start();
}

void Desktop::Start() {
  const std::filesystem::path& folder = folder_.emplace().path();
  std::vector<std::string> command = {Program("Xtigervnc"),
                                      "-displayfd",
                                      "3",
                                      "-geometry",
                                      "640x480",
                                      "-nolisten",
                                      "tcp",
                                      "-nolisten",
                                      "unix",
                                      "-interface=127.0.0.1",
                                      "-UseIPv6=0",
                                      fmt::format("-rfbport={}", port_),
                                      "-UseBlacklist=0"};
  if (password_.empty()) {
    command.emplace_back("-SecurityTypes=None");
  } else {
    const testing::CommandResult obscured =
        testing::RunCommand({"sh", "-c", "echo $WORD | tigervncpasswd -f"}, {{"WORD", password_}});
    std::ofstream(folder / "passwd", std::ios::binary) << obscured.out;
    command.push_back("-PasswordFile=" + (folder / "passwd").string());
  }

  const int display = creat((folder / "display").c_str(), 0600);
  server_.emplace(ChildProcess::Options{.command = command, .descriptors = {display}});
  close(display);
  Eventually([&] { return ReadFile(folder / "display").ends_with('\n'); });
  display_ = fmt::format(":{}", std::stoi(ReadFile(folder / "display")));

  pad_.emplace(ChildProcess::Options{.command = {testing::BuiltProgram("troop-pad"), mode_},
                                     .environment = {{"DISPLAY", display_}},
                                     .output = folder / "pad"});
  Eventually([&] { return !Heard("shown").empty(); });
}

void Desktop::Kill() {
  kill(server(), SIGKILL);
  server_.reset();
  pad_.reset();
}

void Desktop::Resize(Size size) const {
  const testing::CommandResult result = testing::RunCommand(
      {"xrandr", "-display", display_, "-s", fmt::format("{}x{}", size.width, size.height)});
  if (result.status != 0) throw std::runtime_error(result.err);
}

std::vector<std::string> Desktop::Heard(std::string_view prefix) const {
  std::vector<std::string> lines = absl::StrSplit(ReadIfThere(folder_->path() / "pad"), '\n');
  lines.pop_back();  // it is empty, or still being written
  std::erase_if(lines, [&](const std::string& line) { return !line.starts_with(prefix); });
  return lines;
}

Machine::Machine(bool absolute_pointer)
    : port_(android::FreePort()), monitor_port_(android::FreePort()) {
  constexpr int kFirstDisplayPort = 5'900;
  const std::string disk = testing::BuiltProgram("troop-pad.img");
  qemu_.emplace(ChildProcess::Options{
      .command = {Program("qemu-system-x86_64"), "-S", "-nodefaults", "-vga", "std", "-m", "16",
                  "-machine", absolute_pointer ? "accel=tcg,vmport=on" : "accel=tcg,vmport=off",
                  "-drive", "format=raw,snapshot=on,file=" + disk, "-debugcon",
                  "file:" + (folder_.path() / "debug").string(), "-vnc",
                  Loopback(port_ - kFirstDisplayPort), "-monitor",
                  fmt::format("tcp:{},server=on,wait=off", Loopback(monitor_port_))}});
  Eventually([&] { return android::IsListening(port_); });
}

void Machine::Boot() const {
  Tell("cont");
  Eventually([&] { return !Heard().empty(); });
}

// The registers of the Bochs display: width, height, depth and "on".
void Machine::Resize(Size size) const {
  for (const auto& [index, value] : {std::pair(1, size.width), {2, size.height}, {3, 32}, {4, 1}}) {
    Tell(fmt::format("o/h 0x1ce {}\no/h 0x1cf {}", index, value));
  }
}

void Machine::Tell(const std::string& command) const {
  android::Socket monitor({.peer = "QEMU", .port = monitor_port_, .patience = 60s});
  monitor.Send(command + "\ninfo status\n");
  for (std::string said; said.find("VM status") == std::string::npos;) said += monitor.Receive(1);
}

std::string Machine::Heard() const { return ReadIfThere(folder_.path() / "debug"); }

Viewer::Viewer(const VncTarget& target) : device_(std::move(Open(target).front())) {
  const auto on_event = [this](DeviceEvent event) {
    const std::scoped_lock lock(mutex_);
    if (const auto* degraded = std::get_if<Degraded>(&event)) {
      degraded_ = degraded->reason;
    } else {
      events_.push_back(std::move(event));
    }
    news_.notify_all();
  };
  device_->Listen({on_event, [this](Frame frame) {
                     const std::scoped_lock lock(mutex_);
                     frame_ = std::move(frame);
                   }});
}

std::optional<DeviceLost> Viewer::Connect() {
  device_->Reset(++ticket_, ResetKind::kRenew);
  const DeviceEvent event = Await();
  if (std::holds_alternative<ResetDone>(event)) return std::nullopt;
  return std::get<DeviceLost>(event);
}

ActionDone Viewer::Do(const Action& action) {
  device_->Perform(++ticket_, action);
  const DeviceEvent event = Await();
  if (const auto* lost = std::get_if<DeviceLost>(&event)) return {.remark = lost->reason};
  return std::get<ActionDone>(event);
}

const Screen& Viewer::Read() {
  device_->Read(++ticket_);
  DeviceEvent event = Await();
  if (const auto* lost = std::get_if<DeviceLost>(&event)) throw std::runtime_error(lost->reason);
  auto& read = std::get<ScreenRead>(event);
  if (read.status == ScreenRead::Status::kChanged) screen_.emplace(std::move(read.xml));
  return screen_.value();
}

DeviceLost Viewer::AwaitLoss() { return std::get<DeviceLost>(Await()); }

Frame Viewer::frame() {
  const std::scoped_lock lock(mutex_);
  return frame_;
}

std::string Viewer::degraded() {
  const std::scoped_lock lock(mutex_);
  return degraded_;
}

DeviceEvent Viewer::Await() {
  std::unique_lock lock(mutex_);
  if (!news_.wait_for(lock, 60s, [&] { return !events_.empty(); })) {
    throw std::runtime_error("the device did not answer");
  }
  DeviceEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

Action Tap(Point at) { return {.strokes = {{at, at}}}; }

Action Type(std::string text) { return {.kind = ActionKind::kText, .text = std::move(text)}; }

}  // namespace troop::vnc
