#include "tests/emulator/android/rig.h"

#include <algorithm>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "emulator/patience.h"
#include "emulator/text.h"
#include "tests/testing/resources.h"

namespace troop::android {

using namespace std::chrono_literals;

int Rig::Heard::confirmed() const {
  return std::ranges::count(actions, true, &ActionDone::confirmed);
}

Rig::Rig(std::vector<std::string> flags, int count) {
  flags.insert(flags.begin(), {"--no-latency", "--stats", folder_.path() / "stats.json"});
  simulation = std::make_unique<Simulation>(Simulation::Options{
      .program = testing::BuiltProgram("troop-sim"), .count = count, .arguments = flags});
  target = {.host = simulation->host(),
            .serials = simulation->phones(),
            .package = std::string(Simulation::kPackage)};
}

void Rig::Open(bool video) {
  device = std::move(android::Open(target).front());
  frame_ = {};
  events_.clear();
  Device::Listener listener{.on_event = [this](DeviceEvent event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    changed_.notify_one();
  }};
  if (video) {
    listener.on_frame = [this](Frame frame) {
      const std::scoped_lock lock(mutex_);
      frame_ = std::move(frame);
      changed_.notify_one();
    };
  }
  device->Listen(listener);
}

ResetKind Rig::Reset(ResetKind kind) {
  if (!device) Open(false);
  heard.reset.reset();
  device->Reset(++last_ticket_, kind);
  Await([&] { return heard.reset.has_value(); });
  EXPECT_EQ(heard.reset->ticket, last_ticket_);
  return heard.reset->used;
}

void Rig::Renew() {
  device->Reset(++last_ticket_, ResetKind::kRenew);
  std::unique_lock lock(mutex_);
  const auto is_done = [](auto& event) { return std::holds_alternative<ResetDone>(event); };
  if (!changed_.wait_for(lock, 90s, [&] { return std::ranges::any_of(events_, is_done); })) {
    throw std::runtime_error("the device was not renewed");
  }
  events_.erase(events_.begin(), std::ranges::find_if(events_, is_done));
  heard.lost.reset();
}

void Rig::Perform(const Action& action) { device->Perform(++last_ticket_, action); }

ScreenRead Rig::Read() {
  heard.read.reset();
  device->Read(++last_ticket_);
  Await([&] { return heard.read.has_value(); });
  EXPECT_EQ(heard.read->ticket, last_ticket_);
  if (heard.read->status == ScreenRead::Status::kChanged) {
    EXPECT_TRUE(screen_.load_string(heard.read->xml.c_str()));
  }
  return *heard.read;
}

ActionDone Rig::Send(const Intent& intent) {
  return Finish({.kind = ActionKind::kIntent, .intent = std::make_shared<Intent>(intent)});
}

ActionDone Rig::Cause(SystemEvent::Kind kind, const std::string& value) {
  return Finish({.kind = ActionKind::kSystem, .event = {kind, value}});
}

ActionDone Rig::Finish(const Action& action) {
  Perform(action);
  Await([&] { return !heard.actions.empty() && heard.actions.back().ticket == last_ticket_; });
  return heard.actions.back();
}

pugi::xml_node Rig::Find(const std::string& xpath) {
  const auto shown = [&] {
    return Read().status != ScreenRead::Status::kUnavailable && screen_.select_node(xpath.c_str());
  };
  if (!WaitFor(shown, 30s)) throw std::runtime_error("the screen has no " + xpath);
  return screen_.select_node(xpath.c_str()).node();
}

Action Rig::Aim(ActionKind kind, pugi::xml_node node) {
  Rect box;
  EXPECT_TRUE(RE2::FullMatch(node.attribute("bounds").value(), R"(\[(\d+),(\d+)\]\[(\d+),(\d+)\])",
                             &box.left, &box.top, &box.right, &box.bottom));
  return {.kind = kind, .strokes = {{box.centre(), box.centre()}}};
}

void Rig::Await(const std::function<bool()>& ready) {
  std::unique_lock lock(mutex_);
  const bool in_time = changed_.wait_for(lock, 60s, [&] {
    for (DeviceEvent& event : std::exchange(events_, {})) Hear(std::move(event));
    heard.frame = frame_;
    return ready() || heard.lost;
  });
  if (!in_time) throw std::runtime_error("the device did not answer");
  if (!ready()) throw std::runtime_error(heard.lost->reason);
}

void Rig::Hear(DeviceEvent event) {
  EXPECT_TRUE(!heard.lost || std::holds_alternative<Fault>(event))
      << "an answer came after the loss";
  if (auto* action = std::get_if<ActionDone>(&event)) heard.actions.push_back(*action);
  if (auto* fault = std::get_if<Fault>(&event)) heard.faults.push_back(*fault);
  if (auto* survey = std::get_if<Surveyed>(&event)) heard.surveys.push_back(*survey);
  if (auto* less = std::get_if<Degraded>(&event)) heard.degradations.push_back(less->reason);
  if (auto* read = std::get_if<ScreenRead>(&event)) heard.read = *read;
  if (auto* reset = std::get_if<ResetDone>(&event)) heard.reset = *reset;
  if (auto* lost = std::get_if<DeviceLost>(&event)) heard.lost = *lost;
}

nlohmann::json Rig::Stats() {
  device.reset();
  simulation.reset();
  return nlohmann::json::parse(ReadFile(folder_.path() / "stats.json")).at("devices").at(0);
}

int Rig::Count(const std::string& name) { return Stats().at(name); }

std::string Rig::AwaitLoss() {
  Await([&] { return heard.lost.has_value(); });
  return std::exchange(heard.lost, std::nullopt)->reason;
}

Adb Rig::adb() const { return {target.host.adb_port, device->info().serial}; }

}  // namespace troop::android
