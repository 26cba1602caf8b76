#include "fuzz/title.h"

#include <gtest/gtest.h>

namespace troop {
namespace {

std::string WebTitle(const std::string& message) {
  return TitleOf({.kind = FaultKind::kException,
                  .causes = {{"TypeError", message, {{"save", "app.js", 3, true}}}}},
                 "/");
}

TEST(Title, NamesTheRootCauseAndTheAppsOwnFrame) {
  const Fault fault{
      .causes = {{"java.lang.RuntimeException", "Unable to start", {{"android.app.Thread.run"}}},
                 {"java.lang.NumberFormatException",
                  "For input string: abc",
                  {{"java.lang.Integer.parseInt"}, {"com.shop.Cart.add", "Cart.java", 41, true}}}}};
  EXPECT_EQ(TitleOf(fault, "Main"), "NumberFormatException in com.shop.Cart.add");
}

TEST(Title, NamesASignalByLibraryAndSymbol) {
  const Fault fault{
      .kind = FaultKind::kNative,
      .causes = {{"SIGSEGV", "", {{"memcpy", "libc.so"}, {"blur", "libfx.so", 0, true}}}}};
  EXPECT_EQ(TitleOf(fault, "Main"), "SIGSEGV in libfx.so blur");
}

TEST(Title, PlacesAFaultWithNoStackByItsActivity) {
  const Fault anr{.kind = FaultKind::kAnr,
                  .causes = {{"", "Input dispatching timed out (3fa21 Main. Waited 5001ms)"}}};
  EXPECT_EQ(TitleOf(anr, "app/Main"), "ANR: Input dispatching timed out in app/Main");
  EXPECT_EQ(TitleOf({.kind = FaultKind::kDeath, .causes = {{}}}, "app/Main"),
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

TEST(Title, IsAShortSafeLine) {
  EXPECT_EQ(WebTitle("\x1b[2Jgone").find('\x1b'), std::string::npos);
  EXPECT_LT(WebTitle(std::string(100'000, 'z')).size(), 300);
}

}  // namespace
}  // namespace troop
