#include "frame.hpp"

#include "describe.hpp"

#include <bit>

namespace assay::host {
namespace {

constexpr std::size_t word_size = 4;  // The page's typed arrays must start at a multiple.

void pad(std::string& bytes) {
  bytes.append((word_size - bytes.size() % word_size) % word_size, ' ');
}

// Returns where it starts, and its length in elements.
template <class Number>
Json put(const std::vector<Number>& numbers, std::string& arrays) {
  const std::size_t start = arrays.size();
  arrays.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
  pad(arrays);
  return {start, numbers.size()};
}

// Each word, and how often it repeats. Empty if that would be no shorter.
template <class Number>
std::vector<std::uint32_t> runs_of(const std::vector<Number>& pixels) {
  std::vector<std::uint32_t> runs;
  for (std::size_t start = 0, end = 0; start < pixels.size(); start = end) {
    const auto word = std::bit_cast<std::uint32_t>(pixels[start]);
    while (end < pixels.size() && std::bit_cast<std::uint32_t>(pixels[end]) == word) ++end;
    runs.insert(runs.end(), {word, static_cast<std::uint32_t>(end - start)});
    if (runs.size() >= pixels.size()) return {};
  }
  return runs;
}

template <class Number>
void put_image(const std::vector<Number>& pixels, Json& described, std::string& arrays) {
  const std::vector<std::uint32_t> runs = runs_of(pixels);
  described[runs.empty() ? "values" : "runs"] =
      runs.empty() ? put(pixels, arrays) : put(runs, arrays);
}

Json put_layer(const Layer& layer, std::string& arrays) {
  constexpr std::array kinds{"", "labels", "field", "points"};
  const Layer::Style& style = layer.style;
  Json described{{"kind", kinds.at(layer.kind)}, {"title", layer.title},   {"rows", layer.rows},
                 {"columns", layer.columns},     {"stride", layer.stride}, {"low", style.low},
                 {"high", style.high},           {"edges", style.edges},   {"file", style.file}};
  if (!style.file.empty())
    described["fileSettings"] = read_settings(style.file_settings, "the points' file_settings");
  if (layer.kind == ASSAY_LABELS) put_image(layer.labels, described, arrays);
  if (layer.kind == ASSAY_FIELD) put_image(layer.values, described, arrays);
  if (layer.kind == ASSAY_POINTS) described["values"] = put(layer.values, arrays);
  if (!layer.headings.empty()) described["headings"] = put(layer.headings, arrays);
  return described;
}

}  // namespace

std::string encode_frame(const Frame& frame) {
  std::string arrays;
  Json layers = Json::array();
  for (const Layer& layer : frame.layers) layers.push_back(put_layer(layer, arrays));
  std::string header = text_of({{"status", status_name(frame.status)},
                                {"message", frame.message},
                                {"inEffect", frame.in_effect},
                                {"step", frame.step},
                                {"layers", layers}});
  pad(header);
  const auto length = static_cast<std::uint32_t>(header.size());
  header.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  return header + arrays;
}

}  // namespace assay::host
