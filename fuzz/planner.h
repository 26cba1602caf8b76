#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "fuzz/strategy.h"

namespace troop {

// The actions that many lanes may still perform between them. Any thread may call.
class ActionPool {
 public:
  explicit ActionPool(std::int64_t count) : left_(count) {}

  bool Take() {
    std::int64_t left = left_.load();
    while (left > 0 && !left_.compare_exchange_weak(left, left - 1)) continue;
    return left > 0;
  }

  // For an action that never arrived.
  void Return() { ++left_; }

  bool empty() const { return left_ <= 0; }

 private:
  std::atomic<std::int64_t> left_;
};

// A reset, then a strategy until a fault comes or the budget is spent.
struct Trial {
  ResetKind reset = ResetKind::kClearData;
  std::unique_ptr<Strategy> strategy;
  std::optional<Duration> time;
  ActionPool* actions = nullptr;  // outlives the trial
};

struct Verdict {
  enum class Ending { kFault, kStrategyDone, kBudgetSpent };

  Ending ending = Ending::kBudgetSpent;
  std::int64_t actions = 0;  // confirmed ones, on the app itself
  Duration elapsed{0};       // a lane's first reset, which sets the device up, is not counted
};

// A lane has no more to do.
struct Dismissal {
  std::string problem;  // why its work was not finished; empty if it was
};

// Hands out trials and takes back verdicts. Calls for different lanes may come at once.
class Planner {
 public:
  virtual ~Planner() = default;

  // `last` is empty the first time that a lane asks.
  virtual std::variant<Trial, Dismissal> Next(int lane, const std::optional<Verdict>& last) = 0;
};

}  // namespace troop
