#include <utility>

#include <fmt/core.h>

#include "emulator/sim/guest/agent.h"
#include "emulator/sim/guest/commands.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kNoSystem = "android.os.DeadObjectException";

int Fail(Job& job, std::string_view reason) {
  return job.Print(fmt::format("failed: {}\n", reason), 1);
}

// The agent's listening socket. The agent dies with its job, and its connection with it.
class Socket {
 public:
  Socket(Job& job, std::string name) : guest_(job.guest), name_(std::move(name)) {
    const AgentEnded ended = job.WhileRunning([this, &job](std::string_view failure) {
      connection_ = nullptr;
      job.Exit(failure.empty() ? 0 : Fail(job, failure));
    });
    guest_.sockets[name_] = [this, &job, ended](Channel& channel) {
      if (std::exchange(used_, true)) return std::unique_ptr<Service>();
      job.timers.Cancel();
      connection_ = &channel;
      return guest_.start_agent(job.phone, channel, ended);
    };
    job.timers.After(30s, [&job] { job.Exit(Fail(job, "nobody connected")); });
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
  if (job.phone.mishaps().stage() != Mishaps::Stage::kUp) return Fail(job, kNoSystem);
  if (!job.guest.automation.expired()) return Fail(job, kAlreadyRegistered);
  const auto socket = std::make_shared<Socket>(job, job.Next());
  job.guest.automation = job.held.emplace_back(socket);
  job.guest.agent_pid = job.pid();
  job.guest.kill_agent = job.WhileRunning([&job] { job.Exit(job.Complain("Killed \n", 137)); });
  job.held.push_back(job.phone.mishaps().fell().Listen(
      [&job](Mishaps::Stage) { job.Exit(Fail(job, kNoSystem)); }));
  job.Print("ready\n");
  return kRunning;
}

}  // namespace troop::sim
