#include "emulator/sim/flags.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "emulator/sim/apps/blueprint.h"
#include "emulator/sim/model/words.h"

// The emulator's flags are words after one dash, which CLI11 cannot parse.
namespace troop::sim {
namespace {

using Value = std::string_view;

constexpr int kMostInstances = 1024;
constexpr int kLastPort = 65535;

template <typename Number>
Number Within(Value text, Number least, Number most) {
  const auto number = Parse<Number>(text);
  if (number && *number >= least && *number <= most) return *number;
  throw std::invalid_argument(fmt::format("'{}' is not a number from {} to {}", text, least, most));
}

Duration Milliseconds(Value text) {
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double, std::milli>(Within(text, 0.0, 600'000.0)));
}

void SetPort(Flags& flags, Value text) {
  flags.port = Within(text, 1024, kLastPort - 1);
  if (*flags.port % 2 != 0) throw std::invalid_argument("the port must be even");
}

void SetAvd(Flags& flags, Value name) {
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  };
  if (name.empty() || !std::ranges::all_of(name, allowed)) {
    throw std::invalid_argument("a name has only letters, digits and . _ -");
  }
  flags.avd = name;
}

void SetApp(Flags& flags, Value text) {
  flags.app_seed = Parse<std::uint32_t>(text);
  if (!flags.app_seed && text != "demo") throw std::invalid_argument("give 'demo' or a number");
}

void Disable(Flags& flags, Value name) {
  const std::string full = fmt::format("{}{}", name.starts_with('.') ? kDemoPackage : "", name);
  if (ParseManifest(DemoManifestXml()).Find(full) == nullptr) {
    throw std::invalid_argument("the app has no component " + full);
  }
  flags.settings.disabled.push_back(full);
}

void SetTreeLag(Flags& flags, Value range) {
  const std::size_t dash = range.find('-');
  Settings& settings = flags.settings;
  settings.least_tree_lag = Milliseconds(range.substr(0, dash));
  settings.most_tree_lag = Milliseconds(dash == Value::npos ? range : range.substr(dash + 1));
  if (settings.most_tree_lag < settings.least_tree_lag) {
    throw std::invalid_argument("the range runs backwards");
  }
}

void SetWatchedArea(Flags& flags, Value text) {
  const auto sides = Split(text, ',');
  if (sides.size() != 4) throw std::invalid_argument("give four numbers");
  const auto side = [&](int index) { return Within(sides[index], 0, kPanel.height); };
  flags.settings.watched_area = {side(0), side(1), side(2), side(3)};
  if (flags.settings.watched_area.empty()) throw std::invalid_argument("the area is empty");
}

void RemoveLatency(Flags& flags, Value /*none*/) {
  Settings& s = flags.settings;
  s.input_delay = s.least_tree_lag = s.most_tree_lag = s.settle = s.launch_time = {};
}

void Ignore(Flags& /*flags*/, Value /*value*/) {}

template <bool Settings::* kField, bool kValue = true>
void Set(Flags& flags, Value /*none*/) {
  flags.settings.*kField = kValue;
}

template <Duration Settings::* kField>
void SetTime(Flags& flags, Value text) {
  flags.settings.*kField = Milliseconds(text);
}

struct Flag {
  Value name;
  Value value;  // what to call it in the help; empty if the flag takes none
  void (*apply)(Flags&, Value);
  Value help;
};

constexpr Value kIgnored = "accepted and ignored";

constexpr auto kFlags = std::to_array<Flag>({
    {"-avd", "NAME", SetAvd, "the AVD, or just a name to report"},
    {"-list-avds", "", [](Flags& f, Value) { f.list_avds = true; }, "print the AVDs' names"},
    {"-read-only", "", [](Flags& f, Value) { f.read_only = true; }, "share the AVD"},
    {"-snapshot", "NAME", [](Flags& f, Value v) { f.snapshot = v; }, "start in that state"},
    {"-port", "PORT", SetPort, "the console's port; adb's is the next"},
    {"-grpc", "PORT", [](Flags& f, Value v) { f.grpc_port = Within(v, 1024, kLastPort); },
     "gRPC's port, with no token unless asked"},
    {"-grpc-use-token", "", [](Flags& f, Value) { f.grpc_token = true; }, "demand the token"},
    {"-cores", "N", Ignore, kIgnored},
    {"-memory", "MB", Ignore, kIgnored},
    {"-gpu", "MODE", Ignore, kIgnored},
    {"-no-audio", "", Ignore, kIgnored},
    {"-no-boot-anim", "", Ignore, kIgnored},
    {"-no-metrics", "", Ignore, kIgnored},
    {"-no-snapshot", "", [](Flags& f, Value) { f.cold_boot = true; }, "ignore -snapshot"},
    {"-no-snapshot-load", "", Ignore, kIgnored},
    {"-no-snapshot-save", "", Ignore, kIgnored},
    {"-no-snapshot-update-time", "", Ignore, kIgnored},
    {"-no-window", "", Ignore, kIgnored},
    {"--instances", "N", [](Flags& f, Value v) { f.instances = Within(v, 1, kMostInstances); },
     "how many devices (1)"},
    {"--free-ports", "", [](Flags& f, Value) { f.free_ports = true; },
     "use high ports that no adb server scans"},
    {"--boot-time", "MS", [](Flags& f, Value v) { f.boot_time = Milliseconds(v); },
     "until Android has booted (0)"},
    {"--no-kvm", "", [](Flags& f, Value) { f.kvm = false; }, "fail as on a host without KVM"},
    {"--vnc", "PORT", [](Flags& f, Value v) { f.vnc_port = Within(v, 1024, kLastPort); },
     "also serve the display and a pointer by VNC"},
    {"--app", "demo|SEED", SetApp, "the app (demo)"},
    {"--more-apps", "0..2", [](Flags& f, Value v) { f.more_apps = Within(v, 0, kMostMoreApps); },
     "seeded apps to install beside it (0)"},
    {"--no-faults", "", [](Flags& f, Value) { f.faults = false; }, "plant no faults"},
    {"--disable", "CLASS", Disable, "start with that component of the app disabled"},
    {"--root", "", Set<&Settings::root>, "run adbd as root"},
    {"--input-delay", "MS", SetTime<&Settings::input_delay>, "before input takes effect (2)"},
    {"--drop-input", "FRACTION",
     [](Flags& f, Value v) { f.settings.drop_input = Within(v, 0.0, 1.0); },
     "of gestures, keys and texts to lose (0)"},
    {"--touch-hold", "MS", [](Flags& f, Value v) { f.touch_hold = Milliseconds(v); },
     "how long a touch takes up room in the queue of 64 events (0)"},
    {"--tree-lag", "MS[-MS]", SetTreeLag, "from capturing a tree to sending it (5-10)"},
    {"--tree-cut", "FRACTION", [](Flags& f, Value v) { f.settings.tree_cut = Within(v, 0.0, 1.0); },
     "of the agent's reads to fail or cut short (0)"},
    {"--settle", "MS", SetTime<&Settings::settle>, "the agent's quiet time (16)"},
    {"--launch-time", "MS", SetTime<&Settings::launch_time>, "how long the splash shows (400)"},
    {"--no-latency", "", RemoveLatency, "make the four times above 0"},
    {"--anr-timeout", "MS", SetTime<&Settings::anr_timeout>, "for a hung app (5000)"},
    {"--stall-anr", "", Set<&Settings::stall_anr>,
     "raise an ANR after standing still for that long"},
    {"--reboot-time", "MS", SetTime<&Settings::reboot_time>, "also for system_server alone (3000)"},
    {"--animate", "", Set<&Settings::animate>, "draw 60 frames a second"},
    {"--rotation", "0..3", [](Flags& f, Value v) { f.settings.rotation = Within(v, 0, 3); },
     "quarter turns of the device (0)"},
    {"--locked-orientation", "", Set<&Settings::locked_orientation>,
     "keep the display in portrait"},
    {"--unary-input", "", Set<&Settings::unary_input>, "lack streamInputEvent"},
    {"--no-agent", "", Set<&Settings::agent, false>, "make app_process fail"},
    {"--no-release-count", "", Set<&Settings::release_count, false>,
     "hide /dev/input from the agent"},
    {"--appium", "", Set<&Settings::appium>, "run Appium's server, which holds UiAutomation"},
    {"--no-logd", "", Set<&Settings::logd, false>, "make logcat fail"},
    {"--no-frames", "", Set<&Settings::posts_frames, false>, "keep streamScreenshot waiting"},
    {"--scale-by-width", "", Set<&Settings::scales_by_width>, "ignore a frame's wanted height"},
    {"--hide-touches", "", Set<&Settings::shows_touches, false>,
     "leave their places out of `dumpsys input`"},
    {"--touch-offset", "PIXELS",
     [](Flags& f, Value v) { f.settings.touch_offset = Within(v, 0, kPanel.width); },
     "move the touchscreen's touches to the right (0)"},
    {"--phone", "", Set<&Settings::phone>, "be a phone that only `adb connect` reaches"},
    {"--forbid-input", "", Set<&Settings::injection, false>, "refuse injected keys and touches"},
    {"--record-limit", "SECONDS",
     [](Flags& f, Value v) { f.settings.record_limit = Within(v, 1, 180); },
     "screenrecord's time limit (180)"},
    {"--record-crash", "MS", SetTime<&Settings::recorder_life>, "fail each recording that late"},
    {"--encoders", "N", [](Flags& f, Value v) { f.settings.encoders = Within(v, 0, 16); },
     "recordings that can run at once (16)"},
    {"--encoder-side", "PIXELS",
     [](Flags& f, Value v) { f.settings.encoder_side = Within(v, 0, 4096); },
     "the longest that the encoder takes (4096)"},
    {"--asleep", "", Set<&Settings::asleep>, "start with the screen off and locked"},
    {"--noisy-neighbour", "", Set<&Settings::noisy_neighbour>,
     "crash another package now and then"},
    {"--watch-area", "L,T,R,B", SetWatchedArea, "count the fingers that enter these pixels"},
    {"--stats", "FILE", [](Flags& f, Value v) { f.stats = v; },
     "write counts as JSON at exit; in a folder, to PID.json"},
    {"--fault-log", "FILE", [](Flags& f, Value v) { f.fault_log = v; },
     "append each fault of an app as it happens"},
    {"--help", "", [](Flags& f, Value) { f.help = true; }, "show this"},
});

void CheckPorts(const Flags& flags) {
  if (flags.free_ports && (flags.port || flags.grpc_port)) {
    throw std::invalid_argument("--free-ports does not go with -port or -grpc");
  }
  if (flags.port.value_or(0) + 2 * flags.instances - 1 > kLastPort ||
      flags.grpc_port.value_or(0) + flags.instances - 1 > kLastPort) {
    throw std::invalid_argument("so many instances would run out of ports");
  }
}

}  // namespace

Flags ParseFlags(std::span<const char* const> arguments) {
  Flags flags;
  for (const char* word : arguments) flags.command_line += fmt::format(R"( "{}")", word);
  std::ranges::replace(flags.command_line, '\n', ' ');
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Value word = arguments[i];
    const Value name = word.substr(0, word.find('='));
    const auto* flag = std::ranges::find(kFlags, name, &Flag::name);
    try {
      if (flag == kFlags.end()) throw std::invalid_argument("no such flag; see --help");
      if (name != word) {
        if (flag->value.empty()) throw std::invalid_argument("takes no value");
        flag->apply(flags, word.substr(name.size() + 1));
        continue;
      }
      if (!flag->value.empty() && ++i == arguments.size()) {
        throw std::invalid_argument(fmt::format("needs {}", flag->value));
      }
      flag->apply(flags, arguments[i]);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}: {}", name, error.what()));
    }
  }
  CheckPorts(flags);
  return flags;
}

std::string Usage() {
  std::string text = "troop-sim stands in for Android emulators on the wire.\n\n";
  for (const Flag& flag : kFlags) {
    text += fmt::format("  {:<26}{}\n", fmt::format("{} {}", flag.name, flag.value), flag.help);
  }
  return text;
}

}  // namespace troop::sim
