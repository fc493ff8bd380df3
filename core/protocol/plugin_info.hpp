// What a plugin says about itself, copied out of its library.
#pragma once

#include "common/reserved.hpp"
#include "protocol/named_values.hpp"

#include <assay/abi.h>

namespace assay::host {

enum class Type : std::uint8_t { integer, real, boolean, text, list };
std::string_view type_name(Type type);

struct ParameterInfo {
  std::string name;
  std::string help;
  Type type = Type::integer;
  Value default_value;
  Value minimum;
  Value maximum;
  Names choices;
  std::string alternative;
  std::uint32_t flags = 0;  // As in the ABI.
  Names needs;
  std::string ending;       // That a stem may have.
  std::size_t library = 0;  // Which of the plugin's libraries declares it.

  bool is(std::uint32_t any_flag) const { return (flags & any_flag) != 0; }
};

struct MetricInfo {
  std::string name;
  std::string help;
  std::string units;
  bool keeps_largest = false;
};

struct OutputInfo {
  std::string name;
  std::string help;
};

// A source that is compiled for each case.
struct KernelInfo {
  Names files;      // It, and then the user's others that it includes. None if there is no kernel.
  Names constants;  // The parameters that it gets as macros.
};

struct VariantInfo {
  std::string name;
  std::string help;
  Names ignored;
  bool preferred = false;
  bool gated = false;
  std::size_t library = 0;  // Which of the plugin's libraries has it.
  bool is_baseline = false;
  KernelInfo kernel = {};

  bool has_kernel() const { return !kernel.files.empty(); }
  std::string device() const { return name.substr(0, name.find('.')); }
  bool on_gpu() const { return is_cuda_variant(name); }
};

// A shared library or a Python script.
struct LibraryInfo {
  std::string path;
  std::string compiler;
  std::string compiler_flags;
  Names sources = {};  // If it was given as source: that file, and the user's others that it uses.

  Names files() const { return sources.empty() ? Names{path} : sources; }  // As the user knows it.
};

inline bool is_script(const fs::path& file) {
  return file.extension() == ".py";
}
inline bool needs_python(const Names& paths) {
  return std::ranges::any_of(paths, is_script);
}
// Whether a plugin is named by the path of its file.
inline bool is_plugin_file(const fs::path& file) {
  return contains(Names{".cu", ".cpp", ".cc", ".cxx", ".py", ".so"}, file.extension().string());
}

// What a plugin tells the studio.
struct StudioInfo {
  struct Carried {
    std::string output;
    std::string input;
  };
  bool has_show = false;
  std::vector<Carried> carried;
  std::string showcase;
};

struct PluginInfo {
  std::string name;
  std::string help;
  bool is_extension = false;  // It has no workload, and adds to the plugin of its name.
  bool has_resolve = false;
  std::vector<LibraryInfo> libraries;  // Its own, then those that add to it.
  std::vector<ParameterInfo> parameters;
  std::vector<MetricInfo> metrics;
  std::vector<OutputInfo> outputs;
  std::vector<VariantInfo> variants;
  Names checks;
  Names loaded;          // The paths of all shared libraries in the worker that described it.
  NamedValues measured;  // What a worker measures of each case, with no values yet.
  StudioInfo studio;

  Names paths() const;
  Names kernel_files() const;  // Of all variants.
  // The variant marked as preferred on "cpu" or "cuda", else the first one there, else null.
  // Never one that another library added.
  const VariantInfo* preferred(std::string_view device) const;
};

// "1 to 64", "at least 1", "one of a, b", or nothing.
std::string allowed_values(const ParameterInfo& parameter);
bool has_type(const Value& value, Type type);
// The value must have the parameter's type.
bool is_allowed(const ParameterInfo& parameter, const Value& value);

struct NamedFile {
  const ParameterInfo* parameter;
  fs::path path;
};

// The files that these values of the plugin's parameters name, without folders.
std::vector<NamedFile> named_inputs(const PluginInfo& plugin, const std::vector<Value>& values);
std::vector<NamedFile> named_outputs(const PluginInfo& plugin, const std::vector<Value>& values);

}  // namespace assay::host
