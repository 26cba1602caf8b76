#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emulator/sim/model/attempt.h"
#include "emulator/sim/model/scene.h"

namespace troop::sim {

// A phone's own count of what happened to it. docs/simulator.md defines each figure.
struct Tally {
  struct Widget {
    long touches = 0;
    long activations = 0;
  };
  struct Activity {
    long inputs = 0;
    long watched_fingers = 0;
    std::map<std::pair<std::string, std::string>, Widget> widgets;  // by id and text
  };

  long gestures = 0;
  long keys = 0;
  long texts = 0;
  long fresh = 0;
  long double_taps = 0;
  long long_presses = 0;
  long dropped = 0;
  long status_bar_touches = 0;
  long keyboard_touches = 0;
  long outside_app_inputs = 0;
  long launches = 0;
  long clears = 0;  // of an app's data
  long splits = 0;  // installed
  long trees = 0;
  long cut_trees = 0;
  long frames = 0;
  long recordings = 0;
  long recordings_begun_alone = 0;
  long anrs = 0;
  std::map<std::string, Activity> activities;
  std::map<std::string, long> faults;
  std::map<std::string, long> events;
  std::map<std::string_view, std::map<std::string_view, long>> calls;  // by kind and name
  std::vector<std::shared_ptr<const Attempt>> intents;                 // the first ones
  long unlisted_intents = 0;
  std::size_t listed_bytes = 0;

  long inputs() const { return gestures + keys + texts; }

  // Looks a call up in a table of what is served, and counts it. The table's other calls are
  // listed too, so that a test sees which it has left out. `kind` and the keys must be literals.
  template <typename Table>
  const Table::mapped_type* Serve(std::string_view kind, const Table& table,
                                  std::string_view name) {
    auto& counts = calls[kind];
    for (const auto& [served, handler] : table) counts[served] += served == name ? 1 : 0;
    const auto found = table.find(name);
    return found != table.end() ? &found->second : nullptr;
  }

  // A finger has come down on every widget of the window that is under it.
  void CountTouch(const std::string& activity, const Window& window, Point point);

  // What activates a widget activates the labels inside it too.
  void CountActivation(const std::string& activity, const Window& window, const View& view);

  // Lists an attempt, for the caller to fill in from a command's arguments.
  std::shared_ptr<Attempt> NewAttempt(Verb verb, int uid, const std::vector<std::string>& words);
};

}  // namespace troop::sim
