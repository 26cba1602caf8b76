#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emulator/android/simulation.h"
#include "emulator/device.h"
#include "emulator/vnc/vnc_target.h"

namespace troop {

inline constexpr int kMaxDevices = 1'024;

// The flags that say what to test, and where.
struct TargetOptions {
  std::string package;
  std::vector<std::string> other_packages;  // tested too
  std::optional<Intent> launch;             // its action, data and extras replace the launcher's
  std::vector<std::filesystem::path> apks;  // files, or folders of them
  std::vector<std::string> serials;
  android::GrpcAccess grpc;
  bool clear_data = false;
  android::DeviceMaker make_device;  // for a checkup, which needs no app

  android::BootPlan boot;  // if it names an AVD

  bool simulated = false;
  std::vector<std::string> simulator_arguments;

  std::string url;
  std::string browser;
  std::vector<std::string> browser_arguments;
  bool patient = false;  // pages are read only once they are at rest

  vnc::VncTarget vnc;

  int count = 1;  // of emulators to start or simulate, or of pages

  bool uses_vnc() const { return !vnc.addresses.empty(); }
  bool pixels_only() const { return uses_vnc() && serials.empty(); }
};

// The devices that the flags name. This is the one place that knows the backends apart.
struct Target {
  std::unique_ptr<android::Simulation> simulation;  // must outlive the devices
  Devices devices;
};

Target OpenTarget(const TargetOptions& options, android::SurveyDepth survey);

}  // namespace troop
