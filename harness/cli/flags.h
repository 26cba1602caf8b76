#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "harness/cli/campaign_options.h"
#include "harness/cli/rule_flags.h"
#include "harness/cli/shard_flags.h"

// The flags that several commands share.
namespace troop {

// Unlike CLI::Range, it refuses "nan" and says what is wanted in plain words.
CLI::Validator Between(double low, double high, const std::string& wanted);

// Turns "90", "500ms" or "1h30m" into a number.
std::string ToSeconds(const std::string& text);

// Turns "500M" or "1.5G" into a whole number.
std::string ToBytes(const std::string& text);

void AddTargetFlags(CLI::App& command, TargetOptions& target);
void AddCampaignFlags(CLI::App& command, CampaignOptions& options, RuleFlags& rules);
void AddShardFlags(CLI::App& command, ShardFlags& shard);

}  // namespace troop
