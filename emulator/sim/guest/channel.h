#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

namespace troop::sim {

// The most that a file may hold, and that a peer may leave unread.
inline constexpr std::size_t kMaxBytes = 512 << 20;

// The way to a peer: a TCP connection, or one stream of an adb connection. Neither call blocks
// or calls back.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void Send(std::string_view bytes) = 0;
  virtual void Close() = 0;  // after what has been sent
};

// Our end of a channel, which destroys it on closing.
class Service {
 public:
  virtual ~Service() = default;

  // Gets all the bytes not yet consumed, and says how many it consumes. It is called again for
  // as long as it consumes some.
  virtual std::size_t Receive(std::string_view bytes) = 0;
};

// Gives null to refuse the peer.
using Acceptor = std::function<std::unique_ptr<Service>(Channel&)>;

}  // namespace troop::sim
