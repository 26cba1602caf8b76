// What users write: rule files, flags, and requests to the Monkey API.

#include <absl/strings/numbers.h>
#include <spdlog/spdlog.h>

#include "emulator/error.h"
#include "emulator/text.h"
#include "harness/api/protocol.h"
#include "harness/cli/flags.h"
#include "harness/cli/monkey/flags.h"
#include "harness/cli/rule_flags.h"
#include "harness/cli/shard_flags.h"
#include "harness/config/config.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/environment.h"
#include "tests/testing/resources.h"

namespace troop::fuzzers {
namespace {

using namespace std::string_literals;

void ReadRules(const std::string& name, const std::string& input) {
  const std::filesystem::path file = Stored("rules/" + name, input);
  Warnings warnings;
  Accepts<BadInput>([&] {
    const Rules rules = LoadRules(file.parent_path(), warnings);
    rules.Allows("a.b/a.b.Main");
    for (const Block& block : rules.blocks) {
      block.activity.Matches("a.b/a.b.Main");
      if (block.area) block.area->On({Screen::kMaxSide, Screen::kMaxSide});
    }
  });
  remove(file);
  for (const std::string& warning : warnings) RequireUtf8(warning);
}

// The input is each of these files in turn.
Target RuleTarget(std::string name, const Inputs& files, const Inputs& own_seeds = {}) {
  const auto run = [=](const std::string& input) {
    for (const std::string& file : files) ReadRules(file, input);
  };
  const auto seeds = [=] {
    Inputs found = own_seeds;
    for (const std::string& file : files) {
      found = WithFiles(found, testing::SourcePath("examples"), file);
      found = WithFiles(found, testing::CorpusPath("maxim-config"), file);
    }
    return found;
  };
  return {std::move(name), run, seeds};
}

// A word on each line.
void MonkeyFlags(const std::string& input) {
  spdlog::set_level(spdlog::level::err);
  Accepts<BadInput>([&] { maxim::ParseFlags(Split(input, '\n')); });
}

Inputs MonkeyCommands() {
  return {"-p\na.b\n-s42\n-vv\n--uiautomatormix\n--throttle\n200\n--pct-back\n5\n100\n-v",
          "--running-minutes\n1.5\n--agent\nreuseq\n--ip\nlocalhost\n-j\n2\n--\nx",
          "--uiautomatorapi\n--socketport\n8888\n--output-directory\nout\n--bugreport"};
}

void Time(const std::string& input) {
  Accepts<CLI::ValidationError>([&] {
    const double seconds = std::stod(ToSeconds(input));
    Require(seconds > 0 && seconds < 1e8, "a time is one that a clock can hold");
  });
}

void DiskSize(const std::string& input) {
  Accepts<CLI::ValidationError>(
      [&] { Require(std::stoll(ToBytes(input)) >= 1 << 20, "a size is a megabyte or more"); });
}

// A line each for --shard, --shards and the schedulers' variables. An empty one is not given.
void ShardText(const std::string& input) {
  spdlog::set_level(spdlog::level::err);
  const Inputs lines = Split(input.c_str(), '\n', 8);
  const testing::Environment environment({{"SLURM_ARRAY_TASK_ID", lines[2]},
                                          {"SLURM_ARRAY_TASK_COUNT", lines[3]},
                                          {"SLURM_ARRAY_TASK_MIN", lines[4]},
                                          {"SLURM_ARRAY_TASK_MAX", lines[5]},
                                          {"SLURM_ARRAY_TASK_STEP", lines[6]},
                                          {"JOB_COMPLETION_INDEX", lines[7]}});
  ShardFlags flags{lines[0]};
  if (int count = 0; absl::SimpleAtoi(lines[1], &count)) flags.count = count;
  std::optional<Shard> shard;
  Accepts<BadInput>([&] { shard = ShardFrom(flags); });
  if (!shard) return;
  Require(shard->count <= Shard::kMaxCount && shard->Owns(shard->index), "a shard has a share");
  Require(ShardFrom({fmt::format("{}/{}", shard->index, shard->count)}) == shard,
          "--shard can name it");
}

Inputs Shards() { return {"3 / 8", "none", "\n\n7\n4\n1\n10\n3", "\n8\n\n\n\n\n\n5"}; }

// One on each line.
void IntentExtras(const std::string& input) {
  const RuleFlags flags{.extras = Split(input, '\n')};
  Accepts<BadInput>([&] {
    const CampaignOptions options = WithRules({}, flags);
    Inputs rejoined;
    for (const Extra& extra : options.target.launch.value().extras) {
      Require(!extra.key.empty(), "an extra has a key");
      rejoined.push_back(extra.key + '=' + extra.value);
    }
    Require(rejoined == flags.extras, "each extra is as it was given");
  });
}

void ApiRequests(const std::string& input) {
  std::string_view rest = input;
  while (const auto request = api::TakeRequest(rest)) {
    RequireUtf8(api::FailedReply(*request, "why"));
    if (request->kind == api::Request::Kind::kGarbled) break;
  }
}

}  // namespace

Targets UserTargets() {
  return {
      RuleTarget("settings", {"max.config"}),
      RuleTarget("scripts", {"max.xpath.actions"}),
      RuleTarget("widget-rules", {"max.widget.black", "max.xpath.selector", "max.tree.pruning"}),
      RuleTarget(
          "lists",
          {"awl.strings", "apps.strings", "max.strings", "max.fuzzing.strings", "max.schema"},
          {"app://a/b?c=d\n# e\n", "\xff\xfe"s + "a\0.\0b\0"s}),
      {"monkey-flags", MonkeyFlags, MonkeyCommands},
      {"size", DiskSize, [] { return Inputs{"500M", "1.5 GiB"}; }},
      {"time", Time, [] { return Inputs{"90", "1h 30min", ".5ms2d"}; }},
      {"shard", ShardText, Shards},
      {"intent-extras", IntentExtras, [] { return Inputs{"a=b=c\nd="}; }},
      {"api", ApiRequests,
       [] { return Inputs{"\0\0\0\0\0\0\0\2\0\0\0\7\0\0\0\7\0\0\0\1\0\0\0\3"s}; }},
  };
}

}  // namespace troop::fuzzers
