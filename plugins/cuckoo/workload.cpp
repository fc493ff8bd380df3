#include "workload.hpp"

#include "arrays.hpp"
#include "problem/check.hpp"
#include "problem/draws.hpp"
#include "problem/key_file.hpp"

#include <assay/support/staged_stream.hpp>

#include <cmath>

namespace cuckoo {
namespace {

using assay::Case;

// Streams of the seed. The keys take stream 0, and each sample's hash functions one from 2 on.
constexpr std::uint64_t query_stream = 1;
constexpr std::uint64_t copies_stream = ~std::uint64_t{0};
constexpr std::uint64_t redraw_stream = copies_stream - 1;

// Fills in whichever of `slots` and `ratio` was not given.
void settle_size(Case& c) {
  const auto keys = static_cast<double>(c.integer("keys"));
  if (c.has("slots")) {
    c.set("ratio", static_cast<double>(c.integer("slots")) / keys);
    return;
  }
  // 1.1 * 100 is a little over 110 in binary, and must not be rounded up.
  const double slots = std::ceil(c.real("ratio") * keys * (1 - 1e-15));
  if (slots > most_slots) throw assay::Skipped("ratio times keys is over the limit of 2^33 slots");
  c.set("slots", static_cast<std::int64_t>(slots));
}

// `what` is "keys" or "queries", which a text file may list, or an array's file.
bool is_listed(const Case& c, const std::string& what) {
  return c.has((what + "_file").c_str()) || c.is_from_file(what.c_str());
}

// Empty if they are not.
std::vector<std::uint64_t> read_listed(const Case& c, const std::string& what) {
  const std::string file = what + "_file";
  const std::string column = what + "_column";
  const auto bits = static_cast<int>(c.integer_or("key_bits", 64));
  if (bits == 32) c.from_file<std::uint32_t>(what.c_str());  // It refuses wider ones.
  const auto numbers = c.from_file<std::uint64_t>(what.c_str());
  std::vector listed(numbers.begin(), numbers.end());
  if (listed.empty() && c.has(file.c_str()))
    listed = read_keys(c.text(file.c_str()),
                       {c.text_or(column.c_str(), ""), column, c.boolean("hex_keys"), bits});
  if (listed.size() > most_keys) throw assay::Skipped(file, " has more than 2^31 numbers");
  return listed;
}

void check_files(const Case& c) {
  if (is_listed(c, "keys") && c.integer("repeats") > 0) {
    throw assay::Error("repeats applies to generated keys, not to keys_file");
  }
  if (c.has("found_file") && operation_of(c) == Operation::insert && !c.has("queries_file")) {
    throw assay::Error("found_file needs queries: give queries_file, or the operation lookup");
  }
}

KeySet::Order order_of(const Case& c) {
  const std::string name = c.text("distribution");
  if (name == "random") return KeySet::Order::random;
  return name == "sequential" ? KeySet::Order::sequential : KeySet::Order::strided;
}

template <class Key>
void make_answers(Case& c, Questions names, std::uint32_t flags) {
  const std::size_t count = c.input<Key>(names.queries).size();
  c.make_output<std::uint8_t>(names.found, {count}, flags);
  if (c.boolean("values")) c.make_output<Key>(names.values, {count}, flags);
}

template <class Key>
void write_found(const Case& c) {
  assay::StagedStream file(c.text("found_file"));
  const auto queries = c.input<Key>("queries");
  const auto found = c.output<std::uint8_t>("found");
  file << "query,found\n";
  for (std::size_t index = 0; index < queries.size(); ++index) {
    file << queries[index] << (found[index] != 0 ? ",1\n" : ",0\n");
  }
  file.commit();
}

}  // namespace

void Workload::resolve(Case& c) {
  if (c.has("key_bits") && c.integer("key_bits") % 32 != 0) {
    throw assay::Error("key_bits must be 32 or 64");
  }
  if (!c.has("key_bits") && !is_listed(c, "keys") && !is_listed(c, "queries"))
    c.set("key_bits", 32);
  if (!is_listed(c, "keys")) settle_size(c);
}

void Workload::setup(Case& c) {
  check_files(c);
  own_seed_ = c.seed();
  const Listed keys = read_listed(c, "keys");
  const Listed queries = read_listed(c, "queries");
  const auto wide = [](const Listed& listed) {
    return std::any_of(listed.begin(), listed.end(), [](auto key) { return key > UINT32_MAX; });
  };
  if (!c.has("key_bits")) c.set("key_bits", wide(keys) || wide(queries) ? 64 : 32);
  const auto bits = static_cast<int>(c.integer("key_bits"));
  if (keys.empty()) {
    keys_.emplace(c.integer("keys"), order_of(c), c.seed(), bits);
  } else {
    keys_.emplace(keys, bits);
    c.set("keys", keys_->size());
    c.set("repeats", keys.size() - keys_->size());
    settle_size(c);
  }
  const bool inserts = operation_of(c) == Operation::insert;
  with_key_type(c, [&]<class Key>(Key) {
    make_keys<Key>(c, keys);
    make_audit<Key>(c);
    if (!inserts || c.has("queries_file")) make_queries<Key>(c, queries);
  });
  const std::size_t items = inserts ? c.shape("keys")[0] - preloaded(c) : c.shape("queries")[0];
  c.declare({.items = static_cast<double>(items)});
}

void Workload::redraw(Case& c) {
  const bool inserts = operation_of(c) == Operation::insert;
  if (is_listed(c, inserts ? "keys" : "queries")) return;
  with_key_type(c, [&]<class Key>(Key) {
    inserts ? this->replace_keys<Key>(c) : this->make_queries<Key>(c, {});
  });
}

template <class Key>
void Workload::replace_keys(Case& c) {
  // All ones stays the first key. The last stays too if it has copies, as some may be preloaded.
  const std::size_t end = keys_->size() - (c.integer("repeats") > 0 ? 1 : 0);
  const auto before = c.input<Key>("keys").first(preloaded(c));
  const std::size_t copies =
      end < keys_->size() ? std::count(before.begin(), before.end(), keys_->key(end)) : 0;
  keys_->replace(std::max<std::size_t>(before.size() - copies, 1), c.draw() == 0 ? 0 : end,
                 assay::Random(c.seed(), redraw_stream));
  make_keys<Key>(c, {});
  make_audit<Key>(c);
}

template <class Key>
void Workload::make_keys(Case& c, const Listed& listed) const {
  const assay::Random random(own_seed_, copies_stream);
  const auto keys = c.make_input<Key>("keys", {keys_->size() + c.integer("repeats")});
  if (listed.empty()) list_keys(*keys_, keys, random);
  std::copy(listed.begin(), listed.end(), keys.begin());
  if (keys.size() > keys_->size()) {
    list_keys(*keys_,
              c.make_input<Key>("distinct_keys", {keys_->size()}, ASSAY_CHECK_ONLY | ASSAY_DERIVED),
              random);
  }
  if (c.boolean("values")) {
    const auto values = c.make_input<Key>("values", {keys.size()}, ASSAY_DERIVED);
    fill_in_threads(values, [&](std::size_t index) { return value_for(keys[index]); });
  }
}

template <class Key>
void Workload::make_audit(Case& c) const {
  if (operation_of(c) == Operation::lookup) return;
  const assay::Random random(c.seed(), query_stream);
  const std::size_t count = keys_->size();
  const Questions names = questions_of(c).back();
  const auto audit = c.make_input<Key>(names.queries, {count + count / 4 + 1024},
                                       ASSAY_CHECK_ONLY | ASSAY_DERIVED);
  list_keys(*keys_, audit.first(count), random);
  draw_queries(*keys_, audit.subspan(count), 0, Hits::may_repeat, random);
  // All ones is in no slot, and a user's keys need not have it.
  if (is_listed(c, "keys")) audit.back() = marker<Key>;
  make_answers<Key>(c, names, ASSAY_CHECK_ONLY);
}

template <class Key>
void Workload::make_queries(Case& c, const Listed& listed) {
  const Operation operation = operation_of(c);
  const bool erases = operation == Operation::erase;
  const std::size_t count = keys_->size();
  const auto queries = c.make_input<Key>("queries", {listed.empty() ? count : listed.size()},
                                         operation == Operation::insert ? ASSAY_CHECK_ONLY : 0);
  if (listed.empty()) {
    const std::size_t first =
        c.draw() == 0 ? 0 : assay::Random(c.seed(), redraw_stream).below(count);
    draw_queries(*keys_, queries, c.real("hit_percent") / 100,
                 erases ? Hits::differ : Hits::may_repeat, assay::Random(c.seed(), query_stream),
                 first);
  } else {
    std::copy(listed.begin(), listed.end(), queries.begin());
    const auto hits = static_cast<double>(std::count_if(
        listed.begin(), listed.end(), [&](auto key) { return keys_->contains(key); }));
    c.set("hit_percent", 100 * hits / static_cast<double>(listed.size()));
  }
  make_answers<Key>(c, main_questions,
                    operation == Operation::lookup ? ASSAY_RUN_ONLY : ASSAY_CHECK_ONLY);
  if (!erases) return;
  keys_->undo_erasures();
  for (const Key key : queries) keys_->erase(key);
}

void Workload::verify(Case& c) const {
  const std::string fault = with_key_type(c, [&]<class Key>(Key) { return this->check<Key>(c); });
  if (!fault.empty()) throw assay::Wrong(fault);
}

template <class Key>
std::string Workload::check(const Case& c) const {
  const auto values = [&](const char* name) {
    return c.boolean("values") ? c.output<Key>(name) : std::span<Key>();
  };
  std::string fault;
  if (operation_of(c) != Operation::lookup) {
    const auto slots = c.output<Key>("table");
    if (slots.size() > whole_buckets(c.integer("slots"))) return "the table is larger than `slots`";
    fault = check_slots<Key>(*keys_, slots, values("table_values"));
  }
  for (const Questions names : questions_of(c)) {
    if (!fault.empty()) break;
    fault = check_answers<Key>(*keys_, c.input<Key>(names.queries),
                               c.output<std::uint8_t>(names.found), values(names.values));
  }
  return fault;
}

void Workload::write_files(Case& c) {
  if (c.has("queries_file")) {
    const auto found = c.output<std::uint8_t>("found");
    c.report("hits", static_cast<double>(std::count(found.begin(), found.end(), 1)));
  }
  if (c.has("found_file")) with_key_type(c, [&]<class Key>(Key) { write_found<Key>(c); });
}

}  // namespace cuckoo
