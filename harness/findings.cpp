#include "harness/findings.h"

#include <utility>

#include <pthread.h>
#include <spdlog/spdlog.h>
#include <unistd.h>
#include <xxhash.h>

namespace troop {
namespace {

// The same in every run, and free of the app's own text.
std::string IdOf(const Finding& finding) {
  return fmt::format("{}-{:012x}", Name(finding.kind),
                     XXH3_64bits(finding.title.data(), finding.title.size()) >> 16);
}

}  // namespace

Findings::Findings(const RunFolder& folder) : folder_(folder), writer_([this] { WriteQueued(); }) {}

Findings::~Findings() { Close(); }

std::optional<int> Findings::Count(FaultKind kind, std::string title,
                                   const std::string& place_title) {
  const std::scoped_lock lock(mutex_);
  if (!index_of_title_.contains(title)) {
    if (findings_.size() >= kMaxTitles) {
      title = fmt::format("Faults with other titles than the first {}", kMaxTitles);
    } else if (int& titles = titles_of_place_[place_title]; titles < kMaxTitlesOfAPlace) {
      ++titles;
    } else {
      title = place_title;
    }
  }
  const auto [entry, is_new] = index_of_title_.try_emplace(title, findings_.size());
  const int index = entry->second;
  if (is_new) findings_.push_back({.kind = kind, .title = std::move(title)});
  const std::int64_t count = ++findings_[index].count;

  const auto retry = wanted_at_count_.find(index);
  if (retry == wanted_at_count_.end()) return is_new ? std::optional(index) : std::nullopt;
  if (count < retry->second) return std::nullopt;
  wanted_at_count_.erase(retry);
  return index;
}

void Findings::Store(int index, Evidence evidence) {
  const std::scoped_lock lock(mutex_);
  queue_.emplace_back(index, std::move(evidence));
  changed_.notify_one();
}

void Findings::Close() {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(closed_, true)) return;
    changed_.notify_one();
  }
  writer_.join();
  for (const Finding& finding : List()) {
    try {
      if (!finding.folder.empty()) RewriteCount(folder_.path() / finding.folder, finding.count);
    } catch (const std::exception& error) {
      spdlog::warn("{}", error.what());
    }
  }
}

std::vector<Finding> Findings::List() const {
  const std::scoped_lock lock(mutex_);
  return findings_;
}

void Findings::WriteQueued() {
  pthread_setname_np(pthread_self(), "findings");
  std::ignore = nice(10);  // on Linux, for this thread alone: making a video delays no action
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const auto [index, evidence] = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    Write(index, evidence);
    lock.lock();
  }
}

void Findings::Write(int index, const Evidence& evidence) {
  const Finding finding = List()[index];
  const std::filesystem::path folder = RunFolder::FindingFolder(IdOf(finding));
  try {
    WriteFinding(folder_.path() / folder, finding, evidence);
  } catch (const std::exception& error) {
    spdlog::error("found \"{}\", but {}", finding.title, error.what());
    // A later fault may find room on the disk, but a frequent one must not flood the log.
    const std::scoped_lock lock(mutex_);
    wanted_at_count_[index] = 2 * findings_[index].count;
    return;
  }
  spdlog::info("found on {}: {}", evidence.device.serial, finding.title);
  const std::scoped_lock lock(mutex_);
  findings_[index].folder = folder;
}

}  // namespace troop
