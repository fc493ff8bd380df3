#include "store/anonymous.hpp"

#include "common/checksum.hpp"
#include "common/system.hpp"
#include "common/text.hpp"

#include <sys/utsname.h>

#include <fstream>

namespace assay::host {
namespace {

std::string node_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

bool is_between_paths(char letter) {
  return contains(std::string_view(" \t\n'\"`=,:;()[]<>"), letter);
}

// After a space or the like, or a compiler's flag such as -I.
bool starts_path(std::string_view text, std::size_t at) {
  const auto starts_word = [&](std::size_t first) {
    return first == 0 || is_between_paths(text[first - 1]);
  };
  return starts_word(at) || (at >= 2 && text[at - 2] == '-' && starts_word(at - 2));
}

// Only whole names: /home/al is no part of /home/alice, or of /mnt/home/al.
void shorten_path(std::string& text, const fs::path& whole, const std::string& brief) {
  if (!whole.is_absolute() || !whole.has_relative_path()) return;
  const std::string path = whole.has_filename() ? whole : whole.parent_path();
  for (std::size_t at = 0; (at = text.find(path, at)) != std::string::npos; ++at) {
    const char next = text[at + path.size()];
    if (!starts_path(text, at) || !(next == 0 || next == '/' || is_between_paths(next))) continue;
    const bool goes_on_from_here = brief == "." && next == '/';
    text.replace(at, path.size() + (goes_on_from_here ? 1 : 0), goes_on_from_here ? "" : brief);
  }
}

}  // namespace

std::string host_code() {
  if (std::string given = environment("ASSAY_HOST_NAME"); !given.empty()) return given;
  // Without the id, the name could be found by trying. Without the name, clones would be alike.
  std::string id;
  std::ifstream("/etc/machine-id") >> id;
  const std::string checksum = text_checksum(node_name() + ' ' + id);
  return "host-" + checksum.substr(checksum.size() - 8);
}

std::string as_host_code(const std::string& stored) {
  static const std::string name = node_name();
  static const std::string code = host_code();
  return stored == name ? code : stored;
}

std::string without_own_paths(std::string text) {
  if (!contains(text, '/')) return text;
  std::error_code gone;
  const std::string home = environment("HOME");
  shorten_path(text, fs::current_path(gone), ".");
  shorten_path(text, home, "~");
  shorten_path(text, fs::canonical(home, gone), "~");
  shorten_path(text, fs::read_symlink("/proc/self/exe", gone), "runner");
  return text;
}

}  // namespace assay::host
