// A table for people, with the lines around it, as aligned text or as Markdown.
#pragma once

#include "common/text.hpp"
#include "store/table.hpp"

#include <span>

namespace assay::host {

// Lines of aligned columns. `alignment` has an 'l' or 'r' for each; the rest are aligned left.
std::string align_columns(const std::vector<Names>& rows, std::string_view alignment = "",
                          std::string_view indent = "");

// Builds the table a column at a time.
class Grid {
 public:
  explicit Grid(std::size_t rows = 0) : rows_(rows + 1) {}

  // `alignment` is 'l' or 'r'. A column with nothing in it is left out.
  void add(const std::string& title, char alignment,
           const std::function<std::string(std::size_t)>& cell);

  const std::vector<Names>& rows() const { return rows_; }  // The titles come first.
  const std::string& alignment() const { return alignment_; }

 private:
  std::vector<Names> rows_;
  std::string alignment_;
};

struct View {
  Names heading;
  Grid grid;
  Names remarks;  // One that starts with a space belongs to the one before.
  std::string totals;
  Names conclusions = {};  // Like the remarks, but they come last.
};

std::string as_text(const View& view);
std::string as_markdown(const View& view);

// A stored value to eight digits; NaN is empty.
std::string cell_text(const Value& value);
// Of /cases, where a parameter may be true, false or unset.
std::string cell_text(const Results& results, const Column& column, std::size_t row);
char alignment_of(const Column& column);

// "3 ok, 1 wrong", in the order of `names`.
std::string count_each(const Texts& cells, std::span<const char* const> names);

}  // namespace assay::host
