#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "emulator/sim/model/attempt.h"
#include "emulator/sim/model/clock.h"
#include "emulator/sim/model/manifest.h"
#include "emulator/sim/model/scene.h"

// Where the simulated Android meets an app. Nothing on the wire knows more of an app than this.
namespace troop::sim {

struct Failure {
  enum class Kind {
    kJava,
    kNative,
    kHang,
    kHandled,  // the app's own handler takes the exception, then kills the process
  };

  // What had called the app's code, which decides the rest of a Java trace.
  enum class Caller { kClick, kActivity, kService, kReceiver, kMainLoop, kThread };

  std::string name;  // in the statistics
  Kind kind = Kind::kJava;
  std::string exception;
  std::string message;
  std::vector<std::string> frames;  // innermost first; a leading dot stands for the package
  Caller caller = Caller::kClick;
  std::string where;  // the component's full class name, or the thread's name
  std::string trace;  // as Java printed it; without one, it is made up from the above
};

// What a component does with an intent.
struct Reaction {
  std::optional<Failure> failure;
  Duration delay{};                                      // before the failure
  std::string thrown;                                    // by a provider, back to its caller
  std::vector<std::pair<std::string, std::string>> row;  // a query's columns and their values
};

// What Android does for an app's process. It outlives the app.
class AppHost {
 public:
  virtual ~AppHost() = default;

  virtual const Manifest& manifest() const = 0;
  virtual std::set<std::string>& storage() = 0;  // lasts until the app's data is cleared
  virtual unsigned Random(unsigned below) = 0;

  // Runs on the main thread, so not once that hangs.
  virtual void Post(Duration delay, Task task) = 0;

  // The windows or the activity have changed.
  virtual void Invalidate() = 0;

  virtual void ShowKeyboard(bool shown) = 0;
  virtual void RequestPermission(const std::string& name) = 0;
  virtual void OpenLink() = 0;
  virtual void Fail(const Failure& failure) = 0;
};

// One process of an app, which begins with no activity. It takes input through the handlers in its
// windows.
class App {
 public:
  virtual ~App() = default;

  // Puts an activity on top of the app's task, or `alone` in it.
  virtual void StartActivity(const Intent& /*intent*/, bool /*alone*/) {}
  virtual Reaction Receive(const Attempt& /*attempt*/) { return {}; }

  // What a task keeps while its process is dead.
  virtual std::any Save() const { return {}; }
  virtual void Restore(const std::any& /*saved*/) {}

  virtual void Rotated() {}

  virtual std::string Activity() const = 0;  // the full class name
  virtual std::vector<Window> Windows(Size display) = 0;

  // Returns false at the root, where Back leaves the app.
  virtual bool Back() = 0;
};

using AppFactory = std::function<std::unique_ptr<App>(AppHost&)>;

}  // namespace troop::sim
