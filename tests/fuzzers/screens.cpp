// Screens, all that is worked out from one, and the XPaths that search them.

#include <algorithm>
#include <optional>

#include "coverage/state.h"
#include "emulator/android/display.h"
#include "emulator/error.h"
#include "emulator/pixel_screen.h"
#include "emulator/screen.h"
#include "emulator/widget_names.h"
#include "fuzz/fence.h"
#include "fuzz/guard.h"
#include "fuzz/monkey.h"
#include "fuzz/rules/xpath.h"
#include "fuzz/view.h"
#include "harness/api/page_source.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/resources.h"

namespace troop::fuzzers {
namespace {

constexpr auto kScreen =
    "<hierarchy width='400' height='800' density='160' rotation='0' activity='a/a.Main'>"
    "<node package='a' class='a.List' window-type='application' scrollable='true' index='0'"
    " bounds='[0,0][400,800]'>"
    "<node package='a' class='a.Row' clickable='true' bounds='[0,30][400,90]'>"
    "<node package='a' class='a.Row$Label' text='OK' resource-id='a:id/b' bounds='[0,30][99,90]'/>"
    "<node package='a' text='1' content-desc='a b' enabled='false' long-clickable='true'/></node>"
    "<node package='a' class='a.EditText' text='x' password='true' bounds='[0,90][400,150]'/>"
    "<node package='a' class='a.Row' text='' clickable='false' focused='true' index='2'/></node>"
    "<node package='b' window-type='input-method' window-bounds='[0,500][400,800]' text='OK'/>"
    "</hierarchy>";

// Lets the strategies and the guard at it.
void Act(const Screen& screen) {
  static const Rules kRules{.blocks = {{.xpath = XPath("//*[@text='OK']")}}};
  const DeviceInfo device{.package = std::string(screen.ForegroundPackage())};
  const Fence fence(screen, kRules);
  const Observation seen{.screen = &screen,
                         .sight = Sight::kFresh,
                         .fence = &fence,
                         .situation = SituationOf(screen, device, kRules)};
  Guard guard(device, kRules);
  Monkey monkey(Monkey::Habits::Staying(), 1);
  for (int step = 0; step < 8; ++step) {
    const Decision decision = monkey.Next(seen);
    if (const auto* action = std::get_if<Action>(&decision)) guard.Admit(*action, seen);
  }
  Random random(1);
  const View view(screen, nullptr, true);
  for (const View::Offer& offer : view.offers()) {
    if (const auto action = view.Perform(offer, true, random)) guard.Admit(*action, seen);
    if (IsScroll(offer.verb)) view.Contents(offer);
  }
}

void Describe(const Screen& screen) {
  StateOf(screen);
  Require(!LookOf(screen) || IsPixelsOnly(screen), "a screen with a tree has no look");
  RequireUtf8(api::PageSource(screen));
  RequireUtf8(screen.Xml());
  for (const Widget& widget : screen.widgets()) {
    RequireUtf8(XPathOf(screen, widget) + LabelOf(screen, widget));
    Require(!widget.password || widget.text.empty(), "a password is blanked");
  }
}

void ScreenXml(const std::string& input) {
  constexpr Size kPanel{1'080, 2'400};
  const Point touch = android::ToPanel({7, 9}, android::ReadDisplay(input, {0, kPanel}), kPanel);
  Require(Rect{0, 0, kPanel.width, kPanel.height}.Contains(touch), "a touch is on the panel");

  std::optional<Screen> screen;
  if (!Accepts<BadInput>([&] { screen.emplace(input); })) return;
  screen->SpellOutDefaults();
  screen->Conceal("1");
  Describe(*screen);
  Act(*screen);
}

// What pugixml alone makes of a plain XPath.
std::vector<const Widget*> SelectPlainly(const std::string& plain, const Screen& screen) {
  const pugi::xpath_node_set nodes = screen.widgets()[0].node.root().select_nodes(plain.c_str());
  std::vector<const Widget*> found;
  for (const Widget& widget : screen.widgets()) {
    const auto is_it = [&](const pugi::xpath_node& each) {
      return (each.attribute() ? each.parent() : each.node()) == widget.node;
    };
    if (std::ranges::any_of(nodes, is_it)) found.push_back(&widget);
  }
  return found;
}

void XPathText(const std::string& input) {
  static const Screen kSearched(kScreen);
  std::optional<XPath> xpath;
  if (!Accepts<BadInput>([&] { xpath.emplace(input); })) return;
  XPathRemarks remarks;
  Require(xpath->Select(kSearched) == SelectPlainly(PlainXPath(input, remarks), kSearched),
          "the sieve selects what pugixml does");
}

Inputs XPaths() {
  return {"//*[@text='OK' and @resource-id=\"a:id/b\"]",
          "//a.Row[@clickable='true']/*[contains(@content-desc,'a') or not(@enabled='false')]",
          "/node/Row//node[starts-with(@class,'a.') and (@text!='1' or @package='b')][2]",
          "/hierarchy/*[1]/*[last()]/preceding-sibling::*[@password='true']/..",
          "(//*[text()=“OK”] | //a.Row.Label[name()='a' and and .='1'])[1]/@text",
          "//*[@focused='true' or @scrollable='true' or @long-clickable='true'][@index=2]",
          "//*[@editable='true' or @activity='a/a.Main']//*[name(..)='a.List' and @text='']"};
}

}  // namespace

Targets ScreenTargets() {
  const auto screens = [] {
    return WithFiles({kScreen, PixelScreenXml({640, 480}, "a", {})},
                     testing::CorpusPath("hierarchy"), ".xml");
  };
  return {{"screen", ScreenXml, screens}, {"xpath", XPathText, XPaths}};
}

}  // namespace troop::fuzzers
