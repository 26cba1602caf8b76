// An `emulator` whose app is a real APK, which jvm.sh runs on the real framework. It takes
// troop-sim's flags.

#include <csignal>
#include <optional>
#include <stdexcept>

#include <fmt/core.h>

#include "emulator/android/socket.h"
#include "emulator/child_process.h"
#include "emulator/scratch_folder.h"
#include "emulator/sim/instance.h"
#include "emulator/text.h"
#include "tests/emulator/android/robolectric/bridge/bridge.h"

namespace troop::robolectric {
namespace {

using namespace std::chrono_literals;

// The JVM's connection. The phone boots when that comes, and lasts as long.
class Emulator : public sim::Service {
 public:
  Emulator(sim::Channel& jvm, const sim::Apk& apk, sim::Shared& shared, sim::RpcServers& servers)
      : loop_(shared.loop), bridge_(jvm, apk.manifest.package) {
    shared.apps = {{apk.manifest, bridge_.factory(), std::make_shared<std::string>(apk.bytes)}};
    instance_.emplace(shared, 0, [this] { loop_.Stop(); });
    bridge_.Attach(instance_->guest());
    instance_->Start(servers);
  }

  ~Emulator() override {
    instance_->Stop();
    loop_.Stop();
  }

  std::size_t Receive(std::string_view bytes) override { return bridge_.Receive(bytes); }

 private:
  sim::Loop& loop_;
  Bridge bridge_;
  std::optional<sim::Instance> instance_;
};

void Emulate(const sim::Flags& flags) {
  const sim::AvdInUse avd(flags);
  sim::Loop loop;
  sim::Shared shared{flags, avd, loop};
  const auto apk = shared.apks.Read(ReadFile(HOSTED_APK));
  if (!apk) throw std::runtime_error(HOSTED_APK " is no APK");
  sim::RpcServers servers(loop);

  const int port = android::FreePort();
  std::shared_ptr<void> listener = loop.Listen(port, [&](sim::Channel& jvm) {
    return std::make_unique<Emulator>(jvm, *apk, shared, servers);
  });
  const ScratchFolder scratch;
  const ChildProcess jvm({.command = {JVM_SCRIPT, "run", scratch.path(), std::to_string(port)},
                          .output = scratch.path() / "jvm.log",
                          .scratch = scratch.path()});
  sim::Timers watch(loop.clock());
  loop.Turn([&] {
    watch.Every(100ms, [&] {
      if (jvm.ExitStatus()) loop.Stop();
    });
  });
  loop.Run();
  loop.Turn([&] { listener.reset(); });
  fmt::print(stderr, "{}", ReadFile(scratch.path() / "jvm.log"));
}

}  // namespace
}  // namespace troop::robolectric

int main(int count, char** arguments) try {
  std::signal(SIGPIPE, SIG_IGN);
  const troop::sim::Flags flags = troop::sim::ParseFlags({arguments + 1, arguments + count});
  if (flags.list_avds) {
    fmt::print("{}\n", flags.avd);
  } else {
    troop::robolectric::Emulate(flags);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "troop-robolectric: {}\n", error.what());
  return 1;
}
