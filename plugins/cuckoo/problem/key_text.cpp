#include "problem/key_text.hpp"

#include <assay/support/text.hpp>

#include <charconv>
#include <optional>

namespace cuckoo {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
constexpr const char* not_whole = "is not a whole number";

bool made_of(std::string_view text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

ParsedKey from_digits(std::string_view digits, int base) {
  ParsedKey parsed;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(&*digits.begin(), end, parsed.key, base);
  if (error == std::errc::result_out_of_range) parsed.fault = "does not fit in 64 bits";
  return parsed;
}

// The digits of "1,234,567", with any one of the separators that cannot be a decimal point here.
std::optional<std::string> ungrouped(std::string_view text) {
  for (const std::string_view separator : {",", "'", "’", "_", " ", "\u00A0", "\u202F"}) {
    const std::string marked = assay::replace_all(text, separator, "|");
    std::string digits = assay::replace_all(text, separator, "");
    bool grouped = made_of(digits, decimal_digits) && marked.size() % 4 != 0 && marked[0] != '0';
    for (std::size_t index = 0; grouped && index < marked.size(); ++index) {
      grouped = (marked[index] == '|') == ((marked.size() - index) % 4 == 0);
    }
    if (grouped) return digits;
  }
  return {};
}

// "12.0" and "1.200000e+01", as pandas and NumPy write keys that have been through a double.
ParsedKey from_floating(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  const std::size_t point = std::min(text.find_first_of(".,"), mark);
  const std::string_view whole = text.substr(0, point);
  const std::string_view fraction = point < mark ? text.substr(point + 1, mark - point - 1) : "";
  const std::string digits = std::string(whole).append(fraction);
  std::string_view exponent = mark < text.size() ? text.substr(mark + 1) : "0";
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  if (whole.empty() || !made_of(digits, decimal_digits) || !made_of(exponent, decimal_digits) ||
      exponent.size() > 3) {
    return {0, not_whole};
  }
  if (mark == text.size() && fraction.size() == 3) {
    return {0, "may be a fraction, or have a separator of thousands; save it without"};
  }
  const std::size_t length = whole.size() + from_digits(exponent, 10).key;
  constexpr const char* rounded = "may have lost digits to rounding; save the keys as text";
  if (length > digits.size()) return {0, rounded};
  if (digits.find_first_not_of('0', length) != std::string::npos) return {0, not_whole};
  const ParsedKey parsed = from_digits(std::string_view(digits).substr(0, length), 10);
  return parsed.key >> 53 == 0 ? parsed : ParsedKey{0, rounded};
}

}  // namespace

ParsedKey parse_key(std::string_view text, bool hex) {
  if (text.empty()) return {0, "is missing"};
  if (text.starts_with('-') || text.starts_with("−")) return {0, "is negative; keys are unsigned"};
  if (text.starts_with('+') || text.starts_with('\'')) text.remove_prefix(1);  // Excel's "text"
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  if (prefixed || hex) {
    if (prefixed) text.remove_prefix(2);
    return made_of(text, hex_digits) ? from_digits(text, 16) : ParsedKey{0, "is not hexadecimal"};
  }
  if (made_of(text, decimal_digits)) return from_digits(text, 10);
  if (made_of(text, hex_digits)) {
    return {0, "is not a decimal number; if the keys are hexadecimal, set hex_keys"};
  }
  if (const auto digits = ungrouped(text)) return from_digits(*digits, 10);
  return from_floating(text);
}

bool meant_as_number(std::string_view text, bool hex) {
  for (const std::string_view gap : {"NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None"}) {
    if (text == gap) return true;
  }
  const std::size_t digit = text.find_first_of(decimal_digits);
  const bool digit_first = digit != std::string_view::npos &&
                           (text.starts_with("−") || digit == text.find_first_not_of("+-.'\"=$("));
  return digit_first || (made_of(text, hex_digits) && (hex || text.size() > 1));
}

}  // namespace cuckoo
