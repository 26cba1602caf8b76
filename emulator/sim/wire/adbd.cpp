#include "emulator/sim/wire/adbd.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "emulator/sim/guest/shell.h"
#include "emulator/sim/model/bytes.h"
#include "emulator/sim/wire/link.h"

namespace troop::sim {
namespace {

// A message is six words, then its payload:
//   command, first argument, second argument, payload's length, payload's sum, ~command
constexpr std::size_t kHeaderSize = 24;

enum Command : std::uint32_t {
  kConnect = 0x4e584e43,
  kOpen = 0x4e45504f,
  kOkay = 0x59414b4f,
  kWrite = 0x45545257,
  kClose = 0x45534c43,
};

constexpr std::uint32_t kVersionWithoutSums = 0x01000001;
constexpr std::size_t kMaxPayload = 1 << 20;
constexpr std::size_t kMaxStreams = 1024;

struct Opening {
  Guest& guest;
  Channel& channel;
  std::string_view argument;
  Framing framing;
};

std::unique_ptr<Service> OpenShell(const Opening& opening) {
  return StartShell(opening.guest, opening.channel, opening.framing, opening.argument);
}

std::unique_ptr<Service> OpenSocket(const Opening& opening) {
  const auto socket = opening.guest.sockets.find(std::string(opening.argument));
  return socket != opening.guest.sockets.end() ? socket->second(opening.channel) : nullptr;
}

// A request is NAME[,OPTION...]:ARGUMENT.
std::unique_ptr<Service> StartService(Guest& guest, Channel& channel, std::string_view request) {
  static const std::map<std::string_view, std::unique_ptr<Service> (*)(const Opening&)> kServices =
      {{"exec", OpenShell},
       {"localabstract", OpenSocket},
       {"reboot",
        [](const Opening& o) { return OpenShell({o.guest, o.channel, "reboot", o.framing}); }},
       {"shell", OpenShell},
       {"sync", [](const Opening& o) { return StartSync(o.guest, o.channel); }}};
  request = request.substr(0, request.find('\0'));
  const std::size_t colon = request.find(':');
  if (colon == std::string_view::npos) return nullptr;
  const std::string_view head = request.substr(0, colon);
  const std::string_view name = head.starts_with("shell,") ? "shell" : head;
  const Framing framing = head.find(",v2") != head.npos ? Framing::kPackets : Framing::kRaw;
  const auto* open = guest.phone.core().tally.Serve("adb", kServices, name);
  return open != nullptr ? (*open)({guest, channel, request.substr(colon + 1), framing}) : nullptr;
}

class Adbd : public Service {
 public:
  Adbd(Guest& guest, Channel& channel)
      : guest_(guest),
        channel_(channel),
        on_fall_(guest.phone.mishaps().fell().Listen([&channel](Mishaps::Stage stage) {
          if (stage == Mishaps::Stage::kOff) channel.Close();
        })) {}

  std::size_t Receive(std::string_view bytes) override {
    if (bytes.size() < kHeaderSize) return 0;
    const std::uint32_t command = WordAt(bytes, 0);
    const std::size_t size = WordAt(bytes, 12);
    if (WordAt(bytes, 20) != ~command || size > kMaxPayload) {
      channel_.Close();
      return bytes.size();
    }
    if (bytes.size() < kHeaderSize + size) return 0;
    Handle(command, WordAt(bytes, 4), WordAt(bytes, 8), bytes.substr(kHeaderSize, size));
    return kHeaderSize + size;
  }

 private:
  // Sends one payload at a time, made of all that has been written since the last.
  class Stream : public Link {
   public:
    Stream(Adbd& adbd, std::uint32_t id, std::uint32_t peer)
        : adbd_(adbd), id_(id), peer_(peer), timers_(adbd.guest_.phone.core().clock) {}

    bool Open(std::string_view request) {
      service_ = StartService(adbd_.guest_, *this, request);
      return service_ != nullptr;
    }

    void OnWrite(std::string_view payload) {
      adbd_.Send(kOkay, id_, peer_);
      Feed(*service_, payload);
    }

    void OnOkay() {
      busy_ = false;
      if (!unsent.empty() || closing) FlushSoon();
    }

   private:
    void FlushSoon() override {
      if (!std::exchange(busy_, true)) timers_.After({}, [this] { Flush(); });
    }

    void Flush() {
      if (unsent.empty()) {
        adbd_.Send(kClose, id_, peer_);
        adbd_.streams_.extract(id_);
        return;
      }
      adbd_.Send(kWrite, id_, peer_, std::string_view(unsent).substr(0, adbd_.max_payload_));
      unsent.erase(0, adbd_.max_payload_);
    }

    Adbd& adbd_;
    std::uint32_t id_;
    std::uint32_t peer_;
    Timers timers_;
    bool busy_ = false;  // about to write, or waiting for an OKAY
    std::unique_ptr<Service> service_;
  };

  void Handle(std::uint32_t command, std::uint32_t first, std::uint32_t second,
              std::string_view payload) {
    if (command == kConnect) return Connect(first, second);
    if (max_payload_ == 0) return;
    if (command == kOpen) return Open(first, payload);
    const auto stream = streams_.find(second);
    if (stream == streams_.end()) return;
    if (command == kWrite) stream->second.OnWrite(payload);
    if (command == kOkay) stream->second.OnOkay();
    if (command == kClose) streams_.erase(stream);
  }

  void Connect(std::uint32_t version, std::size_t max_payload) {
    streams_.clear();
    max_payload_ = std::min(max_payload, kMaxPayload);
    version_ = 0;
    Send(kConnect, std::min(version, kVersionWithoutSums), max_payload_,
         fmt::format("device::ro.product.name={};ro.product.model={};ro.product.device={};"
                     "features=shell_v2,cmd",
                     guest_.Property("ro.product.name"), guest_.Property("ro.product.model"),
                     guest_.Property("ro.product.device")));
    version_ = version;
  }

  void Open(std::uint32_t peer, std::string_view request) {
    const std::uint32_t id = ++last_id_;
    Stream& stream = streams_.try_emplace(id, *this, id, peer).first->second;
    if (streams_.size() <= kMaxStreams && stream.Open(request)) return Send(kOkay, id, peer);
    streams_.erase(id);
    Send(kClose, 0, peer);
  }

  void Send(Command command, std::uint32_t first, std::uint32_t second,
            std::string_view payload = "") {
    std::uint32_t sum = 0;
    if (version_ < kVersionWithoutSums) {
      for (const unsigned char byte : payload) sum += byte;
    }
    const std::array<std::uint32_t, 6> header = {
        command, first, second, static_cast<std::uint32_t>(payload.size()), sum, ~command};
    channel_.Send({reinterpret_cast<const char*>(header.data()), sizeof header});
    channel_.Send(payload);
  }

  Guest& guest_;
  Channel& channel_;
  Subscription on_fall_;
  std::uint32_t version_ = 0;
  std::size_t max_payload_ = 0;  // 0 until the server has connected
  std::uint32_t last_id_ = 0;
  std::map<std::uint32_t, Stream> streams_;
};

}  // namespace

std::unique_ptr<Service> StartAdbd(Guest& guest, Channel& channel) {
  if (guest.phone.mishaps().stage() == Mishaps::Stage::kOff) return nullptr;
  return std::make_unique<Adbd>(guest, channel);
}

}  // namespace troop::sim
