#include "tests/emulator/chromium/web_test.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include <fmt/format.h>

namespace troop::chromium {

using namespace std::chrono_literals;

BrowserTarget LoopbackTarget(std::string url) {
  return {.url = std::move(url),
          .arguments = {"--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"}};
}

std::string PhonePage(std::string_view body) {
  return fmt::format(
      "<!doctype html><meta name=viewport content='width=device-width,initial-scale=1'>"
      "<body style='margin:0'>{}",
      body);
}

bool Holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

Driver::Driver(std::unique_ptr<Device> device, bool film) : device_(std::move(device)) {
  Device::Listener listener = {.on_event = [this](DeviceEvent event) {
    const std::scoped_lock lock(mutex_);
    if (const auto* fault = std::get_if<Fault>(&event)) {
      faults_.push_back(*fault);
    } else if (const auto* lost = std::get_if<DeviceLost>(&event)) {
      lost_ = *lost;
    } else if (!std::holds_alternative<Degraded>(event)) {
      answers_.push_back(std::move(event));
    }
    news_.notify_all();
  }};
  if (film) {
    listener.on_frame = [this](Frame frame) {
      const std::scoped_lock lock(mutex_);
      frame_ = std::move(frame);
    };
  }
  device_->Listen(std::move(listener));
}

void Driver::Await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& condition) {
  if (!news_.wait_for(lock, 60s, [&] { return lost_ || condition(); })) {
    throw std::runtime_error("the device did not answer");
  }
  if (!lost_) return;
  EXPECT_FALSE(lost_->bad_input);
  throw std::runtime_error(lost_->reason);
}

DeviceEvent Driver::AwaitAnswer() {
  std::unique_lock lock(mutex_);
  Await(lock, [this] { return !answers_.empty(); });
  DeviceEvent answer = std::move(answers_.front());
  answers_.pop_front();
  return answer;
}

std::string Driver::AwaitLoss() {
  std::unique_lock lock(mutex_);
  if (!news_.wait_for(lock, 60s, [this] { return lost_.has_value(); })) return "not lost";
  answers_.clear();
  return std::exchange(lost_, std::nullopt)->reason;
}

Fault Driver::AwaitFault() {
  std::unique_lock lock(mutex_);
  Await(lock, [this] { return !faults_.empty(); });
  Fault fault = std::move(faults_.front());
  faults_.pop_front();
  return fault;
}

ScreenRead Driver::AwaitScreen() {
  auto read = std::get<ScreenRead>(AwaitAnswer());
  EXPECT_EQ(read.ticket, ticket_);
  if (read.status == ScreenRead::Status::kChanged) {
    EXPECT_TRUE(screen_.load_string(read.xml.c_str())) << read.xml;
  }
  return read;
}

std::size_t Driver::fault_count() {
  const std::scoped_lock lock(mutex_);
  return faults_.size();
}

std::optional<Frame> Driver::last_frame() {
  const std::scoped_lock lock(mutex_);
  return frame_;
}

void Driver::Reset(ResetKind kind) {
  device_->Reset(++ticket_, kind);
  const auto done = std::get<ResetDone>(AwaitAnswer());
  EXPECT_EQ(done.ticket, ticket_);
  EXPECT_EQ(done.used, std::min(kind, ResetKind::kClearData));
  ReadUntil([] { return true; });
}

bool Driver::Do(const Action& action) {
  device_->Perform(++ticket_, action);
  device_->Read(++ticket_);
  const auto done = std::get<ActionDone>(AwaitAnswer());
  EXPECT_EQ(done.ticket, ticket_ - 1);
  AwaitScreen();
  return done.confirmed;
}

Action Driver::Aim(ActionKind kind, std::string_view id) const {
  const Point centre = Bounds(id).centre();
  return {.kind = kind, .strokes = {{centre, centre}}};
}

ActionDone Driver::Ask(const Action& action) {
  device_->Perform(++ticket_, action);
  return std::get<ActionDone>(AwaitAnswer());
}

bool Driver::Type(std::string_view id, std::string text) {
  Action action = Aim(ActionKind::kText, id);
  action.text = std::move(text);
  return Do(action);
}

ScreenRead Driver::Read() {
  device_->Read(++ticket_);
  return AwaitScreen();
}

void Driver::ReadUntil(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!Read().settled || !condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      std::ostringstream xml;
      screen_.save(xml);
      throw std::runtime_error("the screen stayed as " + xml.str());
    }
    std::this_thread::sleep_for(5ms);
  }
}

pugi::xml_node Driver::Find(std::string_view id) const {
  return screen_.find_node(
      [id](pugi::xml_node node) { return node.attribute("resource-id").value() == id; });
}

Rect Driver::Bounds(std::string_view id) const {
  if (!Find(id)) throw std::runtime_error(fmt::format("{} is not on the screen", id));
  std::istringstream text(Find(id).attribute("bounds").value());
  Rect box;
  char mark = 0;
  text >> mark >> box.left >> mark >> box.top >> mark >> mark >> box.right >> mark >> box.bottom;
  return box;
}

std::string Driver::Ids(std::string_view flag) const {
  std::vector<std::string> ids;
  const std::string query = fmt::format("//node[@{}='true']/@resource-id", flag);
  for (const pugi::xpath_node id : screen_.select_nodes(query.c_str())) {
    ids.emplace_back(id.attribute().value());
  }
  return fmt::format("{}", fmt::join(ids, " "));
}

Driver& WebTest::Start(testing::WebServer::Pages pages, std::string_view path, bool film) {
  server_.emplace(std::move(pages));
  driver_.emplace(std::move(Open(LoopbackTarget(server_->Url(path))).front()), film);
  driver_->Reset(ResetKind::kRestart);
  return *driver_;
}

}  // namespace troop::chromium
