#include "emulator/vnc/vnc_target.h"

#include <algorithm>
#include <set>

#include "emulator/android/census.h"
#include "emulator/android/emulator_device.h"
#include "emulator/android/site.h"
#include "emulator/android/socket.h"
#include "emulator/error.h"
#include "emulator/renewable.h"
#include "emulator/this_host.h"
#include "emulator/vnc/pixel_device.h"
#include "emulator/vnc/vnc_hardware.h"

namespace troop::vnc {
namespace {

std::vector<Server> ServersOf(const VncTarget& target) {
  const std::string password = ReadPassword(target.password_file);
  std::vector<Server> servers;
  for (const std::string& address : target.addresses) {
    Server server = ParseAddress(address);
    if (std::ranges::count(servers, server.name(), &Server::name) > 0) {
      throw BadInput("--vnc names " + server.name() + " twice");
    }
    server.password = password;
    servers.push_back(std::move(server));
  }
  return servers;
}

}  // namespace

Devices Open(const VncTarget& target) {
  Devices devices;
  for (const Server& server : ServersOf(target)) {
    const DeviceInfo info{.serial = server.name(),
                          .package = "desktop",
                          .detects_double_taps = false,
                          .shares_host = IsLoopback(server.host)};
    devices.push_back(std::make_unique<Renewable>(info, [=](const std::stop_token& stop) {
      return std::make_unique<PixelDevice>(
          info, std::make_unique<Connection>(server, target.server_patience, stop),
          PixelDevice::Options{target.may_enter, target.freeze_patience, target.needs_pointer});
    }));
  }
  return devices;
}

Devices Open(const VncTarget& target, const android::EmulatorTarget& android) {
  const std::vector<Server> servers = ServersOf(target);
  const std::vector<std::string>& serials = android.serials;
  if (serials.size() != servers.size() ||
      std::set(serials.begin(), serials.end()).size() != serials.size()) {
    throw BadInput("give each --vnc a --serial of its own, in the same order");
  }

  android::RaiseDescriptorLimit();
  const auto site = std::make_shared<android::Site>(android);
  const android::Census census(android.host, site->adb(), serials);
  Devices devices;
  for (const Server& server : servers) {
    DeviceInfo info = site->Describe(serials[devices.size()]);
    info.shares_host = IsLoopback(server.host);
    census.Require(info.serial);
    devices.push_back(site->Offer(info, [=](const std::stop_token&) {
      return MakeAndroidDevice(site->parts(), site->target(), info.serial,
                               MakeHardware(server, target.server_patience));
    }));
  }
  return devices;
}

}  // namespace troop::vnc
