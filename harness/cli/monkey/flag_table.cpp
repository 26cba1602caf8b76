#include "harness/cli/monkey/flag_table.h"

#include <limits>

namespace troop::maxim {
namespace {

using Setter = Flag::Setter;
using Value = const std::string&;

constexpr double kYearInMinutes = 365 * 24 * 60;
constexpr int kDayInMilliseconds = 24 * 3'600'000;

Setter Raise(bool Flags::* field) {
  return [=](Flags& flags, Value) { flags.*field = true; };
}

template <class Field>
Setter Keep(Field Flags::* field) {
  return [=](Flags& flags, Value value) { flags.*field = value; };
}

Setter Add(std::vector<std::string> Flags::* field) {
  return [=](Flags& flags, Value value) { (flags.*field).push_back(value); };
}

Setter Choose(const char* mode) {
  return [=](Flags& flags, Value) {
    if (!flags.mode.empty() && flags.mode != mode) {
      throw BadInput(fmt::format("the mode is {} already; give only one", flags.mode));
    }
    flags.mode = mode;
  };
}

Setter Refuse(const char* why) {
  return [=](Flags&, Value) { throw BadInput(fmt::format("not supported, since {}", why)); };
}

void Ignore(Flags& /*flags*/, Value /*value*/) {}
void SetAction(Flags& flags, Value value) { flags.launch.action = value; }
void SetData(Flags& flags, Value value) { flags.launch.data = value; }

void SetSeed(Flags& flags, Value value) {
  using Limits = std::numeric_limits<std::int64_t>;
  const std::int64_t seed = ParseNumber(value, Limits::min(), Limits::max());
  flags.campaign.seed = seed == 0 ? std::nullopt : std::optional<std::uint64_t>(seed);
}

double MinutesInSeconds(Value value) { return 60 * ParseNumber(value, 0.001, kYearInMinutes); }
void SetMinutes(Flags& flags, Value value) { flags.campaign.seconds = MinutesInSeconds(value); }
void SetTurn(Flags& flags, Value value) { flags.campaign.turn_seconds = MinutesInSeconds(value); }

void SetThrottle(Flags& flags, Value value) {
  const int pause = ParseNumber(value, 0, kDayInMilliseconds);
  flags.campaign.throttle_seconds = pause == 0 ? std::nullopt : std::optional(pause / 1e3);
}

void SetPort(Flags& flags, Value value) {
  flags.campaign.api_port = ParseNumber(value, 1, 65'535, Status::kBadWeightsOrPort);
}

void SetAgent(Flags& flags, Value value) {
  if (value != "reuseq" && value != "robot") throw BadInput(value + " is not reuseq or robot");
  Choose("mix")(flags, value);
}

void CheckAddress(Flags& /*flags*/, Value value) {
  if (value != "127.0.0.1" && value != "localhost") {
    throw BadInput("the API has no password, so it listens only on 127.0.0.1");
  }
}

int Percent(Value value) { return ParseNumber(value, 0, 100, Status::kBadWeightsOrPort); }

std::vector<Flag> WithShares(std::vector<Flag> table) {
  for (const std::string_view name : Weights::kShareNames) {
    table.push_back({fmt::format("--pct-{}", name), "N", "", [=](Flags& flags, Value value) {
                       flags.campaign.shares[name] = Percent(value);
                     }});
  }
  return table;
}

}  // namespace

const std::vector<Flag>& MaximFlags() {
  constexpr auto kNoScripts = "troop runs no monkey scripts; use max.xpath.actions";
  constexpr auto kNoReports = "each finding has the log already; for more, run `adb bugreport`";
  static const std::vector<Flag> kFlags = WithShares({
      {"-p", "PACKAGE", "An app to test; may be repeated", Add(&Flags::packages)},
      {"-c", "CATEGORY", "One of them must be LAUNCHER", Add(&Flags::categories)},
      {"-s", "SEED", "Seeds every choice [random]", SetSeed},
      {"-v", "", "Also print the seed, the packages and progress", Raise(&Flags::verbose)},
      {"--uiautomatormix", "", "Aim at widgets, not at bare points", Choose("mix")},
      {"--uiautomatordfs", "", "Go through the screens depth first", Choose("dfs")},
      {"--uiautomatortroy", "", "The same, ordered by max.xpath.selector", Choose("troy")},
      {"--uiautomatorapi", "", "Serve the Monkey API", Choose("api")},
      {"--socketport", "N", "The API's port on the first device [8888]", SetPort},
      {"--running-minutes", "N", "Run for so long, whatever crashes", SetMinutes},
      {"--throttle", "MS", "Pause after each action [0]", SetThrottle},
      {"--randomize-throttle", "", "Pause for up to that long",
       [](Flags& flags, Value) { flags.campaign.random_throttle = true; }},
      {"--pct-uiautomatormix", "N", "The share of mix's touches that aim at a widget",
       [](Flags& flags, Value value) { flags.campaign.aimed_percent = Percent(value); }},
      {"--ignore-crashes", "", "Go on after a crash", Raise(&Flags::ignore_crashes)},
      {"--ignore-timeouts", "", "Go on after an ANR", Raise(&Flags::ignore_timeouts)},
      {"--monitor-native-crashes", "", "Stop at a native crash even with --ignore-crashes",
       Raise(&Flags::monitor_native_crashes)},
      {"--ignore-native-crashes", "", "Undo that", Raise(&Flags::ignore_native_crashes)},
      {"--kill-process-after-error", "", "Undo --ignore-native-crashes",
       Raise(&Flags::kill_after_error)},
      {"--act-whitelist-file", "FILE", "Keep to these activities",
       Keep(&Flags::allowed_activities)},
      {"--act-blacklist-file", "FILE", "Keep out of these activities",
       Keep(&Flags::denied_activities)},
      {"--pkg-whitelist-file", "FILE", "Other apps that may be used",
       Keep(&Flags::allowed_packages)},
      {"--pkg-blacklist-file", "FILE", "Apps to keep out of", Keep(&Flags::denied_packages)},
      {"--system", "FILE", "Test these apps in turn", Keep(&Flags::apps)},
      {"--turn-minutes", "N", "... for so long each [5 to 15]", SetTurn},
      {"--intent-action", "ACTION", "Launch the app with this action", SetAction},
      {"--intent-data", "URI", "... with this data", SetData},
      {"--intent-extraValue", "TEXT", "... with this extra", Keep(&Flags::extra_value)},
      {"--intent-extraKey", "KEY", "... under this key [open_url]", Keep(&Flags::extra_key)},
      {"--firstSchema", "", "Open a link from max.schema at launch", Raise(&Flags::link_first)},
      {"--output-directory", "DIR", "An existing one becomes DIR.1 [troop-runs/monkey]",
       Keep(&Flags::output)},
      {"-h", "", "Print this", Raise(&Flags::help)},
      {"--help", "", "", Raise(&Flags::help)},
      {"--ip", "ADDRESS", "", CheckAddress},

      // Fastbot's.
      {"--agent", "NAME", "", SetAgent},
      {"--intentaction", "ACTION", "", SetAction},
      {"--intentdata", "URI", "", SetData},

      // troop does these anyway, or they tune what is refused below.
      {"--imagepolling", "", "", Ignore},
      {"--ignore-security-exceptions", "", "", Ignore},
      {"--randomize-script", "", "", Ignore},
      {"--script-log", "", "", Ignore},
      {"--profile-wait", "MS", "", Ignore},
      {"--device-sleep-time", "MS", "", Ignore},
      {"--app-version", "VERSION", "", Ignore},
      {"--ime", "NAME", "", Ignore},

      {"-f", "FILE", "", Refuse(kNoScripts)},
      {"--setup", "", "", Refuse(kNoScripts)},
      {"--bugreport", "", "", Refuse(kNoReports)},
      {"--periodic-bugreport", "", "", Refuse(kNoReports)},
      {"--port", "", "", Refuse("troop does not speak that protocol; see --uiautomatorapi")},
      {"--hprof", "", "", Refuse("troop dumps no heaps; run `adb shell am dumpheap`")},
      {"--wait-dbg", "", "", Refuse("no monkey runs on the device for a debugger to join")},
      {"--dbg-no-events", "", "", Refuse("a run that sends nothing tests nothing")},
      {"--permission-target-system", "", "",
       Refuse("troop changes the permissions of the tested app alone")},
      {"--match-description", "", "", Refuse("troop reports every fault of the tested app")},
      {"--resMapping-file", "", "", Refuse("rules must name ids as the installed app has them")},
      {"--quickactivity", "", "", Refuse("troop does not launch quick apps")},
      {"--top-activity", "", "", Refuse("`adb shell dumpsys activity activities` tells that")},
      {"--replay-log", "", "", Refuse("troop cannot read Fastbot's logs")},
  });
  return kFlags;
}

const std::vector<Flag>& TroopFlags() {
  static const std::vector<Flag> kFlags = {
      {"--serial", "SERIAL", "This emulator; may be repeated [ANDROID_SERIAL, or all]",
       [](Flags& flags, Value value) { flags.campaign.target.serials.push_back(value); }},
      {"--config", "DIR", "Stands for /sdcard, with the max.* files [the current folder]",
       Keep(&Flags::config)},
      {"--apk", "FILE", "An app to install first; for splits, repeat it or give their folder",
       [](Flags& flags, Value value) { flags.campaign.target.apks.emplace_back(value); }},
      {"--avd", "NAME", "Start -j emulators of this virtual device",
       [](Flags& flags, Value value) { flags.campaign.target.boot.avd = value; }},
      {"--snapshot", "NAME", "... in this saved state",
       [](Flags& flags, Value value) { flags.campaign.target.boot.snapshot = value; }},
      {"--emulator", "PROGRAM", "... with this emulator [the SDK's]",
       [](Flags& flags, Value value) { flags.campaign.target.boot.program = value; }},
      {"--emulator-arg", "WORD", "... and this word for it; may be repeated",
       [](Flags& flags, Value value) { flags.campaign.target.boot.arguments.push_back(value); }},
      {"--clear-data", "", "Erase the app's data before each start",
       [](Flags& flags, Value) { flags.campaign.target.clear_data = true; }},
      {"--web", "URL", "A web app, in headless Chromium",
       [](Flags& flags, Value value) { flags.campaign.target.url = value; }},
      {"--max-lost", "PERCENT", "The share of their time that devices may be lost or degraded [5]",
       [](Flags& flags, Value value) {
         flags.campaign.max_lost_percent = ParseNumber(value, 0.0, 100.0);
       }},
      {"--max-load", "N", "Above this load, an ANR is only suspected; 0 is no limit [3]",
       [](Flags& flags, Value value) { flags.campaign.max_load = ParseNumber(value, 0.0, 1e6); }},
      {"--vnc", "HOST:PORT", "What a VNC server shows; may be repeated",
       [](Flags& flags, Value value) { flags.campaign.target.vnc.addresses.push_back(value); }},
      {"--vnc-password-file", "FILE", "Holds its password as plain text [TROOP_VNC_PASSWORD]",
       [](Flags& flags, Value value) { flags.campaign.target.vnc.password_file = value; }},
      {"--vnc-enter", "", "Press Enter there too, which may run what was typed",
       [](Flags& flags, Value) { flags.campaign.target.vnc.may_enter = true; }},
      {"--sim", "", "Simulated emulators",
       [](Flags& flags, Value) { flags.campaign.target.simulated = true; }},
      {"--sim-arg", "FLAG", "A flag for troop-sim",
       [](Flags& flags, Value value) {
         flags.campaign.target.simulator_arguments.push_back(value);
       }},
      {"-j", "N", "How many emulators to start or simulate, or pages [1]",
       [](Flags& flags, Value value) { flags.jobs = ParseNumber(value, 1, kMaxDevices); }},
  };
  return kFlags;
}

}  // namespace troop::maxim
