#include "emulator/sim/wire/controller.h"

#include <map>
#include <set>
#include <utility>

#include "emulator/sim/model/keys.h"
#include "emulator/sim/wire/hardware.h"
#include "emulator/sim/wire/screenshots.h"
#include "emulator/sim/wire/touch_queue.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;
using CallPtr = std::shared_ptr<Call>;

constexpr std::string_view kService = "/android.emulation.control.EmulatorController/";

// Ends the call instead if the message is damaged.
template <typename Message>
std::optional<Message> Decode(Call& call, std::optional<std::string_view> bytes) {
  Message message;
  if (bytes && message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size())))
    return message;
  call.Finish(GRPC_STATUS_INTERNAL, "Did not read a whole request");
  return std::nullopt;
}

template <typename Message, typename Use>
void WithRequest(const CallPtr& call, const Use& use) {
  call->Read([call, use](std::optional<std::string_view> bytes) {
    if (const auto request = Decode<Message>(*call, bytes)) use(*request);
  });
}

class Controller {
 public:
  Controller(Phone& phone, Painter& painter, std::string token, Duration touch_hold)
      : phone_(phone), painter_(painter), token_(std::move(token)), touches_(phone, touch_hold) {}

  void Handle(const CallPtr& call) {
    static const std::map<std::string_view, void (Controller::*)(const CallPtr&)> kMethods = {
        {"getBattery", &Controller::Answer<Empty, GetBattery>},
        {"getGps", &Controller::Answer<Empty, GetGps>},
        {"getPhysicalModel", &Controller::Answer<proto::PhysicalModelValue, GetPhysicalModel>},
        {"getScreenshot", &Controller::Show<GetScreenshot>},
        {"getStatus", &Controller::TellStatus},
        {"sendKey", &Controller::ApplyOne<proto::KeyboardEvent>},
        {"sendPhone", &Controller::Answer<proto::PhoneCall, SendPhone>},
        {"sendSms", &Controller::Answer<proto::SmsMessage, SendSms>},
        {"sendTouch", &Controller::ApplyOne<proto::TouchEvent>},
        {"setBattery", &Controller::Answer<proto::BatteryState, SetBattery>},
        {"setGps", &Controller::Answer<proto::GpsState, SetGps>},
        {"setPhysicalModel", &Controller::Answer<proto::PhysicalModelValue, SetPhysicalModel>},
        {"streamInputEvent", &Controller::ReadEvents},
        {"streamScreenshot", &Controller::Show<StreamScreenshots>}};
    if (!Authenticate(*call)) return;
    const std::string_view path = call->method();
    const std::string_view name = path.starts_with(kService) ? path.substr(kService.size()) : "";
    const auto* method = phone_.core().tally.Serve("grpc", kMethods, name);
    if (method == nullptr || (name == "streamInputEvent" && phone_.core().settings.unary_input)) {
      return call->Finish(GRPC_STATUS_UNIMPLEMENTED, "");
    }
    (this->**method)(call);
  }

 private:
  template <typename Request, auto kAnswer>
  void Answer(const CallPtr& call) {
    WithRequest<Request>(call, [this, call](const Request& request) {
      call->Reply(std::make_unique<Payload>(kAnswer(phone_, request).SerializeAsString()));
    });
  }

  template <auto kServe>
  void Show(const CallPtr& call) {
    WithRequest<ImageFormat>(
        call, [this, call](const ImageFormat& format) { kServe(phone_, painter_, format, call); });
  }

  // Like the emulator, it echoes a wrong token, which a client must take care not to log.
  bool Authenticate(Call& call) const {
    const auto header = call.Header("authorization");
    if (token_.empty() || header == "Bearer " + token_) return true;
    call.Finish(GRPC_STATUS_UNAUTHENTICATED,
                header ? "The token `" + std::string(*header) + "` is invalid"
                       : "Missing the 'authorization' header with security credentials.");
    return false;
  }

  void TellStatus(const CallPtr& call) {
    proto::EmulatorStatus status;
    status.set_version(kEmulatorVersion);
    status.set_uptime(phone_.core().clock.uptime() / 1ms);
    status.set_booted(phone_.mishaps().stage() == Mishaps::Stage::kUp);
    const auto add = [&status](const char* key, const std::string& value) {
      proto::Entry* entry = status.mutable_hardwareconfig()->add_entry();
      entry->set_key(key);
      entry->set_value(value);
    };
    add("hw.keyboard", "true");
    add("hw.lcd.width", std::to_string(kPanel.width));
    add("hw.lcd.height", std::to_string(kPanel.height));
    add("hw.lcd.density", std::to_string(kDensity));
    call->Reply(std::make_unique<Payload>(status.SerializeAsString()));
  }

  template <typename Event>
  void ApplyOne(const CallPtr& call) {
    WithRequest<Event>(call, [this, call](const Event& event) {
      Apply(event);
      call->Reply(std::make_unique<Payload>());
    });
  }

  void ReadEvents(const CallPtr& call) {
    call->Read([this, call](std::optional<std::string_view> bytes) {
      if (!bytes) return call->Reply(std::make_unique<Payload>());
      const auto event = Decode<proto::InputEvent>(*call, bytes);
      if (!event) return;
      if (event->has_touch_event()) {
        Apply(event->touch_event());
      } else if (event->has_key_event()) {
        Apply(event->key_event());
      } else {
        return call->Finish(GRPC_STATUS_INVALID_ARGUMENT, "Unknown input event type");
      }
      ReadEvents(call);
    });
  }

  void Apply(const proto::TouchEvent& event) {
    if (event.display() == 0) touches_.Push(event);
  }

  // A key acts as it comes up, so the default type, keydown, does nothing by itself.
  void Apply(const proto::KeyboardEvent& event) {
    const auto unheard = [](bool) {};
    if (const int key = W3cKey(event.key()); key != kKeyUnknown) {
      if (event.eventtype() != proto::KeyboardEvent::keyup) held_keys_.insert(key);
      if (event.eventtype() != proto::KeyboardEvent::keydown && held_keys_.erase(key) > 0) {
        phone_.Key(key, unheard);
      }
    }
    if (std::string text = event.text(); !text.empty()) {
      std::erase_if(text, [](char c) { return c < ' ' || c > '~'; });
      phone_.Type(text, unheard);
    }
  }

  Phone& phone_;
  Painter& painter_;
  std::string token_;
  TouchQueue touches_;
  std::set<int> held_keys_;
};

}  // namespace

RpcServers::Handler EmulatorController(Phone& phone, Painter& painter, const std::string& token,
                                       Duration touch_hold) {
  return std::bind_front(&Controller::Handle,
                         std::make_shared<Controller>(phone, painter, token, touch_hold));
}

}  // namespace troop::sim
