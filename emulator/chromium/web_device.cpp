#include "emulator/chromium/web_device.h"

#include <utility>

#include <fmt/format.h>

#include "emulator/silence.h"

namespace troop::chromium {
namespace {

// With no tab the app is not in front, and a Reset brings it back.
std::string ScreenWithoutTab() {
  return fmt::format(
      R"(<hierarchy rotation="0" width="{0}" height="{1}" density="160"><node class="html" )"
      R"(package="{2}" window-type="application" bounds="[0,0][{0},{1}]"/></hierarchy>)",
      kDisplay.width, kDisplay.height, kOffApp);
}

ActionDone Dropped(Ticket ticket, const Action& action) {
  if (!IsErrand(action.kind)) return {ticket};
  return {.ticket = ticket, .refusal = "the page is gone", .doubtful = true};
}

}  // namespace

WebDevice::WebDevice(std::shared_ptr<Browser> browser, DeviceInfo info, App app)
    : browser_(std::move(browser)), info_(std::move(info)), app_(std::move(app)) {
  browser_->reactor().Call([this] {
    channel_.emplace(browser_->devtools());
    channel_->On(DevTools::kClosed, [this](Json) {
      // Until the first Reset there may be no listener.
      if (reset_ || !context_.empty()) Lose(browser_->Obituary());
    });
    for (const auto& [event, reason] :
         {std::pair(DevTools::kSilent, kSilence), {DevTools::kHeard, ""}}) {
      channel_->On(event, [this, reason](Json) {
        if (!context_.empty()) listener().on_event(Degraded{reason});
      });
    }
  });
}

WebDevice::~WebDevice() {
  browser_->reactor().Call([this] { Close(); });
}

void WebDevice::Perform(Ticket ticket, const Action& action) { Enqueue({ticket, action}); }

void WebDevice::Read(Ticket ticket) { Enqueue({ticket, std::nullopt}); }

void WebDevice::Enqueue(Job job) {
  browser_->reactor().Post([this, job = std::move(job)]() mutable {
    if (!channel_) return;
    jobs_.push_back(std::move(job));
    Advance();
  });
}

void WebDevice::Advance() {
  if (!jobs_.empty() && !std::exchange(working_, true)) {
    const auto& [ticket, action] = jobs_.front();
    if (!tab_) {
      return action ? Finish(Dropped(ticket, *action)) : Finish(Compare(ScreenWithoutTab(), true));
    }
    if (action) {
      tab_->Perform(*action, [this](ActionDone done) {
        done.ticket = jobs_.front().ticket;
        Finish(std::move(done));
      });
    } else {
      tab_->Read([this](std::string_view xml, bool settled) { Finish(Compare(xml, settled)); });
    }
  }
  if (tab_ && jobs_.size() > 1 && !jobs_[1].action) tab_->ExpectRead();
}

void WebDevice::Finish(DeviceEvent answer) {
  jobs_.pop_front();
  working_ = false;
  listener().on_event(std::move(answer));
  Advance();
}

ScreenRead WebDevice::Compare(std::string_view xml, bool settled) {
  const Ticket ticket = jobs_.front().ticket;
  if (xml.empty()) return {ticket, ScreenRead::Status::kUnavailable};
  if (xml == last_xml_) return {ticket, ScreenRead::Status::kUnchanged, settled};
  last_xml_ = xml;
  return {ticket, ScreenRead::Status::kChanged, settled, last_xml_};
}

void WebDevice::Reset(Ticket ticket, ResetKind kind) {
  browser_->reactor().Post([this, ticket, kind] {
    if (!channel_) return;
    reset_ = {ticket, kind};
    StartReset();
  });
}

void WebDevice::StartReset() {
  if (browser_->devtools().closed()) return Lose(browser_->Obituary());
  if (reset_->used == ResetKind::kResume && tab_ && tab_->on_app()) return FinishReset();
  last_xml_.clear();
  if (context_.empty() || reset_->used == ResetKind::kClearData) return OpenContext();
  tab_ ? Load() : OpenTab();
}

// Only a new context is rid of everything: cookies, databases, workers and other origins' data.
void WebDevice::OpenContext() {
  tab_.reset();
  Require("Target.createBrowserContext", "{}", [this](Json result) {
    old_context_ = std::exchange(context_, result["browserContextId"].text());
    channel_->Call("Browser.setDownloadBehavior",
                   fmt::format(R"({{"behavior":"deny","browserContextId":"{}"}})", context_));
    OpenTab();
  });
}

void WebDevice::OpenTab() {
  Require("Target.createTarget",
          fmt::format(R"({{"url":"about:blank","browserContextId":"{}","width":{},"height":{},)"
                      R"("newWindow":true}})",
                      context_, kDisplay.width, kDisplay.height),
          [this](Json result) { Attach(result["targetId"].Print()); });
}

void WebDevice::Attach(const std::string& target) {
  Require("Target.attachToTarget", fmt::format(R"({{"targetId":"{}","flatten":true}})", target),
          [this, target](Json result) {
            tab_.emplace(
                Page{std::bind_front(&Browser::stalled, &*browser_), browser_->devtools(), app_,
                     result["sessionId"].Print(), target},
                Tab::Listener{.on_fault = [this](Fault fault) { OnFault(std::move(fault)); },
                              .on_lost = [this](std::string why) { Lose(std::move(why)); },
                              .on_frame = listener().on_frame,
                              .on_closed = [this] { DropTab(); }});
            Load();
          });
}

void WebDevice::Load() {
  tab_->Load(
      [this](std::string failure) { failure.empty() ? FinishReset() : Lose(std::move(failure)); });
}

void WebDevice::FinishReset() {
  // By now the old page has had the time to send its last requests.
  Dispose(old_context_);
  listener().on_event(*std::exchange(reset_, std::nullopt));
}

void WebDevice::Require(std::string_view method, std::string_view parameters,
                        DevTools::OnReply on_result) {
  channel_->Call(method, parameters, [this, on_result = std::move(on_result)](Json result) {
    result ? on_result(result) : Lose("the browser would not open a page");
  });
}

void WebDevice::OnFault(Fault fault) {
  const bool fatal = fault.fatal();
  listener().on_event(std::move(fault));
  if (fatal) DropTab();
}

// Answers every call that waited on the tab.
void WebDevice::DropTab() {
  tab_.reset();
  working_ = false;
  for (const auto& [ticket, action] : std::exchange(jobs_, {})) {
    listener().on_event(action ? DeviceEvent(Dropped(ticket, *action)) : ScreenRead{ticket});
  }
  if (reset_) FinishReset();
}

void WebDevice::Lose(std::string reason) {
  Close();
  listener().on_event(DeviceLost{.reason = std::move(reason)});
}

// The browser may live on, with the other pages.
void WebDevice::Close() {
  tab_.reset();
  Dispose(old_context_);
  Dispose(context_);
  channel_.reset();
}

void WebDevice::Dispose(std::string& context) {
  if (context.empty()) return;
  channel_->Call("Target.disposeBrowserContext",
                 fmt::format(R"({{"browserContextId":"{}"}})", std::exchange(context, "")));
}

}  // namespace troop::chromium
