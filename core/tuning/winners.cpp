#include "tuning/winners.hpp"

#include "common/system.hpp"
#include "compare/row_keys.hpp"
#include "protocol/kernel_job.hpp"
#include "tuning/search.hpp"

#include <assay/support/staged_stream.hpp>

#include <nlohmann/json.hpp>

namespace assay::host {
namespace {

constexpr const char* header_start = "// The winners of a search by Assay";

class Winners {
 public:
  Winners(const Experiment& experiment, const Results& results)
      : experiment_(experiment), results_(results), cases_(results.cases) {
    const auto flags = cases_.get_or<Integers>("run_best", 0);
    for (std::size_t row = 0; row < flags.size(); ++row)
      if (flags[row] != 0) rows_.push_back(row);
    // With several GPUs, the searches may have ended in any order.
    std::ranges::sort(rows_, {}, [&](std::size_t row) {
      const Names& variants = experiment.variants;
      return std::pair(value("run_group", row),
                       std::ranges::find(variants, to_text(value("variant", row))));
    });
    append_new(settings_, names_of(experiment.params));
    append_new(settings_, settings_that_vary(experiment));
    append_new(settings_, names_of(experiment.tune.over));
  }

  bool is_empty() const { return rows_.empty(); }

  std::string as_json() const {
    Names columns = settings_;
    append_new(columns, {"median_s", experiment_.tune.objective, "speedup", "case"});
    auto all = nlohmann::ordered_json::array();
    for (const std::size_t row : rows_) {
      nlohmann::ordered_json& winner = all.emplace_back();
      for (const std::string& name : columns) {
        std::visit(
            [&](const auto& held) {
              if constexpr (std::is_same_v<decltype(held), const std::monostate&>)
                winner[name] = nullptr;
              else
                winner[name] = held;
            },
            value(name, row));
      }
    }
    return all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  }

  std::string as_header() const {
    std::string text = fmt::format(
        "{}, to {}.\n#pragma once\n\nnamespace {}_tuned {{\n\n"
        "struct Winner {{\n",
        header_start, objective_of(experiment_.tune), experiment_.plugin.name);
    for (const std::string& name : settings_)
      text += fmt::format("  {} {};\n", type_of(name), member_name(name));
    text += "};\n\ninline constexpr Winner winners[] = {\n";
    for (const std::size_t row : rows_) {
      Names cells;
      for (const std::string& name : settings_)
        cells.push_back(is_set(value(name, row)) ? cpp_literal(value(name, row)) : "{}");
      text += fmt::format("    {{{}}},  // {}\n", join(cells), machine_of(row));
    }
    text += "};\n\n}\n\n// Define ASSAY_WINNER as an index, for the macros of that one's kernel.\n";
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      text += fmt::format("#if defined(ASSAY_WINNER) && ASSAY_WINNER == {}\n{}#endif\n", index,
                          macros_of(rows_[index]));
    }
    return text;
  }

 private:
  const ParameterInfo* parameter(const std::string& name) const {
    return find_named(experiment_.plugin.parameters, name);
  }

  // As the plugin knows it.
  Value value(const std::string& name, std::size_t row) const {
    const Column& column = cases_.column(name);
    Value stored = column.at(row);
    const auto* real = std::get_if<double>(&stored);
    if (real != nullptr && std::isnan(*real)) return {};
    if (parameter(name) == nullptr) return stored;
    if (is_unset_integer(cases_, column, row)) return {};
    return parameter(name)->type == Type::boolean ? Value(stored != Value(std::int64_t{0}))
                                                  : stored;
  }

  const char* type_of(const std::string& name) const {
    constexpr std::array types{"long long", "double", "bool", "const char*", "const char*"};
    if (parameter(name) == nullptr) return name == "seed" ? "long long" : "const char*";
    return types.at(static_cast<std::size_t>(parameter(name)->type));
  }

  // Those keywords that someone might call a parameter.
  static std::string member_name(const std::string& name) {
    const Names keywords = split(
        "auto bool break catch char class const continue default delete double export extern float "
        "friend inline int long new operator private public register short signed static switch "
        "template union unsigned virtual volatile",
        ' ');
    return contains(keywords, name) ? name + "_" : name;
  }

  std::string machine_of(std::size_t row) const {
    const Row machine{&results_.machines,
                      static_cast<std::size_t>(cases_.get<Integers>("machine")[row])};
    std::string name =
        printable(to_text(machine[value("device", row) == Value("cuda") ? "gpu" : "cpu"]));
    std::erase(name, '\\');
    return name;
  }

  std::string macros_of(std::size_t row) const {
    const PluginInfo& plugin = experiment_.plugin;
    const VariantInfo& variant = *find_named(plugin.variants, to_text(value("variant", row)));
    Names names = variant.kernel.constants;
    for (const Setting& tuned : experiment_.tune.over)
      if (!contains(variant.ignored, tuned.name)) append_new(names, {tuned.name});
    std::string text;
    for (const std::string& name : names) text += macro_for(*parameter(name), value(name, row));
    return text;
  }

  const Experiment& experiment_;
  const Results& results_;
  const Table& cases_;
  std::vector<std::size_t> rows_;
  Names settings_{"variant", "seed"};
};

}  // namespace

void require_replaceable(const std::string& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return;
  const std::string text = read_bytes(path);
  if (text.empty() || text.starts_with(header_start)) return;
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (json.is_array() && !json.empty() && json[0].contains("variant") && json[0].contains("case"))
    return;
  fail<UsageError>("{} is not a file of winners, so it is not replaced; name another", path);
}

Names write_winners(const Experiment& experiment, const Results& results) {
  const Winners winners(experiment, results);
  if (winners.is_empty()) return {};
  for (const fs::path path : experiment.tune.write) {
    make_folder_for(path);
    StagedStream file(path);
    file << (path.extension() == ".json" ? winners.as_json() : winners.as_header());
    file.commit();
  }
  return experiment.tune.write;
}

}  // namespace assay::host
