#include <fmt/format.h>

#include "harness/cli/flags.h"

namespace troop {
namespace {

void AddSweepFlags(CLI::App& command, CampaignOptions& options) {
  CLI::App& flags = *command.add_option_group("For --strategy intents");
  flags.add_flag("--provider-writes", options.provider_writes,
                 "Also insert, update and delete, which can erase the app's data");
  flags.add_option("--burst", options.burst, "Actions on each activity that opens [10]")
      ->check(Between(0, 1e6, "a count from 0 to a million"));
  flags
      .add_option("--crash-wait", options.crash_wait_seconds,
                  "How long to wait for a late crash [5s]")
      ->type_name("TIME")
      ->transform(ToSeconds);
}

void AddRuleFlags(CLI::App& command, CampaignOptions& options, RuleFlags& rules) {
  CLI::App& flags = *command.add_option_group("Rules");
  flags.add_option("--config", rules.config, "A folder of max.* files")->type_name("DIR");
  flags.add_option("--system", rules.apps, "A list of apps that take turns")->type_name("FILE");
  flags.add_option("--turn", options.turn_seconds, "How long each of them has [5 to 15 minutes]")
      ->type_name("TIME")
      ->transform(ToSeconds);
  flags.add_option("--trip", options.trip_actions, "Actions in another app before going back [0]")
      ->check(Between(0, 1e6, "a count from 0 to a million"));
  flags.add_option("--allow-package", rules.allowed_packages, "Make trips into these apps alone")
      ->delimiter(',');
  flags.add_option("--deny-package", rules.denied_packages, "Touch nothing in these apps")
      ->delimiter(',');
  flags.add_option("--intent-action", rules.action, "Launch the app with this action");
  flags.add_option("--intent-data", rules.data, "Launch the app with this URI");
  flags.add_option("--intent-extra", rules.extras, "Launch the app with this extra")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);

  CLI::App& shares = *command.add_option_group("Percent of the actions of mix and monkey");
  for (const std::string_view name : Weights::kShareNames) {
    const auto set = [&options, name](double percent) { options.shares[name] = percent; };
    shares.add_option_function<double>(fmt::format("--pct-{}", name), set)
        ->check(Between(0, 100, "from 0 to 100"));
  }
}

void AddNightFlags(CLI::App& command, CampaignOptions& options) {
  CLI::App& flags = *command.add_option_group("For long runs");
  flags
      .add_option("--max-lost", options.max_lost_percent,
                  "The percent of their time that devices may be lost or degraded [5]")
      ->type_name("PERCENT")
      ->transform(
          [](std::string text) { return text.ends_with('%') ? text.erase(text.size() - 1) : text; })
      ->check(Between(0, 100, "from 0 to 100"));
  flags
      .add_option(
          "--max-load", options.max_load,
          "Above this many runnable tasks a core, a freeze is only suspected; 0 is no limit [3]")
      ->check(Between(0, 1e6, "a number from 0 up"));
  flags.add_option("--disk-budget", options.disk.bytes, "For the run folder, such as 500M [8G]")
      ->transform(ToBytes)
      ->type_name("SIZE");
  flags.add_option("--metrics", options.metrics, "Serve Prometheus metrics; port 0 is a free one")
      ->type_name("[HOST:]PORT");
}

}  // namespace

void AddShardFlags(CLI::App& command, ShardFlags& shard) {
  CLI::App& flags = *command.add_option_group("On a cluster");
  auto* given =
      flags
          .add_option("--shard", shard.shard,
                      "Which part of a campaign this is, from 0; or none [the job array's]")
          ->type_name("I/N");
  flags.add_option("--shards", shard.count, "How many parts, for Slurm's or Kubernetes' index")
      ->excludes(given);
}

void AddCampaignFlags(CLI::App& command, CampaignOptions& options, RuleFlags& rules) {
  AddTargetFlags(command, options.target);
  const std::vector<std::string> kinds(kActionNames.begin(), kActionNames.end());

  command
      .add_option("--strategy", options.strategy,
                  "mix aims at widgets and monkey at points, dfs and troy try each widget in turn, "
                  "intents sweeps components, api obeys a script [mix]")
      ->check(CLI::IsMember({"mix", "monkey", "dfs", "troy", "intents", "api"}));
  command.add_option("--only", options.only, "Use these kinds of action alone")
      ->delimiter(',')
      ->check(CLI::IsMember(kinds));
  command.add_option("--events", options.events, "The system events to use [usual]")
      ->delimiter(',')
      ->check(CLI::IsMember(EventWords()));
  command
      .add_option("--rate", options.rate,
                  "Actions a second on each device; 0 is no limit [20; 0 for bench and intents]")
      ->check(Between(0, 1e6, "0 or a rate up to a million"));
  command
      .add_option("--throttle", options.throttle_seconds,
                  "A pause after each action, such as 300ms")
      ->type_name("TIME")
      ->transform(ToSeconds);
  command.add_option("--duration", options.seconds, "How long, such as 90s, 20m or 8h")
      ->type_name("TIME")
      ->transform(ToSeconds);
  command.add_option("--actions", options.actions, "How many actions, on all devices together")
      ->check(Between(1, 1e15, "a count of 1 or more"));
  command.add_option("-s,--seed", options.seed, "Seeds every choice [random]")
      ->check(Between(0, 0x1p64, "a whole number from 0 up"));
  command.add_flag("!--no-video", options.video, "Keep no frames");
  command
      .add_option("--backtrack", options.backtrack_steps,
                  "How many actions a video reaches back [50]")
      ->check(Between(1, 1'000, "from 1 to 1000"));
  command.add_option("-o,--output", options.output, "A new or empty folder [troop-runs/DATE]")
      ->type_name("DIR");
  AddRuleFlags(command, options, rules);
  command
      .add_option("--api-port", options.api_port,
                  "For --strategy api, the first device's port; 0 for free ones [8888]")
      ->check(Between(0, 65'535, "a port from 0 to 65535"));
  AddSweepFlags(command, options);
  AddNightFlags(command, options);
}

}  // namespace troop
