#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emulator/fault.h"
#include "emulator/screen.h"
#include "harness/trace.h"
#include "imaging/backtrack.h"

namespace troop {

// The faults that share one title.
struct Finding {
  FaultKind kind = FaultKind::kJava;
  std::string title;
  std::string
      place_title;  // for the faults at its place in the code, once they have too many titles
  std::int64_t count = 0;
  std::filesystem::path folder;      // relative to the run folder; empty until it is on disk
  std::vector<Intent> reproduction;  // these, sent to a restarted app, made it come again
  std::optional<Intent> opener;      // this opened the screen on which touches led to it
  std::string doubt;  // why each of its faults may not be the app's doing; empty once one surely is

  // The steps from the app's start to the fault, in the examples that are on disk.
  std::int64_t steps = 0;
  std::optional<std::int64_t> smallest;  // none if no later fault had fewer, or was beyond doubt

  bool suspected() const { return !doubt.empty(); }
  std::int64_t fewest_steps() const { return smallest.value_or(steps); }

  // Within its own folder.
  static std::string SmallestFolder(std::int64_t steps) {
    return "smallest-" + std::to_string(steps);
  }

  // The reproduction, to paste into a shell; empty if there is none.
  std::string Command() const;
};

// What is kept of one fault.
struct Evidence {
  Fault fault;
  DeviceInfo device;
  Trace trace;
  std::shared_ptr<const Screen> screen;  // the app's last, if it ever showed one
  Clip clip;                             // empty without video
};

// Writes a finding's files into `folder`, which appears whole or not at all, with a reel in the
// place of its video. Throws std::system_error.
void WriteFinding(const std::filesystem::path& folder, const Finding& finding,
                  const Evidence& evidence);

// Makes the video from the reel in `folder`, if it holds one, and with `stills` its frames as
// pictures too. One that cannot be made costs a warning, not the finding, and its reel is kept.
void Develop(const std::filesystem::path& folder, bool stills);

// Adds the short way to it. Throws std::runtime_error.
void WriteReproduction(const std::filesystem::path& folder, const Finding& finding,
                       const Evidence& evidence);

// Brings a written finding up to date with what has been learned since.
void AmendFinding(const std::filesystem::path& folder, const Finding& finding);

// From the text of its description, without its `folder`. Throws if that is damaged.
Finding ParseFinding(std::string_view text);

inline constexpr std::string_view kDescriptionFile = "finding.json";
inline constexpr std::string_view kReelFile = "backtrack.reel";
inline constexpr std::string_view kVideoFile = "backtrack.mp4";
inline constexpr std::string_view kReproVideoFile = "repro.mp4";

}  // namespace troop
