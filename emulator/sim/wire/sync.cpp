#include <map>
#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>

#include "emulator/sim/model/bytes.h"
#include "emulator/sim/model/words.h"
#include "emulator/sim/wire/adbd.h"

namespace troop::sim {
namespace {

// A request is four letters and a word, which is the length of what follows. After DONE, nothing
// follows, and the word is a time.
constexpr std::size_t kHeaderSize = 8;
constexpr std::size_t kMaxData = 64 << 10;
constexpr std::size_t kMaxPath = 1024;

class Sync : public Service {
 public:
  Sync(Guest& guest, Channel& channel)
      : files_(guest.files), tally_(guest.phone.core().tally), channel_(channel) {}

  std::size_t Receive(std::string_view bytes) override {
    if (bytes.size() < kHeaderSize) return 0;
    const std::string_view verb = bytes.substr(0, 4);
    const std::uint32_t word = WordAt(bytes, 4);
    const std::size_t size = verb == "DONE" ? 0 : word;
    const bool uploading = !destination_.empty();
    if (size > (uploading ? kMaxData : kMaxPath) || upload_.size() > kMaxBytes) {
      Fail(uploading ? "oversize data message" : "path too long");
      return bytes.size();
    }
    if (bytes.size() < kHeaderSize + size) return 0;
    const std::string data(bytes.substr(kHeaderSize, size));
    uploading ? Upload(verb, word, data) : Begin(verb, data);
    return kHeaderSize + size;
  }

 private:
  void Begin(std::string_view verb, const std::string& path) {
    static const std::map<std::string_view, void (Sync::*)(const std::string&)> kRequests = {
        {"QUIT", &Sync::Quit}, {"RECV", &Sync::Pull}, {"SEND", &Sync::Push}, {"STAT", &Sync::Stat}};
    if (const auto* request = tally_.Serve("sync", kRequests, verb)) return (this->**request)(path);
    Fail(fmt::format("unknown command {:08x}", WordAt(verb, 0)));
  }

  void Quit(const std::string& /*path*/) { channel_.Close(); }
  void Push(const std::string& destination) { destination_ = destination; }

  void Upload(std::string_view verb, std::uint32_t word, const std::string& data) {
    if (verb == "DONE") return Store(word);
    if (verb != "DATA") return Fail("invalid data message");
    upload_ += data;
  }

  void Store(std::uint32_t modified) {
    const std::string destination = std::exchange(destination_, "");
    const std::size_t comma = destination.rfind(',');
    if (comma == std::string::npos) return Fail("missing , in ID_SEND_V1");
    const auto mode = Parse<std::uint32_t>(destination.substr(comma + 1));
    if (!mode) return Fail("bad mode");
    // adbd copies the owner's rights to everybody.
    const std::string_view error =
        files_.Write(destination.substr(0, comma),
                     {std::make_shared<const std::string>(std::exchange(upload_, "")),
                      (*mode & 0777) | (*mode >> 6 & 7) * 011, modified});
    if (!error.empty()) return Fail(fmt::format("couldn't create file: {}", error));
    Reply("OKAY", "");
  }

  void Pull(const std::string& path) {
    const File* file = files_.Find(path);
    if (file == nullptr) return Fail("open failed: No such file or directory");
    const std::string_view contents = *file->contents;
    for (std::size_t at = 0; at < contents.size(); at += kMaxData) {
      Reply("DATA", contents.substr(at, kMaxData));
    }
    Reply("DONE", "");
  }

  void Stat(const std::string& path) {
    const File* file = files_.Find(path);
    const std::uint32_t folder_mode = Files::IsFolder(path) ? S_IFDIR | 0771 : 0;
    std::string reply = "STAT";
    AppendWord(reply, file != nullptr ? S_IFREG | file->mode : folder_mode);
    AppendWord(reply, file != nullptr ? file->contents->size() : 0);
    AppendWord(reply, file != nullptr ? file->modified : 0);
    channel_.Send(reply);
  }

  void Reply(std::string verb, std::string_view data) {
    AppendWord(verb, data.size());
    channel_.Send(verb);
    channel_.Send(data);
  }

  void Fail(std::string_view reason) {
    Reply("FAIL", reason);
    channel_.Close();
  }

  Files& files_;
  Tally& tally_;
  Channel& channel_;
  std::string destination_;  // "path,mode" while a file is coming
  std::string upload_;
};

}  // namespace

std::unique_ptr<Service> StartSync(Guest& guest, Channel& channel) {
  return std::make_unique<Sync>(guest, channel);
}

}  // namespace troop::sim
