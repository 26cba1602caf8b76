#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "emulator/sim/apps/blueprint.h"
#include "emulator/sim/apps/widgets.h"

namespace troop::sim {

// A running blueprint, which must outlive it. blueprint_app.cpp has its behaviour, and pages.cpp
// its looks.
class BlueprintApp : public App {
 public:
  BlueprintApp(const Blueprint& blueprint, AppHost& host, Duration splash_time);

  void StartActivity(const Intent& intent, bool alone) override;
  Reaction Receive(const Attempt& attempt) override;
  std::any Save() const override { return stack_; }
  void Restore(const std::any& saved) override;
  void Rotated() override;
  std::string Activity() const override;
  std::vector<Window> Windows(Size display) override;
  bool Back() override;

 private:
  // A page on the back stack.
  struct Visit {
    const Page* page;
    const Item* opener;
    std::uint64_t instance;
    std::string activity;  // if an intent opened it
    int scroll = 0;        // in pixels
    int tab = 0;
    bool warned = false;
  };

  void ShowSplash();
  void Open(const Page& page, const Item* opener = nullptr, const std::string& activity = "");
  void StartOver(const Page& page);
  void LeavePage();
  void Tap(const Item& item);
  void Hold(const Item& item);
  void SetText(const Item& item, const std::string& text);
  void Apply(const Item& item);
  void SignIn();
  void Unlock(const Item& button);
  void Notify(const std::string& message);
  bool Springs(const Item& item, Trap::Trigger trigger);
  void Spring(const std::optional<Failure>& failure);
  void RefreshFeed();

  Window Splash(Size display) const;
  Window FullPage(Size display, Visit& visit);
  Window DialogPage(Size display, Visit& visit);
  void Toolbar(Layout& ui, const Visit& visit, const Rect& area);
  void SectionBar(Layout& ui, const Visit& visit, const Rect& area);
  void List(Layout& ui, Visit& visit, const Rect& area);
  Widget Bind(const Item& item, Visit& visit);

  const Blueprint& blueprint_;
  AppHost& host_;
  Duration splash_time_;
  std::vector<Visit> stack_;  // empty during the splash
  std::uint64_t visits_ = 0;
  std::map<const Item*, std::string> texts_;
  std::map<const Item*, int> triggered_;
  std::set<std::string> checked_;  // by title
  const Item* focus_ = nullptr;
  std::string snackbar_;
  unsigned snackbars_ = 0;
  unsigned feed_position_ = 0;
  bool feed_started_ = false;
};

}  // namespace troop::sim
