#include "files/conventions.hpp"

#include <assay/support/text.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

namespace xgrid {
namespace {

// Keys keep their colon, and what is in brackets is a comment.
std::vector<std::string> words_of(const std::string& attribute) {
  std::string plain;
  int depth = 0;
  for (const char letter : attribute) {
    if (letter == '(') ++depth;
    if (depth == 0) plain += letter == ',' ? ' ' : letter;
    if (letter == ':' || letter == '(') plain += ' ';
    if (letter == ')' && depth > 0) --depth;
  }
  std::istringstream words(plain);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

char axis_of(const NetcdfFile& file, const Dimension& dimension) {
  if (const auto coordinate = file.find(dimension.name)) {
    for (const char* attribute : {"cartesian_axis", "axis"}) {
      const std::string axis = file.text(*coordinate, attribute);
      if (axis.size() != 1) continue;
      const auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(axis[0])));
      if (std::string_view("XYZT").find(letter) != std::string_view::npos) return letter;
    }
    if (file.text(*coordinate, "units").find(" since ") != std::string::npos) return 'T';
    if (!file.text(*coordinate, "positive").empty()) return 'Z';
  }
  return 'N';
}

bool is_horizontal_axis(const NetcdfFile& file, const Dimension& dimension) {
  const char axis = axis_of(file, dimension);
  return axis == 'X' || axis == 'Y';
}

bool is_from_fms(const NetcdfFile& file, const Variable& variable) {
  const auto has = [&](const Variable& owner, const char* attribute) {
    return file.describe(owner, attribute).first != NC_NAT;
  };
  const auto is_fms_axis = [&](const Dimension& dimension) {
    const auto coordinate = file.find(dimension.name);
    return coordinate && has(*coordinate, "cartesian_axis");
  };
  const bool is_real = variable.type == NC_FLOAT || variable.type == NC_DOUBLE;
  return has({}, "grid_tile") || has(variable, "time_avg_info") ||
         (is_real && has(variable, "interp_method")) ||
         std::ranges::any_of(variable.dimensions, is_fms_axis);
}

std::vector<std::string> names_in(const std::string& attribute) {
  std::vector<std::string> words = words_of(attribute);
  std::erase_if(words, [](const std::string& word) { return word.ends_with(':'); });
  return words;
}

std::string word_after(const std::string& attribute, const std::string& key) {
  const std::vector<std::string> words = words_of(attribute);
  const auto found = std::find_if(std::ranges::find(words, key + ":"), words.end(),
                                  [](const std::string& word) { return !word.ends_with(':'); });
  return found != words.end() ? *found : "";
}

Recipe combination_of(const NetcdfFile& file, const Variable& field,
                      std::span<const Dimension> horizontal) {
  static const std::map<std::string, Recipe> known{{"", 0},
                                                   {"mean", 0},
                                                   {"point", 0},
                                                   {"average", 0},
                                                   {"mean_absolute_value", 0},
                                                   {"sum", sums},
                                                   {"sum_of_squares", sums},
                                                   {"maximum", largest},
                                                   {"max", largest},
                                                   {"maximum_absolute_value", largest},
                                                   {"minimum", smallest},
                                                   {"min", smallest},
                                                   {"minimum_absolute_value", smallest}};
  const std::string given = file.text(field, "cell_methods");
  const auto refuse = [&](const std::string& cause) {
    file.fail(field.name, " has the cell_methods '", given, "', ", cause,
              ". To average it all the same, remove that attribute");
  };
  const auto along = [&](std::initializer_list<std::string> names) -> Recipe {
    for (const std::string& name : names) {
      const std::string method = word_after(assay::lower_case(given), assay::lower_case(name));
      if (!known.contains(method))
        refuse("and the " + method + " of a cell does not follow from those of its parts");
      if (!method.empty()) return known.at(method);
    }
    return 0;
  };
  const Recipe along_x = along({"area", horizontal.back().name, "lon", "longitude"});
  const Recipe along_y = along({"area", horizontal.front().name, "lat", "latitude"});
  if (along_x != along_y) refuse("which differ between its two horizontal axes");
  return along_x;
}

bool is_external(const NetcdfFile& file, const Variable& field, const std::string& measure) {
  // Before CMIP6, each field listed such files itself.
  return std::ranges::count(names_in(file.text({}, "external_variables")), measure) > 0 ||
         !word_after(file.text(field, "associated_files"), measure).empty() ||
         measure.starts_with("areacell");
}

}  // namespace xgrid
