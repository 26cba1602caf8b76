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

class Sync : public Service {
 public:
  Sync(Files& files, Channel& channel) : files_(files), channel_(channel) {}

  std::size_t Receive(std::string_view bytes) override {
    if (bytes.size() < kHeaderSize) return 0;
    const std::string_view verb = bytes.substr(0, 4);
    const std::uint32_t word = WordAt(bytes, 4);
    const std::size_t size = verb == "DONE" ? 0 : word;
    if (size > kMaxData || upload_.size() > kMaxBytes) {
      Fail("oversize data message");
      return bytes.size();
    }
    if (bytes.size() < kHeaderSize + size) return 0;
    Handle(verb, word, std::string(bytes.substr(kHeaderSize, size)));
    return kHeaderSize + size;
  }

 private:
  void Handle(std::string_view verb, std::uint32_t word, const std::string& data) {
    if (!destination_.empty()) {
      if (verb == "DONE") return Store(word);
      if (verb != "DATA") return Fail("invalid data message");
      upload_ += data;
    } else if (verb == "SEND") {
      destination_ = data;
    } else if (verb == "RECV") {
      Pull(data);
    } else if (verb == "STAT") {
      Stat(data);
    } else if (verb == "QUIT") {
      channel_.Close();
    } else {
      Fail("unknown command");
    }
  }

  void Store(std::uint32_t modified) {
    const std::string destination = std::exchange(destination_, "");
    const std::size_t comma = destination.rfind(',');
    const auto mode = Parse<std::uint32_t>(destination.substr(comma + 1));
    if (comma == std::string::npos || !mode) return Fail("bad mode");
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
  Channel& channel_;
  std::string destination_;  // "path,mode" while a file is coming
  std::string upload_;
};

}  // namespace

std::unique_ptr<Service> StartSync(Files& files, Channel& channel) {
  return std::make_unique<Sync>(files, channel);
}

}  // namespace troop::sim
