#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "harness/disk_reserve.h"

namespace troop {

// For a file in a draft that Publish will sync. Throws std::system_error, and leaves no part of it.
void WriteFile(const std::filesystem::path& file, std::string_view bytes);

// Replaces a file in one step, and only once its bytes are on disk. Throws std::system_error.
void WriteAtomically(const std::filesystem::path& file, std::string_view bytes);

// Adds all of the bytes to a file, or none. Throws std::system_error.
void AppendWhole(const std::filesystem::path& file, std::string_view bytes);

// Moves a finished file or folder into place once all of it is on disk.
void Publish(const std::filesystem::path& draft, const std::filesystem::path& destination);

// The bytes of the files in a folder, at any depth; 0 if there is none.
std::int64_t BytesIn(const std::filesystem::path& folder);

// The folder that holds one run's results, and the names in it. No two programs hold one at once.
class RunFolder {
 public:
  enum class Claim {
    kNew,
    kResumable,  // new too, but by a command that takes --resume
    kNewOrResumed,
  };

  static inline const std::filesystem::path kSummary = "summary.json";
  static inline const std::filesystem::path kCoverage = "coverage.json";
  static inline const std::filesystem::path kAttempts = "attempts.jsonl";
  static inline const std::filesystem::path kCrashDump = "crash-dump.log";
  static inline const std::filesystem::path kFindings = "findings";

  // Claims `path`, or a new dated folder under troop-runs/ if that is empty. Throws BadInput if it
  // cannot be made, is in use, or holds anything but a run that may be resumed.
  explicit RunFolder(const std::filesystem::path& path, Claim claim = Claim::kNew);

  // Throws BadInput if another program holds that folder.
  static void CheckUnused(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path summary() const { return path_ / kSummary; }
  std::filesystem::path coverage() const { return path_ / kCoverage; }
  std::filesystem::path attempts() const { return path_ / kAttempts; }
  std::filesystem::path crash_dump() const { return path_ / kCrashDump; }
  std::filesystem::path steps(int resumes) const;

  DiskReserve& reserve() const { return *reserve_; }

  // For a run with nothing to keep: leaves the place free for the next. A resumed one stays.
  void Abandon() const;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  static File Lock(const std::filesystem::path& folder);

  std::filesystem::path path_;
  bool made_ = true;  // the folder itself is this run's
  bool resumed_ = false;
  File lock_{nullptr, nullptr};
  std::unique_ptr<DiskReserve> reserve_;
};

}  // namespace troop
