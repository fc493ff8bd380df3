// What the words in a table mean: names, missing values, units and totals.
#pragma once

#include <assay/support/csv.hpp>

#include <functional>
#include <regex>

namespace assay {

using FieldTest = std::function<bool(const std::string&)>;

// Whether all of a text fits, in any letter case. A long one never does: it could use up the stack.
inline FieldTest fits(const std::string& pattern) {
  return [regex = std::regex(pattern, std::regex::icase)](const std::string& text) {
    return text.size() < 100 && std::regex_match(text, regex);
  };
}

// The same for the words of a column's name, without its unit: "stopLat (deg)" is "stop lat".
inline FieldTest words_fit(const std::string& pattern) {
  return [test = fits(pattern)](const std::string& name) {
    static const std::regex between_words("([a-z])(?=[A-Z])|[^a-zA-Z0-9]+");
    const std::string words = excerpt(name.substr(0, name.find_first_of("([")));
    return test(trim(std::regex_replace(words, between_words, "$1 ")));
  };
}

// A number, or what programs write where one is missing.
inline bool is_number_or_gap(const std::string& field) {
  static const FieldTest is_gap = fits("#?n/?a|nan|null|none|#.+[!?]");
  return is_number(field) || is_gap(field);
}

// Only known units pass, so that a bad first row is not dropped. `cells` are those that are read.
inline bool are_units(const Fields& row, const Fields& cells) {
  static const FieldTest is_unit =
      fits(R"([(\[].*[)\]]|°[NE]?|dd|(dec(imal)?[ _.]*)?deg(rees?)?([ _]?(N|E|north|east))?|)"
           R"(([kcm]?m|met(er|re)s?|px|pixels?|ft|feet|units?)(/s| s-1)?|kg|m?s|%|id|count)");
  const auto is_filler = [](const std::string& field) {
    return field.find_first_not_of("-:") == std::string::npos || is_unit(field);
  };
  return std::ranges::all_of(row, is_filler) ||
         (std::ranges::all_of(cells, is_unit) && std::ranges::none_of(row, is_number));
}

// Refuses a row of totals, in any place. Its label could be a name and its value could be chance,
// so both must fit. Throws TextError.
class TotalsGuard {
 public:
  // Give it the same column's value for every row, and the fields that are not read.
  void add(const CsvRow& others, double value) {
    check(others, value, sum_, rows_);
    has_labels_ = has_labels_ && !std::ranges::all_of(others.fields, &std::string::empty);
    if (rows_++ == 0) first_ = others, first_value_ = value;
    sum_ += value;
  }
  void finish() const { check(first_, first_value_, sum_ - first_value_, rows_ - 1); }

 private:
  void check(const CsvRow& row, double value, double sum, double rows) const {
    static const FieldTest total = fits(R"(.*\b(sub)?(totals?|sum|summe|gesamt|count)\b.*)");
    static const FieldTest mean = fits("(mean|average):?");
    const auto is_near = [&](double to) { return std::abs(value - to) <= 1e-3 * std::abs(to); };
    const auto says = [&](auto& label) { return std::ranges::any_of(row.fields, label); };
    const bool lacks_label =
        has_labels_ && rows > 2 && std::ranges::all_of(row.fields, &std::string::empty);
    if (rows > 1 && ((is_near(sum) && (lacks_label || says(total))) ||
                     (value == rows && says(total)) || (is_near(sum / rows) && says(mean))))
      throw TextError(row.line, "this row holds the totals of the others; remove it");
  }

  CsvRow first_;
  double first_value_ = 0;
  double sum_ = 0;
  double rows_ = 0;
  bool has_labels_ = true;  // Every row so far.
};

}  // namespace assay
