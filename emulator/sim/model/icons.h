#pragma once

#include <string_view>

// Outlines on a grid of 24 by 24. M, L, C and Z are as in SVG; O is a circle's centre and radius.
namespace troop::sim::icons {

using Path = std::string_view;

inline constexpr Path kBack = "M20 12 L4 12 M11 5 L4 12 L11 19";
inline constexpr Path kBag = "M5 8 L19 8 L20 21 L4 21 Z M9 11 L9 6 C9 2 15 2 15 6 L15 11";
inline constexpr Path kBattery =
    "M8 5 L16 5 L16 21 L8 21 Z M11 3 L13 3 M11 10 L11 19 M13 10 L13 19";
inline constexpr Path kBell = "M4 17 L6 15 L6 10 C6 2 18 2 18 10 L18 15 L20 17 Z M10 21 L14 21";
inline constexpr Path kCamera = "M3 7 L7 7 L9 4 L15 4 L17 7 L21 7 L21 20 L3 20 Z O12 13 3.5";
inline constexpr Path kChat = "M3 4 L21 4 L21 17 L8 17 L3 21 Z M8 9 L16 9 M8 13 L13 13";
inline constexpr Path kCheck = "M5 12 L10 17 L19 7";
inline constexpr Path kChevron = "M9 6 L15 12 L9 18";
inline constexpr Path kClose = "M6 6 L18 18 M18 6 L6 18";
inline constexpr Path kClock = "O12 12 9 M12 7 L12 12 L16 14";
inline constexpr Path kCompass = "O12 12 9.5 M16 8 L14 14 L8 16 L10 10 Z";
inline constexpr Path kDownload = "M12 3 L12 15 M7 10 L12 15 L17 10 M4 20 L20 20";
inline constexpr Path kGlobe = "O12 12 9 M3 12 L21 12 M12 3 C6 8 6 16 12 21 C18 16 18 8 12 3";
inline constexpr Path kHeart = "M12 20 C-4 10 6 -1 12 8 C18 -1 28 10 12 20 Z";
inline constexpr Path kInfo = "O12 12 9 M12 11 L12 17 M12 7.4 L12 7.6";
inline constexpr Path kLock = "M5 10 L19 10 L19 21 L5 21 Z M8 10 L8 7 C8 2 16 2 16 7 L16 10";
inline constexpr Path kMap =
    "M3 6 L9 4 L15 6 L21 4 L21 18 L15 20 L9 18 L3 20 Z M9 4 L9 18 M15 6 L15 20";
inline constexpr Path kMountain = "M2 19 L9 6 L13 13 L16 9 L22 19 Z";
inline constexpr Path kPerson = "O12 8 4 M4 21 C4 13 20 13 20 21";
inline constexpr Path kPin = "M12 22 C-3 7 8 2 12 2 C16 2 27 7 12 22 Z O12 9 2.5";
inline constexpr Path kPlus = "M12 5 L12 19 M5 12 L19 12";
inline constexpr Path kSearch = "O10 10 6.5 M15 15 L21 21";
inline constexpr Path kShare =
    "O18 5 2.5 O6 12 2.5 O18 19 2.5 M8.5 10.5 L15.5 6.5 M8.5 13.5 L15.5 17.5";
inline constexpr Path kSignal = "M5 20 L5 17 M10 20 L10 13 M15 20 L15 9 M20 20 L20 4";
inline constexpr Path kSliders =
    "M3 7 L12 7 M18 7 L21 7 O15 7 2.5 M3 17 L6 17 M12 17 L21 17 O9 17 2.5";
inline constexpr Path kWifi = "M2 9 C8 3 16 3 22 9 M6 14 C10 10 14 10 18 14 O12 18.5 1";

}  // namespace troop::sim::icons
