#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "emulator/android/discovery.h"
#include "emulator/android/site.h"

namespace troop::android {

// An emulator in a container or on another host, whose discovery file troop cannot find.
struct Remote {
  Address grpc;
  std::filesystem::path token_file;  // without one, the token is in TROOP_GRPC_TOKEN or is none
};

// A file holds the token alone, or is the emulator's discovery file. Throws BadInput.
std::string ReadToken(const Remote& remote);

// By serial; empty if the target gives no gRPC address. Throws BadInput if they do not pair up, or
// if a token cannot be read.
std::map<std::string, Remote> RemotesOf(const EmulatorTarget& target);

std::unique_ptr<Device> OfferRemote(Site& site, const std::string& serial, const Remote& remote);

}  // namespace troop::android
