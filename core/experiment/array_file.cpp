#include "experiment/array_file.hpp"

#include "common/elements.hpp"
#include "common/errors.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <fstream>
#include <map>

namespace assay::host {
namespace {

using Json = nlohmann::json;

constexpr std::string_view npy_magic = "\x93NUMPY";

// Its length comes first, in so many bytes.
std::string read_header(std::istream& in, std::streamsize length_bytes, std::uint64_t file_bytes) {
  constexpr std::uint64_t most = 100'000'000;  // As safetensors has it.
  std::uint64_t length = 0;
  in.read(reinterpret_cast<char*>(&length), length_bytes);
  if (!in || length > std::min(most, file_bytes)) return {};
  std::string header(length, ' ');
  return in.read(header.data(), std::ssize(header)) ? header : "";
}

Json parse_header(const std::string& text) {
  constexpr int deepest = 4;
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) fail("its header is nested too deeply");
    return true;
  });
}

std::vector<std::int64_t> read_shape(const Json& sides) {
  const auto is_side = [](const Json& side) {
    return side.is_number_unsigned() && side <= INT64_MAX;
  };
  if (!sides.is_array() || !std::all_of(sides.begin(), sides.end(), is_side))
    fail("its header has no valid shape");
  if (sides.size() > ASSAY_MAX_RANK) fail("it has over {} dimensions", ASSAY_MAX_RANK);
  return sides;
}

// The header is a Python dict, which these few changes turn into JSON.
void read_npy(std::istream& in, std::uint64_t file_bytes, FileInput& found) {
  in.seekg(npy_magic.size());
  const int version = in.get();
  in.get();
  if (version < 1 || version > 3) fail("it is a .npy file of an unknown version");
  std::string text = read_header(in, version == 1 ? 2 : 4, file_bytes);
  for (const auto& [python, json] :
       std::initializer_list<std::pair<const char*, const char*>>{{" ", ""},
                                                                  {"'", "\""},
                                                                  {"(", "["},
                                                                  {")", "]"},
                                                                  {",]", "]"},
                                                                  {",}", "}"},
                                                                  {"True", "true"},
                                                                  {"False", "false"}})
    text = replace_all(text, python, json);
  const Json header = parse_header(text);
  if (!header.at("descr").is_string()) fail("it holds records, not numbers; save one field");
  const std::string type = header.at("descr");
  // ml_dtypes saves bfloat16 and float8 as V2, V1 or f1, none of which says what they are.
  static const std::map<std::string, std::uint32_t> elements{{"i1", ASSAY_INT8},
                                                             {"i2", ASSAY_INT16},
                                                             {"i4", ASSAY_INT32},
                                                             {"i8", ASSAY_INT64},
                                                             {"u1", ASSAY_UINT8},
                                                             {"u2", ASSAY_UINT16},
                                                             {"u4", ASSAY_UINT32},
                                                             {"u8", ASSAY_UINT64},
                                                             {"f2", ASSAY_FLOAT16},
                                                             {"f4", ASSAY_FLOAT32},
                                                             {"f8", ASSAY_FLOAT64},
                                                             {"c8", ASSAY_COMPLEX64},
                                                             {"c16", ASSAY_COMPLEX128},
                                                             {"b1", ASSAY_BOOL},
                                                             {"f1", 1},
                                                             {"V1", 1},
                                                             {"V2", 2}};
  const auto element = elements.find(type.empty() ? "" : type.substr(1));
  if (element == elements.end())
    fail("it holds '{}', which is no type of number that an input can have", excerpt(type));
  found.element = element->second;
  found.is_big_endian = type[0] == '>';
  found.is_column_major = header.at("fortran_order");
  found.shape = read_shape(header.at("shape"));
  found.offset = in.tellg();
}

// Returns how many bytes the header gives the tensor.
std::uint64_t read_safetensors(std::istream& in, std::uint64_t file_bytes, FileInput& found) {
  const std::string text = read_header(in, 8, file_bytes);
  if (!text.starts_with('{')) fail("it is neither a .npy nor a whole .safetensors file");
  Json header = parse_header(text);
  header.erase("__metadata__");
  Names tensors;
  for (const auto& entry : header.items()) tensors.push_back(entry.key());
  if (found.tensor.empty()) found.tensor = tensors.size() == 1 ? tensors[0] : found.name;
  if (!contains(tensors, found.tensor))
    fail("{} (name one as FILE:TENSOR)", unknown_name("tensor", found.tensor, tensors));
  const Json& tensor = header.at(found.tensor);
  static const std::map<std::string, std::uint32_t> elements{{"I8", ASSAY_INT8},
                                                             {"I16", ASSAY_INT16},
                                                             {"I32", ASSAY_INT32},
                                                             {"I64", ASSAY_INT64},
                                                             {"U8", ASSAY_UINT8},
                                                             {"U16", ASSAY_UINT16},
                                                             {"U32", ASSAY_UINT32},
                                                             {"U64", ASSAY_UINT64},
                                                             {"F16", ASSAY_FLOAT16},
                                                             {"F32", ASSAY_FLOAT32},
                                                             {"F64", ASSAY_FLOAT64},
                                                             {"BF16", ASSAY_BFLOAT16},
                                                             {"F8_E4M3", ASSAY_FLOAT8_E4M3},
                                                             {"F8_E5M2", ASSAY_FLOAT8_E5M2},
                                                             {"C64", ASSAY_COMPLEX64},
                                                             {"BOOL", ASSAY_BOOL}};
  const std::string type = tensor.at("dtype");
  if (!elements.contains(type))
    fail("it holds '{}', which is no type of number that an input can have", excerpt(type));
  found.element = elements.at(type);
  found.shape = read_shape(tensor.at("shape"));
  const std::vector<std::int64_t> ends = read_shape(tensor.at("data_offsets"));
  if (ends.size() != 2) fail("its header does not say where '{}' is", found.tensor);
  found.offset = static_cast<std::uint64_t>(in.tellg()) + ends[0];
  return ends[1] - ends[0];
}

}  // namespace

FileInput find_array(const std::string& input, const fs::path& path,
                     const std::string& tensor) try {
  std::error_code error;
  const std::uint64_t file_bytes = fs::file_size(path, error);
  if (error) fail("{}", error.message());
  std::ifstream in(path, std::ios::binary);
  if (!in) fail("{}", std::strerror(errno));
  std::string start(npy_magic.size(), ' ');
  in.read(start.data(), std::ssize(start));
  in.clear();
  in.seekg(0);
  if (start.starts_with("PK\x03\x04"))
    fail(
        "it is an archive, as .npz and .pt files are; save the array with numpy.save or "
        "safetensors");
  FileInput found{input, path, tensor};
  std::optional<std::uint64_t> stated_bytes;
  if (start != npy_magic)
    stated_bytes = read_safetensors(in, file_bytes, found);
  else if (tensor.empty())
    read_npy(in, file_bytes, found);
  else
    fail("a .npy file has no named tensors");

  std::uint64_t bytes = element_size(found.element);
  bool overflows = false;
  for (const std::int64_t side : found.shape)
    overflows |= __builtin_mul_overflow(bytes, side, &bytes);
  if (overflows || found.offset > file_bytes || bytes > file_bytes - found.offset)
    fail("it ends before its array does");
  if (stated_bytes.value_or(bytes) != bytes) fail("'{}' does not fill its shape", found.tensor);
  return found;
} catch (const Json::exception&) {
  fail("cannot read {}: its header is damaged", path.string());
} catch (const std::runtime_error& error) {
  fail("cannot read {}: {}", path.string(), printable(valid_utf8(error.what())));
}

}  // namespace assay::host
