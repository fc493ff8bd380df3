// What `runner compare` prints.
#pragma once

#include "compare/files.hpp"
#include "views/sheet.hpp"
#include "views/view.hpp"

namespace assay::host {

// All of these refer to the comparison.
View view_of(const FileComparison& comparison);
Sheet sheet_of(const FileComparison& comparison);

// Reasons why the times may differ although the code does not, or the cases be mismatched.
Names warnings_on(const FileComparison& comparison);

}  // namespace assay::host
