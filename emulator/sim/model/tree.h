#pragma once

#include <string>

#include "emulator/sim/model/scene.h"

namespace troop::sim {

// The agent's tree: every window that accessibility can reach.
std::string AgentTree(const Scene& scene);

// What `uiautomator dump` writes: the active window alone, with none of troop's attributes.
std::string UiautomatorTree(const Scene& scene);

}  // namespace troop::sim
