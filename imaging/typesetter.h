#pragma once

#include <string_view>

#include <pango/pangocairo.h>

#include "imaging/geometry.h"
#include "imaging/owned.h"

namespace troop {

// Lays out any bytes as plain text, never as markup. Only the thread that made it may call.
class Typesetter {
 public:
  struct Style {
    int width = 0;    // where lines wrap
    double size = 0;  // in pixels
    PangoWeight weight = PANGO_WEIGHT_NORMAL;
    PangoAlignment alignment = PANGO_ALIGN_LEFT;
    int lines = 1;
    PangoWrapMode wrap = PANGO_WRAP_WORD_CHAR;
  };

  Typesetter();

  // Returns whether all of it fits. If not, it ends in an ellipsis.
  bool Set(std::string_view text, const Style& style);

  // Draws what was last set, in the pen's colour.
  void Show(cairo_t* pen, Point top_left);

 private:
  Owned<PangoContext, g_object_unref> context_;
  Owned<PangoLayout, g_object_unref> layout_;
  Owned<PangoFontDescription, pango_font_description_free> font_;
};

}  // namespace troop
