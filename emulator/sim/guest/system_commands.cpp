// The commands that change the system's settings.

#include <array>

#include <fmt/core.h>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/guest/java.h"
#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

void Count(Job& job, const char* event) { ++job.phone.core().tally.events[event]; }

SystemState::Table& Global(Job& job) { return job.phone.core().system.tables.at("global"); }

Outcome Night(Job& job) {
  std::string& mode = job.phone.core().system.night_mode;
  if (!job.arguments().empty()) {
    const std::string wanted = job.Next();
    if (wanted != "yes" && wanted != "no" && wanted != "auto" && wanted != "custom_schedule" &&
        wanted != "custom_bedtime") {
      return job.Complain(
          "Error: mode must be 'yes', 'no', or 'auto', or 'custom_schedule', or "
          "'custom_bedtime'\n",
          255);
    }
    mode = wanted;
    Count(job, "night-mode");
  }
  return job.Print(fmt::format("Night mode: {}\n", mode));
}

// The package comes before the options.
Outcome AppLocales(Job& job, bool set) {
  const std::string name = job.Required();
  std::string locales;
  while (const auto option = job.NextOption()) {
    if (*option == "--user") {
      job.Required();
    } else if (*option == "--locales" && set) {
      locales = job.Next();
    } else {
      throw IllegalArgument("Unknown option: " + *option);
    }
  }
  Package* package = job.phone.activities().Find(name);
  if (package == nullptr) return job.Print(fmt::format("Unknown package {} for userId 0\n", name));
  if (!set) {
    return job.Print(fmt::format("Locales for {} for user 0 are [{}]\n", name, package->locales));
  }
  package->locales = locales;
  Count(job, "locale");
  return 0;
}

Outcome AirplaneMode(Job& job) {
  std::string& on = Global(job)["airplane_mode_on"];
  if (job.arguments().empty()) return job.Print(on == "1" ? "enabled\n" : "disabled\n");
  const std::string action = job.Next();
  if (action != "enable" && action != "disable") {
    return job.Print("Connectivity service commands:\n  airplane-mode [enable|disable]\n", 255);
  }
  on = action == "enable" ? "1" : "0";
  Count(job, "airplane-mode");
  return 0;
}

}  // namespace

Outcome UiMode(Job& job) { return RunVerb(job, {{"night", Night}}); }
Outcome Connectivity(Job& job) { return RunVerb(job, {{"airplane-mode", AirplaneMode}}); }

Outcome Locale(Job& job) {
  return RunVerb(job, {{"get-app-locales", [](Job& j) { return AppLocales(j, false); }},
                       {"set-app-locales", [](Job& j) { return AppLocales(j, true); }}});
}

Outcome Svc(Job& job) {
  const std::string radio = job.Next();
  const std::string action = job.Next();
  if ((radio != "wifi" && radio != "data") || (action != "enable" && action != "disable")) {
    return job.Print("usage: svc wifi|data [enable|disable]\n", 1);
  }
  // The phone has room for two SIMs, and so a setting for each.
  const char* data = job.phone.core().settings.phone ? "mobile_data1" : "mobile_data";
  Global(job)[radio == "wifi" ? "wifi_on" : data] = action == "enable" ? "1" : "0";
  Count(job, radio.c_str());
  return 0;
}

Outcome SettingsCommand(Job& job) {
  constexpr std::size_t kMostSettings = 1000;
  job.Option("--user");
  SystemState& system = job.phone.core().system;
  const std::string verb = job.Next();
  if (verb != "get" && verb != "put" && verb != "delete") {
    return job.Complain(fmt::format("Invalid command: {}\n", verb), 255);
  }
  const std::string table = job.Next();
  if (!system.tables.contains(table)) {
    return job.Complain(fmt::format("Invalid namespace '{}'\n", table), 255);
  }
  SystemState::Table& values = system.tables.at(table);
  if (job.arguments().size() != (verb == "put" ? 2 : 1) || values.size() > kMostSettings) {
    return job.Complain("Bad arguments\n", 255);
  }
  const std::string key = job.Next();
  if (verb == "get") return job.Print(system.Get(table, key).value_or("null") + '\n');
  if (verb == "put") {
    values[key] = job.Next();
  } else {
    job.Print(fmt::format("Deleted {} rows\n", values.erase(key)));
  }
  Count(job, "setting");
  job.phone.display().Reorient();
  return 0;
}

// After `set` or `unplug`, Android ignores the real battery until `reset`.
Outcome BatteryCommand(Job& job) {
  static constexpr std::array kHealths = {2, 6, 4, 5, 3};  // BatteryManager's, for the emulator's
  SystemState& system = job.phone.core().system;
  Battery battery = system.pretended_battery.value_or(system.battery);
  job.Flag("-f");
  const std::string verb = job.Next();
  if (verb.empty()) {
    return job.Print(fmt::format(
        "Current Battery Service state:\n{}  AC powered: {}\n  USB powered: {}\n"
        "  Wireless powered: {}\n  status: {}\n  health: {}\n  present: {}\n  level: {}\n"
        "  scale: 100\n",
        system.pretended_battery ? "  (UPDATES STOPPED -- use 'reset' to restart)\n" : "",
        battery.charger == 1, battery.charger == 2, battery.charger == 3, battery.status + 1,
        kHealths.at(battery.health), battery.has_battery && battery.present, battery.level));
  }
  if (verb == "set") {
    const std::string key = job.Next();
    const auto value = Parse<int>(job.Next());
    if (key != "level" || !value) return job.Print(fmt::format("Unknown set option: {}\n", key));
    battery.level = *value;
  } else if (verb == "unplug") {
    battery.charger = 0;
  } else if (verb != "reset") {
    return job.Print(fmt::format("Unknown command: {}\n", verb));
  }
  system.pretended_battery = verb == "reset" ? std::nullopt : std::optional(battery);
  Count(job, "battery");
  return 0;
}

}  // namespace troop::sim
