#include "imaging/typesetter.h"

#include <string>

namespace troop {
namespace {

// Valid UTF-8 on one line, and short enough to lay out quickly.
std::string Printable(std::string_view text) {
  constexpr std::size_t kMaxBytes = 1024;  // more than the bar holds
  text = text.substr(0, kMaxBytes);
  if (text.empty()) return {};
  const Owned<char, g_free> valid(g_utf8_make_valid(text.data(), text.size()));
  std::string printable;
  for (char* at = valid.get(); *at != '\0'; at = g_utf8_next_char(at)) {
    const GUnicodeType type = g_unichar_type(g_utf8_get_char(at));
    if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
        type == G_UNICODE_PARAGRAPH_SEPARATOR) {
      printable += ' ';
    } else {
      printable.append(at, g_utf8_next_char(at));
    }
  }
  return printable;
}

}  // namespace

// Pango keeps a default font map for each thread.
Typesetter::Typesetter()
    : context_(pango_font_map_create_context(pango_cairo_font_map_get_default())),
      layout_(pango_layout_new(context_.get())),
      font_(pango_font_description_from_string("Roboto,sans-serif")) {
  // Coloured fringes would not survive 4:2:0.
  const Owned<cairo_font_options_t, cairo_font_options_destroy> options(
      cairo_font_options_create());
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options(context_.get(), options.get());
  pango_context_set_round_glyph_positions(context_.get(), FALSE);
  pango_layout_set_ellipsize(layout_.get(), PANGO_ELLIPSIZE_END);

  // A hyphen inside a class name would mislead.
  const Owned<PangoAttrList, pango_attr_list_unref> attributes(pango_attr_list_new());
  pango_attr_list_insert(attributes.get(), pango_attr_insert_hyphens_new(FALSE));
  pango_layout_set_attributes(layout_.get(), attributes.get());
}

bool Typesetter::Set(std::string_view text, const Style& style) {
  pango_font_description_set_absolute_size(font_.get(), style.size * PANGO_SCALE);
  pango_font_description_set_weight(font_.get(), style.weight);
  pango_layout_set_font_description(layout_.get(), font_.get());
  pango_layout_set_alignment(layout_.get(), style.alignment);
  pango_layout_set_wrap(layout_.get(), style.wrap);
  pango_layout_set_width(layout_.get(), style.width * PANGO_SCALE);
  pango_layout_set_height(layout_.get(), -style.lines);
  pango_layout_set_text(layout_.get(), Printable(text).c_str(), -1);
  return pango_layout_is_ellipsized(layout_.get()) == FALSE;
}

void Typesetter::Show(cairo_t* pen, Point top_left) {
  cairo_move_to(pen, top_left.x, top_left.y);
  pango_cairo_show_layout(pen, layout_.get());
  cairo_new_path(pen);
}

}  // namespace troop
