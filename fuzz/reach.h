#pragma once

#include "emulator/screen.h"

// Where on a screen a finger may go. Each rectangle is empty if there is no such place.
namespace troop {

// The largest part of the display that is clear of the keyboard and the system's bars.
Rect OpenArea(const Screen& screen);

// The largest part of `widget` that lies in `open_area` and under no other window.
Rect Reach(const Screen& screen, const Widget& widget, const Rect& open_area);

// Whether any widget that can be acted on is within reach.
bool HasAnythingToDo(const Screen& screen);

// `area` without the display's edges, where a swipe would open the shade or go back or home.
Rect AwayFromEdges(const Screen& screen, const Rect& area);

// The widget that would take a tap at `point`, if any.
const Widget* WidgetAt(const Screen& screen, Point point);

}  // namespace troop
