#include "store/journal_entry.hpp"

#include "common/elements.hpp"

#include <bit>
#include <cstring>
#include <span>

namespace assay::host {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Encoder {
  std::string bytes;

  template <class Number>
  void number(Number value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  template <class Items>
  void list(const Items& items) {
    number<std::uint64_t>(items.size());
    if constexpr (std::is_same_v<Items, Texts>)
      for (const std::string& text : items) list(text);
    else
      bytes.append(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
  }
};

struct Decoder {
  std::string_view rest;

  void take(void* to, std::size_t size) {
    if (size > rest.size()) fail("a journal's entry ends too soon");
    if (size > 0) std::memcpy(to, rest.data(), size);
    rest.remove_prefix(size);
  }

  template <class Number = std::uint64_t>
  Number number() {
    Number value{};
    take(&value, sizeof value);
    return value;
  }

  template <class Items = std::string>
  Items list() {
    const std::uint64_t count = number();
    if (count > rest.size()) fail("a journal's entry ends too soon");
    Items items(count, typename Items::value_type{});
    if constexpr (std::is_same_v<Items, Texts>)
      for (std::string& text : items) text = list();
    else
      take(items.data(), std::span(items).size_bytes());
    return items;
  }
};

void encode_table(Encoder& out, const Table& table) {
  out.number<std::uint64_t>(table.columns.size());
  for (const Column& column : table.columns) {
    for (const std::string* text : {&column.name, &column.role, &column.units}) out.list(*text);
    out.number<std::uint64_t>(column.values.index());
    std::visit([&](const auto& values) { out.list(values); }, column.values);
  }
}

Column decode_column(Decoder& in) {
  Column column{in.list(), in.list(), in.list(), {}};
  switch (in.number()) {
    case 0: column.values = in.list<Integers>(); break;
    case 1: column.values = in.list<Reals>(); break;
    case 2: column.values = in.list<Texts>(); break;
    default: fail("column '{}' has no known type", column.name);
  }
  return column;
}

Table decode_table(Decoder& in) {
  Table table;
  for (auto left = in.number(); left > 0; --left) table.columns.push_back(decode_column(in));
  return table;
}

SavedArray decode_array(Decoder& in) {
  SavedArray array{in.list(), in.number<std::uint32_t>(), in.list<Integers>(),
                   in.list<std::vector<std::byte>>()};
  auto size = static_cast<double>(element_size(array.element));
  for (const std::int64_t side : array.shape)
    size *= side < 0 ? not_a_number : static_cast<double>(side);
  if (size != static_cast<double>(array.bytes.size()))
    fail("array '{}' does not fill its shape", array.name);
  return array;
}

}  // namespace

std::string encode_entry(const JournalEntry& entry) {
  Encoder out;
  out.number(entry.sweep_id);
  for (const Table* table : {&entry.cases, &entry.samples, &entry.machines})
    encode_table(out, *table);
  Encoder last;
  last.list(entry.inputs);
  if (entry.kernels.rows() > 0) encode_table(last, entry.kernels);
  // A string that grew by doubling would need three times a saved array's memory.
  std::size_t room = out.bytes.size() + last.bytes.size() + 8;
  for (const SavedArray& array : entry.saved) room += array.bytes.size() + array.name.size() + 128;
  out.bytes.reserve(room);
  out.number<std::uint64_t>(entry.saved.size());
  for (const SavedArray& array : entry.saved) {
    out.list(array.name);
    out.number(array.element);
    out.list(array.shape);
    out.list(array.bytes);
  }
  out.bytes += last.bytes;
  return std::move(out.bytes);
}

JournalEntry decode_entry(std::string_view bytes) {
  Decoder in{bytes};
  JournalEntry entry;
  entry.sweep_id = in.number<std::int64_t>();
  for (Table* table : {&entry.cases, &entry.samples, &entry.machines}) *table = decode_table(in);
  for (auto left = in.number(); left > 0; --left) entry.saved.push_back(decode_array(in));
  entry.inputs = in.list();
  if (!in.rest.empty()) entry.kernels = decode_table(in);
  return entry;
}

}  // namespace assay::host
