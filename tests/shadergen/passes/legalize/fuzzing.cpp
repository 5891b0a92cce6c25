#include "tests/shadergen/passes/legalize/fuzzing.hpp"

#include <algorithm>

#include "shadergen/passes/legalize/legalize.hpp"
#include "shadergen/target/requirements.hpp"

namespace kiln::test {

using namespace spirv;

void mutate(std::vector<Word>& words, std::minstd_rand& random) {
  std::vector<std::ptrdiff_t> starts;
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16) {
    if (words[at] >> 16 == 0 || at + (words[at] >> 16) > words.size()) break;
    starts.push_back(static_cast<std::ptrdiff_t>(at));
  }
  if (starts.empty()) return;
  const auto pick = [&] { return words.begin() + starts[random() % starts.size()]; };
  const auto first = pick();
  const std::vector<Word> instruction(first, first + (*first >> 16));
  Word& operand = first[static_cast<std::ptrdiff_t>(random() % instruction.size())];
  switch (random() % 8) {
    case 0:
      words.erase(first, first + std::ssize(instruction));
      break;
    case 1:
      words.insert(pick(), instruction.begin(), instruction.end());
      break;
    case 2:
      *first = (*first & 0xFFFF0000) | (*pick() & 0xFFFF);
      break;
    case 3:
      operand ^= 1U << random() % 32;
      break;
    default:
      operand = word(random() % std::max(words[3], 1U));
  }
}

int legalize_everywhere(Words words) {
  const Result<Module> parsed = parse(words);
  if (!parsed) return 0;
  int taken = 0;
  for (const Target& target : {Target{.vulkan = {1, 0}}, Target{.spirv = Version{1, 6}},
                               Target{.vulkan = {1, 2}, .device = DeviceSupport{}}}) {
    Module module = *parsed;
    if (std::ranges::any_of(legalize(module, target, Provenance::foreign), is_refusal)) continue;
    [[maybe_unused]] const Requirements needed = requirements_of(Index(module), target);
    ++taken;
  }
  return taken;
}

}  // namespace kiln::test
