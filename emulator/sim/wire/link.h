#pragma once

#include <string>
#include <string_view>

#include "emulator/sim/guest/channel.h"

namespace troop::sim {

// The buffers of a channel. What is sent during a turn collects here and leaves in one write.
class Link : public Channel {
 public:
  void Send(std::string_view bytes) final;
  void Close() final;

 protected:
  // Arranges to send `unsent`, and then to close if `closing` is set.
  virtual void FlushSoon() = 0;

  // Hands bytes to the service, keeping a message that has come in part until the rest comes.
  void Feed(Service& service, std::string_view bytes);

  std::string unsent;
  bool closing = false;

 private:
  std::string unconsumed_;
};

}  // namespace troop::sim
