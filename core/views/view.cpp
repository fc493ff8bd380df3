#include "views/view.hpp"

#include "compare/row_keys.hpp"

#include <cctype>
#include <cmath>

namespace assay::host {
namespace {

std::size_t width_of(const std::string& text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return std::count_if(text.begin(), text.end(), starts_character);
}

// Forges make links of addresses, mentions and issue numbers, even of escaped ones, except in code.
bool would_be_linked(std::string_view word) {
  const auto is_number_sign = [](char first, unsigned char second) {
    return first == '#' && std::isdigit(second) != 0;
  };
  return contains(word, '@') || word.find("://") != std::string_view::npos ||
         lower_case(std::string(word)).find("www.") != std::string::npos ||
         std::ranges::adjacent_find(word, is_number_sign) != word.end();
}

// Shown as it is written: no markup, link, mention or formula, and no break in a table's row.
std::string markdown_escaped(std::string_view raw) {
  const std::string text = trim(printable(raw));
  const auto is_word_at = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  const std::size_t after_number = text.find_first_not_of("0123456789");
  std::string escaped;
  for (std::size_t at = 0, word_end = 0; at < text.size(); ++at) {
    if (at >= word_end) {
      word_end = std::min(text.find_first_of(" `|\\", at), text.size());  // Unsafe in code.
      if (const std::string word = text.substr(at, word_end - at); would_be_linked(word)) {
        escaped += '`' + word + '`';
        at = word_end - 1;
        continue;
      }
    }
    const char letter = text[at];
    const bool is_markup = contains(std::string_view("\\`*[]<>|&~$#@"), letter);
    const bool is_emphasis = letter == '_' && !(is_word_at(at - 1) && is_word_at(at + 1));
    const bool starts_list =
        at == after_number && contains(std::string_view("-+.)"), letter) && !is_word_at(at + 1);
    if (is_markup || is_emphasis || starts_list) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string markdown_list(const Names& lines) {
  std::string text;
  for (const std::string& line : lines)
    text += (line.starts_with(' ') ? "  - " : "- ") + markdown_escaped(line) + '\n';
  return text;
}

std::string markdown_table(const Grid& grid) {
  std::string text;
  for (const Names& row : grid.rows()) {
    for (const std::string& cell : row) text += "| " + markdown_escaped(cell) + ' ';
    text += "|\n";
    if (&row != grid.rows().data()) continue;
    for (const char alignment : grid.alignment()) text += alignment == 'r' ? "|--:" : "|:--";
    text += "|\n";
  }
  return text;
}

std::string plain_lines(const Names& lines) {
  std::string text;
  for (const std::string& line : lines) text += printable(line) + '\n';
  return text;
}

std::string paragraphs(Names parts) {
  std::erase(parts, "");
  return join(parts, "\n");
}

}  // namespace

void Grid::add(const std::string& title, char alignment,
               const std::function<std::string(std::size_t)>& cell) {
  bool used = false;
  for (std::size_t row = 1; row < rows_.size(); ++row)
    used |= !rows_[row].emplace_back(cell(row - 1)).empty();
  rows_[0].push_back(title);
  if (used)
    alignment_ += alignment;
  else
    for (Names& row : rows_) row.pop_back();
}

std::string align_columns(const std::vector<Names>& rows, std::string_view alignment,
                          std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Names& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], width_of(row[column]));
  }
  std::string text;
  for (const Names& row : rows) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string cell = printable(row[column]);
      const std::string padding(widths[column] - width_of(cell), ' ');
      const bool right = column < alignment.size() && alignment[column] == 'r';
      line += right ? padding + cell : cell + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string as_text(const View& view) {
  const Grid& grid = view.grid;
  return paragraphs({plain_lines(view.heading),
                     grid.alignment().empty() ? "" : align_columns(grid.rows(), grid.alignment()),
                     plain_lines(view.remarks), plain_lines({view.totals}),
                     plain_lines(view.conclusions)});
}

std::string as_markdown(const View& view) {
  return paragraphs({markdown_list(view.heading),
                     view.grid.alignment().empty() ? "" : markdown_table(view.grid),
                     markdown_list(view.remarks), markdown_escaped(view.totals) + '\n',
                     markdown_list(view.conclusions)});
}

std::string cell_text(const Value& value) {
  const double* real = std::get_if<double>(&value);
  if (real == nullptr) return to_text(value);
  return std::isnan(*real) ? "" : fmt::format("{:.8g}", *real);
}

std::string cell_text(const Results& results, const Column& column, std::size_t row) {
  const auto* integers = std::get_if<Integers>(&column.values);
  if (integers == nullptr || column.role != "parameter") return cell_text(column.at(row));
  if (is_unset_integer(results.cases, column, row)) return {};
  const std::int64_t value = (*integers)[row];
  const bool is_boolean =
      (value == 0 || value == 1) && is_listed(column.name, results.attributes.text("booleans"));
  return is_boolean ? to_text(value == 1) : std::to_string(value);
}

char alignment_of(const Column& column) {
  return std::holds_alternative<Texts>(column.values) ? 'l' : 'r';
}

std::string count_each(const Texts& cells, std::span<const char* const> names) {
  Names counts;
  for (const std::string_view name : names) {
    const auto count = std::count(cells.begin(), cells.end(), name);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name));
  }
  return counts.empty() ? "no cases" : join(counts);
}

}  // namespace assay::host
