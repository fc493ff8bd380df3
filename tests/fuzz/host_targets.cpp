#include "common/elements.hpp"
#include "experiment/array_file.hpp"
#include "experiment/expand.hpp"
#include "store/builder.hpp"
#include "support/demo_plugin.hpp"
#include "target.hpp"
#include "tuning/constraint.hpp"

using namespace assay::host;

namespace {

void experiment(const std::filesystem::path& path) {
  static const PluginInfo demo = [] {
    PluginInfo plugin = demo_plugin();
    add_parameter(plugin, "loud", Type::boolean, false);
    add_parameter(plugin, "names", Type::list, {});
    plugin.measured.all.push_back(text_value("run_explanation"));
    return plugin;
  }();
  const Experiment read = read_experiment(path, only(demo), {});
  double size = 1;
  for (const Setting& axis : read.sweep) size *= static_cast<double>(axis.values.size());
  if (size > 1e3 && size < 1e6) return;  // Allowed, and slow.
  for (const Case& current : expand(read)) {
    for (std::size_t index = 0; index < current.parameters.size(); ++index) {
      const Value& value = current.parameters[index];
      const ParameterInfo& parameter = demo.parameters[index];
      require(!is_set(value) || (has_type(value, parameter.type) && is_allowed(parameter, value)));
    }
  }
}

void rule(const std::filesystem::path& path) {
  static const PluginInfo demo = demo_plugin();
  Constraint constraint(Node::argument("where", assay::read_bytes(path)), demo, ASSAY_PREFIX);
  for (std::size_t index = 0; index < constraint.names().size(); ++index)
    constraint.set(index, constraint.names()[index] == "hash" ? Value("x") : Value(2.0));
  const bool first = constraint.holds();
  require(constraint.holds() == first);  // It assigns nothing.
}

// The checksum would keep the fuzzer from an entry's content, so the file is tried as that too.
void journal(const std::filesystem::path& path) {
  try {
    read_journal(path);
  } catch (const std::runtime_error&) {
    const JournalEntry entry = decode_entry(assay::read_bytes(path));
    ResultBuilder builder;
    builder.attributes["baseline"] = "cpu.good";
    for (int time = 0; time < 2; ++time) builder.add(entry);
    require(builder.results().cases.rows() == builder.size());
  }
}

void array(const std::filesystem::path& path) {
  const FileInput found = find_array("x", path, "");
  auto bytes = static_cast<double>(element_size(found.element));
  for (const std::int64_t side : found.shape) bytes *= static_cast<double>(side);
  require(bytes >= 0 && static_cast<double>(found.offset) + bytes <=
                            static_cast<double>(std::filesystem::file_size(path)));
}

}  // namespace

std::map<std::string, Target> host_targets() {
  return {{"array", array}, {"experiment", experiment}, {"journal", journal}, {"rule", rule}};
}
