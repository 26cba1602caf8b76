#include "emulator/sim/apps/blueprint_app.h"

#include <algorithm>
#include <utility>

#include "emulator/sim/apps/reactions.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSignedIn = "signed in";
constexpr std::size_t kDeepestStack = 32;
constexpr std::size_t kLongestText = 5000;

// The launcher, then each page's activity once.
std::vector<std::string> ActivityNames(const Blueprint& blueprint) {
  std::vector<std::string> names = {"SplashActivity"};
  for (const Page& page : blueprint.pages) {
    if (page.kind == Page::Kind::kDialog) continue;
    if (std::ranges::count(names, page.activity) == 0) names.push_back(page.activity);
  }
  return names;
}

}  // namespace

Blueprint WithoutTraps(Blueprint blueprint) {
  blueprint.faults = false;
  return blueprint;
}

Manifest ManifestOf(const Blueprint& blueprint) {
  constexpr std::string_view kBlank = "@PACKAGE@";
  std::string xml(blueprint.package == kDemoPackage ? DemoManifestXml() : MoreManifestXml());
  if (const std::size_t at = xml.find(kBlank); at != std::string::npos) {
    xml.replace(at, kBlank.size(), blueprint.package);
  }
  Manifest manifest = ParseManifest(xml);
  manifest.label = blueprint.label;
  return manifest;
}

AppFactory FactoryOf(Blueprint blueprint, Duration splash_time) {
  return [shared = std::make_shared<const Blueprint>(std::move(blueprint)), splash_time](
             AppHost& host) { return std::make_unique<BlueprintApp>(*shared, host, splash_time); };
}

BlueprintApp::BlueprintApp(const Blueprint& blueprint, AppHost& host, Duration splash_time)
    : blueprint_(blueprint), host_(host), splash_time_(splash_time) {}

void BlueprintApp::StartActivity(const Intent& intent, bool alone) {
  const std::string& name = intent.component;
  if (name == host_.manifest().launcher) return ShowSplash();
  if (alone) stack_.clear();
  Open(OutsidePage(name), nullptr, name);
}

void BlueprintApp::ShowSplash() {
  stack_.clear();
  host_.Post(splash_time_, [this, visit = ++visits_] {
    if (visit != visits_) return;  // another activity has come since
    StartOver(blueprint_.pages.at(host_.storage().contains(kSignedIn) ? 1 : 0));
    if (!std::exchange(feed_started_, true)) RefreshFeed();
  });
}

Reaction BlueprintApp::Receive(const Attempt& attempt) {
  if (host_.manifest().package != kDemoPackage) return {};
  Reaction reaction = DemoReaction(attempt);
  if (!blueprint_.faults) reaction.failure.reset();
  return reaction;
}

void BlueprintApp::Restore(const std::any& saved) {
  stack_ = std::any_cast<std::vector<Visit>>(saved);
  if (stack_.empty()) return ShowSplash();
  for (Visit& visit : stack_) visit.instance = ++visits_;
  if (!std::exchange(feed_started_, true)) RefreshFeed();
  Spring(stack_.back().page->on_restore);
}

void BlueprintApp::Rotated() {
  if (!stack_.empty()) Spring(stack_.back().page->on_rotation);
}

// A failure as the activity is made again.
void BlueprintApp::Spring(const std::optional<Failure>& failure) {
  if (!failure || !blueprint_.faults) return;
  Failure placed = *failure;
  placed.caller = Failure::Caller::kActivity;
  placed.where = Activity();
  host_.Fail(placed);
}

// Under another package's manifest, the pages borrow its activities in turn.
std::string BlueprintApp::Activity() const {
  const Manifest& manifest = host_.manifest();
  if (stack_.empty()) return manifest.launcher;
  if (!stack_.back().activity.empty()) return stack_.back().activity;
  const Page* page = stack_.back().page;
  if (page->kind == Page::Kind::kDialog) page = stack_[stack_.size() - 2].page;
  if (manifest.package == blueprint_.package) return manifest.package + '.' + page->activity;
  const std::vector<std::string> names = ActivityNames(blueprint_);
  const std::size_t index = std::ranges::find(names, page->activity) - names.begin();
  return manifest.activities.at(index % manifest.activities.size());
}

bool BlueprintApp::Back() {
  if (stack_.empty()) return false;
  const Page* home = &blueprint_.pages.at(1);
  if (stack_.back().page->confirms_back && !std::exchange(stack_.back().warned, true)) {
    Notify("Press Back again to leave");
  } else if (stack_.size() > 1) {
    stack_.pop_back();
    LeavePage();
  } else if (stack_.back().page->kind == Page::Kind::kSection && stack_.back().page != home) {
    StartOver(*home);
  } else {
    return false;
  }
  return true;
}

void BlueprintApp::Open(const Page& page, const Item* opener, const std::string& activity) {
  if (page.kind == Page::Kind::kSection) stack_.clear();
  if (stack_.size() == kDeepestStack) stack_.erase(stack_.begin() + 1);
  stack_.push_back({&page, opener, ++visits_, activity});
  LeavePage();
}

void BlueprintApp::StartOver(const Page& page) {
  stack_.clear();
  Open(page);
}

void BlueprintApp::LeavePage() {
  focus_ = nullptr;
  snackbar_.clear();
  host_.ShowKeyboard(false);
  host_.Invalidate();
}

void BlueprintApp::Tap(const Item& item) {
  if (Springs(item, Trap::Trigger::kTap)) return;
  if (item.kind == Item::Kind::kSwitch || item.kind == Item::Kind::kCheckBox) {
    if (checked_.erase(item.title) == 0) checked_.insert(item.title);
  } else if (item.kind == Item::Kind::kField || item.kind == Item::Kind::kPassword) {
    focus_ = &item;
    host_.ShowKeyboard(true);
  }
  Apply(item);
  host_.Invalidate();
}

void BlueprintApp::Hold(const Item& item) {
  if (!Springs(item, Trap::Trigger::kHold)) Notify("Pinned to the top");
}

void BlueprintApp::SetText(const Item& item, const std::string& text) {
  if (text.size() > kLongestText) return;
  focus_ = &item;
  texts_[&item] = text;
  host_.Invalidate();
  Springs(item, Trap::Trigger::kText);
}

void BlueprintApp::Apply(const Item& item) {
  const std::string& target = item.tap.target;
  switch (item.tap.kind) {
    case Effect::Kind::kNone:
      break;
    case Effect::Kind::kOpen:
      Open(*std::ranges::find(blueprint_.pages, target, &Page::name), &item);
      break;
    case Effect::Kind::kBack:
      Back();
      if (!target.empty()) Notify(target);
      break;
    case Effect::Kind::kSignIn:
      if (std::ranges::any_of(texts_, [](const auto& text) { return !text.second.empty(); })) {
        SignIn();
      } else {
        Notify("Enter your email first");
      }
      break;
    case Effect::Kind::kUnlock:
      Unlock(item);
      break;
    case Effect::Kind::kSkipSignIn:
      SignIn();
      break;
    case Effect::Kind::kSignOut:
      host_.storage().erase(kSignedIn);
      texts_.clear();
      StartOver(blueprint_.pages.front());
      break;
    case Effect::Kind::kAsk:
      host_.RequestPermission(target);
      break;
    case Effect::Kind::kBrowse:
      host_.OpenLink();
      break;
    case Effect::Kind::kNotify:
      Notify(target);
      break;
  }
}

void BlueprintApp::SignIn() {
  host_.storage().insert(kSignedIn);
  StartOver(blueprint_.pages.at(1));
}

// The page takes the form's place.
void BlueprintApp::Unlock(const Item& button) {
  const auto right = [this](const Item& item) { return texts_[&item] == item.accepts; };
  if (!std::ranges::all_of(stack_.back().page->items, right)) {
    return Notify("Wrong name or password");
  }
  stack_.pop_back();
  Open(*std::ranges::find(blueprint_.pages, button.tap.target, &Page::name));
}

void BlueprintApp::Notify(const std::string& message) {
  snackbar_ = message;
  host_.Invalidate();
  host_.Post(1500ms, [this, number = ++snackbars_] {
    if (number != snackbars_ || snackbar_.empty()) return;
    snackbar_.clear();
    host_.Invalidate();
  });
}

bool BlueprintApp::Springs(const Item& item, Trap::Trigger trigger) {
  const std::optional<Trap>& trap = item.trap;
  if (!trap || !blueprint_.faults || trap->trigger != trigger) return false;
  for (const std::string& title : trap->needs) {
    if (!checked_.contains(title)) return false;
  }
  if (++triggered_[&item] < trap->times) return false;
  Failure failure = trap->failure;
  for (const auto& [field, text] : texts_) {
    if (field->title == trap->quotes) failure.message += text;
  }
  host_.Fail(failure);
  return true;
}

void BlueprintApp::RefreshFeed() {
  host_.Post(2s, [this] {
    feed_position_ += 1 + host_.Random(3);
    if (!stack_.empty() &&
        std::ranges::count(stack_.back().page->items, Item::Kind::kPost, &Item::kind) > 0) {
      host_.Invalidate();
    }
    RefreshFeed();
  });
}

}  // namespace troop::sim
