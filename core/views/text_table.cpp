#include "views/text_table.hpp"

namespace assay::host {
namespace {

std::size_t width_of(const std::string& text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return std::count_if(text.begin(), text.end(), starts_character);
}

}  // namespace

std::string align_columns(const std::vector<Names>& rows, std::string_view alignment,
                          std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Names& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column]));
    }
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

}  // namespace assay::host
