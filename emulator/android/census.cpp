#include "emulator/android/census.h"

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "emulator/android/adb.h"
#include "emulator/android/console.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"

namespace troop::android {

using namespace std::chrono_literals;

Endpoint Locate(const Host& host, const std::string& serial) {
  if (auto known = Discover(host.discovery).extract(serial)) return known.mapped();

  // An emulator that was started with another environment keeps its file in another folder.
  std::string why = "the file that its console names is of no use";
  try {
    const int port = *ConsolePort(serial);
    const auto endpoint =
        ReadDiscoveryFile(Console(port, host.console_token).Run("avd discoverypath"));
    if (endpoint && endpoint->console_port == port) return *endpoint;
  } catch (const std::runtime_error& error) {
    why = error.what();
  }
  throw std::runtime_error(
      fmt::format("{} has no discovery file in {} ({}); start it with -grpc-use-token, or give "
                  "--grpc",
                  serial, host.discovery.string(), why));
}

Census::Census(const Host& host, AdbServer& adb, const std::vector<std::string>& named)
    : host_(host), endpoints_(Discover(host.discovery)) {
  adb.Ensure();
  states_ = ListDevices(adb.port());
  std::vector<std::string> awaited = named;
  for (const auto& [serial, endpoint] : endpoints_) {
    if (named.empty()) awaited.push_back(serial);
  }
  std::erase_if(awaited, [&](const std::string& serial) {
    return ConsolePort(serial) && !endpoints_.contains(serial);
  });
  for (const std::string& serial : awaited) {
    if (!states_.contains(serial)) answers_[serial] = adb.Introduce(serial);
  }
  // A server that has just started is still greeting the devices.
  const auto all_online = [&] {
    return std::ranges::all_of(awaited, std::bind_front(&Census::Online, this));
  };
  const auto look_again = [&] {
    states_ = ListDevices(adb.port());
    return all_online();
  };
  if (!all_online()) WaitFor(look_again, 2s);
}

void Census::Require(const std::string& serial) const {
  if (!states_.contains(serial)) throw std::runtime_error(Missing(serial));
  if (!Online(serial)) {
    const std::string& state = states_.at(serial);
    throw std::runtime_error(fmt::format("adb says that {} is {}; {}", serial, Excerpt(state),
                                         state == "unauthorized"
                                             ? "allow USB debugging on its screen"
                                             : "wait for it, or restart it"));
  }
}

std::vector<std::string> Census::UsableEmulators() const {
  std::vector<std::string> usable;
  std::vector<std::string> problems;
  for (const std::string& serial : Emulators()) {
    try {
      Require(serial);
      if (!endpoints_.contains(serial)) Locate(host_, serial);
      usable.push_back(serial);
    } catch (const std::runtime_error& error) {
      problems.emplace_back(error.what());
    }
  }
  if (usable.empty()) {
    throw std::runtime_error(
        problems.empty()
            ? "no emulator is running; start one, give --avd NAME, or try troop with --sim"
            : problems.front());
  }
  for (const std::string& problem : problems) spdlog::warn("Left out: {}", problem);
  return usable;
}

bool Census::Online(const std::string& serial) const {
  return states_.contains(serial) && states_.at(serial) == "device";
}

std::set<std::string> Census::Emulators() const {
  std::set<std::string> serials;
  for (const auto& [serial, endpoint] : endpoints_) serials.insert(serial);
  for (const auto& [serial, state] : states_) {
    if (ConsolePort(serial)) serials.insert(serial);
  }
  return serials;
}

std::string Census::Missing(const std::string& serial) const {
  if (endpoints_.contains(serial)) {
    return serial + " is running, but adb does not list it; restart the emulator";
  }
  if (answers_.contains(serial) && !answers_.at(serial).empty()) {
    return "adb: " + Excerpt(answers_.at(serial));
  }
  const std::set<std::string> emulators = Emulators();
  return fmt::format("adb lists no device {}; {}", serial,
                     emulators.empty()
                         ? "no emulator is running"
                         : fmt::format("the emulators are {}", fmt::join(emulators, ", ")));
}

}  // namespace troop::android
