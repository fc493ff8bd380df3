#include "experiment/node.hpp"

namespace assay::host {
namespace {

std::string subject(const Node& node) {
  return node.name.empty() ? "this" : "'" + node.name + "'";
}

}  // namespace

Node Node::argument(const std::string& label, const std::string& text) {
  Node node;
  node.kind = Kind::scalar;
  node.at.source = std::make_shared<Source>(Source{label, {}, false});
  node.name_at = node.at;
  node.text = text;
  return node;
}

const std::string& Node::scalar() const {
  if (kind == Kind::null) (name.empty() ? at : name_at).reject("{} has no value", subject(*this));
  if (kind != Kind::scalar) {
    at.reject("{} must be a single value, not a {}", subject(*this),
              kind == Kind::map ? "mapping" : "list");
  }
  return text;
}

std::span<const Node> Node::items() const {
  if (kind == Kind::sequence || kind == Kind::null) return children;
  return {this, 1};
}

std::span<const Node> Node::entries() const {
  if (kind != Kind::map && kind != Kind::null) {
    at.reject("{} must be a mapping, written as 'key: value' with a space after the colon",
              subject(*this));
  }
  return children;
}

const Node* Node::find(std::string_view key) const {
  const std::span<const Node> all = entries();
  return find_named(all, key);
}

void Node::allow_only(const Names& keys) const {
  for (const Node& entry : entries())
    if (!contains(keys, entry.name))
      entry.name_at.reject("{}", unknown_name("key", entry.name, keys));
}

}  // namespace assay::host
