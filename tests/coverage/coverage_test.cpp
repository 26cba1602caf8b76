#include "coverage/coverage.h"

#include <thread>

#include <gtest/gtest.h>

#include "coverage/state.h"
#include "tests/testing/screens.h"

namespace troop::testing {
namespace {

std::string Row(std::string_view text, int top) {
  return Node("resource-id='row' clickable='true' text='" + std::string(text) + "'",
              {0, top, 400, top + 50});
}

StateId State(const std::string& widgets, std::string_view attributes = "activity='Main'",
              const std::string& above = "") {
  return StateOf(Screen(Hierarchy(WindowOf(kApp, kDisplay, widgets) + above, attributes)));
}

TEST(State, IgnoresTextListLengthAndTheKeyboard) {
  const StateId feed = State(Row("Monday", 100));
  EXPECT_EQ(feed, State(Row("Tuesday", 200) + Row("Friday", 250)));
  EXPECT_EQ(feed, State(Row("Monday", 100), "activity='Main'",
                        WindowOf("ime", kDisplay, Button("q", kDisplay), "input-method")));
}

TEST(State, TellsActivitiesAndWidgetsApart) {
  const StateId feed = State(Row("Monday", 100));
  EXPECT_NE(feed, State(Row("Monday", 100), "activity='Other'"));
  EXPECT_NE(feed, State(Row("Monday", 100) + Button("share", kDisplay)));
}

TEST(Coverage, CountsOnceWhatManyThreadsSee) {
  Coverage coverage;
  const auto visit_all = [&] {
    for (int i = 0; i < 300; ++i) {
      coverage.Visit(Screen(Hierarchy(WindowOf(kApp, kDisplay, Button(std::to_string(i), kDisplay)),
                                      "activity='" + std::to_string(i % 7) + "'")));
    }
  };
  {
    const std::jthread first(visit_all);
    const std::jthread second(visit_all);
  }
  EXPECT_EQ(coverage.states(), 300);
  EXPECT_EQ(coverage.activities(), 7);
}

}  // namespace
}  // namespace troop::testing
