// A holder, for Changeable, of another library's table.
#pragma once

#include "peers/peer.hpp"
#include "variants/changeable.hpp"

#include <cuckoo/cpu/inserter.hpp>

namespace cuckoo {

template <Library Which>
struct PeerFrom {
  template <class Key, class Value>
  class Holder {
   public:
    explicit Holder(assay::Case& c)
        : peer_(Peers<Which, Key, Value>::make(keys_to_list(c))),
          listed_(make_table_entries<Key, Value>(c, keys_to_list(c), ASSAY_CHECK_ONLY)) {}

    Peer<Key, Value>& table() { return *peer_; }

    void insert(assay::Case& /*c*/, std::span<const Key> keys, std::span<const Value> values,
                bool /*timed*/) {
      peer_->insert(keys, values);
    }

    void report(assay::Case& c) const {
      c.report("load", load_of(c, peer_->capacity()));
      report_per_key(c, "bytes_per_key", peer_->bytes());
    }

    void list() {
      if (peer_->size() > listed_.size) throw assay::Wrong("it holds ", peer_->size(), " keys");
      detail::wipe(listed_);
      peer_->list(listed_);
    }

   private:
    std::unique_ptr<Peer<Key, Value>> peer_;
    Entries<Key, Value> listed_;
  };
};

}  // namespace cuckoo
