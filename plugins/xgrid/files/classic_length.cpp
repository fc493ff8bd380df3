#include "files/classic_length.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

namespace xgrid {
namespace {

// Sizes are reckoned as long doubles, which hold 64 bits exactly and cannot wrap around.
using Bytes = long double;

Bytes padded(std::uint64_t bytes) {
  return static_cast<Bytes>(bytes) + (4 - bytes % 4) % 4;
}

std::uint64_t saturated(Bytes bytes) {
  return bytes < 0x1p63L ? static_cast<std::uint64_t>(bytes) : std::uint64_t{1} << 63;
}

class Header {
 public:
  Header(std::ifstream& file, int version) : file_(file), version_(version) {}

  std::uint64_t number(int bytes) {
    std::uint64_t value = 0;
    for (int byte = 0; byte < bytes; ++byte) value = value << 8 | (file_.get() & 0xFF);
    return value;
  }
  std::uint64_t count() { return number(version_ == 5 ? 8 : 4); }
  std::uint64_t offset() { return number(version_ == 1 ? 4 : 8); }
  Bytes type_size() {
    constexpr std::array sizes{1, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return sizes.at(std::min<std::uint64_t>(number(4), sizes.size() - 1));
  }

  // Calls read_item after the name of each item of a list.
  template <class ReadItem>
  void list(ReadItem read_item) {
    number(4);
    for (std::uint64_t left = count(); left > 0 && file_; --left) {
      skip(count());
      read_item();
    }
  }

  void skip_attributes() {
    list([&] {
      const Bytes size = type_size();
      skip(saturated(size * count()));
    });
  }

 private:
  void skip(std::uint64_t bytes) {
    file_.seekg(static_cast<std::streamoff>(std::min(padded(bytes), 0x1p50L)), std::ios::cur);
  }

  std::ifstream& file_;
  int version_;
};

}  // namespace

std::uint64_t classic_length(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (file.get() != 'C' || file.get() != 'D' || file.get() != 'F') return 0;
  const int version = file.get();
  if (file && version != 1 && version != 2 && version != 5) return 0;
  Header header(file, version);
  const std::uint64_t records = header.count();
  std::vector<std::uint64_t> lengths;
  header.list([&] { lengths.push_back(header.count()); });
  header.skip_attributes();

  Bytes end = 0;
  Bytes first_record_end = 0;
  std::vector<std::uint64_t> record_parts;
  header.list([&] {
    Bytes size = 1;
    bool has_records = false;
    for (std::uint64_t rank = header.count(); rank > 0 && file; --rank) {
      const std::uint64_t dimension = header.count();
      const std::uint64_t length = dimension < lengths.size() ? lengths[dimension] : 1;
      has_records = has_records || length == 0;
      size *= std::max<std::uint64_t>(length, 1);
    }
    header.skip_attributes();
    size *= header.type_size();
    header.count();  // The size again, which large variables overflow.
    Bytes& limit = has_records ? first_record_end : end;
    limit = std::max(limit, header.offset() + size);
    if (has_records) record_parts.push_back(saturated(size));
  });
  if (!file) return UINT64_MAX;

  Bytes record_size = 0;
  for (const std::uint64_t part : record_parts) {
    record_size += record_parts.size() > 1 ? padded(part) : part;
  }
  if (records > 0) end = std::max(end, first_record_end + record_size * (records - 1));
  return saturated(end);
}

}  // namespace xgrid
