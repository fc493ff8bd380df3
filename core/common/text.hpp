// Small helpers for lists, names and messages.
#pragma once

#include <assay/support/text.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace assay::host {

namespace fs = std::filesystem;

using Names = std::vector<std::string>;

template <class Range, class Item>
bool contains(const Range& range, const Item& item) {
  return std::find(range.begin(), range.end(), item) != range.end();
}

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

inline void append_new(Names& names, const Names& more) {
  for (const std::string& name : more)
    if (!contains(names, name)) names.push_back(name);
}

template <class Named>
Names names_of(const std::vector<Named>& items) {
  Names names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

// The item with this name, or null.
template <class Items>
auto* find_named(Items& items, std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

std::string join(const Names& items, std::string_view separator = ", ");
Names split(std::string_view text, char separator);
bool is_identifier(std::string_view name);

// "unknown parameter 'kyes'; did you mean 'keys'?", or the known names if none is near.
std::string unknown_name(std::string_view kind, std::string_view name, const Names& known);

// Drops bytes that are not UTF-8, which readers of the result file would refuse, and NULs.
std::string valid_utf8(std::string_view text);

// One line that cannot steer a terminal: control characters become spaces.
std::string printable(std::string_view text);
std::string printable_lines(std::string_view text);

// As a POSIX shell would need it.
std::string shell_quoted(const std::string& word);
std::string shell_command(Names words);

}  // namespace assay::host
