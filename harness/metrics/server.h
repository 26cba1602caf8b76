#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "harness/summary.h"

struct MHD_Daemon;

namespace troop::metrics {

struct Address {
  std::string host;  // an IPv6 address is in brackets
  int port = 0;
};

// Takes "[HOST:]PORT", which is on loopback without a host. Throws BadInput.
Address ParseAddress(std::string_view text);

// Answers GET /metrics from a thread of its own, which waits for no client.
class Server {
 public:
  // Listens at once on an address for ParseAddress, and on a free port for 0. Throws BadInput.
  explicit Server(std::string_view address);

  const std::string& url() const { return url_; }

  // Until the first call, a scrape shows only the process.
  void Publish(const Summary& summary);

  // What a scrape gets. Any thread may call.
  std::string Page() const;

 private:
  std::string url_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Summary> latest_;
  std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_;  // last, so that it stops first
};

}  // namespace troop::metrics
