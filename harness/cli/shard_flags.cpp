#include "harness/cli/shard_flags.h"

#include <absl/strings/numbers.h>
#include <re2/re2.h>
#include <spdlog/spdlog.h>

#include "emulator/error.h"
#include "emulator/this_host.h"

namespace troop {
namespace {

std::optional<int> NumberIn(const char* variable) {
  const std::string text = Variable(variable);
  if (text.empty()) return std::nullopt;
  int number = 0;
  if (!absl::SimpleAtoi(text, &number) || number < 0) {
    throw BadInput(fmt::format("{} is not a whole number", variable));
  }
  return number;
}

Shard Checked(Shard shard) {
  if (shard.count < 1 || shard.count > Shard::kMaxCount) {
    throw BadInput(fmt::format("there can be from 1 to {} shards", Shard::kMaxCount));
  }
  if (shard.index >= shard.count) {
    throw BadInput(fmt::format("there is no shard {} of {}: they count from 0 to {}", shard.index,
                               shard.count, shard.count - 1));
  }
  return shard;
}

// An array may begin anywhere, and go in steps.
Shard OfSlurmArray(int task) {
  const int count = NumberIn("SLURM_ARRAY_TASK_COUNT").value_or(0);
  const int first = NumberIn("SLURM_ARRAY_TASK_MIN").value_or(0);
  const int step = std::max(1, NumberIn("SLURM_ARRAY_TASK_STEP").value_or(1));
  const std::int64_t last = first + std::int64_t{count - 1} * step;
  if (count == 0 || task < first || NumberIn("SLURM_ARRAY_TASK_MAX").value_or(last) != last) {
    throw BadInput("this job array has gaps, so give the number of all shards with --shards");
  }
  return {(task - first) / step, count};
}

}  // namespace

std::optional<Shard> ShardFrom(const ShardFlags& flags) {
  if (flags.shard == "none") return std::nullopt;
  if (Shard shard; !flags.shard.empty()) {
    if (!RE2::FullMatch(flags.shard, R"( *(\d+) */ *(\d+) *)", &shard.index, &shard.count)) {
      throw BadInput("--shard takes I/N, such as 0/8, or none");
    }
    return Checked(shard);
  }

  const std::optional<int> task = NumberIn("SLURM_ARRAY_TASK_ID");
  const std::optional<int> index = task ? task : NumberIn("JOB_COMPLETION_INDEX");
  if (flags.count && !index) {
    throw BadInput(
        "--shards needs SLURM_ARRAY_TASK_ID or JOB_COMPLETION_INDEX; or use --shard I/N");
  }
  if (flags.count) return Checked({*index, *flags.count});
  if (task) return Checked(OfSlurmArray(*task));
  if (index) spdlog::warn("Kubernetes gives no count of shards, so without --shards this is none");
  return std::nullopt;
}

}  // namespace troop
