#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "emulator/chromium/input.h"
#include "emulator/chromium/navigator.h"
#include "emulator/chromium/page.h"

namespace troop::chromium {

// Learns from page/screen.js what the page shows. `navigator` and `input` must outlive it.
class ScreenReader {
 public:
  // `xml` is empty if there is no screen now.
  using OnScreen = std::function<void(std::string_view xml, bool settled)>;

  ScreenReader(const Page& page, const Navigator& navigator, const Input& input);

  // Lets the next Read use what the script says unasked after the input that is now in flight.
  void ReadAhead();

  // Call when all input has been acknowledged. Waits a little for a page that is loading.
  void Read(OnScreen on_screen);

  // Call when the navigator's stage is set.
  void NoteStage();

  // The display's pixels to each CSS pixel, as last read.
  double scale() const { return view_.scale; }

 private:
  enum class State {
    kIdle,
    kListening,  // for the script to speak unasked
    kAsking,
    kKnown,  // `view_` is the answer to the next Read
  };

  struct View {
    int releases = 0;  // that the script has seen since it was last asked
    double scale = 1;
    bool loading = false;
    std::string xml;
  };

  void Advance();
  void Hear(std::string_view description);
  void Ask();
  bool Take(std::string_view description);
  void Accept();
  void Evaluate(std::string_view expression, DevTools::OnReply on_reply);
  void Enter(State state);
  void Finish(std::string_view xml);

  Page page_;
  const Navigator& navigator_;
  const Input& input_;
  Channel channel_;
  Timer patience_;
  OnScreen on_screen_;  // set during a Read
  std::chrono::steady_clock::time_point read_at_;
  State state_ = State::kIdle;
  int generation_ = 0;  // an answer from an earlier one describes a page that is going away
  int context_ = 0;
  int releases_when_asked_ = 0;
  View view_;
  double drawn_scale_ = 1;
};

}  // namespace troop::chromium
