#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "harness/finding.h"
#include "harness/run_folder.h"

namespace troop {

// A run's findings. Any thread may call, and only Close waits for the disk.
class Findings {
 public:
  // Titles past this many are counted together under one, to bound memory and disk.
  static constexpr std::size_t kMaxTitles = 500;

  explicit Findings(const RunFolder& folder);
  ~Findings();

  // Counts a fault. For a new title, returns the index under which to Store its evidence.
  std::optional<int> Count(FaultKind kind, std::string title);

  // Writes the finding's folder in the background, then announces it.
  void Store(int index, Evidence evidence);

  // Finishes what was stored, and writes the final counts.
  void Close();

  std::vector<Finding> List() const;  // in the order found

 private:
  void WriteQueued();
  void Write(int index, const Evidence& evidence);

  const RunFolder& folder_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Finding> findings_;
  std::unordered_map<std::string, int> index_of_title_;
  std::deque<std::pair<int, Evidence>> queue_;
  bool closed_ = false;
  std::thread writer_;
};

}  // namespace troop
