#include "emulator/chromium/browser.h"

#include <array>
#include <csignal>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "emulator/silence.h"
#include "emulator/text.h"

namespace troop::chromium {
namespace {

namespace fs = std::filesystem;

// Counted in beats, so that time for which troop itself stood still is not held against it.
constexpr std::chrono::milliseconds kBeat{250};
constexpr int kBeatsToStall = 4;
constexpr int kBeatsToSilence = kShortestSilence / kBeat;
constexpr int kBeatsToLose = 40;

constexpr auto kFlags = std::to_array<std::string_view>({
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--mute-audio",
    "--log-level=3",
    // The browser makes no traffic and asks no questions of its own.
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-print-preview",
    "--password-store=basic",
    // Without these, input just after a load and a fast run of pushState calls are dropped.
    "--allow-pre-commit-input",
    "--disable-ipc-flooding-protection",
    // With one process to a page, mouse and key input stay in order and every frame is heard.
    "--disable-site-isolation-trials",
    // The first three rebuild the compositor on each navigation. The fourth holds the app's timers
    // until the next frame, by when many more actions would have passed.
    ("--disable-features=RenderDocument,BackForwardCache,PaintHolding,"
     "DeferRendererTasksAfterInput,IsolateSandboxedIframes,OverscrollHistoryNavigation"),
});

// Closes the ends that nobody has taken.
struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
  }
  ~Pipe() {
    for (const int end : ends) {
      if (end >= 0) close(end);
    }
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  int Take(int end) { return std::exchange(ends.at(end), -1); }

  std::array<int, 2> ends{};  // for reading, for writing
};

}  // namespace

fs::path FindBrowser(const std::string& wanted) {
  if (!wanted.empty()) {
    const auto program =
        FindProgram({wanted.find('/') == wanted.npos ? wanted : fs::absolute(wanted).string()});
    if (!program) throw std::runtime_error(fmt::format("cannot run the browser {}", wanted));
    return *program;
  }
  const auto program = FindProgram({"chromium-headless-shell", "chrome-headless-shell", "chromium",
                                    "chromium-browser", "google-chrome"});
  if (!program) {
    throw std::runtime_error("found no Chromium on PATH: apt install chromium-headless-shell");
  }
  return *program;
}

Browser::Browser(const BrowserTarget& target) {
  std::vector<std::string> command = {FindBrowser(target.program)};
  command.insert(command.end(), kFlags.begin(), kFlags.end());
  command.push_back("--user-data-dir=" + (folder_.path() / "profile").string());
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // Chromium has none for root
  command.insert(command.end(), target.arguments.begin(), target.arguments.end());

  Pipe commands;
  Pipe replies;
  process_.emplace(ChildProcess::Options{.command = command,
                                         .environment = {{"TMPDIR", folder_.path()}},
                                         .output = folder_.path() / "log",
                                         .descriptors = {commands.ends[0], replies.ends[1]},
                                         .scratch = folder_.path()});
  reactor_.Call([&] {
    devtools_.emplace(reactor_, commands.Take(1), replies.Take(0));
    channel_.emplace(*devtools_);
    pulse_.emplace(reactor_);
    ClosePopUps();
    TakePulse();
  });
}

Browser::~Browser() {
  reactor_.Call([this] {
    pulse_.reset();
    channel_.reset();
    devtools_.reset();
  });
}

// Blocking them would make window.open return null, which apps do not expect after a tap.
void Browser::ClosePopUps() {
  channel_->On("Target.targetCreated", [this](Json event) {
    const Json target = event["targetInfo"];
    if (!target["openerId"]) return;
    channel_->Call("Target.closeTarget",
                   fmt::format(R"({{"targetId":"{}"}})", target["targetId"].text()));
  });
  channel_->Call("Target.setDiscoverTargets", R"({"discover":true,"filter":[{"type":"page"}]})");
}

// The browser's own process answers this, whatever its pages do.
void Browser::TakePulse() {
  if (devtools_->closed()) return;
  if (missed_beats_ < 0) {
    channel_->Call("Browser.getVersion", "{}", [this](Json version) {
      if (version && std::exchange(missed_beats_, -1) >= kBeatsToSilence) {
        devtools_->Announce("", DevTools::kHeard, {});
      }
      started_ = true;  // or the call's deadline has passed
    });
  }
  if (++missed_beats_ == kBeatsToSilence) devtools_->Announce("", DevTools::kSilent, {});
  if (missed_beats_ < kBeatsToLose || !started_) {
    return pulse_->After(kBeat, [this] { TakePulse(); });
  }
  kill(-process_->pid(), SIGKILL);  // a frozen process takes no other signal
  devtools_->GiveUp();
}

bool Browser::stalled() const { return missed_beats_ >= kBeatsToStall; }

bool Browser::Gone() {
  bool gone = false;
  reactor_.Call([&] { gone = devtools_->closed(); });
  return gone;
}

std::string Browser::Obituary() const {
  if (devtools_->stuck()) return "the browser stopped answering";
  std::ifstream log(folder_.path() / "log");
  std::string last;
  for (std::string line; std::getline(log, line);) {
    if (!line.empty()) last = line;
  }
  return last.empty() ? "the browser has exited"
                      : "the browser has exited, saying: " + Abridge(ValidUtf8(last), 300);
}

}  // namespace troop::chromium
