// Builds our own tree from yaml-cpp's events. Its Node type would keep the first of two duplicate
// keys, leave `<<` unmerged, ignore a second document and recurse for ever on `&a [*a]`.
#include "experiment/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <optional>
#include <set>
#include <sstream>

namespace assay::host {
namespace {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_nodes = 500'000;
constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

// yaml-cpp accepts a quote that is never closed, and takes the rest of the file as its text.
bool opens_unclosed_quote(std::string_view rest) {
  while (rest.starts_with('&') || rest.starts_with('!')) {  // An anchor, or a tag.
    const std::size_t next = rest.find_first_not_of(" \t\n", rest.find_first_of(" \t\n"));
    rest.remove_prefix(std::min(next, rest.size()));
  }
  if (rest.empty() || (rest[0] != '"' && rest[0] != '\'')) return false;
  const char quote = rest[0];
  for (std::size_t at = 1; at < rest.size(); ++at) {
    const bool escaped = quote == '"' ? rest[at] == '\\' : rest.substr(at, 2) == "''";
    if (escaped)
      ++at;
    else if (rest[at] == quote)
      return false;
  }
  return true;
}

// Rejects duplicate keys, and replaces `<<` by the entries that it refers to.
void finish_map(Node& map) {
  std::set<std::string> keys;
  for (const Node& entry : map.children)
    if (!keys.insert(entry.name).second) entry.name_at.reject("duplicate key '{}'", entry.name);
  if (!keys.contains("<<")) return;
  std::vector<Node> merged;
  for (const Node& entry : map.children) {
    if (entry.name != "<<") {
      merged.push_back(entry);
      continue;
    }
    for (const Node& base : entry.items()) {
      for (const Node& inherited : base.entries())
        if (keys.insert(inherited.name).second) merged.push_back(inherited);
    }
  }
  map.children = std::move(merged);
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const Source& source)
      : text_(text), source_(std::make_shared<Source>(source)) {
    root_.at.source = source_;
  }

  Node take_root() { return std::move(root_); }
  Location locate(const YAML::Mark& mark) const {
    return {source_, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
  }

  // At a stray ',' yaml-cpp would report empty documents for ever.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      locate(mark).reject("not valid YAML: unexpected character");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(make(Node::Kind::null, mark), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    if (opens_unclosed_quote(text_.substr(std::min<std::size_t>(mark.pos, text_.size()))))
      locate(mark).reject("this quote is never closed");
    if (contains(value, '\0')) locate(mark).reject("text cannot hold a NUL character");
    Node node = make(Node::Kind::scalar, mark);
    node.text = value;
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) locate(mark).reject("an alias cannot refer to what contains it");
    charge(found->second, open_.size(), locate(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open_.push_back({make(Node::Kind::sequence, mark), anchor, {}});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open_.push_back({make(Node::Kind::map, mark), anchor, {}});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    finish_map(open_.back().node);
    close();
  }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  // Of a map's entry whose value is still to come.
  };

  Node make(Node::Kind kind, const YAML::Mark& mark) {
    Node node;
    node.kind = kind;
    node.at = node.name_at = locate(mark);
    charge(node, open_.size(), node.at);
    return node;
  }

  // Counts every copy that aliases and anchors make, so that a small file cannot fill memory.
  void charge(const Node& node, std::size_t depth, const Location& at) {
    if (depth > max_depth) at.reject("nested more than {} levels deep", max_depth);
    text_bytes_ += node.text.size() + node.name.size();
    if (++nodes_ > max_nodes || text_bytes_ > max_text_bytes) {
      at.reject("more than {} values or {} MiB of text, counting what aliases expand to", max_nodes,
                max_text_bytes >> 20);
    }
    for (const Node& child : node.children) charge(child, depth + 1, at);
  }

  void close() {
    Open finished = std::move(open_.back());
    open_.pop_back();
    add(std::move(finished.node), finished.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      charge(node, open_.size(), node.at);
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      if (node.kind == Node::Kind::null) return;  // A stray `---` is harmless.
      if (root_.kind != Node::Kind::null) node.at.reject("a second document; a file holds one");
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.kind == Node::Kind::map) {
      if (!parent.key) {
        if (node.kind != Node::Kind::scalar) node.at.reject("a key must be a name");
        parent.key = std::move(node);
        return;
      }
      node.name = parent.key->text;
      node.name_at = parent.key->at;
      if (node.kind == Node::Kind::null) node.at = node.name_at;
      parent.key.reset();
    }
    parent.node.children.push_back(std::move(node));
  }

  std::string_view text_;
  std::shared_ptr<const Source> source_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  Node root_;
  int document_start_ = -1;
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
};

// yaml-cpp reads a line indented with anything but spaces as not indented, or blames a later one.
void reject_false_spaces(const std::string& text, const Source& source) {
  Location at{std::make_shared<Source>(source), 0, 1};
  for (const std::string& line : split(text, '\n')) {
    ++at.line;
    const std::string content = trim(line);
    if (content.empty() || content[0] == '#') continue;
    if (line[0] == '\t') at.reject("YAML is indented with spaces, not tabs");
    const std::size_t stray = line.find("\u00A0");
    if (stray == std::string::npos) continue;
    if (stray == line.find_first_not_of(" -") || stray == line.find(':') + 1) {
      at.column = static_cast<int>(stray) + 1;
      at.reject("this is a no-break space; YAML needs a plain one");
    }
  }
}

// Valid within a block of text, so it is blamed only on a line that has failed.
void reject_tab_after_spaces(const std::string& text, Location at) {
  const Names lines = split(text, '\n');
  if (at.line > std::ssize(lines)) return;
  const std::string& line = lines[at.line - 1];
  const std::size_t indent = line.find_first_not_of(' ');
  if (indent == std::string::npos || line[indent] != '\t') return;
  at.column = static_cast<int>(indent) + 1;
  at.reject("YAML is indented with spaces, not tabs");
}

// yaml-cpp holds all of a flow collection in memory before it reports the first value, if the
// collection could be a key. Each of these marks starts a value.
void reject_many_flow_marks(const std::string& text, const Source& source) {
  Location at{std::make_shared<Source>(source), 1, 1};
  std::size_t marks = 0;
  for (const char letter : text) {
    if ((letter == '[' || letter == '{' || letter == ',') && ++marks > max_nodes)
      at.reject("more than {} values, going by the commas and brackets", max_nodes);
    at.line += letter == '\n' ? 1 : 0;
    at.column = letter == '\n' ? 1 : at.column + 1;
  }
}

}  // namespace

Node parse_yaml(const std::string& text, const Source& source) {
  reject_many_flow_marks(text, source);
  reject_false_spaces(text, source);
  TreeBuilder builder(text, source);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    reject_tab_after_spaces(text, builder.locate(error.mark));
    builder.locate(error.mark).reject("not valid YAML: {}", error.msg);
  }
  return builder.take_root();
}

}  // namespace assay::host
