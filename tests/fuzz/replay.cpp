// Gives each target its seeds, so that neither can go stale while nobody fuzzes.
#include "target.hpp"

#include <assay/support/text.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  require(argc == 2);
  for (const auto& [name, target] : all_targets()) {
    int accepted = 0;
    for (const auto& seed :
         std::filesystem::directory_iterator(std::filesystem::path(argv[1]) / name)) {
      for (int blanks = 0; blanks < 8; ++blanks)  // The length chooses a target's options.
        accepted += accepts(target, assay::read_bytes(seed) + std::string(blanks, '\n')) ? 1 : 0;
    }
    std::cout << name << ": " << accepted << " accepted\n" << std::flush;
    require(accepted > 0);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
