#include "emulator/sim/wire/link.h"

namespace troop::sim {

void Link::Send(std::string_view bytes) {
  if (closing || bytes.empty()) return;
  if (unsent.size() > kMaxBytes) return Close();
  unsent += bytes;
  FlushSoon();
}

void Link::Close() {
  closing = true;
  FlushSoon();
}

void Link::Feed(Service& service, std::string_view bytes) {
  if (!unconsumed_.empty()) bytes = unconsumed_.append(bytes);
  while (!bytes.empty() && !closing) {
    const std::size_t consumed = service.Receive(bytes);
    if (consumed == 0) break;
    bytes.remove_prefix(consumed);
  }
  if (closing) {
    unconsumed_.clear();
  } else if (unconsumed_.empty()) {
    unconsumed_ = bytes;
  } else {
    unconsumed_.erase(0, unconsumed_.size() - bytes.size());
  }
}

}  // namespace troop::sim
