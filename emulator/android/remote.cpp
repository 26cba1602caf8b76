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

namespace fs = std::filesystem;

constexpr auto kTokenVariable = "TROOP_GRPC_TOKEN";

// A discovery file is named for its emulator's pid. One that restarts has the same console port,
// and writes a new file beside the old, which may or may not remain.
fs::path LatestDiscoveryFile(const fs::path& first, const std::string& console_port) {
  const auto is_discovery = [](const fs::path& file) {
    return file.filename().string().starts_with("pid_") && file.extension() == ".ini";
  };
  if (!is_discovery(first) || console_port.empty()) return first;
  std::map<fs::file_time_type, fs::path> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(absolute(first).parent_path(), missing)) {
    if (is_discovery(entry) && ReadIni(entry)["port.serial"] == console_port) {
      files[entry.last_write_time(missing)] = entry;
    }
  }
  return files.empty() ? first : files.rbegin()->second;
}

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
  const std::string console_port = ReadIni(remote.token_file)["port.serial"];
  return site.Offer(std::move(info), [&site, serial, remote, console_port](const std::stop_token&) {
    Endpoint endpoint{.grpc_port = remote.grpc.port, .host = remote.grpc.host};
    try {
      // An emulator that has restarted has a new one.
      endpoint.token =
          ReadToken({remote.grpc, LatestDiscoveryFile(remote.token_file, console_port)});
    } catch (const BadInput& error) {
      throw std::runtime_error(error.what());  // the file may be on its way
    }
    return MakeEmulatorDevice(site.parts(), site.target(), serial, endpoint);
  });
}

}  // namespace troop::android
