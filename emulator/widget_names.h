#pragma once

#include <string>

#include "emulator/screen.h"

namespace troop {

// An XPath that matches `widget` alone, by its id or words where they are unique, or else by its
// place under the nearest ancestor that has such a name.
std::string XPathOf(const Screen& screen, const Widget& widget);

// A few words by which a person would know `widget`.
std::string LabelOf(const Screen& screen, const Widget& widget);

}  // namespace troop
