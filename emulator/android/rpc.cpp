#include "emulator/android/rpc.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <absl/strings/str_replace.h>
#include <absl/synchronization/mutex.h>
#include <fmt/format.h>
#include <google/protobuf/message_lite.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>
#include <pthread.h>

#include "emulator/android/shell_output.h"

namespace troop::android {
namespace {

// gRPC's queue orders an operation's start before its end. This shows that to ThreadSanitizer.
std::atomic<unsigned> operations_begun;

std::shared_ptr<grpc::Channel> Connect(const Endpoint& endpoint) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);  // a proxy would see the token
  // On loopback, retries, statistics and bandwidth probes only cost time.
  arguments.SetInt(GRPC_ARG_MINIMAL_STACK, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_DEADLINE_CHECKS, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1 << 20);  // a frame sent in-band
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  const std::string host = endpoint.host.empty() ? "ipv4:127.0.0.1" : "dns:///" + endpoint.host;
  return grpc::CreateCustomChannel(fmt::format("{}:{}", host, endpoint.grpc_port),
                                   grpc::InsecureChannelCredentials(), arguments);
}

RpcStatus Explain(const grpc::Status& status, const std::string& token) {
  if (status.ok()) return {};
  if (status.error_code() == grpc::UNAUTHENTICATED && token.empty()) {
    return {
        false,
        "the emulator asks for a gRPC token, and troop has none; start it with -grpc-use-token, "
        "and with --grpc give a --grpc-token-file or TROOP_GRPC_TOKEN that is not empty"};
  }
  if (status.error_code() == grpc::UNAUTHENTICATED) {
    return {false,
            "the emulator refused troop's gRPC token; start it with -grpc-use-token, and with "
            "--grpc give its current one"};
  }
  if (status.error_code() == grpc::UNIMPLEMENTED) {
    return {false, "this version of the emulator has no gRPC call for that"};
  }
  // The emulator's messages can echo the token.
  const std::string words = Excerpt(absl::StrReplaceAll(status.error_message(), {{token, "…"}}));
  return {false, fmt::format("the emulator has exited, or its gRPC service failed ({})", words)};
}

}  // namespace

struct RpcThread::Impl {
  grpc::CompletionQueue queue;
  std::jthread thread;
};

struct RpcChannel::Impl {
  RpcThread& thread;
  grpc::GenericStub stub;
  std::string token;
};

class RpcCall::Impl : public std::enable_shared_from_this<Impl> {
 public:
  // The tag of something that gRPC is doing for a call, which lives at least that long.
  struct Operation {
    void (Impl::*then)(bool ok);
    std::shared_ptr<Impl> call;

    void Complete(bool ok) {
      operations_begun.load();
      const std::shared_ptr<Impl> alive = std::move(call);
      const std::scoped_lock lock(alive->mutex_);
      if (!alive->cancelled_) (*alive.*then)(ok);
    }
  };

  Impl(Options options, std::string token)
      : options_(std::move(options)), token_(std::move(token)) {}

  void Start(grpc::GenericStub& stub, grpc::CompletionQueue& queue) {
    const std::scoped_lock lock(mutex_);
    if (!token_.empty()) context_.AddMetadata("authorization", "Bearer " + token_);
    if (options_.patience) {
      context_.set_deadline(std::chrono::system_clock::now() + *options_.patience);
    }
    method_ = fmt::format("/android.emulation.control.EmulatorController/{}", options_.method);
    stream_ = stub.PrepareCall(&context_, method_, &queue);
    stream_->StartCall(Begin(starting_));
  }

  void Send(const Message* message, Then then) {
    const std::scoped_lock lock(mutex_);
    if (outbox_.size() >= kMaxOutbox) return context_.TryCancel();
    if (message != nullptr) {
      const grpc::Slice bytes(message->SerializeAsString());
      outbox_.emplace_back(&bytes, 1);
    }
    closing_ = then == Then::kClose;
    if (then != Then::kMore) Write();
  }

  void Cancel() {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    context_.TryCancel();
  }

 private:
  static constexpr std::size_t kMaxOutbox = 4096;

  void* Begin(Operation& operation) {
    operation.call = shared_from_this();
    ++operations_begun;
    return &operation;
  }

  void Started(bool ok) {
    stream_->Read(&incoming_, Begin(reading_));
    Written(ok);
  }

  // gRPC takes one write at a time.
  void Write() {
    if (!writable_ || (outbox_.empty() && !closing_)) return;
    writable_ = false;
    if (outbox_.empty()) return stream_->WritesDone(Begin(closing_writes_));
    grpc::WriteOptions options;
    if (outbox_.size() > 1 || closing_) options.set_buffer_hint();
    stream_->Write(outbox_.front(), options, Begin(writing_));
    outbox_.pop_front();
  }

  // After a failed write the read fails too, and the status says why.
  void Written(bool ok) {
    writable_ = ok;
    Write();
  }

  void Closed(bool /*ok*/) {}

  void Received(bool ok) {
    if (!ok) return stream_->Finish(&status_, Begin(finishing_));
    if (options_.reply != nullptr &&
        grpc::SerializationTraits<Message>::Deserialize(&incoming_, options_.reply).ok() &&
        options_.on_reply) {
      options_.on_reply();
    }
    stream_->Read(&incoming_, Begin(reading_));
  }

  void Finished(bool /*ok*/) { options_.on_end(Explain(status_, token_)); }

  const Options options_;
  const std::string token_;
  std::string method_;

  std::mutex mutex_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  std::deque<grpc::ByteBuffer> outbox_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;
  bool writable_ = false;
  bool closing_ = false;
  bool cancelled_ = false;
  Operation starting_{&Impl::Started};
  Operation writing_{&Impl::Written};
  Operation closing_writes_{&Impl::Closed};
  Operation reading_{&Impl::Received};
  Operation finishing_{&Impl::Finished};
};

RpcThread::RpcThread() : impl_(std::make_unique<Impl>()) {
  // Debian builds Abseil with its debugging aid on, which slows each of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  impl_->thread = std::jthread([&queue = impl_->queue] {
    pthread_setname_np(pthread_self(), "grpc");
    void* tag = nullptr;
    for (bool ok = false; queue.Next(&tag, &ok);) {
      static_cast<RpcCall::Impl::Operation*>(tag)->Complete(ok);
    }
  });
}

RpcThread::~RpcThread() { impl_->queue.Shutdown(); }

RpcChannel::RpcChannel(RpcThread& thread, const Endpoint& endpoint)
    : impl_(new Impl{thread, grpc::GenericStub(Connect(endpoint)), endpoint.token}) {}

RpcChannel::~RpcChannel() = default;

RpcStatus RpcChannel::Ask(std::string_view method, const Message* request, Message* reply,
                          std::chrono::milliseconds patience, const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any ended;
  std::optional<RpcStatus> result;
  const auto on_end = [&](RpcStatus status) {
    const std::scoped_lock lock(mutex);
    result = std::move(status);
    ended.notify_one();
  };
  const RpcCall call(*this,
                     {.method = method, .patience = patience, .reply = reply, .on_end = on_end});
  call.impl_->Send(request, RpcCall::Then::kClose);

  std::unique_lock lock(mutex);
  ended.wait(lock, stop, [&] { return result.has_value(); });
  return result.value_or(RpcStatus{false, "interrupted"});
}

RpcCall::RpcCall(RpcChannel& channel, Options options)
    : impl_(std::make_shared<Impl>(std::move(options), channel.impl_->token)) {
  impl_->Start(channel.impl_->stub, channel.impl_->thread.impl_->queue);
}

RpcCall::~RpcCall() { impl_->Cancel(); }

void RpcCall::Send(const Message& message, Then then) { impl_->Send(&message, then); }

}  // namespace troop::android
