// What must become of the variants in fixtures/gallery and fixtures/redrawn.cu, on either device.
#pragma once

#include "support/sandbox.hpp"

struct Refused {
  std::string variant;
  std::string status;
  std::string cause;
  std::string cure;
};

// `device` is "cpu" or "cuda", and `params` the inside of that mapping.
void expect_refusals(const std::string& device, const std::vector<Refused>& verdicts,
                     const std::string& params = "work_us: 200");
// Each must be `ok`, on new inputs, with no sample shorter than its work.
void expect_true_times(const std::string& variants, const std::string& params = "");

void check_gallery(const std::string& device);
// Each task of fixtures/redrawn.cu must save the answer for the case's own seed.
void check_kinds_of_array(const std::string& variant);
