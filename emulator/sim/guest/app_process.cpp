#include <utility>

#include <fmt/core.h>

#include "emulator/sim/guest/agent.h"
#include "emulator/sim/guest/commands.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

// The agent's listening socket. The agent dies with its job, and its connection with it.
class Socket {
 public:
  Socket(Job& job, std::string name) : guest_(job.guest), name_(std::move(name)) {
    const Task closed = job.WhileRunning([this, &job] {
      connection_ = nullptr;
      job.Exit(0);
    });
    guest_.sockets[name_] = [this, &job, closed](Channel& channel) {
      if (std::exchange(used_, true)) return std::unique_ptr<Service>();
      job.timers.Cancel();
      connection_ = &channel;
      return StartAgent(job.phone, channel, closed);
    };
    job.timers.After(30s, [&job] { job.Exit(1); });
  }

  ~Socket() {
    guest_.sockets.erase(name_);
    if (connection_ != nullptr) connection_->Close();
  }

 private:
  Guest& guest_;
  std::string name_;
  Channel* connection_ = nullptr;
  bool used_ = false;
};

}  // namespace

// The dex is checked but never run: the simulator plays the agent itself.
Outcome AppProcess(Job& job) {
  const File* dex = job.guest.files.Find(job.Variable("CLASSPATH"));
  job.Next();  // the folder, which app_process ignores
  const std::string main_class = job.Next();
  Core& core = job.phone.core();
  if (dex == nullptr || !dex->contents->starts_with("dex\n") ||
      main_class != "dev.troop.agent.Main" || !core.settings.agent) {
    core.log.Write(Buffer::kMain, {job.phone.activities().NewPid(), 2000}, 'E', "appproc",
                   fmt::format("ERROR: could not find class '{}'", main_class));
    return job.Complain("Aborted \n", 134);
  }
  if ((dex->mode & 0222) != 0) return job.Complain("Aborted \n", 134);  // ART refuses writable code
  if (!job.guest.automation.expired()) {
    return job.Print(fmt::format("failed: {}\n", kAlreadyRegistered), 1);
  }
  const auto socket = std::make_shared<Socket>(job, job.Next());
  job.guest.automation = job.held.emplace_back(socket);
  job.Print("ready\n");
  return kRunning;
}

}  // namespace troop::sim
