#include "emulator/android/emulator_device.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "emulator/android/apps.h"
#include "emulator/android/emulator_hardware.h"
#include "emulator/android/errands/errands.h"
#include "emulator/android/errands/refusal.h"
#include "emulator/android/guest_keeper.h"
#include "emulator/android/lifeline.h"
#include "emulator/android/properties.h"
#include "emulator/android/sequencer.h"
#include "emulator/silence.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;

// How long a lost device's last words may take to come through adb.
constexpr auto kLastWords = 300ms;

class AndroidDevice : public Device {
 public:
  AndroidDevice(std::shared_ptr<SharedParts> shared, EmulatorTarget target, std::string serial,
                std::unique_ptr<Hardware> hardware)
      : shared_(std::move(shared)),
        target_(std::move(target)),
        info_{.serial = std::move(serial),
              .package = target_.package,
              .runs_errands = true,
              .other_packages = target_.other_packages},
        controls_(hardware->controls()),
        hardware_(std::move(hardware)),
        threads_(shared_->reactor, std::bind_front(&AndroidDevice::Lose, this)) {}

  ~AndroidDevice() override {
    threads_.Close([this] {
      if (lifeline_) lifeline_->log().Flush();
      last_words_.reset();
      sequencer_.reset();
      guests_.reset();
      lifeline_.reset();
    });
    hardware_.reset();
    surveyor_ = {};
    if (changes_ && changes_->any() && !target_.boot) {  // one that troop booted ends anyway
      shared_->farewells.Undo(controls_, target_.host.adb_port, info_.serial);
    }
  }

  const DeviceInfo& info() const override { return info_; }

  void Perform(Ticket ticket, const Action& action) override {
    threads_.Post([this, ticket, action = action]() mutable {
      if (Usable()) sequencer_->Perform(ticket, std::move(action));
    });
  }

  void Read(Ticket ticket) override {
    threads_.Post([this, ticket] {
      if (Usable()) sequencer_->Read(ticket);
    });
  }

  void Reset(Ticket ticket, ResetKind kind) override {
    if (!target_.may_clear_data) kind = std::min(kind, ResetKind::kRestart);
    threads_.PostBlocking([this, ticket, kind] {
      if (!apps_) Connect();
      threads_.Post(std::bind_front(&AndroidDevice::BeginReset, this, ticket, kind,
                                    apps_->current().package()));
    });
  }

 private:
  // On the device's own thread.

  void Connect() {
    adb_.emplace(target_.host.adb_port, info_.serial, threads_.stop());
    hardware_->Connect({threads_, *adb_, shared_->warnings, listener().on_frame});
    Apps apps(*adb_, target_, shared_->warnings);
    changes_.emplace(Controls(*adb_, controls_.get(), threads_.stop()));
    changes_->Recover();
    const SystemBuild build = ReadBuild(*adb_);
    shared_->reactor.Call([&] { Assemble(build); });
    apps_ = std::move(apps);
    errands_.emplace(IntentSender(*adb_, *apps_, target_.intent_patience), *apps_, *changes_,
                     LogLink(threads_, lifeline_->log(), *adb_), shared_->warnings);
    guests_->Start(lifeline_->Connect());
  }

  // Does some work, and gives false if adb dropped the device meanwhile and now has it back.
  bool Uninterrupted(const std::function<void()>& work) {
    const int connection = lifeline_->connection();
    try {
      work();
      return true;
    } catch (const std::runtime_error&) {
      if (lifeline_->Reconnect() == connection) throw;
      return false;
    }
  }

  void ResetApp(ResetKind kind) {
    App& app = apps_->current();
    if (kind != ResetKind::kResume) {
      app.Stop();
      changes_->Undo();  // only now, since the app could crash of it
    }
    if (kind == ResetKind::kClearData) app.ClearData();
    app.Show();
  }

  // On the reactor.

  void Assemble(const SystemBuild& build) {
    const auto tell = [this, build](Fault fault) {
      fault.build = build;
      listener().on_event(std::move(fault));
    };
    lifeline_.emplace(
        threads_, *adb_, TakeWatch(),
        std::bind_front(shared_->approach, info_.serial, threads_.stop()),
        Lifeline::Listener{.on_fault = tell,
                           .on_silence = [this](bool silent) { Degrade(silent, has_agent_); },
                           .on_lost = [this](std::string why) { Lose({std::move(why)}); },
                           .on_new_connection = [this] { errands_->NoteReconnection(); }});
    guests_.emplace(GuestKeeper::Wiring{threads_, *adb_, shared_->warnings,
                                        [this] { return lifeline_->Reconnect(); },
                                        [this](std::unique_ptr<Guest> guest, bool is_agent) {
                                          Degrade(silent_, is_agent);
                                          sequencer_->SetGuest(std::move(guest));
                                        }});
    std::unique_ptr<TouchInput> touch_input = hardware_->OpenTouchInput(
        {.on_idle = [this] { sequencer_->Advance(); },
         .on_failure = [this](std::string why) { Lose({std::move(why)}); }});
    const auto emit = std::bind_front(&AndroidDevice::Answer, this);
    const auto turn_frames = std::bind_front(&Hardware::SetRotation, hardware_.get());
    sequencer_.emplace(
        shared_->reactor, std::move(touch_input),
        Sequencer::Listener{emit, turn_frames, std::bind_front(&AndroidDevice::BeginErrand, this),
                            std::bind_front(&AndroidDevice::Lose, this)});
    if (target_.survey != SurveyDepth::kNone) BeginSurvey();
  }

  std::shared_ptr<FaultWatch> TakeWatch() const {
    std::vector<std::string> packages = {target_.package};
    packages.insert(packages.end(), target_.other_packages.begin(), target_.other_packages.end());
    const auto kept = shared_->watches.find(info_.serial);
    if (kept == shared_->watches.end()) return std::make_shared<FaultWatch>(packages);
    if (!kept->second) kept->second = std::make_shared<FaultWatch>(packages);
    return kept->second;
  }

  void BeginSurvey() {
    surveyor_ = std::jthread([this](const std::stop_token& stop) {
      if (const auto surveyed = shared_->survey.Take(target_, info_.serial, stop)) {
        threads_.Post([this, surveyed] { Emit(*surveyed); });
      }
    });
  }

  void BeginErrand(Ticket ticket, const Action& action) {
    threads_.PostBlocking([this, ticket, action] {
      ActionDone done;
      if (!Uninterrupted([&] { done = errands_->Run(action); })) {
        done = Mishap("adb dropped the device");
      }
      done.ticket = ticket;
      threads_.Post([this, done] { sequencer_->EndErrand(done); });
    });
  }

  void BeginReset(Ticket ticket, ResetKind kind, const std::string& package) {
    const auto reset = [this, ticket, kind] {
      if (lost_) return;
      threads_.PostBlocking([this, ticket, kind] {
        if (!Uninterrupted([&] { ResetApp(kind); })) ResetApp(kind);
        threads_.Post([this, ticket, kind] { Emit(ResetDone{ticket, kind}); });
      });
    };
    kind == ResetKind::kResume ? reset() : lifeline_->log().BeforeKill(package, reset);
  }

  void Degrade(bool silent, bool has_agent) {
    silent_ = silent;
    has_agent_ = has_agent;
    Emit(Degraded{silent ? kSilence : has_agent ? "" : "no agent"});
  }

  bool Usable() {
    if (!sequencer_) Lose({"it was used before its first reset"});
    return !lost_;
  }

  void Lose(DeviceLost lost) {
    if (std::exchange(lost_, true)) return;
    surveyor_.request_stop();
    if (!lifeline_) return listener().on_event(std::move(lost));
    last_words_.emplace(shared_->reactor).After(kLastWords, [this, lost = std::move(lost)] {
      lifeline_->log().Flush();
      listener().on_event(lost);
    });
  }

  void Answer(DeviceEvent answer) {
    const auto* read = std::get_if<ScreenRead>(&answer);
    if (read != nullptr && read->status != ScreenRead::Status::kUnavailable) lifeline_->Hear();
    Emit(std::move(answer));
  }

  void Emit(DeviceEvent event) {
    if (!lost_) listener().on_event(std::move(event));
  }

  const std::shared_ptr<SharedParts> shared_;
  const EmulatorTarget target_;
  const DeviceInfo info_;
  const std::shared_ptr<RpcChannel> controls_;
  std::unique_ptr<Hardware> hardware_;

  // The device's own thread uses these.
  std::optional<Adb> adb_;
  std::optional<Apps> apps_;
  std::optional<Changes> changes_;
  std::optional<Errands> errands_;

  // The reactor uses these.
  std::optional<Lifeline> lifeline_;
  std::optional<GuestKeeper> guests_;
  std::optional<Sequencer> sequencer_;
  bool silent_ = false;
  bool has_agent_ = true;
  std::jthread surveyor_;
  bool lost_ = false;
  std::optional<Timer> last_words_;

  DeviceThreads threads_;
};

}  // namespace

std::unique_ptr<Device> MakeAndroidDevice(std::shared_ptr<SharedParts> shared,
                                          const EmulatorTarget& target, const std::string& serial,
                                          std::unique_ptr<Hardware> hardware) {
  if (target.make_device) {
    return target.make_device(std::move(shared), target, serial, std::move(hardware));
  }
  return std::make_unique<AndroidDevice>(std::move(shared), target, serial, std::move(hardware));
}

std::unique_ptr<Device> MakeEmulatorDevice(std::shared_ptr<SharedParts> shared,
                                           const EmulatorTarget& target, const std::string& serial,
                                           const Endpoint& endpoint) {
  std::unique_ptr<Hardware> hardware = MakeEmulatorHardware(shared->rpc, endpoint);
  return MakeAndroidDevice(std::move(shared), target, serial, std::move(hardware));
}

}  // namespace troop::android
