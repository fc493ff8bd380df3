#include "worker/load/plugin_table.hpp"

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
  return read_plugin_table(described.table()).info;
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
  REFUSED(plugin.variant<Idle>("cpu.b", "").uses({"m"}), "cpu.b uses an unknown parameter 'm'");
  REFUSED(plugin.variant<Idle>("cpu.b", "").ignores({"m"}), "unknown parameter 'm'");
}

TEST_CASE("an alternative holds in both directions", "[core]") {
  const PluginInfo info = load([](assay::Plugin& plugin) { plugin.real("m", "").instead_of("n"); });
  CHECK(info.parameters[0].alternative == "m");
}

TEST_CASE("beside a verify, a member named reference is the workload's own", "[core]") {
  struct WithData : Idle {
    std::vector<float> reference;
  };
  struct WithHelper : Idle {
    static int reference(assay::Case& /*c*/) { return 0; }
  };
  const assay::Plugin data([](assay::Plugin& plugin) { plugin.workload<WithData>("a", ""); });
  const assay::Plugin helper([](assay::Plugin& plugin) { plugin.workload<WithHelper>("a", ""); });
  CHECK(data.table()->reference == nullptr);
  CHECK(helper.table()->reference == nullptr);
}

TEST_CASE("members past a table's size are taken as absent", "[core]") {
  const assay::Plugin described([](assay::Plugin& plugin) {
    plugin.workload<Idle>("idle", "");
    plugin.variant<Idle>("cpu.a", "");
  });
  assay_plugin older = *described.table();
  CHECK(read_plugin_table(&older).workload.destroy != nullptr);
  older.size = offsetof(assay_plugin, destroy);
  CHECK(read_plugin_table(&older).workload.destroy == nullptr);
}

TEST_CASE("a parameter that some variants use is ignored by the others", "[core]") {
  const assay::Plugin base([](assay::Plugin& plugin) {
    plugin.workload<Idle>("idle", "");
    plugin.integer("n", "");
    plugin.integer("tile", "");
    plugin.integer("warps", "").per_variant();
    plugin.variant<Idle>("cpu.plain", "");
    plugin.variant<Idle>("cpu.tiled", "").uses({"tile"});
  });
  const assay::Plugin added([](assay::Plugin& plugin) {
    plugin.extends("idle");
    plugin.integer("batch", "");
    plugin.variant<Idle>("cpu.silent", "");
    plugin.variant<Idle>("cpu.own", "").uses({"n", "warps", "batch"});
  });
  PluginTable plugin = read_plugin_table(base.table());
  extend(plugin, read_plugin_table(added.table()));
  CHECK(plugin.info.variants[0].ignored == Names{"tile", "warps", "batch"});
  CHECK(plugin.info.variants[1].ignored == Names{"warps", "batch"});
  CHECK(plugin.info.variants[2].ignored == Names{"batch"});
  CHECK(plugin.info.variants[3].ignored == Names{"tile"});
}

TEST_CASE("an extension's variants are never preferred, and each ignores the other's parameters",
          "[core]") {
  std::deque<assay::Plugin> libraries;  // A table points into its library.
  const auto table_of = [&](void (*describe)(assay::Plugin&)) {
    return read_plugin_table(libraries.emplace_back(describe).table());
  };
  PluginTable plugin = table_of([](assay::Plugin& base) {
    base.workload<Idle>("idle", "");
    base.integer("n", "", 1);
    base.variant<Idle>("cpu.a", "");
  });
  const auto add = [&](void (*describe)(assay::Plugin&)) {
    PluginTable extended = plugin;
    extend(extended, table_of(describe));
    plugin = extended;
  };
#define EXTENSION(...) [](assay::Plugin& added) { added.extends("idle"), __VA_ARGS__; }
  add(EXTENSION(added.integer("p", ""), added.variant<Idle>("cuda.b", "").ignores({"n"})));
  add(EXTENSION(added.integer("q", ""), added.variant<Idle>("cpu.c", "")));
  CHECK(plugin.info.preferred("cuda") == nullptr);
  CHECK(plugin.info.variants[0].ignored == Names{"p", "q"});
  CHECK(plugin.info.variants[1].ignored == Names{"n", "q"});
  CHECK(plugin.info.variants[2].ignored == Names{"p"});
  CHECK_THROWS_WITH(add(EXTENSION(added.variant<Idle>("cpu.d", "").preferred())),
                    Says("cannot be preferred"));
  CHECK_THROWS_WITH(add(EXTENSION(added.real("n", ""), added.variant<Idle>("cpu.d", ""))),
                    Says("'n' twice"));
  CHECK_THROWS_WITH(add(EXTENSION(added.workload<Idle>("own", ""))), Says("workload of its own"));
}
