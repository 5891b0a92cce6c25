// Repaired and retargeted modules compute what their legal twins do.
#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include <kiln/check.hpp>
#include <kiln/compile.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/spirv/index.hpp"
#include "tests/shadergen/passes/legalize/examples.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace spirv;

TEST(Equivalence, ExamplesGiveTheirResults) {
  const Launch launch{.resources = {{0, DescriptorType::storage_buffer, to_bytes<Word>({5, 999})},
                                    {1, DescriptorType::storage_buffer, to_bytes<Word>({10})},
                                    {2, DescriptorType::uniform_buffer, to_bytes<Word>({20, 20, 20, 20})}}};
  for (const Example& example : examples()) {
    if (!example.result) continue;
    SCOPED_TRACE(example.name);
    const Fixed fixed = must(fix(snippet(example.instructions, {1, example.spirv}), example.target));
    EXPECT_EQ(from_bytes<Word>(run_compute(fixed.words, launch)[0])[1], *example.result);
  }
}

/// Runs a module on patterned buffers, and returns them or its picture.
std::vector<Bytes> outcome_of(const std::vector<Word>& words) {
  const Module module = must(parse(words));
  const Index index(module);
  Launch launch;
  for (const Instruction variable : module[Section::globals]) {
    const std::optional<Word> binding = index.decoration_value(result_of(variable), Decoration::Binding);
    if (!binding) continue;
    const bool uniform = variable.as<StorageClass>(3) == StorageClass::Uniform &&
                         index.has_decoration(index.pointee_of(variable[2]), Decoration::Block);
    std::vector<Word> pattern(64);
    std::iota(pattern.begin(), pattern.end(), *binding + 1);
    launch.resources.push_back({*binding,
                                uniform ? DescriptorType::uniform_buffer : DescriptorType::storage_buffer,
                                to_bytes(pattern)});
  }
  std::ranges::sort(launch.resources, {}, &Resource::binding);
  if (EntryPoint(module[Section::entry_points].at(0)).model == ExecutionModel::GLCompute)
    return run_compute(words, launch);
  launch.size = {8, 8, 1};
  return {to_bytes(run_fragment(words, launch))};
}

std::string header_field(const std::string& text, const std::string& name) {
  const std::size_t line = text.find("; " + name + ": ");
  if (line == std::string::npos) return {};
  const std::size_t start = line + name.size() + 4;
  return text.substr(start, text.find('\n', start) - start);
}

std::vector<Word> assemble_case(std::string text) {
  // The harness feeds no vec4, so the pixel's position stands in for that input.
  const std::string input = "%tint Location 0";
  if (contains(text, input)) text.replace(text.find(input), input.size(), "%tint BuiltIn FragCoord");
  return assemble(text, *must(parse_target("vulkan1.3", header_field(text, "assemble"))).spirv);
}

TEST(Equivalence, CasesMatchTheirLegalTwins) {
  int compared = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/cases/spirv"))) {
    const Result<std::string> twin =
        read_file(std::filesystem::path(entry.path()).replace_extension(".fixed.spvasm"));
    if (!twin) continue;
    SCOPED_TRACE(entry.path().filename());
    const std::string text = must(read_file(entry.path()));
    const Target target = must(parse_target(header_field(text, "target"), header_field(text, "spv")));
    EXPECT_EQ(outcome_of(must(fix(assemble_case(text), target)).words), outcome_of(assemble_case(*twin)));
    ++compared;
  }
  EXPECT_GE(compared, 15);
}

constexpr const char* glsl_declarations = R"(#version 450
struct Item { uint key; uvec2 pair; uint rest[2]; };
layout(binding = 0) buffer Items { Item items[4]; };
layout(binding = 1) uniform Choice { Item fallback; uint limit; };
Item choose(uint i) { Item item = items[i]; if (item.key >= limit) item = fallback; return item; }
)";

TEST(Equivalence, GlslRetargetsBetweenAllVersions) {
  const TempDir folder;
  for (const auto& [name, body] : std::vector<std::pair<std::string, std::string>>{
           {"a.comp", R"(layout(local_size_x = 4) in; shared Item staged[4];
              void main() { uint i = gl_LocalInvocationID.x; staged[i] = choose(i); barrier(); items[i] = staged[3 - i]; })"},
           {"a.frag", R"(layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
              void main() { if (uv.y > 0.7) discard; Item item = choose(uint(uv.x * 4)); colour = vec4(item.pair, item.rest[1], 1); })"}}) {
    const std::filesystem::path file = folder.write(name, glsl_declarations + body);
    for (const Version from : {Version{1, 0}, Version{1, 6}}) {
      const std::vector<Word> native = must(compile(file, {.target = {.spirv = from}}).shader).words;
      const std::vector<Bytes> expected = outcome_of(native);
      for (std::uint8_t minor = 0; minor <= 6; ++minor) {
        SCOPED_TRACE(name + " from " + to_string(from) + " to 1." + std::to_string(minor));
        const Fixed moved = must(fix(native, {.spirv = Version{1, minor}}));
        EXPECT_EQ(must(parse(moved.words)).version.minor, minor);
        EXPECT_EQ(outcome_of(moved.words), expected);
      }
    }
  }
}

TEST(Equivalence, DescriptorGridsAreBoundRowByRow) {
  const TempDir folder;
  const std::filesystem::path file = folder.write("a.comp", R"(#version 450
    layout(binding = 0) buffer Cell { uint n; } cells[2][3];
    void main() { cells[1][cells[0][2].n].n = 9; })");
  Launch launch;
  for (Word cell = 0; cell < 6; ++cell) launch.resources.push_back({.bytes = to_bytes<Word>({cell / 2})});
  const std::vector<Bytes> after = run_compute(must(compile(file).shader).words, launch);
  EXPECT_EQ(from_bytes<Word>(after[4]).front(), 9U);
}

}  // namespace
}  // namespace kiln::test
