// What a run has stored, as `--resume` and `troop report` read it.

#include <climits>

#include "emulator/error.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"
#include "harness/attempt_log.h"
#include "harness/intent_json.h"
#include "harness/merger.h"
#include "harness/reel.h"
#include "harness/summary_json.h"
#include "tests/fuzzers/target.h"

namespace troop::fuzzers {
namespace {

namespace fs = std::filesystem;

// Two shards store the same, so that each number is added to another. A NUL ends the summary, and
// the coverage follows.
void StoredSummary(const std::string& input) {
  Inputs files = Split(input, '\0');
  files.resize(2, CoverageJson({}));
  std::vector<fs::path> runs;
  for (const fs::path run : {"first", "second"}) {
    Stored(run / RunFolder::kCoverage, files[1]);
    runs.push_back(Stored(run / RunFolder::kSummary, files[0]).parent_path());
  }
  Accepts<BadInput>([&] {
    Summary resumed;
    AddRun(ReadRun(runs[0])->summary, Timing::kBefore, resumed);
    SummaryJson(resumed);
    SummaryJson(Merger(runs).summary());
  });
}

Inputs Summaries() {
  Summary summary{.package = "a.b", .shard = Shard{1, 3}, .total = {9, 8, 7}, .finished = true};
  summary.devices = {{{9, 8, 7}, "a", {.lost = std::chrono::seconds(1), .trouble = "gone"}}};
  summary.sweep.emplace();
  summary.captures.emplace();
  summary.unmatched_rules = {"max.widget.black:1"};
  summary.failed_steps = {{"max.xpath.actions:1", 2, "no match"}};
  summary.findings = {{.title = "Error", .count = 2, .doubt = "starved"}};
  return {SummaryJson(summary) + '\0' + CoverageJson({{1, 2}, {3}})};
}

Json SomeIntent() {
  return Describe(Intent{.package = "a.b",
                         .component = "a.b.C",
                         .categories = {"c"},
                         .data = "a://b",
                         .extras = {{"k", ExtraType::kInt, "1"}}});
}

void StoredFinding(const std::string& input) {
  const fs::path file = Stored(kDescriptionFile, input);
  Finding finding;
  const auto parse = [&](const std::string& text) { finding = ParseFinding(text); };
  if (!Accepts<BadInput>([&] { ReadStored(file, parse); })) return;
  RequireUtf8(finding.Command());
  AmendFinding(file.parent_path(), finding);
  ReadStored(file, parse);
}

Inputs Findings() {
  Json query = SomeIntent();
  query.update({{"verb", "insert"}, {"projection", {"a"}}, {"selection", "b"}, {"sort", "c"}});
  return {Line({{"format", kFormat},
                {"kind", "anr"},
                {"title", "ANR"},
                {"count", 1},
                {"suspected", true},
                {"doubt", "starved"},
                {"smallest", {{"steps", 1}}},
                {"opener", SomeIntent()},
                {"intents", Json::array({SomeIntent(), query})}})};
}

void StoredReel(const std::string& input) {
  Reel reel;
  if (!Accepts<std::exception>([&] { reel = Reel::From(input); })) return;
  // A large or long video is slow to make, and no different.
  const auto large = [](const Packet& each) { return each.size.width + each.size.height > 200; };
  if (reel.overlays.size() > 4 || std::ranges::any_of(reel.clip.packets, large)) return;
  const fs::path folder = Stored(kReelFile, input).parent_path();
  if (!Accepts<std::runtime_error>([&] { reel.Export(folder / kVideoFile, folder); })) return;
  Require(Reel::From(reel.Bytes()).Bytes() == reel.Bytes(), "a reel is stored as it is");
}

Inputs Reels() {
  Reel reel{
      .overlays = {{"tap", {{{1, 2}, {3, 4}}}, {32, 32}}, {.caption = "Oops", .alarm = true}}};
  Backtrack ring({});
  ring.Show({.size = {16, 16}, .bytes = std::make_shared<std::string>(16 * 16 * 3, 'x')});
  ring.Mark(1);
  ring.Cut(2, [&](Clip clip) { reel.clip = std::move(clip); });
  ring.Drain();
  return {reel.Bytes()};
}

void StoredAttempts(const std::string& input) {
  AttemptLog log(Stored(RunFolder::kAttempts, input), {});
  const auto reopen = [&] { return log.Reopen([](const std::string&) { return true; }).size(); };
  std::size_t kept = 0;
  if (!Accepts<BadInput>([&] { kept = reopen(); })) return;
  Require(reopen() == kept, "a second resume keeps what the first did");
}

Inputs Attempts() {
  return {
      Line({{"format", kFormat}}) +
      Line({{"attempt", 1}, {"result", "crashed"}, {"finding", "a"}, {"intent", SomeIntent()}}) +
      Line({{"attempt", 2}, {"watched", false}, {"doubtful", true}, {"opened", "a"}})};
}

// The name of a folder beside a whole shard's, and after a NUL that shard's attempts.
void ShardFolder(const std::string& input) {
  const Inputs parts = Split(input, '\0', 2);
  const std::string name = parts[0].substr(0, NAME_MAX);
  if (name.find('/') != name.npos) return;
  const fs::path whole = fs::path("shards") / FolderName({0, 1});
  Stored(whole / RunFolder::kAttempts, parts[1]);
  Stored(whole / RunFolder::kCoverage, CoverageJson({}));
  const std::string summary = SummaryJson({.shard = Shard{0, 1}, .finished = true});
  const fs::path shared = Stored(whole / RunFolder::kSummary, summary).parent_path().parent_path();
  std::error_code taken;
  create_directory(shared / name, taken);

  const ScratchFolder merged;
  const Summary written = Merger({shared}).Write(RunFolder(merged.path()));
  remove_all(shared);
  for (const std::string& problem : written.Problems()) RequirePrintable(problem);
  const std::string kept = ReadFile(merged.path() / RunFolder::kAttempts);
  Require(parts[1].starts_with(kept) && parts[1].find('\n', kept.size()) == kept.npos &&
              (kept.empty() || kept.ends_with('\n')),
          "the whole lines are kept, and no others");
}

}  // namespace

Targets RunTargets() {
  return {{"summary", StoredSummary, Summaries},
          {"finding", StoredFinding, Findings},
          {"reel", StoredReel, Reels},
          {"attempts", StoredAttempts, Attempts},
          {"shard-folder", ShardFolder,
           [] { return Inputs{FolderName({1, 3}) + '\0' + Attempts()[0]}; }}};
}

}  // namespace troop::fuzzers
