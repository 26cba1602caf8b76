#include "emulator/android/apk/manifest.h"

#include <algorithm>

#include <absl/strings/str_split.h>

#include "emulator/android/apk/apk.h"
#include "emulator/android/apk/intent_filter.h"
#include "emulator/android/apk/permissions.h"

namespace troop::android {
namespace {

using enum Attribute;
using Kind = Component::Kind;

constexpr std::size_t kMaxComponents = 30'000;
constexpr int kPreviewSdk = 10'000;  // Android's number for a version that has only a codename
constexpr int kFirstSdkWithPrivateProviders = 17;

std::optional<Kind> KindOf(const Element& element) {
  const auto* name = std::ranges::find(kComponentNames, element.name);
  if (name == kComponentNames.end()) return std::nullopt;
  return static_cast<Kind>(name - kComponentNames.begin());
}

// Android skips any <application> after the first.
const Element& ApplicationOf(const ManifestXml& manifest) {
  static const Element kNone;
  const auto found = manifest.root.Children("application");
  return found.empty() ? kNone : *found.front();
}

int Sdk(const Element& uses_sdk, Attribute attribute, int absent) {
  return uses_sdk.Number(attribute).value_or(uses_sdk.Text(attribute) ? kPreviewSdk : absent);
}

// An empty permission is not an absent one: it undoes what would be inherited.
std::string PermissionOf(const Element& element, Attribute own, const std::string& inherited) {
  return element.Text(own).value_or(element.Text(kPermission).value_or(inherited));
}

bool IsActivity(const Component& component) {
  return component.kind == Kind::kActivity || component.kind == Kind::kAlias;
}

bool IsLauncher(const Component& component) {
  const auto launches = [](const IntentFilter& filter) {
    return std::ranges::count(filter.actions, "android.intent.action.MAIN") > 0 &&
           std::ranges::count(filter.categories, "android.intent.category.LAUNCHER") > 0;
  };
  return IsActivity(component) && component.enabled && !IsOfDebugTool(component.name) &&
         std::ranges::any_of(component.filters, launches);
}

class Interpreter {
 public:
  Interpreter(const ManifestXml& base, const RunTimeState& state)
      : state_(state), inherited_(ApplicationOf(base).Text(kPermission).value_or("")) {
    surface_.package = base.package;
    surface_.api_level = state.api_level;
    surface_.enabled =
        state.application.value_or(ApplicationOf(base).Flag(kEnabled).value_or(true));
    for (const Element* uses_sdk : base.root.Children("uses-sdk")) {
      surface_.min_sdk = Sdk(*uses_sdk, kMinSdkVersion, 1);
      surface_.target_sdk = Sdk(*uses_sdk, kTargetSdkVersion, surface_.min_sdk);
    }
    for (const Element* permission : base.root.Children("permission")) {
      permissions_.Declare(permission->Text(kName).value_or(""),
                           permission->Number(kProtectionLevel).value_or(0));
    }
  }

  void AddComponents(const ManifestXml& manifest) {
    for (const Element& element : ApplicationOf(manifest).children) {
      const auto kind = KindOf(element);
      if (!kind) continue;
      if (element.Text(kName).value_or("").empty()) {
        manifest.file->Refuse("is damaged: its manifest has a nameless <" + element.name + ">");
      }
      if (surface_.components.size() == kMaxComponents) {
        manifest.file->Refuse("is too large: the app has over 30,000 components");
      }
      surface_.components.push_back(ReadComponent(element, *kind));
    }
  }

  Surface Finish() && {
    const auto launcher = std::ranges::find_if(surface_.components, IsLauncher);
    if (launcher != surface_.components.end()) surface_.launcher = launcher->name;
    return std::move(surface_);
  }

 private:
  Component ReadComponent(const Element& element, Kind kind) const {
    Component component{.kind = kind, .name = ClassName(*element.Text(kName))};
    if (kind == Kind::kAlias) {
      component.target = ClassName(element.Text(kTargetActivity).value_or(""));
    }
    for (const Element* child : element.Children("intent-filter")) {
      IntentFilter filter = ReadIntentFilter(*child);
      // Android drops an activity's or a receiver's filter that has no action.
      if (filter.actions.empty() && kind != Kind::kService && kind != Kind::kProvider) continue;
      component.filters.push_back(std::move(filter));
    }

    const bool by_default = kind == Kind::kProvider
                                ? surface_.target_sdk < kFirstSdkWithPrivateProviders
                                : !component.filters.empty();
    component.exported = element.Flag(kExported).value_or(by_default);
    component.exported_implicitly = by_default && !element.Flag(kExported).has_value();
    const auto overridden = state_.components.find(component.name);
    component.enabled = overridden != state_.components.end()
                            ? overridden->second
                            : element.Flag(kEnabled).value_or(true);

    if (kind == Kind::kProvider) {
      ReadProvider(element, component);
    } else {
      component.permission =
          element.Text(kPermission).value_or(kind == Kind::kAlias ? "" : inherited_);
      component.barrier = Barrier(element, component, component.permission);
    }
    return component;
  }

  void ReadProvider(const Element& element, Component& provider) const {
    provider.authorities =
        absl::StrSplit(element.Text(kAuthorities).value_or(""), ';', absl::SkipEmpty());
    provider.permission = PermissionOf(element, kReadPermission, inherited_);
    provider.write_permission = PermissionOf(element, kWritePermission, inherited_);
    provider.barrier = Barrier(element, provider, provider.permission);
    provider.write_barrier = Barrier(element, provider, provider.write_permission);
    if (!Barrier(element, provider, "").empty()) return;

    // A path's permission stands in for the provider's, and is needed where that has none.
    const bool barred = !provider.barrier.empty();
    for (const Element* path : element.Children("path-permission")) {
      const std::string permission = PermissionOf(*path, kReadPermission, "");
      const std::vector<Pattern> patterns = ReadPaths(*path);
      if (permission.empty() || patterns.empty()) continue;
      const bool usable = permissions_.Barrier(permission).empty();
      if (barred && usable) provider.open_paths.push_back(patterns.back());
      if (provider.permission.empty() && !usable) provider.closed_paths.push_back(patterns.back());
    }
    if (!provider.open_paths.empty()) provider.barrier.clear();
  }

  std::string Barrier(const Element& element, const Component& component,
                      const std::string& permission) const {
    if (!component.exported) return "not exported";
    if (!IsActivity(component) && element.Flag(kSingleUser).value_or(false)) {
      return "singleUser, which undoes the export";
    }
    if (!surface_.enabled) return "the application is disabled";
    if (!component.enabled) return "disabled";
    if (component.kind == Kind::kProvider && component.authorities.empty()) return "no authority";
    return permissions_.Barrier(permission);
  }

  std::string ClassName(const std::string& name) const {
    if (name.starts_with('.')) return surface_.package + name;
    return name.find('.') == std::string::npos ? surface_.package + '.' + name : name;
  }

  const RunTimeState& state_;
  std::string inherited_;  // the application's permission
  Permissions permissions_;
  Surface surface_;
};

}  // namespace

Surface InterpretManifests(const std::vector<ManifestXml>& manifests, const RunTimeState& state) {
  Interpreter interpreter(manifests.front(), state);
  for (const ManifestXml& manifest : manifests) interpreter.AddComponents(manifest);
  return std::move(interpreter).Finish();
}

}  // namespace troop::android
