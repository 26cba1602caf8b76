#include "emulator/screen.h"

#include <random>

#include "emulator/error.h"
#include "emulator/text.h"
#include "emulator/widget_names.h"
#include "tests/testing/resources.h"
#include "tests/testing/screens.h"

namespace troop::testing {
namespace {

std::string Repeat(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

void ExpectEachXPathFindsItsWidget(const Screen& screen) {
  for (const Widget& widget : screen.widgets()) {
    const std::string xpath = XPathOf(screen, widget);
    const pugi::xpath_node_set found = widget.node.root().select_nodes(xpath.c_str());
    ASSERT_EQ(found.size(), 1) << xpath;
    ASSERT_EQ(found.first().node(), widget.node) << xpath;
  }
}

TEST(Screen, TellsWindowsApart) {
  const Screen screen(Hierarchy(WindowOf(kApp, kDisplay) +
                                WindowOf("any.ime", {0, 500, 400, 800}, "", "input-method")));
  ASSERT_EQ(screen.windows().size(), 3);
  EXPECT_EQ(screen.windows()[0].role, Window::Role::kContent);
  EXPECT_EQ(screen.windows()[1].role, Window::Role::kKeyboard);
  EXPECT_EQ(screen.windows()[2].role, Window::Role::kSystemUi);
  EXPECT_EQ(screen.ForegroundPackage(), kApp);
}

TEST(Screen, ForgetsPasswords) {
  const Screen screen(Hierarchy(Node("text='hunter2' password='true' editable='true'", kDisplay)));
  EXPECT_EQ(screen.widgets()[0].text, "");
  EXPECT_EQ(screen.Xml().find("hunter2"), std::string::npos);
}

TEST(Screen, IgnoresWhatUiautomatorPrintsAfterTheDump) {
  EXPECT_EQ(Screen(Hierarchy("") + "UI hierchary dumped to: /dev/tty\r\n").widgets().size(), 1);
}

TEST(Screen, RefusesWhatIsNoScreenOrTooLarge) {
  for (const std::string& xml : std::vector<std::string>{
           "", "ERROR: could not get idle state.", "<html/>", "<hierarchy><node>",
           "<hierarchy width='99999' height='1'/>",
           Hierarchy(Repeat("<node/>", Screen::kMaxWidgets)),
           Hierarchy(Repeat("<node>", 200'000) + Repeat("</node>", 200'000))}) {
    EXPECT_THROW(Screen{xml}, BadInput) << xml.substr(0, 60);
  }
}

TEST(WidgetNames, PreferAnIdThenWordsThenPlace) {
  const Screen screen(Hierarchy(
      Node("resource-id='list' scrollable='true'", kDisplay,
           Node("resource-id='row' text=\"Bob's\"", kDisplay) +
               Node("resource-id='app:id/row'", kDisplay, Node("text='Inner'", kDisplay)) +
               Node("resource-id='app:id/row'", kDisplay) + Node("resource-id='row'", kDisplay))));
  const auto widgets = screen.widgets();
  EXPECT_EQ(XPathOf(screen, widgets[0]), "//*[@resource-id='list']");
  EXPECT_EQ(XPathOf(screen, widgets[1]), "//*[@text=\"Bob's\"]");
  EXPECT_EQ(XPathOf(screen, widgets[4]), "//*[@resource-id='list']/*[3]");
  EXPECT_EQ(LabelOf(screen, widgets[0]), "list");
  EXPECT_EQ(LabelOf(screen, widgets[2]), "Inner");
  EXPECT_EQ(LabelOf(screen, widgets[4]), "row");
}

TEST(WidgetNames, FindEveryWidgetOfRandomTrees) {
  const std::vector<std::string> names = {"",        "",    "a", "b", "&apos;", "&quot;&apos;",
                                          "x&#10;y", "\xff"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
  const auto grow = [&](const auto& self, int depth) -> std::string {
    std::string children;
    for (unsigned n = depth == 0 ? 0 : random() % 4; n > 0; --n) children += self(self, depth - 1);
    return Node("text='" + names[random() % names.size()] + "' resource-id='" +
                    names[random() % names.size()] + "'",
                kDisplay, children);
  };
  for (int round = 0; round < 200; ++round) {
    ExpectEachXPathFindsItsWidget(Screen(Hierarchy(grow(grow, 3) + grow(grow, 2))));
  }
}

TEST(WidgetNames, FindEveryWidgetOfRealScreens) {
  SKIP_WITHOUT_CORPUS();
  for (const auto& entry : std::filesystem::directory_iterator(CorpusPath("hierarchy"))) {
    if (entry.path().extension() != ".xml") continue;
    SCOPED_TRACE(entry.path());
    ExpectEachXPathFindsItsWidget(Screen(ReadTextFile(entry)));
  }
}

TEST(Text, StaysWholeAndPrintable) {
  EXPECT_EQ(Abridge("añ好🙂z", 4), "añ好🙂…");
  EXPECT_EQ(Abridge("añ", 2), "añ");
  EXPECT_EQ(Printable("a\x1b[2J\n\xff"), "a [2J \uFFFD");
}

}  // namespace
}  // namespace troop::testing
