#include "emulator/chromium/devtools.h"

#include <utility>
#include <vector>

#include <fmt/format.h>

namespace troop::chromium {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

DevTools::DevTools(Reactor& reactor, int to_browser, int from_browser)
    : reactor_(reactor),
      output_(reactor, to_browser, {}, {}),
      input_(
          reactor, from_browser, [this](std::string_view bytes) { return Receive(bytes); },
          [this](std::string_view) { Close(); }),
      sweep_(reactor) {
  FailOverdueCalls();
}

std::size_t DevTools::Receive(std::string_view bytes) {
  std::size_t start = 0;
  for (auto end = bytes.find('\0', searched_); end != bytes.npos; end = bytes.find('\0', start)) {
    Json::Parse(bytes.substr(start, end - start), [this](Json message) {
      if (message["id"]) return Answer(message["id"].number(), message["result"]);
      Announce(message["sessionId"].text(), message["method"].text(), message["params"]);
    });
    start = end + 1;
  }
  searched_ = bytes.size() - start;
  return start;
}

void DevTools::Answer(int id, Json result) {
  if (const auto call = pending_.extract(id)) call.mapped().on_reply(result);
}

void DevTools::Announce(std::string_view session, std::string_view method, Json parameters) {
  std::vector<int> ids;
  for (const auto& [id, subscription] : subscriptions_) {
    if (subscription.method == method && subscription.channel->session() == session) {
      ids.push_back(id);
    }
  }
  // A handler may end any subscription, its own included.
  for (const int id : ids) {
    if (!subscriptions_.contains(id)) continue;
    const OnEvent on_event = subscriptions_.at(id).on_event;
    on_event(parameters);
  }
}

void DevTools::FailOverdueCalls() {
  while (!pending_.empty() && pending_.begin()->second.deadline < Clock::now()) {
    Answer(pending_.begin()->first, {});
  }
  sweep_.After(1s, [this] { FailOverdueCalls(); });
}

void DevTools::GiveUp() {
  stuck_ = true;
  Close();
}

void DevTools::Close() {
  if (std::exchange(closed_, true)) return;
  Announce("", kClosed, {});
}

Channel::Channel(DevTools& devtools, std::string session)
    : devtools_(devtools), session_(std::move(session)) {}

Channel::~Channel() {
  const auto mine = [this](const auto& entry) { return entry.second.channel == this; };
  std::erase_if(devtools_.pending_, mine);
  std::erase_if(devtools_.subscriptions_, mine);
}

void Channel::Call(std::string_view method, std::string_view parameters,
                   DevTools::OnReply on_reply) {
  const int id = ++devtools_.last_id_;
  if (on_reply) {
    devtools_.pending_[id] = {this, std::move(on_reply), Clock::now() + DevTools::kDeadline};
  }
  std::string message =
      fmt::format(R"({{"id":{},"method":"{}","params":{})", id, method, parameters);
  if (!session_.empty()) message += fmt::format(R"(,"sessionId":"{}")", session_);
  message += {'}', '\0'};
  devtools_.output_.Write(message);
}

void Channel::On(std::string_view method, DevTools::OnEvent on_event) {
  devtools_.subscriptions_[++devtools_.last_id_] = {this, std::string(method), std::move(on_event)};
}

}  // namespace troop::chromium
