// usage: test-fuzz [--PARSER CORPUS [libFuzzer's flags] | --PARSER FILE...]
// With no arguments it lists the parsers. libFuzzer ignores what starts with two dashes.
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "shadergen/base/files.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/results.hpp"

namespace {

kiln::fuzz::Parser chosen;

void sow(const std::filesystem::path& corpus) {
  int number = 0;
  for (const std::string& seed : chosen.seeds())
    kiln::test::must(kiln::write_file(corpus / ("seed-" + std::to_string(number++)), seed));
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  for (const kiln::fuzz::Parser& parser : kiln::fuzz::all_parsers()) {
    if (*count == 1) std::cout << parser.name << '\n';
    if (*count < 3 || (*words)[1] != "--" + std::string(parser.name)) continue;
    chosen = parser;
    if (std::filesystem::is_directory((*words)[2])) sow((*words)[2]);
    return 0;
  }
  if (*count > 1)
    std::cerr << "Give --PARSER, then a corpus folder or files. With no arguments this lists the parsers.\n";
  std::exit(*count > 1 ? 2 : 0);
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::string bytes(data, data + size);
  std::minstd_rand random(seed);
  chosen.mutate(bytes, random, [](std::string& part) {
    const std::size_t used = part.size();
    part.resize(used + 64);
    part.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(part.data()), used, part.size()));
  });
  return bytes.copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({data, data + size});
  return 0;
}
