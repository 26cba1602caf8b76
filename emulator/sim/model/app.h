#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "emulator/sim/model/clock.h"
#include "emulator/sim/model/scene.h"

// Where the simulated Android meets an app. Nothing on the wire knows more of an app than this.
namespace troop::sim {

struct Manifest {
  std::string package;
  std::string label;
  std::string launcher;                 // a full class name, or empty
  std::vector<std::string> activities;  // full class names
};

struct Failure {
  enum class Kind {
    kJava,
    kNative,
    kHang,
    kHandled,  // the app's own handler takes the exception, then kills the process
  };

  std::string name;  // in the statistics
  Kind kind = Kind::kJava;
  std::string exception;
  std::string message;
  std::vector<std::string> frames;  // innermost first; a leading dot stands for the package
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
  virtual void RequestPermission(const std::string& to_do_what) = 0;
  virtual void OpenLink() = 0;
  virtual void Fail(const Failure& failure) = 0;
};

// One process of an app. It takes input through the handlers in its windows.
class App {
 public:
  virtual ~App() = default;

  virtual std::string Activity() const = 0;  // the full class name
  virtual std::vector<Window> Windows(Size display) = 0;

  // Returns false at the root, where Back leaves the app.
  virtual bool Back() = 0;
};

using AppFactory = std::function<std::unique_ptr<App>(AppHost&)>;

}  // namespace troop::sim
