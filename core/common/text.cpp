#include "common/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/locale/encoding_utf.hpp>

#include <cctype>
#include <numeric>

namespace assay::host {
namespace {

bool is_word_character(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_';
}

// With the 8-bit controls, Unicode's line breaks, and what changes the direction of a line.
bool is_control(char32_t letter) {
  return letter < ' ' || (letter >= 0x7F && letter <= 0x9F) ||
         (letter >= 0x2028 && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column <= to.size(); ++column) {
      const auto other = static_cast<unsigned char>(to[column - 1]);
      const std::size_t replaced = diagonal + (std::tolower(letter) == std::tolower(other) ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string join(const Names& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

Names split(std::string_view text, char separator) {
  Names items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    items.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return items;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::all_of(name.begin(), name.end(), is_word_character);
}

std::string unknown_name(std::string_view kind, std::string_view name, const Names& known) {
  constexpr std::size_t longest = 200;  // The search takes time in proportion.
  if (name.size() > longest) return fmt::format("unknown {} '{}...'", kind, excerpt(name));
  const std::string complaint = fmt::format("unknown {} '{}'", kind, name);
  if (known.empty()) return complaint + "; there are none";
  const auto nearest = std::min_element(known.begin(), known.end(), [&](auto& left, auto& right) {
    return edit_distance(name, left) < edit_distance(name, right);
  });
  if (edit_distance(name, *nearest) <= std::max<std::size_t>(2, name.size() / 3))
    return fmt::format("{}; did you mean '{}'?", complaint, *nearest);
  return fmt::format("{}; choose from {}", complaint, join(known));
}

std::string valid_utf8(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte > 0 && byte < 0x80; };
  if (std::ranges::all_of(text, is_ascii)) return std::string(text);
  std::string valid = boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
  std::erase(valid, '\0');
  return valid;
}

std::string printable(std::string_view text) {
  const auto is_shown = [](unsigned char byte) { return byte >= ' ' && byte < 0x7F; };
  if (std::ranges::all_of(text, is_shown)) return std::string(text);
  std::u32string line = boost::locale::conv::utf_to_utf<char32_t>(valid_utf8(text));
  std::ranges::replace_if(line, is_control, U' ');
  return boost::locale::conv::utf_to_utf<char>(line);
}

std::string printable_lines(std::string_view text) {
  Names lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n");
}

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](char letter) {
    return is_word_character(letter) || contains(std::string_view("-+=.,/:%@"), letter);
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string shell_command(Names words) {
  for (std::string& word : words) word = shell_quoted(word);
  return join(words, " ");
}

}  // namespace assay::host
