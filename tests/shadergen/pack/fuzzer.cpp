// The libFuzzer target for the pack reader. Its corpus folder should start with a few small packs.
#include <cstdint>

#include "tests/shadergen/pack/fuzzing.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  const auto mutate = [](std::string& bytes) {
    const std::size_t used = bytes.size();
    bytes.resize(used + 64);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), used, bytes.size()));
  };
  std::string pack(data, data + size);
  if (seed % 2 == 0) {
    mutate(pack);
  } else {
    kiln::test::edit_chunk(pack, seed / 16, mutate);
  }
  if (seed % 16 != 0) kiln::test::reseal(pack);
  return pack.copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  kiln::test::read_whole_pack({reinterpret_cast<const char*>(data), size});
  return 0;
}
