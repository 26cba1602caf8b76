#include "emulator/sim/wire/rpc.h"

#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include <grpc/byte_buffer_reader.h>
#include <grpc/grpc_security.h>
#include <grpc/slice_buffer.h>

namespace troop::sim {
namespace {

// The tag of every operation on the queue, which Drain runs and deletes.
using Completion = std::function<void(bool)>;

std::string_view View(const grpc_slice& slice) {
  return {reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice)};
}

grpc_arg Argument(const char* name, int value) {
  return {.type = GRPC_ARG_INTEGER, .key = const_cast<char*>(name), .value = {.integer = value}};
}

grpc_completion_queue* NewQueue() {
  grpc_init();
  return grpc_completion_queue_create_for_next(nullptr);
}

}  // namespace

Payload::Payload(std::string_view bytes) : buffer_(grpc_raw_byte_buffer_create(nullptr, 0)) {
  Append(bytes);
}

void Payload::Append(std::string_view bytes) {
  if (bytes.empty()) return;
  grpc_slice_buffer_add_indexed(&buffer_->data.raw.slice_buffer,
                                grpc_slice_from_copied_buffer(bytes.data(), bytes.size()));
}

std::uint8_t* Payload::AppendSpace(std::size_t size) {
  const grpc_slice slice = grpc_slice_malloc_large(size);
  grpc_slice_buffer_add_indexed(&buffer_->data.raw.slice_buffer, slice);
  return slice.data.refcounted.bytes;
}

Call::Call() {
  grpc_call_details_init(&details_);
  grpc_metadata_array_init(&headers_);
}

Call::~Call() {
  grpc_call_details_destroy(&details_);
  grpc_metadata_array_destroy(&headers_);
  if (call_ != nullptr) grpc_call_unref(call_);
}

std::string_view Call::method() const { return View(details_.method); }

std::optional<std::string_view> Call::Header(std::string_view name) const {
  for (std::size_t i = 0; i < headers_.count; ++i) {
    if (View(headers_.metadata[i].key) == name) return View(headers_.metadata[i].value);
  }
  return std::nullopt;
}

void Call::Read(std::function<void(std::optional<std::string_view>)> then) {
  Start({{.op = GRPC_OP_RECV_MESSAGE, .data = {.recv_message = {&received_}}}},
        [this, then = std::move(then)](bool) {
          if (received_ == nullptr) return then(std::nullopt);
          grpc_byte_buffer_reader reader;
          grpc_byte_buffer_reader_init(&reader, received_);
          const grpc_slice message = grpc_byte_buffer_reader_readall(&reader);
          grpc_byte_buffer_reader_destroy(&reader);
          grpc_byte_buffer_destroy(std::exchange(received_, nullptr));
          then(View(message));
          grpc_slice_unref(message);
        });
}

void Call::Write(std::unique_ptr<Payload> message, std::function<void(bool)> then) {
  const std::shared_ptr<Payload> kept = std::move(message);
  Start(Sending(kept.get()), [kept, then = std::move(then)](bool sent) { then(sent); });
}

void Call::WhenCancelled(Task then) {
  Start({{.op = GRPC_OP_RECV_CLOSE_ON_SERVER, .data = {.recv_close_on_server = {&cancelled_}}}},
        [then = std::move(then)](bool) { then(); });
}

void Call::Finish(grpc_status_code code, std::string_view reason, std::unique_ptr<Payload> last) {
  const std::shared_ptr<Payload> kept = std::move(last);
  grpc_slice details = grpc_slice_from_copied_buffer(reason.data(), reason.size());
  std::vector<grpc_op> operations = Sending(kept.get());
  operations.push_back({.op = GRPC_OP_SEND_STATUS_FROM_SERVER,
                        .data = {.send_status_from_server = {0, nullptr, code, &details}}});
  Start(std::move(operations), [kept](bool) {});
  grpc_slice_unref(details);
}

std::vector<grpc_op> Call::Sending(const Payload* message) {
  std::vector<grpc_op> operations;
  if (!std::exchange(answered_, true)) {
    operations.push_back(
        {.op = GRPC_OP_SEND_INITIAL_METADATA, .data = {.send_initial_metadata = {}}});
  }
  if (message != nullptr) {
    operations.push_back(
        {.op = GRPC_OP_SEND_MESSAGE, .data = {.send_message = {message->buffer_}}});
  }
  return operations;
}

void Call::Start(std::vector<grpc_op> operations, std::function<void(bool)> then) {
  auto* tag =
      new Completion([self = shared_from_this(), then = std::move(then)](bool ok) { then(ok); });
  if (grpc_call_start_batch(call_, operations.data(), operations.size(), tag, nullptr) !=
      GRPC_CALL_OK) {
    delete tag;
    throw std::logic_error("gRPC refused an operation");
  }
}

RpcServers::RpcServers(Loop& loop)
    : loop_(loop), queue_(NewQueue()), thread_([this] { Drain(); }) {}

RpcServers::~RpcServers() {
  loop_.Turn([this] {
    for (Server& server : servers_) Stop(server);
  });
  for (Server& server : servers_) server.stopped.get_future().wait();
  grpc_completion_queue_shutdown(queue_);
  thread_.join();
  for (const Server& server : servers_) grpc_server_destroy(server.server);
  grpc_completion_queue_destroy(queue_);
  grpc_shutdown();
}

int RpcServers::Serve(int port, Handler handler) {
  std::array arguments = {Argument(GRPC_ARG_ALLOW_REUSEPORT, 0),
                          Argument(GRPC_ARG_HTTP2_BDP_PROBE, 0)};
  const grpc_channel_args options = {arguments.size(), arguments.data()};
  Server& server =
      servers_.emplace_back(grpc_server_create(&options, nullptr), 0, std::move(handler));
  grpc_server_register_completion_queue(server.server, queue_, nullptr);
  grpc_server_credentials* plaintext = grpc_insecure_server_credentials_create();
  const std::string address = "127.0.0.1:" + std::to_string(port);
  server.port = grpc_server_add_http2_port(server.server, address.c_str(), plaintext);
  grpc_server_credentials_release(plaintext);
  grpc_server_start(server.server);
  if (server.port == 0) throw std::runtime_error("cannot serve gRPC on " + address);
  AwaitCall(server);
  return server.port;
}

void RpcServers::Stop(int port) {
  for (Server& server : servers_) {
    if (server.port == port) Stop(server);
  }
}

void RpcServers::Stop(Server& server) {
  if (std::exchange(server.stopping, true)) return;
  grpc_server_shutdown_and_notify(server.server, queue_,
                                  new Completion([&server](bool) { server.stopped.set_value(); }));
  grpc_server_cancel_all_calls(server.server);
}

void RpcServers::AwaitCall(Server& server) {
  const auto call = std::make_shared<Call>();
  auto* tag = new Completion([this, &server, call](bool arrived) {
    if (!arrived || server.stopping) return;
    AwaitCall(server);
    server.handler(call);
  });
  grpc_server_request_call(server.server, &call->call_, &call->details_, &call->headers_, queue_,
                           queue_, tag);
}

void RpcServers::Drain() {
  while (true) {
    const grpc_event event =
        grpc_completion_queue_next(queue_, gpr_inf_future(GPR_CLOCK_MONOTONIC), nullptr);
    if (event.type == GRPC_QUEUE_SHUTDOWN) return;
    loop_.Turn([&event] {
      const std::unique_ptr<Completion> completion(static_cast<Completion*>(event.tag));
      (*completion)(event.success != 0);
    });
  }
}

}  // namespace troop::sim
