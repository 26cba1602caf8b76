#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "emulator/android/discovery.h"

namespace google::protobuf {
class MessageLite;
}

// The emulator's gRPC service, EmulatorController. This header keeps gRPC out of its users.
namespace troop::android {

using Message = google::protobuf::MessageLite;

struct RpcStatus {
  bool ok = true;
  std::string reason;  // for the user; never holds the token
};

// The one thread that completes the calls of a whole fleet. It must outlive its channels.
class RpcThread {
 public:
  RpcThread();
  ~RpcThread();

 private:
  friend class RpcCall;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// A connection to one emulator, made when first used. It must outlive its calls.
class RpcChannel {
 public:
  RpcChannel(RpcThread& thread, const Endpoint& endpoint);
  ~RpcChannel();

  // Makes a whole call and blocks until it ends. `request` and `reply` may be null.
  RpcStatus Ask(std::string_view method, const Message* request, Message* reply,
                std::chrono::milliseconds patience, const std::stop_token& stop);

 private:
  friend class RpcCall;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// A call of any shape: on the wire, a unary call is a stream of one message each way. Any thread
// may use it, and nothing blocks. Callbacks run on the RpcThread, and may not use the call.
class RpcCall {
 public:
  struct Options {
    std::string_view method;
    std::optional<std::chrono::milliseconds> patience;
    Message* reply = nullptr;  // filled before each `on_reply`
    std::function<void()> on_reply;
    std::function<void(RpcStatus)> on_end;
  };
  enum class Then {
    kFlush,
    kMore,   // another message follows at once, and both leave in one packet
    kClose,  // this is the last
  };

  RpcCall(RpcChannel& channel, Options options);
  ~RpcCall();  // cancels it; no callback runs afterwards
  RpcCall(const RpcCall&) = delete;
  RpcCall& operator=(const RpcCall&) = delete;

  // Messages leave in order. If too many wait to, the call fails.
  void Send(const Message& message, Then then);

 private:
  friend class RpcChannel;
  friend class RpcThread;
  class Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace troop::android
