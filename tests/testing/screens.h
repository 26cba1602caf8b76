#pragma once

#include <string>
#include <string_view>

#include "imaging/geometry.h"

// Pieces of XML for a 400x800 screen, on which a dp is a pixel.
namespace troop::testing {

inline constexpr std::string_view kApp = "com.example.app";
inline constexpr Rect kDisplay{0, 0, 400, 800};
inline constexpr Rect kStatusBar{0, 0, 400, 24};

std::string Node(std::string_view attributes, Rect bounds, std::string_view children = "");
std::string Button(std::string_view id, Rect bounds);
std::string WindowOf(std::string_view package, Rect bounds, std::string_view children = "",
                     std::string_view type = "application");

// `windows` under a status bar.
std::string Hierarchy(std::string_view windows, std::string_view attributes = "activity='Main'");

}  // namespace troop::testing
