#include "emulator/sim/wire/console.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

constexpr std::size_t kLongestLine = 4095;
constexpr std::string_view kWelcome = "Android Console: type 'help' for a list of commands\r\n";

std::string Ok(std::string_view text = "") { return std::string(text) + "OK\r\n"; }
std::string Ko(std::string_view why) { return fmt::format("KO: {}\r\n", why); }

std::pair<std::string_view, std::string_view> FirstWordAndRest(std::string_view line) {
  const std::size_t end = std::min(line.find(' '), line.size());
  return {line.substr(0, end),
          line.substr(std::min(line.find_first_not_of(' ', end), line.size()))};
}

class Console : public Service {
 public:
  Console(Phone& phone, const ConsoleOptions& options, Channel& channel)
      : phone_(phone), options_(options), channel_(channel), trusted_(options.token.empty()) {
    channel_.Send(
        Ok(trusted_ ? std::string(kWelcome)
                    : fmt::format("Android Console: Authentication required\r\n"
                                  "Android Console: type 'auth <auth_token>' to authenticate\r\n"
                                  "Android Console: you can find your <auth_token> in \r\n"
                                  "'{}'\r\n",
                                  options.token_path)));
  }

  std::size_t Receive(std::string_view bytes) override {
    const std::size_t end = bytes.find('\n');
    if (end == std::string_view::npos) return bytes.size() > kLongestLine ? bytes.size() : 0;
    std::string line(bytes.substr(0, end));
    std::erase(line, '\r');
    const std::string reply = Run(Menu(), line, "unknown command, try 'help'");
    reply.empty() ? channel_.Close() : channel_.Send(reply);
    return end + 1;
  }

 private:
  enum class Who { kAnybody, kStranger, kTrusted };
  struct Command {
    Who who;
    std::string (Console::*answer)(std::string_view arguments);  // with nothing, it hangs up
  };
  using Commands = std::map<std::string_view, Command>;

  static const Commands& Menu() {
    static const Commands kCommands = {
        {"auth", {Who::kStranger, &Console::Auth}},   {"avd", {Who::kAnybody, &Console::Avd}},
        {"cue", {Who::kTrusted, &Console::Cue}},      {"exit", {Who::kAnybody, &Console::Quit}},
        {"help", {Who::kAnybody, &Console::Help}},    {"kill", {Who::kTrusted, &Console::Kill}},
        {"ping", {Who::kAnybody, &Console::Ping}},    {"quit", {Who::kAnybody, &Console::Quit}},
        {"rotate", {Who::kTrusted, &Console::Rotate}}};
    return kCommands;
  }

  bool Offers(const Command& command) const {
    return command.who != (trusted_ ? Who::kStranger : Who::kTrusted);
  }

  std::string Run(const Commands& commands, std::string_view line, std::string_view unknown) {
    const auto [name, arguments] = FirstWordAndRest(line);
    const Command* command = phone_.core().tally.Serve("console", commands, name);
    return command != nullptr && Offers(*command) ? (this->*command->answer)(arguments)
                                                  : Ko(unknown);
  }

  std::string Auth(std::string_view token) {
    if (token.empty()) return Ko("missing authentication token");
    trusted_ = token == options_.token;
    return trusted_ ? Ok(kWelcome)
                    : Ko("authentication token does not match ~/.emulator_console_auth_token");
  }

  std::string Help(std::string_view /*arguments*/) {
    std::string text = "Android console commands:\r\n";
    for (const auto& [name, command] : Menu()) {
      if (Offers(command)) text += fmt::format("    {}\r\n", name);
    }
    return Ok(text);
  }

  std::string Avd(std::string_view arguments) {
    static const Commands kCommands = {{"discoverypath", {Who::kTrusted, &Console::DiscoveryPath}},
                                       {"name", {Who::kAnybody, &Console::Name}},
                                       {"snapshot", {Who::kTrusted, &Console::Snapshot}},
                                       {"status", {Who::kTrusted, &Console::Status}}};
    return Run(kCommands, arguments,
               arguments.empty() ? "missing sub-command" : " bad sub-command");
  }

  std::string Ping(std::string_view /*arguments*/) { return Ok("I am alive!\r\n"); }
  std::string Quit(std::string_view /*arguments*/) { return ""; }
  std::string Status(std::string_view /*arguments*/) { return Ok("virtual device is running\r\n"); }

  // As a read-only emulator's, it ends in a bare line feed.
  std::string Snapshot(std::string_view arguments) {
    return fmt::format("KO: Snapshot {} is disabled because \"-read-only\" was specified\n",
                       FirstWordAndRest(arguments).first);
  }

  std::string Name(std::string_view /*arguments*/) { return Ok(options_.avd + "\r\n"); }

  std::string DiscoveryPath(std::string_view /*arguments*/) {
    return Ok(options_.discovery_path + "\r\n");
  }

  std::string Rotate(std::string_view /*arguments*/) {
    phone_.display().SetPose((phone_.display().pose() + 3) % 4);  // clockwise
    return Ok();
  }

  std::string Kill(std::string_view /*arguments*/) {
    options_.kill();
    return Ok("OK: killing emulator, bye bye\r\n");
  }

  // The simulator's own: cue WHAT [NAME]
  std::string Cue(std::string_view arguments) {
    auto words = Split(arguments, ' ');
    words.resize(2);
    const std::string_view problem = phone_.mishaps().Cue(words[0], words[1]);
    return problem.empty() ? Ok() : Ko(problem);
  }

  Phone& phone_;
  const ConsoleOptions& options_;
  Channel& channel_;
  bool trusted_;
};

}  // namespace

std::unique_ptr<Service> StartConsole(Phone& phone, const ConsoleOptions& options,
                                      Channel& channel) {
  return std::make_unique<Console>(phone, options, channel);
}

}  // namespace troop::sim
