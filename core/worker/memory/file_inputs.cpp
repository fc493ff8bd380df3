#include "worker/memory/file_inputs.hpp"

#include <assay/failure.hpp>

#include <fmt/ranges.h>

#include <fstream>
#include <numeric>

namespace assay::host {
namespace {

using Sides = std::vector<std::int64_t>;

// The reader of the header has made sure that the file is this long.
Block read_elements(const FileInput& file) {
  Block block(nullptr,
              std::accumulate(file.shape.begin(), file.shape.end(), element_size(file.element),
                              std::multiplies<>()),
              0);
  std::ifstream in(file.path, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(file.offset));
  if (!in.read(reinterpret_cast<char*>(block.data()), std::ssize(block.bytes())))
    throw Error("cannot read ", file.path, " to the end of its array");
  const std::size_t width = element_size(Numbers(file.element, {}).type);
  for (std::size_t at = 0; file.is_big_endian && at < block.bytes().size(); at += width)
    std::ranges::reverse(block.bytes().subspan(at, width));
  return block;
}

Block in_row_order(const Block& columns, const Sides& shape, std::size_t width) {
  Block rows(nullptr, columns.bytes().size(), 0);
  for (std::size_t index = 0; index < rows.bytes().size() / width; ++index) {
    std::size_t rest = index;
    std::size_t place = 0;
    for (const std::int64_t side : shape) {
      place = place * side + rest % side;
      rest /= side;
    }
    std::memcpy(rows.data() + place * width, columns.data() + index * width, width);
  }
  return rows;
}

Block converted(const Block& held, const FileInput& file, std::uint32_t element) {
  const bool is_untyped = element_name(file.element).empty();
  if (is_untyped && is_exotic(element) && element_size(element) == file.element) return held;
  const std::string clash =
      fmt::format("input '{}' is {}, and {} holds {}", file.name, element_name(element), file.path,
                  is_untyped ? "raw bytes" : element_name(file.element));
  if (is_untyped || is_complex(element) != is_complex(file.element)) throw Error(clash);
  const Numbers numbers(file.element, held.bytes());
  const std::uint32_t type = Numbers(element, {}).type;
  Block block(nullptr, numbers.size() * element_size(type), 0);
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    if (write_exactly(numbers[index], type, block.data() + index * element_size(type))) continue;
    throw Error(clash, fmt::format(", with {}, which would change; save it as {}",
                                   static_cast<double>(numbers[index]), element_name(element)));
  }
  return block;
}

Sides without_ones(Sides sides) {
  std::erase(sides, 1);
  return sides;
}

}  // namespace

Bytes FileInputs::read(const FileInput& file, std::uint32_t element) {
  const std::pair key(file.name, element);
  if (read_.contains(key)) return read_.at(key).bytes();
  Block block = read_elements(file);
  if (file.is_column_major) block = in_row_order(block, file.shape, element_size(file.element));
  if (file.element != element) block = converted(block, file, element);
  if (element == ASSAY_BOOL && find_invalid(block.bytes(), element))
    throw Error(file.path, " holds a bool that is neither true nor false");
  return (read_[key] = block).bytes();
}

assay_array FileInputs::view(const std::string& name, std::uint32_t element) {
  const FileInput* file = find_named(files_, name);
  if (file == nullptr) return {element, 0, 0, 1, {}, nullptr};
  assay_array array{element != 0 ? element : file->element,         ASSAY_INPUT, 0,
                    static_cast<std::uint32_t>(file->shape.size()), {},          nullptr};
  std::ranges::copy(file->shape, array.shape);
  if (element != 0) array.data = read(*file, element).data();
  return array;
}

void FileInputs::fill(Arrays& arrays) {
  for (const FileInput& file : files_) {
    Names known;
    for (const Array* input : arrays.due(ASSAY_INPUT)) known.push_back(input->name);
    if (!contains(known, file.name)) throw Error(unknown_name("input", file.name, known));
    const Array& input = arrays.find(file.name, ASSAY_INPUT);
    if (input.has(ASSAY_DERIVED)) {
      throw Error(
          "input '", file.name,
          "' follows from the workload's parameters and other inputs, so no file can replace it");
    }
    const Sides shape(input.asked.shape, input.asked.shape + input.asked.rank);
    Sides offered = file.shape;
    if (file.may_differ_in_rows && !shape.empty() && !offered.empty()) offered[0] = shape[0];
    if (without_ones(shape) != without_ones(offered)) {
      throw Error(
          fmt::format("input '{}' has the shape {} in this case, and {} holds {}; set the "
                      "parameters to match",
                      file.name, shape, file.path, file.shape));
    }
    const Bytes bytes = read(file, input.asked.element);
    copy_bytes(bytes.first(std::min(bytes.size(), input.own.bytes().size())), input.own.data());
  }
}

}  // namespace assay::host
