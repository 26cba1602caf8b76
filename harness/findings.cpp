#include "harness/findings.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>
#include <xxhash.h>

namespace troop {
namespace {

namespace fs = std::filesystem;

// The same in every run, and free of the app's own text.
fs::path FolderOf(const Finding& finding) {
  return RunFolder::kFindings /
         fmt::format("{}-{:012x}", Name(finding.kind),
                     XXH3_64bits(finding.title.data(), finding.title.size()) >> 16);
}

}  // namespace

Findings::Findings(const RunFolder& folder, std::vector<Finding> earlier,
                   std::int64_t stills_budget)
    : folder_(folder),
      room_for_stills_(stills_budget - BytesIn(folder.path() / RunFolder::kFindings)) {
  for (Finding& finding : earlier) {
    index_of_title_[finding.title] = std::ssize(records_);
    ++titles_of_place_[finding.place_title];
    Record& record = records_.emplace_back();
    if (finding.folder.empty()) {
      record.wanted_at_count = 0;
    } else if (!finding.suspected() && finding.fewest_steps() > 0) {
      record.fewest_steps = finding.fewest_steps();
    }
    record.finding = std::move(finding);
  }
}

Findings::~Findings() { Close(); }

Findings::Counted Findings::Count(Sighting sighting) {
  const std::scoped_lock lock(mutex_);
  const int index = IndexOf(sighting);
  Finding& finding = records_[index].finding;
  ++finding.count;
  if (sighting.doubt.empty() && !std::exchange(finding.doubt, {}).empty()) {
    darkroom_.Add([this, index, title = finding.title] {
      Amend(index);
      spdlog::info("no longer in doubt: {}", title);
    });
  }
  return {finding.title, index, Weigh(records_[index], sighting)};
}

int Findings::IndexOf(Sighting& sighting) {
  std::string& title = sighting.title;
  if (!index_of_title_.contains(title)) {
    if (records_.size() >= kMaxTitles) {
      title = fmt::format("Faults with other titles than the first {}", kMaxTitles);
    } else if (int& titles = titles_of_place_[sighting.place_title]; titles < kMaxTitlesOfAPlace) {
      ++titles;
    } else {
      title = sighting.place_title;
    }
  }
  const auto [entry, is_new] = index_of_title_.try_emplace(title, records_.size());
  if (is_new) {
    records_.push_back({.finding = {.kind = sighting.kind,
                                    .title = title,
                                    .place_title = sighting.place_title,
                                    .doubt = sighting.doubt},
                        .wanted_at_count = 0});
  }
  return entry->second;
}

Findings::Example Findings::Weigh(Record& record, const Sighting& sighting) {
  // With no steps, it may be one from before a renewal, whose trace is gone.
  const bool telling = sighting.doubt.empty() && sighting.steps > 0;
  if (record.wanted_at_count) {
    if (record.finding.count < *record.wanted_at_count) return Example::kNone;
    record.wanted_at_count.reset();
    if (telling) record.fewest_steps = sighting.steps;
    return Example::kFirst;
  }
  const bool smaller = !record.fewest_steps || sighting.steps < *record.fewest_steps;
  if (!telling || !smaller) return Example::kNone;
  record.fewest_steps = sighting.steps;
  return Example::kSmallest;
}

void Findings::Store(const Counted& counted, Evidence evidence) {
  if (counted.first()) {
    return scribe_.Add(
        [this, index = counted.index, first = std::move(evidence)] { WriteFirst(index, first); });
  }
  const std::scoped_lock lock(mutex_);
  Record& record = records_[counted.index];
  if (evidence.trace.StepsSinceStart() > record.fewest_steps) return;  // a smaller one overtook it
  record.smaller = std::move(evidence);
  QueueFollowUps(counted.index);
}

void Findings::Explain(const Explanation& explanation) {
  const std::scoped_lock lock(mutex_);
  const int index = index_of_title_.at(explanation.title);
  Finding& finding = records_[index].finding;
  if (explanation.opener) finding.opener = explanation.opener;
  if (!explanation.reproduction.empty()) finding.reproduction = explanation.reproduction;
  QueueFollowUps(index);
  darkroom_.Add([this, index] { Amend(index); });
}

void Findings::StoreReproduction(const std::string& title, Evidence evidence) {
  const std::scoped_lock lock(mutex_);
  const int index = index_of_title_.at(title);
  records_[index].reproductions.push_back(std::move(evidence));
  QueueFollowUps(index);
}

void Findings::QueueFollowUps(int index) {
  Record& record = records_[index];
  if (record.finding.folder.empty()) return;
  if (std::optional<Evidence> smaller = std::exchange(record.smaller, {})) {
    darkroom_.AddForIdleTime(
        [this, index, evidence = *std::move(smaller)] { WriteSmallest(index, evidence); });
  }
  const auto chosen = std::ranges::find(record.reproductions, record.finding.reproduction,
                                        [](const Evidence& each) { return each.trace.Intents(); });
  if (chosen == record.reproductions.end()) return;
  darkroom_.Add([this, index, evidence = std::move(*chosen)] {
    Revise(index, [&](const fs::path& folder, const Finding& finding) {
      WriteReproduction(folder, finding, evidence);
    });
  });
  record.reproductions.erase(chosen);
}

void Findings::Close() {
  if (std::exchange(closed_, true)) return;
  scribe_.Finish();
  darkroom_.Finish();
  for (int index = 0; index < std::ssize(records_); ++index) Amend(index);
}

std::vector<Finding> Findings::List() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Finding> findings(records_.size());
  std::ranges::transform(records_, findings.begin(), &Record::finding);
  return findings;
}

Finding Findings::At(int index) const {
  const std::scoped_lock lock(mutex_);
  return records_[index].finding;
}

void Findings::Amend(int index) const { Revise(index, AmendFinding); }

void Findings::Revise(int index,
                      const std::function<void(const fs::path&, const Finding&)>& write) const {
  const Finding finding = At(index);
  if (finding.folder.empty()) return;
  try {
    folder_.reserve().Insist([&] { write(folder_.path() / finding.folder, finding); });
  } catch (const std::exception& error) {
    spdlog::warn("{}", error.what());
  }
}

void Findings::WriteFirst(int index, const Evidence& evidence) {
  const Finding finding = At(index);
  try {
    WriteExample(folder_.path() / FolderOf(finding), finding, evidence);
  } catch (const std::exception& error) {
    spdlog::error("found \"{}\", but {}", finding.title, error.what());
    // A later fault may find room on the disk, but a frequent one must not flood the log.
    const std::scoped_lock lock(mutex_);
    records_[index].wanted_at_count = 2 * records_[index].finding.count;
    return;
  }
  darkroom_.Add([this, index, folder = FolderOf(finding), serial = evidence.device.serial,
                 steps = evidence.trace.StepsSinceStart()] {
    MakeVideo(folder_.path() / folder);
    Announce(index, serial, steps);
  });
}

void Findings::Announce(int index, const std::string& serial, std::int64_t steps) {
  const Finding finding = At(index);
  spdlog::info("{} on {}: {}", finding.suspected() ? "suspected" : "found", serial, finding.title);
  const std::scoped_lock lock(mutex_);
  records_[index].finding.folder = FolderOf(finding);
  records_[index].finding.steps = steps;
  QueueFollowUps(index);
  darkroom_.Add([this, index] { Amend(index); });  // it may have been explained by now
}

void Findings::WriteSmallest(int index, const Evidence& evidence) {
  const std::int64_t steps = evidence.trace.StepsSinceStart();
  std::unique_lock lock(mutex_);
  if (steps > records_[index].fewest_steps) return;  // a smaller one is coming
  Finding finding = records_[index].finding;
  lock.unlock();
  const fs::path folder = folder_.path() / finding.folder;
  try {
    WriteExample(folder / Finding::SmallestFolder(steps), finding, evidence);
    MakeVideo(folder / Finding::SmallestFolder(steps));
    const std::optional<std::int64_t> outdone = std::exchange(finding.smallest, steps);
    folder_.reserve().Insist([&] { AmendFinding(folder, finding); });
    lock.lock();
    records_[index].finding.smallest = steps;
    lock.unlock();
    if (!outdone) return;
    room_for_stills_ += BytesIn(folder / Finding::SmallestFolder(*outdone));
    remove_all(folder / Finding::SmallestFolder(*outdone));
  } catch (const std::exception& error) {
    spdlog::warn("no smaller example of \"{}\": {}", finding.title, error.what());
  }
}

void Findings::WriteExample(const fs::path& folder, const Finding& finding,
                            const Evidence& evidence) const {
  folder_.reserve().Insist([&] { WriteFinding(folder, finding, evidence); });
}

void Findings::MakeVideo(const fs::path& folder) {
  DiskReserve& reserve = folder_.reserve();
  reserve.Insist([&] { Develop(folder, room_for_stills_ > 0 && !reserve.disk_full()); });
  room_for_stills_ -= BytesIn(folder);
}

}  // namespace troop
