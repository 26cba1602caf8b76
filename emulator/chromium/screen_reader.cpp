#include "emulator/chromium/screen_reader.h"

#include <charconv>
#include <utility>

#include <fmt/format.h>

namespace troop {
std::string_view ScreenScript();
std::string_view HandlersScript();
}  // namespace troop

namespace troop::chromium {
namespace {

using Stage = Navigator::Stage;

constexpr std::chrono::milliseconds kPatience{250};

// The browser scales input by the zoom of the last frame drawn, so a new zoom must be drawn first.
constexpr std::string_view kAwaitDrawing =
    "new Promise((done) => { setTimeout(done, 1000);"
    "  requestAnimationFrame(() => requestAnimationFrame(done)); })";

}  // namespace

ScreenReader::ScreenReader(const Page& page, const Navigator& navigator, const Input& input)
    : page_(page),
      navigator_(navigator),
      input_(input),
      channel_(page.devtools, page.session),
      patience_(page.devtools.reactor()) {
  channel_.On("Runtime.executionContextCreated", [this](Json event) {
    const Json context = event["context"];
    if (context["name"].text() == kWorld && context["auxData"]["frameId"].text() == page_.id) {
      context_ = context["id"].number();
    }
  });
  channel_.Call("Page.addScriptToEvaluateOnNewDocument",
                fmt::format(R"({{"source":{},"worldName":"{}"}})", Quote(ScreenScript()), kWorld));
  channel_.Call("Page.addScriptToEvaluateOnNewDocument",
                fmt::format(R"({{"source":{}}})", Quote(HandlersScript())));
}

void ScreenReader::ReadAhead() {
  if (question_ == Question::kNone && navigator_.stage() == Stage::kReady) {
    Ask(input_.releases() - releases_read_);
  }
}

void ScreenReader::Read(OnScreen on_screen) {
  on_screen_ = std::move(on_screen);
  Advance();
}

void ScreenReader::NoteStage() {
  if (navigator_.stage() != Stage::kReady) {
    ++generation_;
    question_ = Question::kNone;
  }
  Advance();
}

void ScreenReader::Advance() {
  if (!on_screen_ || question_ == Question::kAsked) return;
  if (question_ == Question::kAnswered) return Finish(xml_);
  if (navigator_.stage() == Stage::kReady) return Ask(0);
  if (std::exchange(waiting_, true)) return;
  patience_.After(kPatience, [this] {
    waiting_ = false;
    if (question_ == Question::kAsked) return;
    navigator_.stage() == Stage::kParsing ? Ask(0) : Finish("");
  });
}

void ScreenReader::Ask(int releases) {
  question_ = Question::kAsked;
  const std::string package = navigator_.on_app() ? page_.app.package : std::string(kOffApp);
  Evaluate(fmt::format("readAfter({},{})", Quote(package), releases),
           [this, releases, generation = generation_, sent = input_.releases()](Json reply) {
             const double old_scale = scale_;
             // Even a stale answer is taken, because the script will not repeat its XML.
             const bool taken = Take(reply["result"]["value"].text());
             if (taken) releases_read_ = sent;
             if (generation != generation_) return;
             if (scale_ != old_scale) return AskAfterDrawing();
             question_ = taken ? Question::kAnswered : Question::kNone;
             taken || releases > 0 ? Advance() : Finish("");
           });
}

void ScreenReader::AskAfterDrawing() {
  Evaluate(kAwaitDrawing, [this, generation = generation_](Json) {
    if (generation != generation_) return;
    question_ = Question::kNone;
    Advance();
  });
}

bool ScreenReader::Take(std::string_view answer) {
  const std::size_t gap = answer.find(' ');
  if (gap == answer.npos || answer.size() < gap + 3) return false;
  std::from_chars(answer.data(), answer.data() + gap, scale_);
  loading_ = answer[gap + 1] == '1';
  if (answer.size() > gap + 3) xml_ = answer.substr(gap + 3);
  return true;
}

void ScreenReader::Evaluate(std::string_view expression, DevTools::OnReply on_reply) {
  channel_.Call("Runtime.evaluate",
                fmt::format(R"({{"expression":{},"contextId":{},"awaitPromise":true}})",
                            Quote(expression), context_),
                std::move(on_reply));
}

void ScreenReader::Finish(std::string_view xml) {
  question_ = Question::kNone;
  if (std::exchange(waiting_, false)) patience_.Cancel();
  if (on_screen_) std::exchange(on_screen_, {})(xml, !xml.empty() && !loading_);
}

}  // namespace troop::chromium
