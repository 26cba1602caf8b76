#include "emulator/sim/guest/commands.h"

#include <cmath>
#include <map>

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/sim/guest/java.h"
#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

Outcome Echo(Job& job) {
  const bool newline = job.arguments().empty() || job.arguments().front() != "-n";
  if (!newline) job.Next();
  std::string line;
  for (const std::string& word : job.arguments()) line += word + ' ';
  if (!line.empty()) line.pop_back();
  return job.Print(newline ? line + '\n' : line);
}

int NoSuchFile(Job& job, std::string_view program, std::string_view path) {
  return job.Complain(fmt::format("{}: {}: No such file or directory\n", program, path));
}

Outcome Cat(Job& job) {
  if (job.arguments().empty()) {
    job.Read(std::nullopt, [&job](const std::string& input) { return job.Print(input); });
    return kRunning;
  }
  int status = 0;
  for (const std::string& path : job.arguments()) {
    const File* file = job.guest.files.Find(path);
    status |= file != nullptr ? job.Print(*file->contents) : NoSuchFile(job, "cat", path);
  }
  return status;
}

// Only of an empty line.
Outcome ReadCommand(Job& job) {
  job.Read(1, [](const std::string& input) { return input == "\n" ? 0 : 1; });
  return kRunning;
}

Outcome Rm(Job& job) {
  const bool force = job.Flag("-f") || job.Flag("-rf");
  int status = 0;
  for (const std::string& path : job.arguments()) {
    if (path.starts_with("/data/app/")) {
      status = job.Complain(fmt::format("rm: {}: Permission denied\n", path));
    } else if (!job.guest.files.Remove(path) && !force) {
      status = NoSuchFile(job, "rm", path);
    }
  }
  return status;
}

// Of standard input only. Without -E, the pattern is plain text.
Outcome Grep(Job& job) {
  const bool extended = job.Flag("-E");
  const auto pattern =
      std::make_shared<RE2>(extended ? job.Last() : RE2::QuoteMeta(job.Last()), RE2::Quiet);
  if (!pattern->ok() || job.arguments().size() != 1) return job.Complain("grep: bad usage\n", 2);
  job.Read(std::nullopt, [&job, pattern](const std::string& input) {
    int status = 1;
    for (const std::string_view line : Split(input, '\n')) {
      if (RE2::PartialMatch(line, *pattern)) status = job.Print(std::string(line) + '\n');
    }
    return status;
  });
  return kRunning;
}

Outcome Getprop(Job& job) {
  if (!job.arguments().empty()) return job.Print(job.guest.Property(job.Next()) + '\n');
  for (const auto& [name, value] : job.guest.Properties()) {
    job.Print(fmt::format("[{}]: [{}]\n", name, value));
  }
  return 0;
}

Outcome Date(Job& job) {
  const WallTime now = job.phone.core().clock.wall();
  std::string format = job.Last().starts_with('+') ? job.Last().substr(1) : "%a %b %e %T GMT %Y";
  RE2::GlobalReplace(&format, "%N", fmt::format("{:09}", now.time_since_epoch() % 1s / 1ns));
  return job.Print(FormatTime(now, format.c_str()) + '\n');
}

Outcome Sleep(Job& job) {
  const double seconds = Parse<double>(job.Next()).value_or(-1);
  if (std::isnan(seconds) || seconds < 0 || seconds > 1e6)
    return job.Complain("sleep: Not a number\n");
  job.timers.After(std::chrono::duration_cast<Duration>(seconds * 1s), [&job] { job.Exit(0); });
  return kRunning;
}

Outcome LogCommand(Job& job) {
  const std::string tag = job.Option("-t").value_or("log").substr(0, 100);
  const std::string message = fmt::to_string(fmt::join(job.arguments(), " "));
  job.phone.core().log.Write(Buffer::kMain, {job.pid(), job.uid}, 'I', tag, message);
  return 0;
}

Outcome Id(Job& job) {
  if (job.Flag("-u")) return job.Print(fmt::format("{}\n", job.uid));
  const bool root = job.uid == kRootUid;
  return job.Print(
      fmt::format("uid={0}({1}) gid={0}({1}) groups={0}({1}),1004(input),1007(log),1011(adb) "
                  "context=u:r:{2}:s0\n",
                  job.uid, root ? "root" : "shell", root ? "su" : "shell"));
}

// AOSP's, which userdebug builds have. It has no -c, and runs the command without a shell.
Outcome Su(Job& job) {
  const std::string who = job.Next();
  const std::string user = who.substr(0, who.find(','));
  const bool root = user == "root" || user == "0";
  if (!root && user != "shell" && user != "2000") {
    return job.Complain(fmt::format("su: invalid uid/gid '{}'\n", user));
  }
  job.uid = root ? kRootUid : kShellUid;
  const std::string program = job.Next();
  if (program == "su") return job.Complain("su: troop-sim does not nest su\n");
  return RunProgram(program, job);
}

Outcome Wm(Job& job) {
  const std::string verb = job.Next();
  if (verb == "size") {
    return job.Print(fmt::format("Physical size: {}x{}\n", kPanel.width, kPanel.height));
  }
  if (verb == "density") return job.Print(fmt::format("Physical density: {}\n", kDensity));
  if (verb != "dismiss-keyguard") return job.Complain("Unknown command: " + verb + '\n', 255);
  job.phone.display().Unlock();
  return 0;
}

Outcome StatusBar(Job& job) {
  const std::string verb = job.Next();
  if (verb != "collapse" && verb != "expand-notifications") {
    return job.Complain("Unknown command: " + verb + '\n', 255);
  }
  job.phone.display().SetShade(verb != "collapse");
  return 0;
}

// It says nothing of a package that is not installed.
Outcome DeviceIdle(Job& job) {
  const std::string verb = job.Next();
  if (verb != "tempwhitelist") return job.Complain("Unknown command: " + verb + '\n', 255);
  job.Option("-u");
  const auto duration = Parse<int>(job.Option("-d").value_or("10000"));
  if (!duration) return job.Complain("java.lang.NumberFormatException\n", 255);
  const bool removes = job.Flag("-r");
  if (Package* package = job.phone.activities().Find(job.Last())) {
    package->exempt_until = job.phone.core().clock.now() + (removes ? 0 : *duration) * 1ms;
  }
  return 0;
}

int NoSuchService(Job& job, const std::string& name) {
  return job.Complain("cmd: Can't find service: " + name + '\n', 20);
}

// The one that a program needs, while the system is down.
std::string MissingService(std::string_view program, Job& job) {
  static const std::map<std::string_view, std::string> kNeeds = {
      {"am", "activity"}, {"content", "activity"},  {"input", "input"},
      {"pm", "package"},  {"settings", "settings"}, {"uiautomator", "accessibility"},
      {"wm", "window"}};
  if (job.phone.mishaps().stage() == Mishaps::Stage::kUp) return "";
  if (program == "cmd" || program == "dumpsys" || program == "svc") return job.Next();
  return kNeeds.contains(program) ? kNeeds.at(program) : "";
}

Outcome Cmd(Job& job) {
  static const Programs kServices = {{"activity", Am},
                                     {"battery", BatteryCommand},
                                     {"connectivity", Connectivity},
                                     {"deviceidle", DeviceIdle},
                                     {"input", Input},
                                     {"locale", Locale},
                                     {"package", Pm},
                                     {"settings", SettingsCommand},
                                     {"statusbar", StatusBar},
                                     {"uimode", UiMode},
                                     {"window", Wm}};
  const std::string name = job.Next();
  const auto* service = job.phone.core().tally.Serve("cmd", kServices, name);
  return service != nullptr ? (*service)(job) : NoSuchService(job, name);
}

}  // namespace

Outcome RunVerb(Job& job, const Programs& verbs) {
  const std::string name = job.Next();
  const auto* verb = job.phone.core().tally.Serve("verb", verbs, name);
  if (verb == nullptr) return job.Complain(fmt::format("Unknown command: {}\n", name), 255);
  try {
    return (*verb)(job);
  } catch (const JavaException& error) {
    return job.Complain(fmt::format("\nException occurred while executing '{}':\n{}\n"
                                    "\tat com.android.modules.utils.BasicShellCommandHandler.exec("
                                    "BasicShellCommandHandler.java:97)\n",
                                    name, error.ToString()),
                        255);
  }
}

Outcome RunProgram(std::string_view name, Job& job) {
  static const Programs kPrograms = {{"am", Am},
                                     {"app_process", AppProcess},
                                     {"cat", Cat},
                                     {"cmd", Cmd},
                                     {"content", Content},
                                     {"date", Date},
                                     {"dumpsys", Dumpsys},
                                     {"echo", Echo},
                                     {"false", [](Job&) -> Outcome { return 1; }},
                                     {"getprop", Getprop},
                                     {"grep", Grep},
                                     {"id", Id},
                                     {"input", Input},
                                     {"kill", KillCommand},
                                     {"log", LogCommand},
                                     {"logcat", Logcat},
                                     {"pidof", Pidof},
                                     {"pm", Pm},
                                     {"ps", Ps},
                                     {"read", ReadCommand},
                                     {"reboot", RebootCommand},
                                     {"rm", Rm},
                                     {"screenrecord", Screenrecord},
                                     {"settings", SettingsCommand},
                                     {"sleep", Sleep},
                                     {"su", Su},
                                     {"svc", Svc},
                                     {"true", [](Job&) -> Outcome { return 0; }},
                                     {"uiautomator", Uiautomator},
                                     {"wm", Wm}};
  constexpr std::string_view kFolder = "/system/bin/";
  const std::string_view file = name.substr(name.starts_with(kFolder) ? kFolder.size() : 0);
  if (const auto* program = job.phone.core().tally.Serve("program", kPrograms, file)) {
    const std::string service = MissingService(file, job);
    return service.empty() ? (*program)(job) : NoSuchService(job, service);
  }
  return job.Complain(fmt::format("/system/bin/sh: {}: inaccessible or not found\n", name), 127);
}

}  // namespace troop::sim
