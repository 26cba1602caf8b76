#include "fuzz/title.h"

#include <gtest/gtest.h>

namespace troop {
namespace {

std::string WebTitle(const std::string& message) {
  return TitleOf({.kind = FaultKind::kException,
                  .causes = {{"TypeError", message, {{"save", "app.js", 3, true}}}}});
}

TEST(Title, NamesTheRootCauseAndTheAppsOwnFrame) {
  const Fault fault{
      .causes = {{"java.lang.RuntimeException", "Unable to start", {{"android.app.Thread.run"}}},
                 {"java.lang.NumberFormatException",
                  "For input string: abc",
                  {{"java.lang.Integer.parseInt"}, {"com.shop.Cart.add", "Cart.java", 41, true}}}}};
  EXPECT_EQ(TitleOf(fault), "NumberFormatException in com.shop.Cart.add");
}

TEST(Title, NamesASignalByLibraryAndSymbol) {
  const Fault fault{
      .kind = FaultKind::kNative,
      .causes = {{"SIGSEGV", "", {{"memcpy", "libc.so"}, {"blur", "libfx.so", 0, true}}}}};
  EXPECT_EQ(TitleOf(fault), "SIGSEGV in libfx.so blur");
}

TEST(Title, PlacesAFaultWithNoStackByItsActivity) {
  const Fault anr{.kind = FaultKind::kAnr,
                  .activity = "app/Main",
                  .causes = {{"", "Input dispatching timed out (3fa21 Main. Waited 5001ms)"}}};
  EXPECT_EQ(TitleOf(anr), "ANR: Input dispatching timed out in app/Main");
  EXPECT_EQ(TitleOf({.kind = FaultKind::kDeath, .activity = "app/Main", .causes = {{}}}),
            "Process died in app/Main");
}

TEST(Title, IsOneForOneBug) {
  EXPECT_EQ(WebTitle("Row 12 of 0x7f3a is gone"), WebTitle("Row -7 of 0xdead is gone"));
  EXPECT_EQ(WebTitle("Bad token 'x', \"a\"b\" is not JSON"),
            WebTitle("Bad token '\"', \"\" is not JSON"));
  EXPECT_EQ(WebTitle("Cannot load http://a/1?q=x"), WebTitle("Cannot load https://b/"));
  EXPECT_EQ(WebTitle("Failed\nfirst time"), WebTitle("Failed\nagain"));
}

TEST(Title, IsTwoForTwoBugs) {
  EXPECT_EQ(WebTitle("Cannot read properties of null (reading 'childs')"),
            "TypeError: Cannot read properties of null (reading `childs`) in save");
  EXPECT_NE(WebTitle("a.load is not a function"), WebTitle("a.save is not a function"));
}

TEST(Title, TellsNamelessCodeApartByPosition) {
  const auto title = [](FaultKind kind, const char* type, const StackFrame& frame) {
    return TitleOf({.kind = kind, .causes = {{type, "", {frame}}}});
  };
  EXPECT_EQ(title(FaultKind::kException, "Error", {"", "app.js", 1, true, 907}),
            "Error in app.js:1:907");
  EXPECT_EQ(title(FaultKind::kException, "Error", {"t", "app.js", 1, true, 12}),
            "Error in app.js:1:12");
  EXPECT_EQ(title(FaultKind::kNative, "SIGABRT", {"", "libgame.so", 0, true, 0x1d1a0}),
            "SIGABRT in libgame.so+0x1d1a0");
  EXPECT_EQ(title(FaultKind::kHang, "", {"", "app.js", 8, true, 3}), "Page hung in app.js:8:3");
}

TEST(Title, IsOneWhereverMemoryOrStackRanOut) {
  const auto title = [](const char* type, const std::string& calls) {
    Cause cause{type, "8MB"};
    for (const char name : calls) cause.stack.push_back({std::string("App.") + name, "", 0, true});
    return TitleOf({.causes = {cause}});
  };
  EXPECT_EQ(title("java.lang.StackOverflowError", "gfgfgfg"), "StackOverflowError in App.f");
  EXPECT_EQ(title("java.lang.StackOverflowError", "afgfgfg"), "StackOverflowError in App.f");
  EXPECT_EQ(title("java.lang.OutOfMemoryError", "f"), title("java.lang.OutOfMemoryError", "g"));
}

TEST(Title, IsAShortSafeLine) {
  EXPECT_EQ(WebTitle("\x1b[2Jgone").find('\x1b'), std::string::npos);
  EXPECT_LT(WebTitle(std::string(100'000, 'z')).size(), 300);
}

}  // namespace
}  // namespace troop
