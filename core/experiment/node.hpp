// A YAML value and where it was written. Scalars stay text until a parameter's type reads them.
#pragma once

#include "common/errors.hpp"
#include "common/system.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace assay::host {

// A file, or an argument on the command line.
struct Source {
  std::string name;
  fs::path folder;  // What its relative paths start from.
  bool is_file = false;
  fs::path root = {};                    // If given, its paths must stay within this folder.
  mutable std::size_t range_values = 0;  // How many its ranges have made so far.
};

struct Location {
  std::shared_ptr<const Source> source;
  int line = 1;
  int column = 1;

  std::string text() const {
    return source->is_file ? fmt::format("{}:{}:{}", source->name, line, column) : source->name;
  }

  template <class... Arguments>
  [[noreturn]] void reject(fmt::format_string<Arguments...> format,
                           Arguments&&... arguments) const {
    std::string cause = fmt::format(format, std::forward<Arguments>(arguments)...);
    constexpr std::size_t kept = 1000;  // Of each end, if it quotes a vast value.
    if (cause.size() > 2 * kept) cause.replace(kept, cause.size() - 2 * kept, "...");
    fail<UsageError>("{}: {}", text(), cause);
  }

  // Of a file that is named here.
  fs::path path(const std::string& name) const try {
    require_within(source->root, source->folder / name);
    return source->folder / name;
  } catch (const UsageError& outside) {
    reject("{}", outside.what());
  }
};

struct Node {
  enum class Kind : std::uint8_t { null, scalar, sequence, map };

  Kind kind = Kind::null;
  Location at;
  std::string text;
  std::vector<Node> children;
  std::string name;  // Its key, if its parent is a map,
  Location name_at;  // and where that key is.

  // The value of a flag such as `--seed 3`, for which `label` would be "--seed".
  static Node argument(const std::string& label, const std::string& text);

  // Each of these rejects a node of another kind. A null counts as an empty list or map.
  const std::string& scalar() const;
  std::span<const Node> items() const;  // Anything but a list is a list of one.
  std::span<const Node> entries() const;

  const Node* find(std::string_view key) const;
  void allow_only(const Names& keys) const;
};

}  // namespace assay::host
