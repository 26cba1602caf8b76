#pragma once

#include <functional>
#include <future>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <grpc/byte_buffer.h>
#include <grpc/grpc.h>

#include "emulator/sim/wire/loop.h"

// gRPC's core API, which unlike its C++ one lets many servers share a queue and a thread.
namespace troop::sim {

// A message to send, in pieces, so that a picture need not be copied.
class Payload {
 public:
  explicit Payload(std::string_view bytes = "");
  ~Payload() { grpc_byte_buffer_destroy(buffer_); }
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;

  void Append(std::string_view bytes);
  std::uint8_t* AppendSpace(std::size_t size);  // for the caller to fill

 private:
  friend class Call;
  grpc_byte_buffer* buffer_;
};

// One call from a client. Use it inside the loop's turns, where it also calls back. It lives while
// an operation is pending or somebody holds it.
class Call : public std::enable_shared_from_this<Call> {
 public:
  Call();
  ~Call();

  std::string_view method() const;
  std::optional<std::string_view> Header(std::string_view name) const;

  // Gives nothing after the client's last message.
  void Read(std::function<void(std::optional<std::string_view>)> then);
  void Write(std::unique_ptr<Payload> message, std::function<void(bool sent)> then);
  void WhenCancelled(Task then);

  void Reply(std::unique_ptr<Payload> message) { Finish(GRPC_STATUS_OK, "", std::move(message)); }
  void Finish(grpc_status_code code, std::string_view reason,
              std::unique_ptr<Payload> last = nullptr);

 private:
  friend class RpcServers;
  void Start(std::vector<grpc_op> operations, std::function<void(bool)> then);
  std::vector<grpc_op> Sending(const Payload* message);

  grpc_call* call_ = nullptr;
  grpc_call_details details_;
  grpc_metadata_array headers_;
  grpc_byte_buffer* received_ = nullptr;
  int cancelled_ = 0;
  bool answered_ = false;
};

// Every instance's gRPC server. Destroy it outside a turn, before what its handlers use.
class RpcServers {
 public:
  using Handler = std::function<void(const std::shared_ptr<Call>&)>;

  explicit RpcServers(Loop& loop);
  ~RpcServers();

  // Listens on a port of 127.0.0.1, any free one for 0, and returns which. Throws if it is taken.
  int Serve(int port, Handler handler);
  void Stop(int port);

 private:
  struct Server {
    grpc_server* server = nullptr;
    int port = 0;
    Handler handler;
    bool stopping = false;
    std::promise<void> stopped;
  };

  void AwaitCall(Server& server);
  void Stop(Server& server);
  void Drain();

  Loop& loop_;
  grpc_completion_queue* queue_;
  std::list<Server> servers_;
  std::thread thread_;
};

}  // namespace troop::sim
