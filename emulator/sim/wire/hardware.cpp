#include "emulator/sim/wire/hardware.h"

#include <algorithm>
#include <cmath>

namespace troop::sim {
namespace {

using Response = proto::PhoneResponse;

constexpr std::size_t kMostCalls = 4;
constexpr int kLastOperation = 6;  // TakeCallOffHold

void Count(Phone& phone, const char* event) { ++phone.core().tally.events[event]; }

Response Answer(Response::Response code) {
  Response response;
  response.set_response(code);
  return response;
}

bool RadioIsOff(Phone& phone) {
  return phone.core().system.Get("global", "airplane_mode_on") == "1";
}

bool IsNumber(std::string_view number) {
  return number.find_first_not_of("+#") != std::string_view::npos &&
         number.find_first_not_of("0123456789+#") == std::string_view::npos;
}

}  // namespace

// The angle about z turns the device, anticlockwise, to the nearest quarter.
Empty SetPhysicalModel(Phone& phone, const proto::PhysicalModelValue& request) {
  const auto& angles = request.value().data();
  if (request.target() != proto::PhysicalModelValue::ROTATION || angles.size() != 3 ||
      !std::isfinite(angles[2])) {
    return {};
  }
  phone.core().system.tilt = {angles[0], angles[1]};
  phone.display().SetPose(static_cast<int>(std::lround(std::fmod(angles[2], 360) / 90)) & 3);
  return {};
}

proto::PhysicalModelValue GetPhysicalModel(Phone& phone, const proto::PhysicalModelValue& request) {
  std::array<float, 3> values{};
  if (request.target() == proto::PhysicalModelValue::ROTATION) {
    const auto [x, y] = phone.core().system.tilt;
    const int pose = phone.display().pose();
    values = {x, y, pose == 3 ? -90.0F : 90.0F * pose};
  }
  proto::PhysicalModelValue reply;
  reply.set_target(request.target());
  reply.mutable_value()->mutable_data()->Add(values.begin(), values.end());
  return reply;
}

// Every field is written, so one that is left out takes the battery away.
Empty SetBattery(Phone& phone, const proto::BatteryState& state) {
  Count(phone, "battery");
  phone.core().system.battery = {
      state.hasbattery(),
      state.ispresent(),
      state.charger() == proto::BatteryState::NONE ? 0 : 1,  // any charger becomes AC
      state.chargelevel(),
      std::clamp<int>(state.health(), 0, proto::BatteryState::BatteryHealth_MAX),
      std::clamp<int>(state.status(), 0, proto::BatteryState::BatteryStatus_MAX)};
  return {};
}

proto::BatteryState GetBattery(Phone& phone, const Empty& /*request*/) {
  const Battery& battery = phone.core().system.battery;
  proto::BatteryState state;
  state.set_hasbattery(battery.has_battery);
  state.set_ispresent(battery.present);
  state.set_charger(static_cast<proto::BatteryState::BatteryCharger>(battery.charger));
  state.set_chargelevel(battery.level);
  state.set_health(static_cast<proto::BatteryState::BatteryHealth>(battery.health));
  state.set_status(static_cast<proto::BatteryState::BatteryStatus>(battery.status));
  return state;
}

Empty SetGps(Phone& phone, const proto::GpsState& state) {
  Count(phone, "gps");
  Position& position = phone.core().system.position;
  // The emulator reports passiveUpdate, but does not let it be set.
  position = {position.passive, state.latitude(), state.longitude(), state.speed(),
              state.bearing(),  state.altitude(), state.satellites()};
  return {};
}

proto::GpsState GetGps(Phone& phone, const Empty& /*request*/) {
  const Position& position = phone.core().system.position;
  proto::GpsState state;
  state.set_passiveupdate(position.passive);
  state.set_latitude(position.latitude);
  state.set_longitude(position.longitude);
  state.set_speed(position.speed);
  state.set_bearing(position.bearing);
  state.set_altitude(position.altitude);
  state.set_satellites(position.satellites);
  return state;
}

Response SendSms(Phone& phone, const proto::SmsMessage& message) {
  // Any other sender is taken as digits, with the rest skipped, or as a name.
  if (message.srcaddress().empty()) return Answer(Response::BadNumber);
  Count(phone, "sms");
  return Answer(Response::OK);
}

Response SendPhone(Phone& phone, const proto::PhoneCall& call) {
  std::set<std::string>& calls = phone.core().system.calls;
  const int operation = call.operation();
  if (operation < 0 || operation > kLastOperation) return Answer(Response::BadOperation);
  if (!IsNumber(call.number())) return Answer(Response::BadNumber);
  if (operation == proto::PhoneCall::InitCall) {
    if (RadioIsOff(phone)) return Answer(Response::RadioOff);
    if (calls.size() == kMostCalls) return Answer(Response::ActionFailed);
    calls.insert(call.number());
    Count(phone, "call");
  } else if (!calls.contains(call.number())) {
    return Answer(Response::InvalidAction);
  } else if (operation <= proto::PhoneCall::DisconnectCall) {
    calls.erase(call.number());  // even AcceptCall, which the emulator has not implemented
  }
  phone.display().Invalidate();
  return Answer(Response::OK);
}

}  // namespace troop::sim
