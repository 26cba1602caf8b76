#include "tests/emulator/android/robolectric/bridge/bridge.h"

#include <stdexcept>
#include <utility>

#include <absl/base/internal/endian.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace troop::robolectric {
namespace {

using sim::Failure;

constexpr char kSeparator = '\0';

// Takes a word off a message, whose last field may hold any bytes.
std::string Take(std::string_view& rest) {
  const std::size_t end = std::min(rest.find(kSeparator), rest.size());
  return std::string(
      std::exchange(rest, rest.substr(std::min(end + 1, rest.size()))).substr(0, end));
}

std::vector<std::string> WithIntent(std::vector<std::string> words, const sim::Intent& intent) {
  words.push_back(intent.component);
  words.insert(words.end(), intent.words.begin(), intent.words.end());
  return words;
}

}  // namespace

// One process of the app.
class Bridge::HostedApp : public sim::App {
 public:
  HostedApp(Bridge& bridge, sim::AppHost& its_host) : host(its_host), bridge_(bridge) {
    bridge_.app_ = this;
    const bool cleared = host.storage().insert("has run").second;
    bridge_.Send({"spawn", std::to_string(++bridge_.processes_), std::to_string(cleared)});
  }

  ~HostedApp() override {
    bridge_.app_ = nullptr;
    bridge_.Send({"kill"});
  }

  void StartActivity(const sim::Intent& intent, bool alone) override {
    activity = intent.component;
    bridge_.Send(WithIntent({"start", std::to_string(alone)}, intent));
  }

  sim::Reaction Receive(const sim::Attempt& attempt) override {
    if (attempt.verb != sim::Verb::kStart || attempt.new_intent) {
      const std::string verb(sim::kVerbNames.at(static_cast<int>(attempt.verb)));
      bridge_.Send(WithIntent({"deliver", verb}, attempt.intent));
    }
    return {};
  }

  // The JVM keeps the task.
  std::any Save() const override { return activity; }
  void Restore(const std::any& saved) override {
    activity = std::any_cast<std::string>(saved);
    bridge_.Send({"restore"});
  }

  std::string Activity() const override { return activity; }
  bool Back() override { return false; }

  std::vector<sim::Window> Windows(Size display) override {
    const Rect whole{0, 0, display.width, display.height};
    sim::Shape shape{.bounds = whole, .clip = whole, .colour = 0xff000000, .picture = picture};
    if (picture) shape.kind = sim::Shape::Kind::kPicture;
    return {{.package = host.manifest().package, .bounds = whole, .shapes = {shape}}};
  }

  sim::AppHost& host;
  std::string activity;
  std::shared_ptr<const sim::Picture> picture;

 private:
  Bridge& bridge_;
};

// troop's connection to the real agent, whose bytes pass through unread.
class Bridge::AgentPipe : public sim::Service {
 public:
  AgentPipe(Bridge& bridge, sim::Channel& to_troop, sim::AgentEnded ended)
      : troop(to_troop), bridge_(bridge), ended_(std::move(ended)) {
    bridge_.agent_ = this;
    const bool counts_releases = !bridge_.phone_->core().settings.phone;
    bridge_.Send({"connect", std::to_string(++bridge_.agents_), std::to_string(counts_releases)});
  }

  ~AgentPipe() override {
    if (bridge_.agent_ == this) bridge_.agent_ = nullptr;
    ended_("");
  }

  std::size_t Receive(std::string_view bytes) override {
    if (!bytes.empty()) bridge_.Send({"agent", std::string(bytes)});
    return bytes.size();
  }

  sim::Channel& troop;

 private:
  Bridge& bridge_;
  sim::AgentEnded ended_;
};

sim::AppFactory Bridge::factory() {
  return [this](sim::AppHost& host) { return std::make_unique<HostedApp>(*this, host); };
}

void Bridge::Attach(sim::Guest& guest) {
  phone_ = &guest.phone;
  timers_ = std::make_unique<sim::Timers>(phone_->core().clock);
  guest.start_agent = [this](sim::Phone&, sim::Channel& troop, sim::AgentEnded ended) {
    return std::make_unique<AgentPipe>(*this, troop, std::move(ended));
  };
  subscriptions_ = {phone_->sensed().Listen([this](int finger, Point at, bool down) {
                      Send({"finger", std::to_string(finger), std::to_string(at.x),
                            std::to_string(at.y), std::to_string(down)});
                    }),
                    // The phone is in the middle of a change.
                    phone_->display().redrawn().Listen(
                        [this] { timers_->After({}, [this] { TellOfDisplay(); }); })};
  TellOfDisplay();
}

// Whatever the system puts in front, the phone describes.
void Bridge::TellOfDisplay() {
  sim::Display& display = phone_->display();
  const sim::Scene& scene = display.scene();
  const bool in_front = scene.activity.starts_with(package_ + '/');
  const bool covered =
      !in_front || display.covered() ||
      std::ranges::count(scene.windows, sim::Window::Role::kAlert, &sim::Window::role) > 0;
  Words now = {"display", std::to_string(scene.rotation), std::to_string(in_front),
               covered ? *display.tree() : ""};
  if (now != display_) Send(display_ = std::move(now));
}

void Bridge::Send(const Words& words) {
  const std::string message = absl::StrJoin(words, std::string(1, kSeparator));
  std::string length(4, '\0');
  absl::big_endian::Store32(length.data(), message.size());
  jvm_.Send(length + message);
}

std::size_t Bridge::Receive(std::string_view bytes) {
  if (bytes.size() < 4) return 0;
  const std::size_t length = absl::big_endian::Load32(bytes.data());
  if (bytes.size() - 4 < length) return 0;
  std::string_view message = bytes.substr(4, length);
  const std::string verb = Take(message);
  Obey(verb, message);
  return 4 + length;
}

void Bridge::Obey(std::string_view verb, std::string_view rest) {
  const int number = std::stoi(Take(rest));
  if (verb == "key") return phone_->Key(number, [](bool) {});
  if (verb == "agent") {
    if (agent_ != nullptr && number == agents_) agent_->troop.Send(rest);
  } else if (app_ == nullptr || number != processes_) {
    return;
  } else if (verb == "frame") {
    const Size size{std::stoi(Take(rest)), std::stoi(Take(rest))};
    app_->picture = std::make_shared<sim::Picture>(sim::Picture{size, std::string(rest)});
    app_->host.Invalidate();
  } else {
    ObeyProcess(verb, absl::StrSplit(std::string(rest), kSeparator));
  }
}

void Bridge::ObeyProcess(std::string_view verb, const Words& words) {
  sim::ActivityManager& activities = phone_->activities();
  if (verb == "resumed") {
    app_->activity = words.at(0);
    app_->host.Invalidate();
  } else if (verb == "emptied") {
    activities.RemoveTask(package_);
  } else if (verb == "stalled") {
    if (activities.ReportsOf(package_) != nullptr) activities.BlameForStall(package_);
  } else if (verb == "crashed") {
    app_->host.Fail(
        {.name = words.at(1),
         .exception = words.at(1),
         .message = words.at(2),
         .frames = {words.at(3)},
         .caller = words.at(0) == "main" ? Failure::Caller::kMainLoop : Failure::Caller::kThread,
         .where = words.at(0),
         .trace = words.at(4)});
  } else {
    throw std::runtime_error("the JVM said " + std::string(verb));
  }
}

}  // namespace troop::robolectric
