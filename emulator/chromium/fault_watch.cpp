#include "emulator/chromium/fault_watch.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/text.h"

namespace troop::chromium {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kBeat = 250ms;
// Counted in beats, so that time for which troop itself stood still is not held against the page.
constexpr int kBeatsToHang = 20;
constexpr int kHangSamples = 12;
constexpr auto kBetweenSamples = 7ms;
constexpr std::size_t kLogLines = 200;
constexpr std::size_t kMaxLine = 1000;
constexpr std::size_t kMaxReport = 20000;
constexpr std::size_t kMaxFrames = 64;
constexpr std::size_t kMaxScripts = 10000;

// What the console would show for a value.
std::string Describe(Json object) {
  if (const Json preview = object["preview"]; preview && !object["subtype"]) {
    std::vector<std::string> fields;
    for (const Json field : preview["properties"].items()) {
      const Json value = field["value"];
      fields.push_back(
          fmt::format("{}: {}", field["name"].text(),
                      field["type"].text() == "string" ? Quote(value.text()) : value.Print()));
    }
    return fmt::format("{{{}}}", fmt::join(fields, ", "));
  }
  if (object["description"]) return object["description"].Print();
  return object[object["value"] ? "value" : "type"].Print();
}

// An error describes itself as "Type: message" and then its stack. Anything else can be thrown too.
Cause NameThrown(Json thrown) {
  static const RE2 error(R"((?s)^([\w$.]+)(?:: (.*?))?(?:\n +at .*)?$)");
  const std::string description = Abridge(Describe(thrown), kMaxReport);
  Cause cause;
  if (thrown["subtype"].text() != "error" ||
      !RE2::FullMatch(description, error, &cause.type, &cause.message)) {
    cause.type = thrown["className"] ? thrown["className"].text() : "Thrown value";
    cause.message = description.substr(0, description.find("\n    at "));
  }
  cause.message = Abridge(cause.message, kMaxLine);
  return cause;
}

}  // namespace

FaultWatch::FaultWatch(const Page& page, const Navigator& navigator,
                       std::function<void(Fault)> on_fault, OnLost on_lost)
    : page_(page),
      navigator_(navigator),
      on_fault_(std::move(on_fault)),
      on_lost_(std::move(on_lost)),
      channel_(page.devtools, page.session),
      browser_(page.devtools),
      pulse_(page.devtools.reactor()),
      next_sample_(page.devtools.reactor()) {
  FollowScripts();
  channel_.On("Runtime.consoleAPICalled", [this](Json call) { Log(call); });
  channel_.On("Runtime.exceptionThrown",
              [this](Json event) { ReportException(event["exceptionDetails"]); });
  browser_.On("Target.targetCrashed", [this](Json crash) { ReportCrash(crash); });
  channel_.On("Debugger.paused", [this](Json pause) { OnPause(pause); });
  channel_.On("Log.entryAdded", [this](Json event) { CheckServer(event["entry"]); });
  channel_.Call("Log.enable");
  // A page that hangs can no longer be told to start its debugger.
  channel_.Call("Debugger.enable", R"({"maxScriptsCacheSize":0})");
  channel_.Call("Debugger.setBreakpointsActive", R"({"active":false})");
  TakePulse();
}

void FaultWatch::FollowScripts() {
  channel_.On("Runtime.executionContextCreated", [this](Json event) {
    const Json context = event["context"];
    if (context["name"].text() == kWorld) return;
    origins_[context["id"].number()] = context["origin"].text();
  });
  channel_.On("Runtime.executionContextDestroyed",
              [this](Json event) { origins_.erase(event["executionContextId"].number()); });
  channel_.On("Runtime.executionContextsCleared", [this](Json) {
    origins_.clear();
    urls_.clear();
  });
  channel_.On("Debugger.scriptParsed", [this](Json script) {
    if (script["url"].text().empty() || urls_.size() >= kMaxScripts) return;
    urls_[script["scriptId"].Print()] = PublicPart(script["url"].text());
  });
}

void FaultWatch::Log(Json call) {
  std::string line = call["type"].Print() + ':';
  for (const Json argument : call["args"].items()) line += ' ' + Describe(argument);
  if (log_.size() == kLogLines) log_.pop_front();
  log_.push_back(Abridge(line, kMaxLine));
}

void FaultWatch::ReportException(Json details) {
  const auto origin = origins_.find(details["executionContextId"].number());
  if (origin == origins_.end() || origin->second != page_.app.origin) return;

  const Json thrown = details["exception"];
  Cause cause =
      thrown ? NameThrown(thrown) : Cause{"Error", Abridge(details["text"].text(), kMaxLine)};
  for (const Json frame : details["stackTrace"]["callFrames"].items()) {
    const std::string_view url = frame["url"].text();
    if (url.starts_with("troop:") || cause.stack.size() == kMaxFrames) continue;
    cause.stack.push_back(Locate(page_.app, frame["functionName"].text(), url, frame));
  }
  // A syntax error has a place but no stack.
  if (cause.stack.empty() && details["url"]) {
    cause.stack.push_back(Locate(page_.app, "", details["url"].text(), details));
  }
  const bool rejected = details["text"].text().starts_with("Uncaught (in promise)");
  Report(FaultKind::kException, rejected ? "Uncaught (in promise)" : "Uncaught", std::move(cause),
         Clock::now() < doubting_until_ ? "the server had just dropped a request" : "");
}

void FaultWatch::ReportCrash(Json crash) {
  if (crash["targetId"].text() != page_.id) return;
  const std::string_view status = crash["status"].text();
  // The kernel's OOM killer looks like any other kill. A page that outgrows its own heap crashes.
  if (status != "crashed" && status != "abnormal" && status != "oom") {
    return Lose(fmt::format("the page's process was ended from outside ({})", status));
  }
  // The code is a wait status, whose low bits are the signal.
  const char* signal = sigabbrev_np(crash["errorCode"].number() & 0x7f);
  Report(FaultKind::kNative, "The page's process ended:",
         {.type = signal != nullptr ? fmt::format("SIG{}", signal) : "exit",
          .message = fmt::format("renderer {}", status)});
}

// The browser logs a failed request before the app hears of it, and perhaps throws.
void FaultWatch::CheckServer(Json entry) {
  static const RE2 unreachable(
      "(net::ERR_(?:CONNECTION_REFUSED|CONNECTION_TIMED_OUT|ADDRESS_UNREACHABLE|NAME_NOT_RESOLVED|"
      "INTERNET_DISCONNECTED|NETWORK_CHANGED))");
  // A server that dies drops the requests that it was serving, but so may one that lives on.
  static const RE2 dropped(
      "net::ERR_(CONNECTION_RESET|CONNECTION_CLOSED|EMPTY_RESPONSE|CONTENT_LENGTH_MISMATCH|"
      "INCOMPLETE_CHUNKED_ENCODING)|status of 50[234]");
  if (entry["source"].text() != "network" || !page_.app.Owns(entry["url"].text())) return;
  if (RE2::PartialMatch(entry["text"].text(), dropped)) doubting_until_ = Clock::now() + 1s;
  if (std::string error; RE2::PartialMatch(entry["text"].text(), unreachable, &error)) {
    Lose(fmt::format("the server of {} has gone ({})", page_.app.origin, error));
  }
}

void FaultWatch::Lose(std::string reason) {
  const OnLost on_lost = on_lost_;  // it may destroy this
  on_lost(std::move(reason));
}

void FaultWatch::TakePulse() {
  if (missed_beats_ < 0) {
    channel_.Call("Runtime.getIsolateId", "{}", [this](Json) { missed_beats_ = -1; });
  }
  const bool excused = navigator_.stage() == Navigator::Stage::kFetching || page_.browser_stalled();
  missed_beats_ = excused ? 0 : missed_beats_ + 1;
  if (missed_beats_ <= kBeatsToHang) return pulse_.After(kBeat, [this] { TakePulse(); });

  hung_ = true;
  channel_.Call("Debugger.pause");
  // A page stuck outside its scripts does not pause.
  pulse_.After(2s, [this] {
    browser_.Call("Browser.getVersion", "{}", [this](Json version) {
      // Otherwise the whole browser is stuck, and its own pulse will say so.
      if (version) ReportHang();
    });
  });
}

void FaultWatch::OnPause(Json pause) {
  if (!hung_) return channel_.Call("Debugger.resume");
  const std::vector<StackFrame> stack = PausedStack(page_.app, urls_, pause);
  loop_ = samples_ == 0 ? stack : SharedCallers(loop_, stack);
  if (++samples_ < kHangSamples) {
    return channel_.Call("Debugger.resume", "{}", [this](Json) {
      next_sample_.After(kBetweenSamples, [this] { channel_.Call("Debugger.pause"); });
    });
  }
  channel_.Call("Debugger.resume", R"({"terminateOnResume":true})");
  ReportHang();
}

void FaultWatch::ReportHang() {
  loop_.resize(std::min(loop_.size(), kMaxFrames));
  // A process that was stopped or starved may wake in time for one sample.
  Report(FaultKind::kHang, "Hang:", {.message = "the page stopped answering", .stack = loop_},
         samples_ < 2 ? "the page's process stood still outside any script" : "");
}

void FaultWatch::Report(FaultKind kind, std::string_view heading, Cause cause, std::string doubt) {
  Fault fault = {.kind = kind, .process = page_.app.package, .doubt = std::move(doubt)};
  const bool both = !cause.type.empty() && !cause.message.empty();
  fault.report = fmt::format("{} {}{}{}{}\n", heading, cause.type, both ? ": " : "", cause.message,
                             Trace(cause.stack));
  for (const std::string& line : log_) fault.log += line + '\n';
  fault.causes.push_back(std::move(cause));
  const auto on_fault = on_fault_;  // it may destroy this
  on_fault(std::move(fault));
}

}  // namespace troop::chromium
