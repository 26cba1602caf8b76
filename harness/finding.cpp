#include "harness/finding.h"

#include <ctime>
#include <functional>

#include <absl/cleanup/cleanup.h>
#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include "emulator/text.h"
#include "harness/intent_json.h"
#include "harness/reel.h"
#include "harness/run_folder.h"

namespace troop {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFrames = "frames";

Json Describe(const Cause& cause) {
  Json stack = Json::array();
  for (const StackFrame& frame : cause.stack) {
    stack.push_back({{"function", frame.function},
                     {"file", frame.file},
                     {"line", frame.line},
                     {"offset", frame.offset},
                     {"in_app", frame.in_app}});
  }
  return {{"type", cause.type}, {"message", cause.message}, {"stack", stack}};
}

Json Describe(const Finding& finding, const Evidence& evidence) {
  const Fault& fault = evidence.fault;
  Json causes = Json::array();
  for (const Cause& cause : fault.causes) causes.push_back(Describe(cause));
  return {{"format", kFormat},
          {"kind", Name(finding.kind)},
          {"title", finding.title},
          {"place_title", finding.place_title},
          {"count", finding.count},
          {"suspected", !fault.doubt.empty()},
          {"doubt", TextOrNull(fault.doubt)},
          {"steps", evidence.trace.StepsSinceStart()},
          {"time", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
          {"serial", evidence.device.serial},
          {"package", evidence.device.package},
          {"activity", TextOrNull(fault.activity)},
          {"process", TextOrNull(fault.process)},
          {"pid", fault.pid},
          {"dropped_frames", evidence.clip.dropped_frames},
          {"causes", causes},
          {"report", fault.report}};
}

Reel ReelOf(const Finding& finding, const Evidence& evidence) {
  Reel reel{.clip = evidence.clip};
  // The ring also holds what came before the app's data was cleared, which explains nothing.
  std::erase_if(reel.clip.moments, [&](const Clip::Moment& moment) {
    return moment.step != evidence.trace.next_number() && !evidence.trace.Find(moment.step);
  });
  for (const Clip::Moment& moment : reel.clip.moments) {
    const Trace::Step* step = evidence.trace.Find(moment.step);
    reel.overlays.push_back(
        step == nullptr ? Overlay{.caption = finding.title, .alarm = true}
                        : Overlay{Caption(step->action), step->action.strokes, step->screen});
  }
  return reel;
}

// Runs `write` on a new, hidden folder beside `path`, and leaves nothing of that folder.
void InDraft(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path draft = path.parent_path() / ("." + path.filename().string());
  fs::remove_all(draft);  // a killed run may have left it
  fs::create_directory(draft);
  const absl::Cleanup discard = [&] {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
  };
  write(draft);
}

// The video goes into place last, since it tells that the frames are there.
void WriteVideo(const Reel& reel, const fs::path& video, bool stills) {
  InDraft(video, [&](const fs::path& draft) {
    fs::create_directory(draft / kFrames);
    reel.Export(draft / kVideoFile, draft / kFrames);
    const fs::path frames = video.parent_path() / kFrames;
    if (stills && !exists(frames)) Publish(draft / kFrames, frames);
    Publish(draft / kVideoFile, video);
  });
}

void WriteFiles(const fs::path& folder, const Finding& finding, const Evidence& evidence) {
  WriteFile(folder / kDescriptionFile, Document(Describe(finding, evidence)));
  WriteFile(folder / "trace.jsonl", evidence.trace.JsonLines());
  WriteFile(folder / "log.txt", fmt::format("{}\n\n--- The log up to the fault ---\n{}",
                                            evidence.fault.report, evidence.fault.log));
  if (evidence.screen) WriteFile(folder / "screen.xml", evidence.screen->Xml());
  if (evidence.clip.packets.empty()) return;
  try {
    WriteFile(folder / kReelFile, ReelOf(finding, evidence).Bytes());
  } catch (const std::system_error& error) {
    spdlog::warn("no video for \"{}\": {}", finding.title, error.what());
  }
}

}  // namespace

std::string Finding::Command() const {
  std::string command;
  for (const Intent& intent : reproduction) {
    command += (command.empty() ? "" : "; ") + AdbCommand(intent);
  }
  return command;
}

void WriteFinding(const fs::path& folder, const Finding& finding, const Evidence& evidence) {
  InDraft(folder, [&](const fs::path& draft) {
    WriteFiles(draft, finding, evidence);
    Publish(draft, folder);
  });
}

void Develop(const fs::path& folder, bool stills) {
  try {
    if (!exists(folder / kReelFile)) return;
    WriteVideo(Reel::From(ReadFile(folder / kReelFile)), folder / kVideoFile, stills);
    fs::remove(folder / kReelFile);
  } catch (const std::exception& error) {
    spdlog::warn("no video in {}: {}", folder.string(), Printable(error.what()));
  }
}

void WriteReproduction(const fs::path& folder, const Finding& finding, const Evidence& evidence) {
  WriteAtomically(folder / "repro.jsonl", evidence.trace.JsonLines());
  if (evidence.clip.packets.empty()) return;
  WriteVideo(ReelOf(finding, evidence), folder / kReproVideoFile, /*stills=*/false);
}

void AmendFinding(const fs::path& folder, const Finding& finding) {
  const Json written = Json::parse(ReadFile(folder / kDescriptionFile));
  Json description = written;
  description["count"] = finding.count;
  if (!finding.reproduction.empty()) {
    description["command"] = finding.Command();
    description["intents"] = Json::array();
    for (const Intent& intent : finding.reproduction) {
      description["intents"].push_back(Describe(intent));
    }
  }
  if (finding.opener) {
    description["opened_by"] = AdbCommand(*finding.opener);
    description["opener"] = Describe(*finding.opener);
  }
  description["suspected"] = finding.suspected();
  if (const auto steps = finding.smallest) {
    description["smallest"] = {{"steps", *steps}, {"dir", Finding::SmallestFolder(*steps)}};
  }
  if (description != written) WriteAtomically(folder / kDescriptionFile, Document(description));
}

Finding ParseFinding(std::string_view text) {
  const Json json = ParseStored(text);
  Finding finding{.kind = Named<FaultKind>(kFaultNames, json.at("kind")),
                  .title = Printable(json.at("title").get<std::string>()),
                  .place_title = TextOf(json, "place_title"),
                  .count = CountOf(json, "count"),
                  .doubt = json.value("suspected", false) ? Printable(TextOf(json, "doubt")) : "",
                  .steps = CountOf(json, "steps")};
  if (json.contains("smallest")) finding.smallest = CountOf(json["smallest"], "steps");
  if (json.contains("opener")) finding.opener = IntentFrom(json["opener"]);
  for (const Json& intent : json.value("intents", Json())) {
    finding.reproduction.push_back(IntentFrom(intent));
  }
  return finding;
}

}  // namespace troop
