// Times parsing and legalizing a folder of .spv files beside SPIRV-Tools validating them.
#include "shadergen/passes/legalize/legalize.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace {

using namespace kiln;
using Binary = std::vector<spirv::Word>;

constexpr int rounds = 7;

/// Modules that the validator rejects are left out, as it would stop early on them.
std::vector<Binary> load_valid(const std::filesystem::path& folder, const spvtools::SpirvTools& tools,
                               int& skipped) {
  std::vector<Binary> binaries;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".spv") continue;
    Result<Binary> words =
        read_file(entry.path())
            .and_then(spirv::to_words)
            .and_then(spirv::parse)
            .map([](const spirv::Module& module) { return without_new_languages(module.words()); });
    if (words && tools.Validate(*words)) {
      binaries.push_back(std::move(*words));
    } else {
      ++skipped;
    }
  }
  return binaries;
}

template <class Work>
double cpu_milliseconds(const std::vector<Binary>& binaries, const Work& work) {
  const std::clock_t start = std::clock();
  for (const Binary& binary : binaries) work(binary);
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 || !std::filesystem::is_directory(argv[1])) {
    std::fputs("usage: kiln-bench-legalize FOLDER\n", stderr);
    return 2;
  }
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  // Without friendly names the validator is at its fastest.
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);
  int skipped = 0;
  const std::vector<Binary> binaries = load_valid(argv[1], tools, skipped);
  if (binaries.empty()) {
    std::fputs("the folder has no valid .spv file\n", stderr);
    return 1;
  }

  std::size_t refused = 0;
  const auto legalize_for = [&](const Target& target) {
    return cpu_milliseconds(binaries, [&](const Binary& binary) {
      Result<spirv::Module> module = spirv::parse(binary);
      refused += !module || std::ranges::any_of(legalize(*module, target, Provenance::foreign), is_refusal);
    });
  };
  std::array<std::array<double, rounds>, 3> times{};
  for (int round = 0; round < rounds; ++round) {
    times[0][round] = cpu_milliseconds(
        binaries, [&](const Binary& binary) { tools.Validate(binary.data(), binary.size(), options); });
    times[1][round] = legalize_for({});
    times[2][round] = legalize_for({.spirv = Version{1, 6}});
  }

  fmt::print("{} modules ({} skipped, {} refused), SPIRV-Tools {}, median CPU time of {} rounds\n",
             binaries.size(), skipped, refused / rounds, spvSoftwareVersionString(), rounds);
  constexpr std::array names{"validate", "parse and legalize", "parse and retarget to 1.6"};
  for (std::size_t row = 0; row < names.size(); ++row) {
    std::ranges::sort(times[row]);
    fmt::print("{:<26} {:8.1f} ms {:6.1f}x\n", names[row], times[row][rounds / 2],
               times[0][rounds / 2] / times[row][rounds / 2]);
  }
  return refused == 0 ? 0 : 1;
}
