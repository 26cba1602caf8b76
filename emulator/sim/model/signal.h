#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace troop::sim {

// A listener is called for as long as its subscription is kept.
using Subscription = std::shared_ptr<void>;

// Listeners must not subscribe to the signal that is calling them.
template <typename... Arguments>
class Signal {
 public:
  using Listener = std::function<void(Arguments...)>;

  [[nodiscard]] Subscription Listen(Listener listener) {
    std::erase_if(listeners_, [](const auto& old) { return old.expired(); });
    auto kept = std::make_shared<Listener>(std::move(listener));
    listeners_.push_back(kept);
    return kept;
  }

  void Emit(Arguments... arguments) const {
    for (const auto& weak : listeners_) {
      if (const auto listener = weak.lock()) (*listener)(arguments...);
    }
  }

 private:
  std::vector<std::weak_ptr<Listener>> listeners_;
};

}  // namespace troop::sim
