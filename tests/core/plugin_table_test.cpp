#include "worker/plugin_table.hpp"

#include "support/catch.hpp"

#include <assay/plugin.hpp>

using namespace assay::host;

namespace {

struct Idle {
  static void setup(assay::Case& /*c*/) {}
  static void run(assay::Case& /*c*/) {}
  static void verify(assay::Case& /*c*/) {}
};

// Reads a sound plugin after `Change` has been made to it.
template <class Change>
PluginInfo load(Change /*change*/) {
  const assay::Plugin described([](assay::Plugin& plugin) {
    plugin.workload<Idle>("idle", "");
    plugin.integer("n", "", 1);
    plugin.variant<Idle>("cpu.a", "").preferred();
    Change{}(plugin);
  });
  return read_table(described.table()).info;
}

}  // namespace

#define REFUSED(change, reason) \
  CHECK_THROWS_WITH(load([](assay::Plugin& plugin) { change; }), Says(reason))

TEST_CASE("a plugin that takes one of the host's names is refused", "[core]") {
  REFUSED(plugin.workload<Idle>("show", ""), "plugin name 'show' is reserved");
  REFUSED(plugin.integer("samples", ""), "parameter name 'samples' is reserved");
  REFUSED(plugin.text("plugin_dir", ""), "reserved");
  REFUSED(plugin.integer("run_length", ""), "reserved");
  REFUSED(plugin.metric("speedup", ""), "metric name 'speedup' is reserved");
}

TEST_CASE("a plugin that contradicts itself is refused", "[core]") {
  REFUSED(plugin.metric("n", ""), "declares 'n' twice");
  REFUSED(plugin.integer("a/b", ""), "must be a letter followed by");
  REFUSED(plugin.integer("m", "", 0).at_least(1), "must be at least 1");
  REFUSED(plugin.integer("m", "").instead_of("absent"), "cannot be the alternative");
  REFUSED(plugin.integer("m", "").input_path(), "must be text");
  REFUSED(plugin.variant<Idle>("gpu.a", ""), "cpu.<idea> or cuda.<idea>");
  REFUSED(plugin.variant<Idle>("cpu.a", ""), "declares 'cpu.a' twice");
  REFUSED(plugin.variant<Idle>("cpu.b", "").preferred(), "more than one preferred");
  REFUSED(plugin.variant<Idle>("cpu.b", "").ignores({"m"}), "unknown parameter 'm'");
}

TEST_CASE("an alternative holds in both directions", "[core]") {
  const PluginInfo info = load([](assay::Plugin& plugin) { plugin.real("m", "").instead_of("n"); });
  CHECK(info.parameters[0].alternative == "m");
}

TEST_CASE("members past a table's size are taken as absent", "[core]") {
  const assay::Plugin described([](assay::Plugin& plugin) {
    plugin.workload<Idle>("idle", "");
    plugin.variant<Idle>("cpu.a", "");
  });
  assay_plugin older = *described.table();
  CHECK(read_table(&older).workload.destroy != nullptr);
  older.size = offsetof(assay_plugin, destroy);
  CHECK(read_table(&older).workload.destroy == nullptr);
}
