#include "emulator/android/remote.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "emulator/android/emulator_device.h"
#include "emulator/error.h"
#include "emulator/text.h"
#include "emulator/this_host.h"

namespace troop::android {
namespace {

constexpr auto kTokenVariable = "TROOP_GRPC_TOKEN";

// A bare port is on the serial's host.
Address ParseGrpcAddress(const std::string& text, const std::string& serial) {
  const std::string host = ParseAddress(serial).value_or(Address{"127.0.0.1"}).host;
  for (const std::string& whole : {text, fmt::format("{}:{}", host, text)}) {
    if (const auto address = ParseAddress(whole)) return *address;
  }
  // It is not repeated, since it may be a token in the wrong place.
  throw BadInput(fmt::format("--grpc for {} must be PORT or HOST:PORT", serial));
}

}  // namespace

std::string ReadToken(const Remote& remote) {
  const std::filesystem::path& file = remote.token_file;
  std::string token = file.empty() ? Variable(kTokenVariable) : ReadTextFile(file, 1 << 20);
  if (auto values = ReadIni(file); values.contains("grpc.port") || values.contains("grpc.token")) {
    token = values["grpc.token"];
  }
  absl::StripAsciiWhitespace(&token);
  if (token.size() > 4096 || !std::ranges::all_of(token, absl::ascii_isgraph) ||
      token.find_first_of("\"'") != std::string::npos) {
    throw BadInput(fmt::format("{} must hold a gRPC token alone, without quotes{}",
                               file.empty() ? kTokenVariable : file.string(),
                               file.empty() ? "" : ", or be a discovery file as it was written"));
  }
  return token;
}

std::map<std::string, Remote> RemotesOf(const EmulatorTarget& target) {
  const std::size_t count = target.grpc.addresses.size();
  const auto& files = target.grpc.token_files;
  if (count > 0 && count != target.serials.size()) {
    throw BadInput("give one --grpc for each --serial, in the same order");
  }
  if (files.size() > 1 && files.size() != count) {
    throw BadInput("give one --grpc-token-file for all, or one for each --grpc");
  }
  std::map<std::string, Remote> remotes;
  for (std::size_t i = 0; i < count; ++i) {
    Remote& remote = remotes[target.serials[i]];
    remote.grpc = ParseGrpcAddress(target.grpc.addresses[i], target.serials[i]);
    if (!files.empty()) remote.token_file = files[i % files.size()];
    ReadToken(remote);
  }
  return remotes;
}

std::unique_ptr<Device> OfferRemote(Site& site, const std::string& serial, const Remote& remote) {
  DeviceInfo info = site.Describe(serial);
  info.shares_host = IsLoopback(remote.grpc.host);
  return site.Offer(std::move(info), [&site, serial, remote](const std::stop_token&) {
    Endpoint endpoint{.grpc_port = remote.grpc.port, .host = remote.grpc.host};
    try {
      endpoint.token = ReadToken(remote);  // an emulator that has restarted has a new one
    } catch (const BadInput& error) {
      throw std::runtime_error(error.what());  // the file may be on its way
    }
    return MakeEmulatorDevice(site.parts(), site.target(), serial, endpoint);
  });
}

}  // namespace troop::android
