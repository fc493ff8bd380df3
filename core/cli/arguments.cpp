#include "cli/commands.hpp"

#include "experiment/scalars.hpp"
#include "worker/serve.hpp"

#include <CLI/CLI.hpp>

namespace assay::host {
namespace {

constexpr int max_device = 1023;

constexpr const char* other_commands = R"(Other commands:
  runner FILE.cu|FILE.cpp|FILE.py              Run every variant in it, with the flags above
  runner PLUGIN [VARIANT] [--PARAM VALUE]...   Run one case, once, verified
  runner tool PLUGIN ...                       The same, under a name that no command can take
  runner list [PLUGIN]                         List the plugins, or describe one
  runner new NAME                              Start a plugin project in ./NAME
  runner check PLUGIN [--sanitize]             Test a plugin on awkward sizes
  runner show FILE.h5 [--best PARAM] [--top N] Print results as a table, CSV, JSON or Markdown
  runner compare OLD.h5 NEW.h5                 Say which cases became faster or slower
  runner report FILE.h5... [-o OUT.html]       Draw results on one page
  runner studio [PLUGIN | FILE]                Change parameters and watch, in a browser
  runner submit FILE.yaml --shards N           Run it as a Slurm job array
  runner merge PART.h5... -o OUT.h5            Join the shards of a sweep
  runner --prefix                              Print the folder that holds the SDK
  runner --version

Exit status: 0 done; 1 a case failed or became slower, or all were skipped; 2 bad
usage or a bad experiment file; 130 interrupted.)";

void reject_unknown_flag(const CLI::App& app, const std::string& word) {
  if (!word.starts_with("--")) return;
  Names known;
  for (const CLI::Option* option : app.get_options())
    if (!option->get_lnames().empty()) known.push_back("--" + option->get_lnames()[0]);
  throw UsageError(unknown_name("flag", word.substr(0, word.find('=')), known));
}

void parse(CLI::App& app, const Names& arguments) {
  Names reversed(arguments.rbegin(), arguments.rend());  // As CLI11 wants them.
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    throw HelpRequested{app.help()};
  } catch (const CLI::ParseError& error) {
    for (const std::string& word : app.remaining()) reject_unknown_flag(app, word);
    fail<UsageError>("{}; see `{} --help`", error.what(), app.get_name());
  }
}

// Takes one value each time it is given. CLI11 would split a value in brackets if it were read
// into a vector, which is the very form that --set uses for a sweep.
CLI::Option* add_repeated(CLI::App& app, const char* name, const char* kind, Names& values,
                          const char* help) {
  const auto keep = [&values](const std::string& value) { values.push_back(value); };
  return app.add_option(name, CLI::callback_t{}, help)->take_all()->each(keep)->type_name(kind);
}

void add_plugin_dir(CLI::App& app, Names& folders) {
  add_repeated(app, "--plugin-dir", "DIR", folders, "Look for plugins here first; repeatable");
}

void add_device(CLI::App& app, int& device) {
  app.add_option("--device", device, "The GPU to use (default 0)")
      ->type_name("N")
      ->check(CLI::Range(0, max_device).description(""));
}

void add_in_process(CLI::App& app, MakeAnswerer& in_process) {
  app.add_flag_callback(
      "--in-process", [&] { in_process = answer_in_process; },
      "Run the one case without a worker, for gdb, ncu or nsys");
}

void add_require_gpu(CLI::App& app, bool& requires_gpu) {
  app.add_flag("--require-gpu", requires_gpu, "Fail, and do not skip, if CUDA variants cannot run");
}

void add_sweep_options(CLI::App& app, CaseOptions& options) {
  options.program = program_invocation_name;
  add_repeated(app, "--variant", "NAME", options.overrides.variants,
               "Run this variant, glob or device's preferred one; repeatable");
  add_repeated(app, "--set", "KEY=VALUE", options.overrides.assignments,
               "keys=2^20, 'ratio=[1.1,1.2]', measure.budget=1s or inputs.x=x.npy; repeatable");
  add_plugin_dir(app, options.plugin_dirs);
  add_require_gpu(app, options.requires_gpu);
}

void add_one_case(CLI::App& app, CaseOptions& options) {
  app.add_option("--case", "Run only the case of this number")
      ->type_name("N")
      ->each([&](const std::string& text) {
        options.only_case = read_integer(Node::argument("--case", text));
      });
  add_in_process(app, options.in_process);
}

CLI::Option* add_threshold(CLI::App& app, double& threshold) {
  return app.add_option("--threshold", "The slowdown past which a comparison fails (default 5%)")
      ->type_name("PERCENT")
      ->each([&threshold](const std::string& text) {
        threshold = read_fraction(Node::argument("--threshold", text));
      });
}

void add_comparison_options(CLI::App& app, RunOptions& options) {
  CLI::Option* against =
      app.add_option("--against", "Compare with the plugin's other build, in this folder or file")
          ->type_name("PATH")
          ->each([&](const std::string& folder) { options.against = folder; });
  add_threshold(app, options.threshold)->needs(against);
  app.add_flag("--share-libraries", options.shares_libraries,
               "Let both builds run the same linked libraries")
      ->needs(against);
}

std::int64_t read_within(const char* flag, const std::string& text, std::int64_t least,
                         std::int64_t most) {
  const std::int64_t number = read_integer(Node::argument(flag, text));
  if (number >= least && number <= most) return number;
  fail<UsageError>("{}: {} is not within {} to {}", flag, number, least, most);
}

Shard read_shard(const std::string& text) {
  const Names parts = split(text, '/');
  if (parts.size() != 2) fail<UsageError>("--shard takes I/N, such as 0/4, not '{}'", text);
  const std::int64_t count = read_within("--shard", parts[1], 1, max_cases);
  return {read_within("--shard, which counts from 0", parts[0], 0, count - 1), count};
}

CLI::Option* add_output(CLI::App& app, Destination& destination, const char* help) {
  CLI::Option* output = app.add_option("-o,--output", CLI::callback_t{}, help)
                            ->type_name("OUT.h5")
                            ->each([&](const std::string& path) { destination.path = path; });
  app.add_flag("--force", destination.force, "Replace an earlier result file");
  return output;
}

// What `runner FILE.yaml` and `runner submit` share.
void add_run_options(CLI::App& app, RunOptions& options) {
  app.add_option("FILE.yaml", options.file, "The experiment, a plugin's file, or - for stdin")
      ->required()
      ->type_name("");
  add_repeated(app, "ARGUMENT", "", options.overrides.positionals,
               "For the plugin's positional parameters")
      ->expected(0, -1)
      ->allow_extra_args();
  add_output(app, options.destination, "The result file (default results/<name>.h5)");
  app.add_flag("--resume", options.destination.resume, "Run only what the result file lacks")
      ->excludes("--force");
  app.add_flag("--retry-failed", options.retries, "Resume, and repeat failed and skipped cases too")
      ->excludes("--force")
      ->each([&](const std::string&) { options.destination.resume = true; });
  app.add_flag("--quick", options.overrides.quick, "Apply the file's `quick` section");
  app.add_flag("--explain", options.overrides.explains,
               "Say what bounds each case, with all probes");
  add_sweep_options(app, options);
  app.add_option("--device", "The GPU to use (default 0), or several, with commas")
      ->type_name("N")
      ->each([&](const std::string& list) {
        options.devices.clear();
        for (const std::string& text : split(list, ','))
          options.devices.push_back(static_cast<int>(read_within("--device", text, 0, max_device)));
      });
  add_comparison_options(app, options);
}

void add_format(CLI::App& app, Format& format) {
  app.add_option("--format", "table (the default), csv, json or markdown")
      ->type_name("NAME")
      ->each([&format](const std::string& name) {
        const Names known{"table", "csv", "json", "markdown"};
        const auto found = std::ranges::find(known, name);
        if (found == known.end()) throw UsageError(unknown_name("format", name, known));
        format = static_cast<Format>(found - known.begin());
      });
}

}  // namespace

RunArguments parse_run_arguments(const Names& arguments) {
  RunArguments options;
  CLI::App app("Runs the cases of an experiment file, verifies and times them, and writes HDF5.",
               "runner");
  app.footer(other_commands);
  add_run_options(app, options);
  app.add_flag("--dry-run", options.dry_run, "Check the file and list its cases");
  add_one_case(app, options);
  app.get_option("--in-process")->excludes("--against", "--resume", "--retry-failed");
  app.add_option("--shard", "Run only part I of N, from 0; `runner merge` joins them")
      ->type_name("I/N")
      ->excludes("--case", "--in-process")
      ->each([&](const std::string& text) { options.shard = read_shard(text); });
  app.add_option("--submitted", options.submitted)->group("");  // For the scripts of `submit`.
  app.get_option("FILE.yaml")->each([&](const std::string& word) {
    if (!is_identifier(word) || fs::exists(word) || app.count("--help") > 0) return;
    fail<UsageError>("there is no file {}; a plugin or a command goes before its flags", word);
  });
  parse(app, arguments);

  if (options.in_process != nullptr && options.devices.size() > 1)
    throw UsageError("--in-process takes one --device");
  options.destination.none = options.in_process != nullptr && options.destination.path.empty();
  options.command_line = "runner " + shell_command(arguments);
  return options;
}

SubmitArguments parse_submit_arguments(const Names& arguments, const Names& plugin_dirs) {
  SubmitArguments options;
  options.plugin_dirs = plugin_dirs;
  CLI::App app("Submits a Slurm job array that runs the shards, and a job that merges them.",
               "runner submit");
  app.footer("Whatever follows -- goes to sbatch. The merge job does not ask for GPUs or cores.");
  add_run_options(app, options);
  app.add_option("--shards", "The number of tasks")
      ->type_name("N")
      ->required()
      ->each([&](const std::string& text) {
        options.shards = read_within("--shards", text, 1, max_cases);
      });
  app.add_flag("--dry-run", options.dry_run, "Print the scripts, and submit nothing");
  const auto dashes = std::ranges::find(arguments, "--");
  parse(app, {arguments.begin(), dashes});
  if (dashes != arguments.end()) options.sbatch_options.assign(dashes + 1, arguments.end());
  return options;
}

MergeOptions parse_merge_arguments(const Names& arguments) {
  MergeOptions options;
  CLI::App app("Joins the shards of a sweep. Exits with 1 if some cases are missing.",
               "runner merge");
  add_repeated(app, "PART.h5", "", options.parts, "The shards' result files, or merges of them")
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
  add_output(app, options.destination, "The file to write")->required();
  parse(app, arguments);
  if (options.destination.path.empty()) throw UsageError("-o takes the name of a file");
  return options;
}

CheckOptions parse_check_arguments(const Names& arguments, const Names& plugin_dirs) {
  CheckOptions options;
  options.plugin_dirs = plugin_dirs;
  CLI::App app(
      "Runs every variant on the plugin's awkward sizes. Every run must verify, verify\n"
      "must fail without run, and nothing may leak.",
      "runner check");
  app.add_option("PLUGIN", options.plugin, "The plugin to test, or its file")
      ->required()
      ->type_name("");
  add_sweep_options(app, options);
  add_device(app, options.device);
  add_one_case(app, options);
  app.add_flag("--sanitize", options.sanitize, "Also run the CUDA variants under compute-sanitizer")
      ->excludes("--in-process");
  parse(app, arguments);
  return options;
}

std::string parse_new_arguments(const Names& arguments) {
  std::string name;
  CLI::App app("Writes a working plugin project into ./NAME.", "runner new");
  app.add_option("NAME", name, "The plugin's name")->required()->type_name("");
  parse(app, arguments);
  return name;
}

std::string parse_list_arguments(const Names& arguments) {
  std::string plugin;
  Names taken_earlier;
  CLI::App app("Lists the plugins, or describes one.", "runner list");
  app.add_option("PLUGIN", plugin, "The plugin to describe, or its file")->type_name("");
  add_plugin_dir(app, taken_earlier);
  parse(app, arguments);
  return plugin;
}

ShowOptions parse_show_arguments(const Names& arguments) {
  ShowOptions options;
  CLI::App app("Prints the cases of a result file.", "runner show");
  app.add_option("FILE.h5", options.file, "The result file")->required()->type_name("");
  add_format(app, options.format);
  app.add_option("--best", "Print their fastest values for each combination of the others")
      ->type_name("PARAM,...")
      ->take_all()
      ->each([&](const std::string& list) {
        for (const std::string& name : split(list, ',')) append_new(options.best, {trim(name)});
      });
  app.add_flag("--kernels", options.kernels, "Print the launches that a probe has traced")
      ->excludes("--best");
  app.add_option("--top", "Print the fastest cases: of each search, or of each such combination")
      ->type_name("N")
      ->each(
          [&](const std::string& text) { options.top = read_within("--top", text, 1, max_cases); })
      ->excludes("--kernels");
  parse(app, arguments);
  return options;
}

CompareOptions parse_compare_arguments(const Names& arguments) {
  CompareOptions options;
  CLI::App app(
      "Compares the cases of two result files. Exits with 1 if one became slower or\n"
      "stopped being ok, or if the new file is incomplete.",
      "runner compare");
  app.add_option("OLD.h5", options.old_file, "The earlier results")->required()->type_name("");
  app.add_option("NEW.h5", options.new_file, "The later ones")->required()->type_name("");
  add_format(app, options.format);
  add_threshold(app, options.threshold);
  parse(app, arguments);
  return options;
}

ToolArguments parse_tool_arguments(const PluginInfo& plugin, const Names& arguments) {
  ToolArguments parsed;
  CLI::App app("", "runner " + plugin.name);
  app.set_help_flag();
  app.option_defaults()->take_last();  // So that a script can append to a command.
  add_device(app, parsed.device);
  add_in_process(app, parsed.in_process);
  add_require_gpu(app, parsed.requires_gpu);
  add_repeated(app, "POSITIONAL", "", parsed.positionals, "")->expected(0, -1)->allow_extra_args();
  const auto keep = [&](const std::string& name, CLI::Option* option) {
    option->each([&parsed, name](const std::string& text) { parsed.values[name] = text; });
  };
  keep("seed", app.add_option("--seed"));
  for (const ParameterInfo& parameter : plugin.parameters) {
    const std::string flag = "--" + parameter.name;
    keep(parameter.name,
         parameter.type == Type::boolean ? app.add_flag(flag) : app.add_option(flag));
  }
  parsed.help = contains(arguments, "--help") || contains(arguments, "-h");
  if (!parsed.help) parse(app, arguments);
  return parsed;
}

PluginDirs take_plugin_dirs(const Names& arguments) {
  PluginDirs parsed;
  CLI::App app("", "runner");
  app.set_help_flag();
  app.allow_extras();
  add_plugin_dir(app, parsed.folders);
  parse(app, arguments);
  parsed.others = app.remaining();
  return parsed;
}

}  // namespace assay::host
