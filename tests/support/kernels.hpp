#pragma once

#include "support/sandbox.hpp"

// A folder with the fixture `compiled`, its kernels, and a cache of its own.
class Kernels : public Sandbox {
 public:
  Kernels() {
    fs::copy(bin_folder() / "fixtures/apart/compiled.so", path());
    write("scale.cpp", "");
    write("scale.cu", "");
  }

  Exit run(const std::string& keys, const std::string& flags = "--force") {
    write("study.yaml", "plugin: compiled.so\nmeasure: {max_samples: 2, disturbed: keep}\n" + keys);
    return shell(
        "export XDG_CACHE_HOME=$PWD/cache; [ ! -e cxx ] || export CXX=$PWD/cxx; "
        "runner study.yaml -o out.h5 " +
        flags);
  }
  assay::host::Texts column(const char* name) const {
    return results().cases.get<assay::host::Texts>(name);
  }
};
