#pragma once

#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "fuzz/casebook.h"
#include "harness/chores.h"
#include "harness/finding.h"
#include "harness/run_folder.h"

namespace troop {

// A run's findings. Any thread may call, and only Close waits for the disk.
class Findings {
 public:
  // Titles past these many are counted together under one, to bound memory and disk.
  static constexpr int kMaxTitlesOfAPlace = 8;
  static constexpr std::size_t kMaxTitles = 500;

  // It goes on from `earlier`. Once the examples on disk pass `stills_budget` bytes, later ones are
  // stored without the pictures that their videos hold too.
  explicit Findings(const RunFolder& folder, std::vector<Finding> earlier = {},
                    std::int64_t stills_budget = std::numeric_limits<std::int64_t>::max());
  ~Findings();

  struct Sighting {
    FaultKind kind = FaultKind::kJava;
    std::string title;
    std::string place_title;
    std::string doubt;
    std::int64_t steps = 0;  // since the app started
  };
  enum class Example { kNone, kFirst, kSmallest };
  struct Counted {
    std::string title;  // the one under which it was counted
    int index = 0;
    Example wanted = Example::kNone;  // what its evidence would be kept as

    bool first() const { return wanted == Example::kFirst; }
  };
  Counted Count(Sighting sighting);

  // Writes the example in the background. The first goes to disk at once, and is announced when its
  // video has been made.
  void Store(const Counted& counted, Evidence evidence);

  // Adds to the finding of that title, on disk too.
  void Explain(const Explanation& explanation);

  // Several lanes may each film one, so it is written only if the finding is explained by it.
  void StoreReproduction(const std::string& title, Evidence evidence);

  // Finishes what was stored, and writes the final counts.
  void Close();

  std::vector<Finding> List() const;  // in the order found

 private:
  struct Record {
    Finding finding;                              // has its folder from when it is announced
    std::optional<std::int64_t> wanted_at_count;  // while it lacks its first example
    std::optional<std::int64_t> fewest_steps;     // of the examples beyond doubt

    // These wait for the announcement.
    std::vector<Evidence> reproductions;
    std::optional<Evidence> smaller;
  };

  // Under the lock.
  int IndexOf(Sighting& sighting);
  static Example Weigh(Record& record, const Sighting& sighting);
  void QueueFollowUps(int index);

  Finding At(int index) const;
  void Amend(int index) const;
  void Revise(int index,
              const std::function<void(const std::filesystem::path&, const Finding&)>& write) const;
  void WriteFirst(int index, const Evidence& evidence);
  void Announce(int index, const std::string& serial, std::int64_t steps);
  void WriteSmallest(int index, const Evidence& evidence);
  void WriteExample(const std::filesystem::path& folder, const Finding& finding,
                    const Evidence& evidence) const;
  void MakeVideo(const std::filesystem::path& folder);

  const RunFolder& folder_;
  std::int64_t room_for_stills_;  // the darkroom alone uses it
  mutable std::mutex mutex_;
  std::vector<Record> records_;
  std::unordered_map<std::string, int> index_of_title_;
  std::unordered_map<std::string, int> titles_of_place_;
  bool closed_ = false;
  Chores darkroom_{"videos", 10};  // making a video delays no action
  Chores scribe_{"findings", 0};   // writes first examples, and nothing else
};

}  // namespace troop
