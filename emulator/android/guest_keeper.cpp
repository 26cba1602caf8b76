#include "emulator/android/guest_keeper.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "emulator/android/agent_guest.h"
#include "emulator/android/shell_guest.h"
#include "emulator/patience.h"

namespace troop::android {

using namespace std::chrono_literals;

GuestKeeper::GuestKeeper(Wiring wiring)
    : wiring_(std::move(wiring)), retry_(wiring_.threads.reactor()) {}

void GuestKeeper::Start(int connection) {
  connection_ = connection;
  TryAgent();
}

void GuestKeeper::TryAgent() {
  Reactor& reactor = wiring_.threads.reactor();
  try {
    StartedAgent agent = StartAgent(wiring_.adb);
    on_fallback_ = false;
    reactor.Call([&] {
      wiring_.on_guest(std::make_unique<AgentGuest>(reactor, std::move(agent),
                                                    std::bind_front(&GuestKeeper::Died, this)),
                       true);
    });
  } catch (const std::runtime_error& error) {
    if (const int now = wiring_.reconnect(); now != connection_) return Start(now);
    FallBack(fmt::format("did not start ({})", error.what()));
  }
}

void GuestKeeper::Died(const std::string& reason) {
  wiring_.on_guest(nullptr, false);
  wiring_.threads.PostBlocking([this, reason] { Revive(reason); });
}

void GuestKeeper::Revive(const std::string& reason) {
  // An agent that went with its connection has done nothing wrong.
  if (const int now = wiring_.reconnect(); now != connection_) return Start(now);
  const int deaths = revivals_.Count();
  if (deaths == 1) fallbacks_ = 0;
  if (deaths > Revivals::kMostInARow) return FallBack(fmt::format("keeps failing ({})", reason));
  if (Pause((deaths - 1) * 250ms, wiring_.threads.stop())) TryAgent();
}

void GuestKeeper::FallBack(const std::string& why) {
  static constexpr int kMostDoublings = 6;
  wiring_.warnings.Once(
      "the agent", fmt::format("The agent on {} {}. Using `uiautomator dump`, which is far slower.",
                               wiring_.adb.serial(), why));
  wiring_.threads.reactor().Call([this] {
    if (!std::exchange(on_fallback_, true)) {
      wiring_.on_guest(std::make_unique<ShellGuest>(wiring_.threads, wiring_.adb), false);
    }
    retry_.After(5s * (1 << std::min(fallbacks_++, kMostDoublings)),
                 [this] { wiring_.threads.PostBlocking([this] { Start(wiring_.reconnect()); }); });
  });
}

}  // namespace troop::android
