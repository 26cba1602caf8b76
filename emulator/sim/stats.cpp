#include "emulator/sim/stats.h"

#include <nlohmann/json.hpp>

namespace troop::sim {
namespace {

using Json = nlohmann::json;

Json OrNull(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

Json AttemptJson(const Attempt& attempt) {
  const Intent& intent = attempt.intent;
  Json extras = Json::array();
  for (const auto& [key, extra] : intent.extras) {
    extras.push_back({{"key", key}, {"type", extra.type}, {"value", extra.value}});
  }
  return {{"verb", kVerbNames.at(static_cast<int>(attempt.verb))},
          {"uid", attempt.uid},
          {"package", intent.package},
          {"component", intent.component},
          {"action", OrNull(intent.action)},
          {"categories", intent.categories},
          {"data", OrNull(intent.data)},
          {"type", OrNull(intent.type)},
          {"flags", intent.flags},
          {"extras", extras},
          {"projection", attempt.projection},
          {"selection", OrNull(attempt.selection)},
          {"sort", OrNull(attempt.sort)},
          {"delivered", attempt.refusal == Refusal::kNone},
          {"new_intent", attempt.new_intent},
          {"refusal", kRefusalNames.at(static_cast<int>(attempt.refusal))},
          {"fault", attempt.fault}};
}

Json SettingsJson(Phone& phone) {
  const SystemState& system = phone.core().system;
  const Battery& battery = system.battery;
  Json settings = {{"pose", phone.display().pose()},
                   {"rotation", phone.display().rotation()},
                   {"night_mode", system.night_mode},
                   {"battery",
                    {{"present", battery.has_battery && battery.present},
                     {"charger", battery.charger},
                     {"level", battery.level},
                     {"health", battery.health},
                     {"status", battery.status},
                     {"pretended", system.pretended_battery.has_value()}}},
                   {"gps",
                    {{"latitude", system.position.latitude},
                     {"longitude", system.position.longitude},
                     {"altitude", system.position.altitude},
                     {"passive", system.position.passive}}},
                   {"calls", system.calls}};
  for (const auto& [name, table] : system.tables) settings[name] = table;
  for (const auto& [name, package] : phone.activities().packages()) {
    if (package.stock) continue;
    settings["packages"][name] = {{"locales", package.locales}, {"granted", package.granted}};
  }
  return settings;
}

Json PlacesJson(const Tally& tally) {
  std::map<std::string, long> by_activity;
  std::map<std::string, long> by_package;
  std::map<std::string, long> watched;
  Json widgets = Json::array();
  for (const auto& [activity, counts] : tally.activities) {
    by_activity[activity] = counts.inputs;
    by_package[activity.substr(0, activity.find('/'))] += counts.inputs;
    if (counts.watched_fingers > 0) watched[activity] = counts.watched_fingers;
    for (const auto& [name, widget] : counts.widgets) {
      widgets.push_back({{"activity", activity},
                         {"id", name.first},
                         {"text", name.second},
                         {"touches", widget.touches},
                         {"activations", widget.activations}});
    }
  }
  return {{"inputs_by_activity", by_activity},
          {"inputs_by_package", by_package},
          {"watched_fingers", watched},
          {"widgets", widgets}};
}

}  // namespace

std::string StatsOf(Phone& phone, std::string_view serial) {
  const Tally& tally = phone.core().tally;
  Json intents = Json::array();
  for (const auto& attempt : tally.intents) intents.push_back(AttemptJson(*attempt));
  Json stats = {{"serial", serial},
                {"gestures", tally.gestures},
                {"keys", tally.keys},
                {"texts", tally.texts},
                {"inputs", tally.inputs()},
                {"fresh", tally.fresh},
                {"double_taps", tally.double_taps},
                {"long_presses", tally.long_presses},
                {"dropped", tally.dropped},
                {"status_bar_touches", tally.status_bar_touches},
                {"keyboard_touches", tally.keyboard_touches},
                {"outside_app_inputs", tally.outside_app_inputs},
                {"launches", tally.launches},
                {"clears", tally.clears},
                {"splits", tally.splits},
                {"trees", tally.trees},
                {"cut_trees", tally.cut_trees},
                {"frames", tally.frames},
                {"recordings", tally.recordings},
                {"recordings_begun_alone", tally.recordings_begun_alone},
                {"fingers_down", phone.fingers_down()},
                {"anrs", tally.anrs},
                {"faults", tally.faults},
                {"events", tally.events},
                {"calls", tally.calls},
                {"intents", intents},
                {"unlisted_intents", tally.unlisted_intents},
                {"settings", SettingsJson(phone)}};
  stats.update(PlacesJson(tally));
  return stats.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace troop::sim
