#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/sim/guest/guest.h"

namespace troop::robolectric {

// Joins a simulated phone to the JVM that runs its app and its agent. The phone stays the system:
// it owns the packages, processes, tasks and log. java/Link.java lists the messages.
class Bridge {
 public:
  Bridge(sim::Channel& jvm, std::string package) : jvm_(jvm), package_(std::move(package)) {}

  sim::AppFactory factory();
  void Attach(sim::Guest& guest);  // which must outlive every later call

  // Takes one message off the JVM's bytes, as a Service does.
  std::size_t Receive(std::string_view bytes);

 private:
  class HostedApp;
  class AgentPipe;
  using Words = std::vector<std::string>;

  void Send(const Words& words);
  void Obey(std::string_view verb, std::string_view rest);
  void ObeyProcess(std::string_view verb, const Words& words);
  void TellOfDisplay();

  sim::Channel& jvm_;
  const std::string package_;
  sim::Phone* phone_ = nullptr;
  std::vector<sim::Subscription> subscriptions_;
  std::unique_ptr<sim::Timers> timers_;
  Words display_;  // as last told

  // The JVM may still be speaking of an earlier one, so each has a number.
  HostedApp* app_ = nullptr;
  int processes_ = 0;
  AgentPipe* agent_ = nullptr;
  int agents_ = 0;
};

}  // namespace troop::robolectric
