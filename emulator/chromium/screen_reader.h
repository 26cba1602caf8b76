#pragma once

#include <functional>
#include <optional>
#include <string>

#include "emulator/chromium/input.h"
#include "emulator/chromium/navigator.h"
#include "emulator/chromium/page.h"

namespace troop::chromium {

// Asks page/screen.js what the page shows. `navigator` and `input` must outlive it.
class ScreenReader {
 public:
  // `xml` is empty if there is no screen now.
  using OnScreen = std::function<void(std::string_view xml, bool settled)>;

  ScreenReader(const Page& page, const Navigator& navigator, const Input& input);

  // Saves the next Read a round trip by asking behind input that is still in flight. The script
  // counts the releases that it has seen, and so knows if the question has overtaken one.
  void ReadAhead();

  // Call when all input has been acknowledged. Waits a little for a page that is loading.
  void Read(OnScreen on_screen);

  // Call when the navigator's stage is set.
  void NoteStage();

  // The display's pixels to each CSS pixel, as last read.
  double scale() const { return scale_; }

 private:
  enum class Question { kNone, kAsked, kAnswered };

  void Advance();
  void Ask(int releases);
  void AskAfterDrawing();
  bool Take(std::string_view answer);
  void Evaluate(std::string_view expression, DevTools::OnReply on_reply);
  void Finish(std::string_view xml);

  Page page_;
  const Navigator& navigator_;
  const Input& input_;
  Channel channel_;
  Timer patience_;
  OnScreen on_screen_;    // set during a Read
  bool waiting_ = false;  // on `patience_`
  Question question_ = Question::kNone;
  int generation_ = 0;  // an answer from an earlier one describes a page that is going away
  int context_ = 0;
  int releases_read_ = 0;
  std::string xml_;
  bool loading_ = false;
  double scale_ = 1;
};

}  // namespace troop::chromium
