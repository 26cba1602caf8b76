#pragma once

#include <string>
#include <string_view>

#include "emulator/sim/guest/channel.h"

namespace troop::sim {

// Keeps a message that has come in part, until the rest comes.
class Inbox {
 public:
  void Feed(Service& service, std::string_view bytes) {
    if (!kept_.empty()) bytes = kept_.append(bytes);
    while (!bytes.empty()) {
      const std::size_t consumed = service.Receive(bytes);
      if (consumed == 0) break;
      bytes.remove_prefix(consumed);
    }
    if (kept_.empty()) {
      kept_ = bytes;
    } else {
      kept_.erase(0, kept_.size() - bytes.size());
    }
  }

 private:
  std::string kept_;
};

}  // namespace troop::sim
