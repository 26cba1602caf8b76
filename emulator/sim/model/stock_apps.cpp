#include "emulator/sim/model/stock_apps.h"

#include <utility>

#include "emulator/sim/model/icons.h"
#include "emulator/sim/model/layout.h"

namespace troop::sim {
namespace {

using Draw = std::function<void(Layout&, const Rect&)>;

class OnePageApp : public App {
 public:
  OnePageApp(const AppHost& host, Draw draw) : manifest_(host.manifest()), draw_(std::move(draw)) {}

  std::string Activity() const override { return manifest_.launcher; }
  bool Back() override { return false; }

  std::vector<Window> Windows(Size display) override {
    Layout ui(display, {.package = manifest_.package}, InDp(display));
    ui.Open(kFrameLayout, "android:id/content", InDp(display));
    draw_(ui, InDp(display));
    return {ui.Finish()};
  }

 private:
  const Manifest& manifest_;
  Draw draw_;
};

AppFactory OnePage(Draw draw) {
  return
      [draw = std::move(draw)](AppHost& host) { return std::make_unique<OnePageApp>(host, draw); };
}

icons::Path IconOf(const Manifest& app) {
  if (app.package == kBrowserPackage) return icons::kGlobe;
  return app.package == kSettingsPackage ? icons::kSliders : icons::kMountain;
}

}  // namespace

AppFactory Launcher(std::function<std::vector<const Manifest*>()> list,
                    std::function<void(const std::string&)> start) {
  return OnePage([list = std::move(list), start = std::move(start)](Layout& ui, const Rect& all) {
    ui.Landscape(all, 4, 0);
    ui.Open("android.widget.ScrollView", "workspace", all);
    ui.Label("date", At(28, 64, 300, 40), "Saturday", {.size = 28, .colour = kWhite});
    for (int i = 0; const Manifest* app : list()) {
      const Rect cell =
          Column(At(8, all.bottom - 170 - i / 4 * 110, all.right - 16, 100), i % 4, 4);
      const Point centre = {cell.centre().x, cell.top + 34};
      ui.Box(Square(centre, 60), kWhite, 30);
      ui.Icon(Square(centre, 32), IconOf(*app), 0xff0b6e63);
      ui.Text({cell.left, cell.top + 70, cell.right, cell.bottom}, app->label,
              {.size = 15, .colour = kWhite, .centred = true});
      View& icon = ui.Add("android.widget.TextView", "", cell);
      icon.text = icon.description = app->label;
      icon.on_click = [start, package = app->package] { start(package); };
      ++i;
    }
  });
}

AppFactory DeadEnd(std::string_view heading) {
  return OnePage([heading](Layout& ui, const Rect& all) {
    ui.Box(all, kWhite);
    ui.Box(At(0, 0, all.right, 92), 0xff39424e);
    const Rect bar = At(16, 36, all.right - 32, 44);
    ui.Box(bar, 0xff556070, 22);
    ui.Label("title", bar, heading, {.size = 17, .colour = kWhite, .centred = true}).on_click = [] {
    };
    for (int line = 0; line < 7; ++line) {
      ui.Box(At(24, 130 + line * 28, all.right - 48 - line % 3 * 50, 12), kMist, 6);
    }
    ui.Button("more", At(24, 334, 150, 46), "Learn more", kWhite, 0xff1a63d8).on_click = [] {};
  });
}

}  // namespace troop::sim
