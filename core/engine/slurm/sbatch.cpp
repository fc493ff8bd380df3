#include "engine/slurm/sbatch.hpp"

#include "common/system.hpp"

#include <array>
#include <span>

namespace assay::host {
namespace {

struct SbatchOption {
  std::string_view name;
  char letter = 0;
  bool takes_value = true;
};

constexpr SbatchOption quiet_option{"--quiet", 'Q', false};  // It would withhold the job's id.
constexpr SbatchOption wait_option{"--wait", 'W', false};
constexpr SbatchOption array_option{"--array", 'a'};

constexpr auto core_options = std::to_array<SbatchOption>({{"--cpus-per-task", 'c'},
                                                           {"--cpus-per-gpu"},
                                                           {"--mincpus"},
                                                           {"--exclusive", 0, false},
                                                           {"--oversubscribe", 's', false}});

constexpr auto size_options = std::to_array<SbatchOption>({{"--gres"},
                                                           {"--gres-flags"},
                                                           {"--gpus", 'G'},
                                                           {"--gpus-per-node"},
                                                           {"--gpus-per-socket"},
                                                           {"--gpus-per-task"},
                                                           {"--gpu-bind"},
                                                           {"--gpu-freq"},
                                                           {"--mem-per-gpu"},
                                                           {"--tres-per-task"},
                                                           {"--tres-bind"},
                                                           {"--nodes", 'N'},
                                                           {"--ntasks", 'n'},
                                                           {"--ntasks-per-node"},
                                                           {"--ntasks-per-gpu"}});

Names without_options(const Names& given, std::span<const SbatchOption> unwanted) {
  Names kept;
  for (auto word = given.begin(); word != given.end(); ++word) {
    const std::string name = word->starts_with("--") ? split(*word, '=')[0] : word->substr(0, 2);
    const auto option = std::ranges::find_if(unwanted, [&](const SbatchOption& known) {
      const bool may_be_short = known.takes_value || *word == name;
      return name == known.name || (may_be_short && name == std::string{'-', known.letter});
    });
    if (option == unwanted.end())
      kept.push_back(*word);
    else if (option->takes_value && *word == name && word + 1 != given.end())
      ++word;
  }
  return kept;
}

}  // namespace

Submitted call_sbatch(const Names& command) {
  const ShellResult result = run_shell(shell_command(command));
  const std::string id = split(result.last_line(), ';')[0];  // The cluster's name may follow.
  const bool has_id = !id.empty() && id.find_first_not_of("0123456789") == std::string::npos;
  const bool has_succeeded = result.status == 0 && !contains(command, "--test-only");
  return {has_id || has_succeeded, has_succeeded, has_id ? id : ""};
}

Names options_for_array(const Names& given) {
  return without_options(given, std::array{quiet_option, wait_option});  // The merge is waited for.
}

Names options_for_merge(const Names& given) {
  return without_options(given, std::array{quiet_option, array_option});
}

Names without_gpus_and_cores(const Names& given) {
  return without_options(without_options(given, size_options), core_options);
}

bool asks_for_cores(const Names& given) {
  return without_options(given, core_options) != given ||
         !environment("SBATCH_CPUS_PER_GPU").empty();
}

Names env_without_gpus_and_cores() {
  Names words;
  for (const std::string suffix :
       {"GRES", "GRES_FLAGS", "GPUS", "GPUS_PER_NODE", "GPUS_PER_TASK", "GPU_BIND", "GPU_FREQ",
        "CPUS_PER_GPU", "MEM_PER_GPU", "EXCLUSIVE"}) {
    const std::string variable = "SBATCH_" + suffix;
    if (std::getenv(variable.c_str()) != nullptr) words.insert(words.end(), {"-u", variable});
  }
  if (!words.empty()) words.insert(words.begin(), "env");
  return words;
}

}  // namespace assay::host
