#include "store/manifest.hpp"

#include <charconv>

namespace assay::host {
namespace {

// As in a URL, so that any path comes back as it was.
std::string percent_encoded(const std::string& raw) {
  const bool is_text = valid_utf8(raw) == raw;
  std::string text;
  for (const unsigned char byte : raw) {
    const bool is_plain = byte >= ' ' && byte != '%' && byte != '=' && (is_text || byte < 0x80);
    text += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string raw;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
      at += 2;
    }
    raw += static_cast<char>(byte);
  }
  return raw;
}

}  // namespace

std::string manifest_text(const Manifest& manifest) {
  std::string text;
  for (const auto& [name, value] : manifest)
    text += fmt::format("{} = {}\n", percent_encoded(name), percent_encoded(value));
  return text;
}

Manifest read_manifest(const std::string& text) {
  constexpr std::string_view equals = " = ";
  Manifest manifest;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t end = line.find(equals);
    if (end == std::string::npos) continue;
    manifest[percent_decoded(line.substr(0, end))] =
        percent_decoded(line.substr(end + equals.size()));
  }
  return manifest;
}

Names changes_between(const Manifest& before, const Manifest& after, const char* absent) {
  Manifest all = before;
  all.insert(after.begin(), after.end());
  Names changes;
  for (const auto& entry : all) {
    const std::string& name = entry.first;
    const std::string was = before.contains(name) ? before.at(name) : absent;
    const std::string is = after.contains(name) ? after.at(name) : absent;
    if (was != is) changes.push_back(fmt::format("{} was {}, is {}", name, was, is));
  }
  return changes;
}

}  // namespace assay::host
