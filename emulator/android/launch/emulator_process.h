#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emulator/android/discovery.h"
#include "emulator/android/emulator_target.h"
#include "emulator/android/launch/port_lease.h"
#include "emulator/child_process.h"
#include "emulator/scratch_folder.h"

namespace troop::android {

// Throws BadInput if one would undo what troop asks of an emulator, or harm the AVD.
void CheckEmulatorArguments(const std::vector<std::string>& arguments);

// What an emulator's log says of any trouble, or else its last lines.
std::string ComplaintsIn(const std::string& log);

// Why it booted afresh in place of loading its snapshot, if it did.
std::optional<std::string> SnapshotProblemIn(const std::string& log);

// One run of a headless, read-only emulator. All that it writes goes to a folder that ends with it.
class EmulatorProcess {
 public:
  EmulatorProcess(const std::filesystem::path& program, const BootPlan& plan,
                  const PortLease& ports, std::map<std::string, std::string> environment);

  std::optional<Endpoint> endpoint() const;  // once it has said where it listens

  // Once it has exited: that it has, and why in its own words.
  std::optional<std::string> Obituary() const;

  std::string Complaints() const { return ComplaintsIn(Log()); }
  std::optional<std::string> SnapshotProblem() const { return SnapshotProblemIn(Log()); }

  void Stop() const { process_.Stop(); }  // returns at once

 private:
  std::string Log() const;

  const ScratchFolder folder_;
  const ChildProcess process_;
};

}  // namespace troop::android
