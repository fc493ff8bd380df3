// What a plugin says about itself, copied out of its library.
#pragma once

#include "common/reserved.hpp"
#include "protocol/named_values.hpp"

namespace assay::host {

enum class Type : std::uint8_t { integer, real, boolean, text, list };
std::string_view type_name(Type type);

// Here and elsewhere, fields() lists the members that travel to or from a worker.
struct ParameterInfo {
  std::string name;
  std::string help;
  Type type = Type::integer;
  Value default_value;
  Value minimum;
  Value maximum;
  Names choices;
  std::string alternative;
  bool input_path = false;
  bool output_path = false;
  bool positional = false;
  bool folder = false;
  bool output_name = false;
  bool threads = false;
  bool stem = false;
  bool shared = false;
  bool input_name = false;
  bool per_variant = false;
  Names needs;
  std::string ending;       // That a stem may have.
  std::size_t library = 0;  // Which of the plugin's libraries declares it.

  auto fields() {
    return std::tie(name, help, type, default_value, minimum, maximum, choices, alternative,
                    input_path, output_path, positional, folder, output_name, threads, stem, shared,
                    input_name, per_variant, needs, ending, library);
  }
};

struct MetricInfo {
  std::string name;
  std::string help;
  std::string units;
  bool keeps_largest = false;

  auto fields() { return std::tie(name, help, units, keeps_largest); }
};

struct OutputInfo {
  std::string name;
  std::string help;

  auto fields() { return std::tie(name, help); }
};

struct VariantInfo {
  std::string name;
  std::string help;
  Names ignored;
  bool preferred = false;
  bool gated = false;
  std::size_t library = 0;  // Which of the plugin's libraries has it.

  std::string device() const { return name.substr(0, name.find('.')); }
  bool on_gpu() const { return is_cuda_variant(name); }
  auto fields() { return std::tie(name, help, ignored, preferred, gated, library); }
};

struct LibraryInfo {
  std::string path;
  std::string compiler;
  std::string compiler_flags;

  auto fields() { return std::tie(path, compiler, compiler_flags); }
};

struct PluginInfo {
  std::string name;
  std::string help;
  bool is_extension = false;           // It has no workload, and adds to the plugin of its name.
  std::vector<LibraryInfo> libraries;  // Its own, then those that add to it.
  std::vector<ParameterInfo> parameters;
  std::vector<MetricInfo> metrics;
  std::vector<OutputInfo> outputs;
  std::vector<VariantInfo> variants;
  Names checks;
  NamedValues measured;  // What a worker measures of each case, with no values yet.

  Names paths() const;
  // The variant marked as preferred on "cpu" or "cuda", else the first one there, else null.
  // Never one that another library added.
  const VariantInfo* preferred(std::string_view device) const;
  auto fields() {
    return std::tie(name, help, is_extension, libraries, parameters, metrics, outputs, variants,
                    checks, measured);
  }
};

// "1 to 64", "at least 1", "one of a, b", or nothing.
std::string allowed_values(const ParameterInfo& parameter);
bool has_type(const Value& value, Type type);
// The value must have the parameter's type.
bool is_allowed(const ParameterInfo& parameter, const Value& value);

}  // namespace assay::host
