#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "emulator/sim/guest/agent.h"
#include "emulator/sim/guest/apk_shelf.h"
#include "emulator/sim/guest/channel.h"
#include "emulator/sim/model/phone.h"
#include "emulator/sim/paint/painter.h"

namespace troop::sim {

struct File {
  std::shared_ptr<const std::string> contents;
  std::uint32_t mode = 0644;
  std::uint32_t modified = 0;
};

// A device's files, which live in memory.
class Files {
 public:
  const File* Find(const std::string& path) const;
  static bool IsFolder(std::string_view path);

  // Writes as the shell user. Returns why it could not, as strerror says it, or nothing.
  std::string_view Write(const std::string& path, File file);

  void WriteAsSystem(const std::string& path, File file) { files_[path] = std::move(file); }
  bool Remove(const std::string& path) { return files_.erase(path) > 0; }
  std::vector<std::string> In(const std::string& folder) const;

 private:
  std::map<std::string, File> files_;
};

// APKs on their way to being installed together.
struct InstallSession {
  std::vector<std::shared_ptr<const Apk>> apks;  // null for what was no APK
  bool grant = false;                            // every runtime permission
};

// A phone as the programs on it see it.
struct Guest {
  Phone& phone;
  ApkShelf& apks;
  Painter& painter;
  std::string serial;
  Files files;
  std::map<std::string, Acceptor> sockets;  // abstract ones, by name
  std::map<int, InstallSession> installs;
  std::weak_ptr<void> automation;                 // the one UiAutomation, while it is held
  int recorders = 0;                              // running screenrecords
  std::vector<std::shared_ptr<Channel>> orphans;  // shells that have outlived their connections

  std::function<decltype(StartAgent)> start_agent = StartAgent;
  int agent_pid = 0;  // these two are of the agent that holds `automation`
  Task kill_agent;

  // A system property, or nothing.
  std::string Property(std::string_view name) const;
  std::map<std::string_view, std::string> Properties() const;
};

}  // namespace troop::sim
