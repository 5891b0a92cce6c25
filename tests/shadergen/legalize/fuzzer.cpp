// The libFuzzer target. Given an empty corpus folder, it starts from the tests' examples.
#include <cstring>

#include "tests/shadergen/legalize/examples.hpp"
#include "tests/shadergen/legalize/fuzzing.hpp"
#include "tests/shadergen/legalize/snippet.hpp"

namespace {

using kiln::spirv::Word;

std::vector<Word> whole_words(const std::uint8_t* data, std::size_t size) {
  std::vector<Word> words(size / sizeof(Word));
  if (!words.empty()) std::memcpy(words.data(), data, words.size() * sizeof(Word));
  return words;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  static const std::vector<kiln::test::Example> examples = kiln::test::examples();
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::vector<Word> words = whole_words(data, size);
  if (words.size() < 32) {
    const kiln::test::Example& example = examples[random() % examples.size()];
    words = kiln::test::snippet(example.instructions, {1, example.spirv});
  } else {
    kiln::test::mutate(words, random);
  }
  size = std::min(words.size() * sizeof(Word), max_size);
  std::memcpy(data, words.data(), size);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<Word> words = whole_words(data, size);
  // A large but legal id bound only makes the runs slow.
  if (words.size() > 3 && words[3] > 1 << 12 && words[3] < 1 << 22) return -1;
  kiln::test::legalize_everywhere(words);
  return 0;
}
