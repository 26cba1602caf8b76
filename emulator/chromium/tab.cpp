#include "emulator/chromium/tab.h"

#include <utility>

#include <fmt/format.h>

namespace troop::chromium {

Tab::Tab(const Page& page, const Listener& listener)
    : id_(page.id),
      channel_(page.devtools, page.session),
      browser_(page.devtools),
      navigator_(page, [this] { reader_.NoteStage(); }),
      input_(page),
      reader_(page, navigator_, input_),
      faults_(page, navigator_, listener.on_fault),
      display_(page, listener.on_frame) {
  browser_.On("Target.detachedFromTarget", [this, on_closed = listener.on_closed](Json event) {
    if (event["sessionId"].text() == channel_.session()) on_closed();
  });
  // Always saying yes reaches more of the app, and gives a replay the same answers.
  channel_.On("Page.javascriptDialogOpening", [this](Json dialog) {
    const std::string_view offered = dialog["defaultPrompt"].text();
    channel_.Call("Page.handleJavaScriptDialog",
                  fmt::format(R"({{"accept":true,"promptText":{}}})",
                              Quote(offered.empty() ? "troop" : offered)));
  });
  channel_.Call("Page.enable");
  channel_.Call("Runtime.enable");
  channel_.Call("Page.setInterceptFileChooserDialog", R"({"enabled":true,"cancel":true})");
}

Tab::~Tab() { browser_.Call("Target.closeTarget", fmt::format(R"({{"targetId":"{}"}})", id_)); }

void Tab::Perform(const Action& action, std::function<void(bool)> on_done) {
  const bool back = action.kind == ActionKind::kBack ||
                    (action.kind == ActionKind::kKey && action.key == Key::kBack);
  if (back) return navigator_.Back(std::move(on_done));
  input_.Perform(action, reader_.scale(), std::move(on_done));
}

void Tab::ExpectRead() {
  if (input_.in_flight()) reader_.ReadAhead();
}

}  // namespace troop::chromium
