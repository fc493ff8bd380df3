// What the parameters, most of them fregrid's flags, ask for.
#pragma once

#include "files/field_writer.hpp"

#include <assay/case.hpp>

namespace xgrid {

// Refuses what is not supported or does not go together, and fills in what follows from the rest.
void resolve_parameters(assay::Case& c);

Grid make_source(const assay::Case& c, FileBatch& files);
Grid make_target(const assay::Case& c, FileBatch& files);
Recipe method_of(const assay::Case& c);
FieldRequest field_request(const assay::Case& c, bool can_use_order_2);
// The storage given, but for what the user has chosen.
Storage chosen_storage(const assay::Case& c, Storage storage = {});
// Nothing in an experiment that names no output_file.
std::optional<Path> output_path(const assay::Case& c, const Grid& source);

}  // namespace xgrid
