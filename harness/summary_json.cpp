#include "harness/summary_json.h"

#include "emulator/text.h"
#include "fuzz/seconds.h"
#include "harness/json.h"

namespace troop {
namespace {

std::string_view StatusName(const Summary& summary) {
  if (!summary.finished) return "running";
  if (summary.Status() == ExitStatus::kClean) return "clean";
  return summary.Status() == ExitStatus::kFindings ? "findings" : "incomplete";
}

Json Describe(const Summary::Work& work) {
  return {{"seconds", Rounded(work.seconds)},
          {"actions", work.actions},
          {"fresh_actions", work.fresh_actions},
          {"actions_per_second", Rounded(work.rate())},
          {"fresh_actions_per_second", Rounded(work.fresh_rate())}};
}

Json Describe(const Agenda::Counts& sweep) {
  Json json = {{"components", sweep.components}, {"attempts", sweep.planned}};
  for (std::size_t result = 0; result < kResultNames.size(); ++result) {
    json[kResultNames.at(result)] = sweep.results.at(result);
  }
  json["unwatched"] = sweep.unwatched;
  json["doubtful"] = sweep.doubtful;
  json["bursts"] = sweep.bursts;
  json["bursts_planned"] = sweep.bursts_planned;
  return json;
}

Json Describe(const Health& health) {
  return {{"lost_seconds", Rounded(InSeconds(health.lost))},
          {"degraded_seconds", Rounded(InSeconds(health.degraded))},
          {"recoveries", health.recoveries},
          {"recycles", health.recycles},
          {"retired", health.retired}};
}

Json Describe(const Summary::DeviceWork& device) {
  Json json = {{"serial", device.serial}};
  json.update(Describe(static_cast<const Summary::Work&>(device)));
  json.update(Describe(device.health));
  json["last_trouble"] = TextOrNull(device.health.trouble);
  return json;
}

Json Describe(const Finding& finding) {
  Json json = {{"kind", Name(finding.kind)},
               {"title", finding.title},
               {"count", finding.count},
               {"dir", TextOrNull(finding.folder.string())},
               {"suspected", finding.suspected()}};
  if (finding.suspected()) json["doubt"] = finding.doubt;
  if (!finding.reproduction.empty()) json["command"] = finding.Command();
  return json;
}

// It will be printed, and anyone may have edited the file.
std::string Words(const Json& object, const char* key) { return Printable(TextOf(object, key)); }

std::vector<std::string> Lines(const Json& object, const char* key) {
  std::vector<std::string> lines = object.value(key, std::vector<std::string>());
  for (std::string& line : lines) line = Printable(line);
  return lines;
}

double SecondsOf(const Json& object, const char* key) {
  const double seconds = object.value(key, 0.0);
  if (seconds < 0 || seconds > 1e9) throw std::invalid_argument("a time is out of range");
  return seconds;
}

Summary::Work WorkFrom(const Json& json) {
  return {CountOf(json, "actions"), CountOf(json, "fresh_actions"), SecondsOf(json, "seconds")};
}

Summary::DeviceWork DeviceFrom(const Json& json) {
  return {WorkFrom(json),
          Words(json, "serial"),
          {.lost = Seconds(SecondsOf(json, "lost_seconds")),
           .degraded = Seconds(SecondsOf(json, "degraded_seconds")),
           .recoveries = CountOf(json, "recoveries"),
           .recycles = CountOf(json, "recycles"),
           .retired = CountOf(json, "retired"),
           .trouble = Words(json, "last_trouble")}};
}

Agenda::Counts SweepFrom(const Json& json) {
  Agenda::Counts sweep;
  sweep.components = CountOf(json, "components");
  sweep.planned = CountOf(json, "attempts");
  for (std::size_t result = 0; result < kResultNames.size(); ++result) {
    sweep.results.at(result) = CountOf(json, kResultNames.at(result));
  }
  sweep.unwatched = CountOf(json, "unwatched");
  sweep.doubtful = CountOf(json, "doubtful");
  sweep.bursts = CountOf(json, "bursts");
  sweep.bursts_planned = std::max<std::size_t>(sweep.bursts, CountOf(json, "bursts_planned"));
  return sweep;
}

Shard ShardFrom(const Json& json) {
  const std::int64_t index = CountOf(json, "index");
  const std::int64_t count = CountOf(json, "count");
  if (index >= count || count > Shard::kMaxCount) throw std::invalid_argument("no such shard");
  return {static_cast<int>(index), static_cast<int>(count)};
}

void ReadCounts(const Json& json, Summary& summary) {
  const auto part = [&](const char* key) { return json.value(key, Json::object()); };
  for (std::size_t kind = 0; kind < kActionNames.size(); ++kind) {
    summary.actions_by_kind.at(kind) = CountOf(part("actions_by_kind"), kActionNames.at(kind));
  }
  summary.unconfirmed_actions = CountOf(json, "unconfirmed_actions");
  summary.refused_actions = CountOf(json, "refused_actions");
  summary.nudges = CountOf(json, "nudges");
  summary.frames.encoded = CountOf(part("frames"), "encoded");
  summary.frames.dropped = CountOf(part("frames"), "dropped");
  if (json.contains("captures")) {
    summary.captures = {CountOf(json["captures"], "written"), CountOf(json["captures"], "dropped")};
  }
  summary.cpu_seconds = SecondsOf(json, "harness_cpu_seconds");
  summary.peak_rss_bytes = CountOf(json, "peak_rss_bytes");
  summary.load = {part("load").value("mean", 0.0), part("load").value("peak", 0.0),
                  Seconds(SecondsOf(json, "starved_seconds"))};
  const Json coverage = part("coverage");
  summary.states = CountOf(coverage, "states");
  summary.activities_seen = CountOf(coverage, "activities_seen");
  if (!coverage.value("activities_total", Json()).is_null()) {
    summary.activities_total = CountOf(coverage, "activities_total");
  }
}

}  // namespace

std::string SummaryJson(const Summary& summary) {
  Json json = {{"format", kFormat},
               {"status", StatusName(summary)},
               {"problems", summary.Problems()},
               {"package", summary.package},
               {"simulated", summary.simulated},
               {"strategy", summary.strategy},
               {"seed", summary.seed},
               {"rate", summary.rate},
               {"shard", nullptr},
               {"resumes", summary.resumes}};
  if (const auto& shard = summary.shard) {
    json["shard"] = {{"index", shard->index}, {"count", shard->count}};
  }
  if (summary.merged) json["merged"] = true;
  json.update(Describe(summary.total));
  for (std::size_t kind = 0; kind < kActionNames.size(); ++kind) {
    json["actions_by_kind"][kActionNames.at(kind)] = summary.actions_by_kind.at(kind);
  }
  json["unconfirmed_actions"] = summary.unconfirmed_actions;
  json["refused_actions"] = summary.refused_actions;
  json["nudges"] = summary.nudges;
  json.update(Describe(summary.health()));
  json["load"] = {{"mean", Rounded(summary.load.mean)}, {"peak", Rounded(summary.load.peak)}};
  json["starved_seconds"] = Rounded(InSeconds(summary.load.starved));
  json["frames"] = {{"encoded", summary.frames.encoded}, {"dropped", summary.frames.dropped}};
  if (const auto& steps = summary.captures) {
    json["captures"] = {{"written", steps->written}, {"dropped", steps->dropped}};
  }
  json["harness_cpu_seconds"] = Rounded(summary.cpu_seconds);
  json["peak_rss_bytes"] = summary.peak_rss_bytes;

  json["devices"] = Json::array();
  for (const auto& device : summary.devices) json["devices"].push_back(Describe(device));
  json["coverage"] = {
      {"states", summary.states},
      {"activities_seen", summary.activities_seen},
      {"activities_total", summary.activities_total ? Json(*summary.activities_total) : Json()}};
  json["unmatched_rules"] = summary.unmatched_rules;
  json["failed_steps"] = Json::array();
  for (const auto& [place, count, reason] : summary.failed_steps) {
    json["failed_steps"].push_back({{"step", place}, {"count", count}, {"reason", reason}});
  }
  if (summary.sweep) json["sweep"] = Describe(*summary.sweep);
  json["findings"] = Json::array();
  for (const Finding& finding : summary.findings) json["findings"].push_back(Describe(finding));
  return Document(json);
}

Summary ParseSummary(std::string_view text) {
  const Json json = ParseStored(text);
  Summary summary{
      .package = Words(json, "package"),
      .strategy = Words(json, "strategy"),
      .seed = json.at("seed").is_number_unsigned() ? json["seed"].get<std::uint64_t>() : 0,
      .rate = json.value("rate", 0.0),
      .simulated = json.value("simulated", false),
      .resumes = static_cast<int>(CountOf(json, "resumes") % 1'000'000),
      .merged = json.value("merged", false),
      .total = WorkFrom(json),
      .unmatched_rules = Lines(json, "unmatched_rules"),
      .finished = json.at("status") != "running",
      .stated_problems = Lines(json, "problems")};
  if (!json.value("shard", Json()).is_null()) summary.shard = ShardFrom(json["shard"]);
  if (json.contains("sweep")) summary.sweep = SweepFrom(json["sweep"]);
  ReadCounts(json, summary);
  for (const Json& device : json.at("devices")) {
    summary.devices.push_back(DeviceFrom(device));
    summary.devices_ready += summary.devices.back().seconds > 0 ? 1 : 0;
  }
  for (const Json& step : json.value("failed_steps", Json())) {
    summary.failed_steps.push_back(
        {Words(step, "step"), CountOf(step, "count"), Words(step, "reason")});
  }
  for (const Json& finding : json.at("findings")) {
    summary.findings.push_back({.kind = Named<FaultKind>(kFaultNames, finding.at("kind")),
                                .title = Words(finding, "title"),
                                .count = CountOf(finding, "count"),
                                .doubt = Words(finding, "doubt")});
  }
  return summary;
}

}  // namespace troop
