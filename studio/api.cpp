#include "api.hpp"

#include "describe.hpp"
#include "engine/plugins/catalog.hpp"
#include "experiment/yaml.hpp"
#include "folder.hpp"

namespace assay::host {
namespace {

Names experiments_among(Names files) {
  std::erase_if(files, [](const std::string& file) { return !is_experiment_file(file); });
  return files;
}

std::string experiment_name(const Json& asked) {
  auto name = asked.at("name").get<std::string>();
  if (!is_experiment_file(name)) fail<UsageError>("the name '{}' must end in .yaml", name);
  return name;
}

}  // namespace

Api::Api(StudioOptions options, Observer& observer)
    : options_(std::move(options)),
      context_{&observer, shutting_down_.get_token(), options_.runner},
      shipped_(context_.prefix() / "share/assay/experiments"),
      sweep_(options_.runner) {
  if (!fs::exists(shipped_)) shipped_ = context_.prefix() / "experiments";
  const std::string& subject = options_.subject;
  const Names known = Catalog(context_, options_.plugin_dirs).names();
  if (subject.empty() || contains(known, subject)) return;
  if (!is_plugin_file(subject) && !is_experiment_file(subject))
    throw UsageError(unknown_name("plugin", subject, known));
  if (!fs::is_regular_file(subject)) fail<UsageError>("there is no file {}", subject);
  if (is_experiment_file(subject)) require_within(studio_root(), subject);
}

Json Api::call(const std::string& name, const Json& asked) {
  static const std::map<std::string, Json (Api::*)(const Json&)> calls{
      {"start", &Api::start},
      {"files", &Api::files},
      {"open", &Api::open},
      {"cancel", &Api::cancel},
      {"close", &Api::close},
      {"measure", &Api::measure},
      {"write", &Api::write},
      {"settings", &Api::describe_settings},
      {"read", &Api::read_experiment},
      {"run", &Api::run_experiment},
      {"stop", &Api::stop_experiment},
      {"follow", &Api::follow_experiment}};
  if (!calls.contains(name)) fail<UsageError>("there is no call '{}'", name);
  return (this->*calls.at(name))(asked);
}

void Api::shut_down() {
  shutting_down_.request_stop();
  sweep_.finish();
  tabs_.close_if_silent(0);
}

template <class Work>
auto Api::on_tab(const Json& asked, Work work) {
  const std::shared_ptr<Tab> tab = tabs_.find(asked.at("tab"));
  const Tab::Job job = tab->begin(asked.at("number"));
  if (context_.stop.stop_requested()) throw Stopped();
  return work(job);
}

template <class Work>
auto Api::on_bench(const Json& asked, Work work) {
  return on_tab(asked, [&](const Tab::Job& job) {
    if (!job.bench) throw NotOpen();
    return work(*job.bench, job.stop);
  });
}

// Within a job, so that an experiment which starts later will wait for it.
void Api::require_idle_machine() {
  if (sweep_.is_running())
    throw UsageError("an experiment is running, and this would disturb its times");
}

const GpuInfo& Api::gpu() {
  std::call_once(gpu_is_known_, [this] {
    gpu_ = WorkerClient(context_, {.gpu = options_.gpu}).ask_or_blank<GpuInfo>(DescribeGpu{});
  });
  return gpu_;
}

Json Api::start(const Json& /*asked*/) {
  const std::string& subject = options_.subject;
  Names plugins = Catalog(context_, options_.plugin_dirs).names();
  if (is_plugin_file(subject)) plugins.insert(plugins.begin(), subject);
  return {{"plugins", plugins},
          {is_experiment_file(subject) ? "experiment" : "plugin", subject},
          {"folder", studio_root().string()},
          {"gpu", gpu().name}};
}

Json Api::files(const Json& /*asked*/) {  // NOLINT(readability-make-member-function-const)
  const Names all = list_files(studio_root());
  const bool has_shipped = is_same_file(shipped_, "experiments") || is_same_file(shipped_, ".");
  return {{"all", all},
          {"experiments", experiments_among(all)},
          {"shipped", has_shipped ? Names{} : experiments_among(list_files(shipped_))}};
}

Json Api::open(const Json& asked) {
  const std::string name = asked.at("plugin");
  if (is_plugin_file(name) && name != options_.subject)
    fail<UsageError>("to open {}, name it when you start the studio", name);
  return on_tab(asked, [&](const Tab::Job& job) {
    require_idle_machine();
    job.bench.reset();
    Catalog catalog({context_.observer, job.stop, options_.runner}, options_.plugin_dirs);
    const PluginInfo plugin = catalog.get(name);
    Json described = describe_plugin(plugin);
    job.bench.emplace(context_, options_.gpu, name, plugin);
    return described;
  });
}

Json Api::cancel(const Json& asked) {
  tabs_.find(asked.at("tab"))->begin(asked.at("number"));
  return {};
}

Json Api::close(const Json& asked) {
  tabs_.close(asked.at("tab"));
  return {};
}

std::string Api::frame(const Json& asked) {
  return encode_frame(on_bench(asked, [&](Workbench& bench, const std::stop_token& stop) {
    require_idle_machine();
    return bench.player.next(asked, stop);
  }));
}

Json Api::measure(const Json& asked) {
  return on_bench(asked, [&](Workbench& bench, const std::stop_token& stop) {
    require_idle_machine();
    std::unique_lock alone(measuring_, std::defer_lock);
    while (!alone.try_lock_for(std::chrono::milliseconds(50)))
      if (stop.stop_requested()) throw Stopped();
    return bench.measure(asked, stop);
  });
}

Json Api::write(const Json& asked) {
  return on_bench(asked, [&](Workbench& bench, const std::stop_token& stop) {
    require_idle_machine();
    return bench.write_files(asked, stop);
  });
}

Json Api::describe_settings(const Json& asked) {
  return on_bench(asked, [&](const Workbench& bench, const std::stop_token& /*stop*/) -> Json {
    Names words = as_arguments(bench.name, bench.plugin, asked);
    words.insert(words.begin(), options_.program);
    for (const std::string& folder : options_.plugin_dirs) append(words, {"--plugin-dir", folder});
    if (options_.gpu != 0) append(words, {"--device", std::to_string(options_.gpu)});
    return {{"command", shell_command(words)},
            {"experiment", as_experiment(bench.name, bench.plugin, asked)}};
  });
}

Json Api::read_experiment(const Json& asked) {  // NOLINT(readability-make-member-function-const)
  const fs::path folder = asked.value("isShipped", false) ? fs::canonical(shipped_) : studio_root();
  const fs::path file = folder / experiment_name(asked);
  require_within(folder, file);
  if (!fs::is_regular_file(file)) fail<UsageError>("there is no file {}", file.string());
  return {{"text", read_text_file(file)}};
}

// It runs the page's text as if the file of that name held it.
Json Api::run_experiment(const Json& asked) {
  RunOptions options;
  options.file = experiment_name(asked);
  require_within(studio_root(), options.file);
  options.overrides.text = asked.at("text").get<std::string>();
  options.overrides.quick = asked.value("quick", false);
  options.overrides.root = studio_root();
  if (is_plugin_file(options_.subject)) options.overrides.outside_plugin = options_.subject;
  options.destination.resume = asked.value("resume", false);
  options.plugin_dirs = options_.plugin_dirs;
  options.devices = {options_.gpu};
  options.program = options_.program;
  options.command_line = "runner studio";
  sweep_.start(options, [this](const std::stop_token& stop) { tabs_.rest(stop); });
  return {};
}

Json Api::stop_experiment(const Json& /*asked*/) {
  sweep_.stop();
  return {};
}

// The page asks this again and again, which also shows that its tab is open.
Json Api::follow_experiment(const Json& asked) {
  tabs_.note_alive(asked.at("tab"));
  return sweep_.news(asked.at("seen"), asked.value("waits", false));
}

}  // namespace assay::host
