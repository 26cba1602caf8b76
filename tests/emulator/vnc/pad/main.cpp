// An X program that fills the display and prints a line for each button and key that it gets.
//
//   troop-pad marks    shows the last click and the count of them
//   troop-pad pages    also repaints everything at each click, in one of four colours
//   troop-pad inert    never changes

#include <array>
#include <cstdio>
#include <string>
#include <string_view>

#include <X11/XKBlib.h>
#include <X11/Xlib.h>
#include <fmt/format.h>

namespace {

constexpr int kSide = 4'096;  // more than any display that it is shown on
constexpr int kMark = 12;
constexpr std::array<unsigned long, 4> kPages = {0x2060c0, 0xc06020, 0x20a060, 0x803090};

class Pad {
 public:
  Pad(Display* display, std::string_view mode) : display_(display), mode_(mode) {
    XSetWindowAttributes attributes{
        .background_pixel = kPages[0],
        .event_mask = ButtonPressMask | ButtonReleaseMask | KeyPressMask | ExposureMask};
    window_ =
        XCreateWindow(display, DefaultRootWindow(display), 0, 0, kSide, kSide, 0, CopyFromParent,
                      InputOutput, nullptr, CWBackPixel | CWEventMask, &attributes);
    XSetForeground(display, pen(), 0xffffff);
    XMapWindow(display, window_);
  }

  void Handle(XEvent& event) {
    const XButtonEvent& button = event.xbutton;
    if (event.type == Expose) fmt::print("shown\n");
    if (event.type == KeyPress) fmt::print("key {}\n", NameOf(event.xkey));
    if (event.type == ButtonRelease) fmt::print("up {} {},{}\n", button.button, button.x, button.y);
    if (event.type != ButtonPress) return;
    fmt::print("down {} {},{}\n", button.button, button.x, button.y);
    if (mode_ != "inert") Draw(button.x, button.y);
  }

 private:
  // The server adds a key for each new character, and Xlib's own copy of the map can miss that.
  static std::string NameOf(const XKeyEvent& key) {
    XkbDescPtr map = XkbGetMap(key.display, XkbAllClientInfoMask, XkbUseCoreKbd);
    KeySym keysym = NoSymbol;
    XkbTranslateKeyCode(map, key.keycode, key.state, nullptr, &keysym);
    XkbFreeKeyboard(map, 0, True);
    const char* name = XKeysymToString(keysym);
    return name != nullptr ? name : "unknown";
  }

  void Draw(int x, int y) {
    const unsigned long page = kPages.at(mode_ == "pages" ? (clicks_ + 1) % kPages.size() : 0);
    if (mode_ == "pages") {
      XSetWindowBackground(display_, window_, page);
      XClearWindow(display_, window_);
    }
    XClearArea(display_, window_, mark_.x, mark_.y, kMark, kMark, False);
    mark_ = {static_cast<short>(x - kMark / 2), static_cast<short>(y - kMark / 2)};
    XFillRectangle(display_, window_, pen(), mark_.x, mark_.y, kMark, kMark);

    const std::string count = fmt::format("{} clicks", ++clicks_);
    XSetBackground(display_, pen(), page);
    XDrawImageString(display_, window_, pen(), 8, 16, count.data(), static_cast<int>(count.size()));
  }

  GC pen() const { return DefaultGC(display_, DefaultScreen(display_)); }

  Display* display_;
  std::string_view mode_;
  Window window_ = 0;
  XPoint mark_{};
  std::size_t clicks_ = 0;
};

}  // namespace

int main(int count, char** arguments) {
  Display* display = count == 2 ? XOpenDisplay(nullptr) : nullptr;
  if (display == nullptr) {
    std::fputs("usage: DISPLAY=:N troop-pad marks|pages|inert\n", stderr);
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  Pad pad(display, arguments[1]);
  for (XEvent event; XNextEvent(display, &event) == 0;) pad.Handle(event);
}
