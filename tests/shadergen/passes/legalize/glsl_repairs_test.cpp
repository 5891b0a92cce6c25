// Valid GLSL that glslang makes invalid SPIR-V of. Each shader is run, since valid is not yet right.
#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <kiln/check.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/spirv/index.hpp"
#include "shadergen/target/registry.hpp"
#include "shadergen/target/usage.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using namespace spirv;
using Numbers = std::vector<Word>;

/// glslang emits other code below SPIR-V 1.4 than from there on.
class GlslRepairs : public testing::TestWithParam<std::uint8_t> {
 protected:
  static Target target() { return {.vulkan = {1, GetParam()}}; }

  static Numbers compiled(const std::string& name, const std::string& text, bool optimize = false) {
    const Shader shader =
        must(compile_text(name, "#version 460\n" + text, {.target = target(), .optimize = optimize}));
    EXPECT_EQ(std::ranges::count(shader.warnings, codes::not_optimized, &Diagnostic::code), 0);
    return shader.words;
  }

  /// Binding 0 is added, as `uint results[]`. The optimized shader must give the same.
  static Numbers results_of(const std::string& text, std::size_t count, Launch launch = {}) {
    launch.resources.insert(launch.resources.begin(), Resource{.bytes = to_bytes(Numbers(count, 0xBAD))});
    const std::size_t body = text.find('\n', text.rfind("#extension") + 1) + 1;
    const std::string whole =
        text.substr(0, body) + "layout(binding = 0) buffer Results { uint results[]; };" + text.substr(body);
    const auto run = [&](bool optimize) {
      return from_bytes<Word>(run_compute(compiled("a.comp", whole, optimize), launch).front());
    };
    Numbers results = run(false);
    EXPECT_EQ(run(true), results);
    return results;
  }
};

INSTANTIATE_TEST_SUITE_P(Vulkan1, GlslRepairs, testing::Values(0, 2));

Resource storage(Word binding, const Numbers& words) {
  return {.binding = binding, .bytes = to_bytes(words)};
}

Resource uniforms(Word binding, const Numbers& words) {
  return {.binding = binding, .type = DescriptorType::uniform_buffer, .bytes = to_bytes(words)};
}

Resource texture(Word binding, DescriptorType type, const std::vector<float>& texels) {
  return {.binding = binding, .type = type, .bytes = to_bytes(texels), .width = word(texels.size() / 4)};
}

/// One Item has the key 1 and the flags {true, false}, and two have 2 and 3 with the flags the other way
/// round.
constexpr const char* items = R"(
  struct Item { uint key; bool flags[2]; };
  layout(binding = 1) uniform Constant { Item fixed_item; uint one; };
  layout(binding = 2) buffer Stored { Item stored[2]; };
  uint code(Item item) { return item.key * 100 + uint(item.flags[0]) * 10 + uint(item.flags[1]); }
)";

Launch item_buffers() {
  // Any number but 0 is true.
  return {.resources = {uniforms(1, {1, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}),
                        storage(2, {2, 0, 1, 3, 0, 9})}};
}

TEST_P(GlslRepairs, ChoosesBetweenStructsOfDifferentLayouts) {
  const std::string body = R"(
    shared Item common_item;
    Item pick(bool first) { return first ? fixed_item : stored[one]; }
    void main() {
      Item local = Item(4, bool[](true, true));
      common_item = Item(5, bool[](false, false));
      for (uint i = 0; i < 2; ++i) {
        results[i] = code(i == one ? fixed_item : local);
        results[2 + i] = code(i == one ? common_item : stored[i]);
        results[4 + i] = code(pick(i == one));
        results[6 + i] = uint((i == one ? fixed_item : stored[0]).flags[i ^ 1]);
      }
      stored[0] = one == 0 ? local : one == 1 ? fixed_item : common_item;
      results[8] = code(stored[0]);
    })";
  EXPECT_EQ(results_of(items + body, 9, item_buffers()), (Numbers{411, 110, 201, 500, 301, 110, 1, 1, 110}));
}

TEST_P(GlslRepairs, CopiesBoolsBetweenBlocks) {
  const std::string text = R"(
    layout(binding = 1) uniform Wanted { bool grid[2][2]; bvec2 pairs[2]; } wanted;
    layout(binding = 2) buffer Current { bool grid[2][2]; bvec2 pairs[2]; } current;
    bool last(bool row[2]) { return row[1]; }
    void main() {
      current.grid = wanted.grid;
      current.pairs = wanted.pairs;
      for (int i = 0; i < 4; ++i) results[i] = uint(current.grid[i / 2][i % 2]) * 10 + uint(current.pairs[i / 2][i % 2]);
      results[4] = uint(last(wanted.grid[0])) * 10 + uint(last(current.grid[1]));
    })";
  const Numbers wanted{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0};
  EXPECT_EQ(results_of(text, 5, {.resources = {uniforms(1, wanted), storage(2, Numbers(8))}}),
            (Numbers{10, 1, 1, 11, 1}));
}

TEST_P(GlslRepairs, ComparesTheBoolsOfABlockWithRealOnes) {
  const std::string body = R"(
    void main() {
      Item same = Item(1, bool[](true, false)), other = Item(1, bool[](true, true));
      results[0] = uint(fixed_item == same);
      results[1] = uint(other == fixed_item);
      results[2] = uint(same != fixed_item);
      results[3] = uint(fixed_item.flags != other.flags);
    })";
  EXPECT_EQ(results_of(items + body, 4, item_buffers()), (Numbers{1, 0, 0, 1}));
}

TEST_P(GlslRepairs, ConstructsFromTheBoolsOfABlock) {
  const std::string body = R"(
    void main() {
      Item pair[2] = Item[](stored[1], fixed_item);
      results[0] = code(pair[0]);
      results[1] = code(pair[1]);
      results[2] = code(Item(7, fixed_item.flags));
    })";
  EXPECT_EQ(results_of(items + body, 3, item_buffers()), (Numbers{301, 110, 710}));
}

TEST_P(GlslRepairs, FollowsTheLogicOfSpecializationConstants) {
  const std::string text = R"(
    layout(constant_id = 0) const int TAPS = 5;
    const bool odd_and_many = TAPS > 3 && TAPS % 2 == 1;
    const bool mixed = TAPS - 1 == 0 || TAPS * 2 > 8 && TAPS + 1 < 9 ^^ (odd_and_many || TAPS / 2 == 1);
    const bool unused = TAPS + 2 > 3 && TAPS + 3 > 4;
    uint cells[odd_and_many || TAPS + 1 == 3 ? 4 : 2];
    uint chosen() { return odd_and_many ? 1 : 0; }
    void main() {
      if (TAPS < 0) { return; results[0] = uint(mixed); }
      results[0] = chosen() * 10 + uint(!odd_and_many);
      results[1] = uint(mixed);
      results[2] = cells.length();
      results[3] = uint(!(TAPS - 2 > 0 && TAPS - 6 < 0));
    })";
  for (const Word taps : {1, 2, 5, 6, 9}) {
    SCOPED_TRACE(taps);
    const bool odd_and_many = taps > 3 && taps % 2 == 1;
    const bool mixed = taps == 1 || (taps > 4 && taps < 8) != (odd_and_many || taps / 2 == 1);
    EXPECT_EQ(results_of(text, 4, {.specialization = {{0, taps}}}),
              (Numbers{odd_and_many ? 10U : 1U, word(mixed), odd_and_many || taps == 2 ? 4U : 2U,
                       word(taps <= 2 || taps >= 6)}));
  }
}

TEST_P(GlslRepairs, ComparesVectorsOfSpecializationConstants) {
  const std::string text = R"(
    layout(constant_id = 0) const int N = 1;
    const ivec3 size = ivec3(2, 4, N);
    void main() { results[0] = uint(size == ivec3(2, 4, 8)); results[1] = uint(size != ivec3(2, 4, 8)); })";
  EXPECT_EQ(results_of(text, 2), (Numbers{0, 1}));
  EXPECT_EQ(results_of(text, 2, {.specialization = {{0, 8}}}), (Numbers{1, 0}));
}

TEST_P(GlslRepairs, LooksUpConstantsByASpecializationConstant) {
  const std::string text = R"(
    layout(constant_id = 0) const int LEVEL = 1;
    const uint taps[3] = uint[](4, 8, 16);
    const int order[3] = int[](2, 0, 1);
    const ivec3 lanes = ivec3(10, 20, 30);
    const uvec2 grid[2][3] = {{uvec2(1, 2), uvec2(3, 4), uvec2(5, 6)}, {uvec2(7), uvec2(8), uvec2(9, 0)}};
    const mat3 turn = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);
    const uvec2 cell = grid[LEVEL / 2][LEVEL];
    const vec3 column = turn[LEVEL];
    const int lane = lanes[LEVEL], unused = lanes[2 - LEVEL] + 1;
    uint corner() { return uint(column.z) * 10 + cell.y; }
    void main() {
      if (results.length() < 0) results[0] = lane;
      results[0] = taps[LEVEL] * 2;
      results[1] = taps[order[LEVEL]] + 1;
      results[2] = lane + 1;
      results[3] = corner();
      results[4] = uint(column.x) * 10 + cell.x;
    })";
  EXPECT_EQ(results_of(text, 5, {.specialization = {{0, 0}}}), (Numbers{8, 17, 11, 32, 11}));
  EXPECT_EQ(results_of(text, 5), (Numbers{16, 5, 21, 64, 43}));
  EXPECT_EQ(results_of(text, 5, {.specialization = {{0, 2}}}), (Numbers{32, 9, 31, 90, 79}));
}

TEST_P(GlslRepairs, SizesAnArrayByALookup) {
  const std::string text = R"(
    layout(constant_id = 0) const int LEVEL = 1;
    const int sizes[3] = int[](4, 8, 16);
    const int size = sizes[LEVEL];
    shared uint tile[size], unused[sizes[2 - LEVEL]];
    void main() {
      uint row[ivec3(1, 2, 3)[LEVEL]];
      for (int i = 0; i < size; ++i) tile[i] = i * i;
      row[LEVEL] = tile[size - 1];
      results[0] = row[LEVEL];
      results[1] = tile.length() * 10 + row.length();
    })";
  EXPECT_EQ(results_of(text, 2), (Numbers{49, 82}));
  EXPECT_EQ(results_of(text, 2, {.specialization = {{0, 2}}}), (Numbers{225, 163}));
}

TEST_P(GlslRepairs, AVariableIsNotTakenForATableOfConstants) {
  const std::string text = R"(
    layout(constant_id = 0) const int AT = 1;
    void main() {
      uint cells[2] = uint[](1, 2);
      cells[1] = 7;
      results[0] = cells[AT] + (results.length() > 0 ? cells[0]++ : 0);
    })";
  EXPECT_EQ(results_of(text, 1), Numbers{8});
}

TEST_P(GlslRepairs, ASpecializationConstantStillSkipsTheRightOperand) {
  const std::string text = R"(
    layout(constant_id = 0) const bool ON = false;
    bool count() { ++results[0]; return true; }
    void main() { results[0] = 0; results[1] = uint(ON && count()) + uint(!ON || count()); })";
  EXPECT_EQ(results_of(text, 2), (Numbers{0, 1}));
}

TEST_P(GlslRepairs, KeepsTheBytesOfStrings) {
  std::string text = R"(#version 460
    #extension GL_EXT_debug_printf : require
    // Größe
    void main() { debugPrintfEXT("Größe\t%d é", 1); debugPrintfEXT("\xC3\xA9 \303\251"); debugPrintfEXT("plain"); })";
  CompileOptions options{.target = target(), .debug_lines = true, .glsl = {.embed_source = true}};
  options.read_file = [&](const std::filesystem::path&) { return text; };
  const Shader shader = must(compile(utf8_path("größe.comp"), options).shader);
  EXPECT_TRUE(is_valid(shader.words, options.target));
  const Module module = must(parse(shader.words));
  std::set<std::string_view> strings;
  for (const Instruction instruction : module[Section::sources]) {
    if (instruction.op() == Op::String) strings.insert(instruction.string(2));
    if (instruction.op() == Op::Source) strings.insert(instruction.string(4).substr(0, text.size()));
  }
  EXPECT_EQ(strings, (std::set<std::string_view>{"größe.comp", "Größe\t%d é", "é é", "plain", text}));
}

struct NumberSample {
  std::string_view scalar;
  std::string_view vector;
  /// The 32-bit vector that it is made from and read as.
  std::string_view wide;
  double value;
  /// What C++ makes of a value that is converted to the type.
  double (*receive)(double);
};

template <class Integer>
double wrapped(double value) {
  return static_cast<double>(static_cast<Integer>(static_cast<std::int64_t>(value)));
}

const std::array<NumberSample, 9> number_samples{{
    {"int8_t", "i8vec2", "ivec2", -3, wrapped<std::int8_t>},
    {"uint8_t", "u8vec2", "uvec2", 200, wrapped<std::uint8_t>},
    {"int16_t", "i16vec2", "ivec2", -300, wrapped<std::int16_t>},
    {"uint16_t", "u16vec2", "uvec2", 1000, wrapped<std::uint16_t>},
    {"float16_t", "f16vec2", "vec2", 5.75, [](double value) { return value; }},
    {"int", "ivec2", "ivec2", -700, wrapped<std::int32_t>},
    {"uint", "uvec2", "uvec2", 450, wrapped<std::uint32_t>},
    {"float", "vec2", "vec2", 99.5, [](double value) { return value; }},
    {"bool", "bvec2", "bvec2", 1, [](double value) { return value != 0 ? 1.0 : 0.0; }},
}};

TEST_P(GlslRepairs, ConvertsAmongTypesThatMayOnlyBeStored) {
  std::string members;
  std::string body;
  Numbers expected;
  for (const NumberSample& to : std::span(number_samples).first(5))
    members += fmt::format("{0} to_{0}; {1} to_{1}; {1} spread_{1};", to.scalar, to.vector);
  for (const NumberSample& from : number_samples) {
    members += fmt::format("{0} from_{0}; {1} from_{1};", from.scalar, from.vector);
    body += fmt::format("from_{0} = {0}({2}({3}).x); from_{1} = {1}({2}({3}));\n", from.scalar, from.vector,
                        from.wide, from.value);
    for (const NumberSample& to : std::span(number_samples).first(5)) {
      body += fmt::format("to_{0} = {0}(from_{2}); to_{1} = {1}(from_{3}); spread_{1} = {1}(from_{2});\n",
                          to.scalar, to.vector, from.scalar, from.vector);
      for (const std::string& stored : {fmt::format("to_{}", to.scalar), fmt::format("to_{}", to.vector),
                                        fmt::format("spread_{}", to.vector)}) {
        body += fmt::format("results[{}] = floatBitsToUint(float({}({}).y));\n", expected.size(), to.wide,
                            stored);
        expected.push_back(std::bit_cast<Word>(static_cast<float>(to.receive(from.value))));
      }
    }
  }
  const std::string text = fmt::format(R"(
    #extension GL_EXT_shader_8bit_storage : require
    #extension GL_EXT_shader_16bit_storage : require
    layout(binding = 1) buffer Values {{ {} }};
    void main() {{ {} }})",
                                       members, body);
  EXPECT_EQ(results_of(text, expected.size(), {.resources = {storage(1, Numbers(64))}}), expected);
}

TEST_P(GlslRepairs, ConvertsSpecializationConstants) {
  const std::string text = R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 0) const uint N = 1;
    void main() {
      results[0] = uint(uint8_t(N));
      results[1] = uint(int(int8_t(N)));
      results[2] = uvec2(u16vec2(uvec2(N, 2))).x;
      results[3] = uint(uint64_t(N) >> 31);
    })";
  EXPECT_EQ(results_of(text, 4, {.specialization = {{0, 0x800081F0}}}),
            (Numbers{0xF0, 0xFFFFFFF0, 0x81F0, 1}));
}

TEST_P(GlslRepairs, DeclaresNarrowArithmeticThatOnlyABuiltInFunctionDoes) {
  const std::string text = R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 1) buffer Values { int16_t given, size; };
    void main() { size = abs(given); results[0] = uint(size); })";
  EXPECT_EQ(results_of(text, 1, {.resources = {storage(1, {0xFFF9})}}), Numbers{7});
}

TEST_P(GlslRepairs, CountsAndFindsBitsOfEveryWidth) {
  const std::string text = R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 1) buffer Values { uint64_t values[]; };
    void main() {
      for (int i = 0; i < values.length(); ++i) {
        results[6 * i] = uint(bitCount(values[i]));
        results[6 * i + 1] = uint(bitCount(i8vec2(values[i])).y);
        results[6 * i + 2] = uint(findMSB(u64vec2(values[i])).y);
        results[6 * i + 3] = uint(findMSB(int64_t(values[i])));
        results[6 * i + 4] = uint(int(int16_t(findMSB(uint16_t(values[i])))));
        results[6 * i + 5] = uint(findMSB(int8_t(values[i])));
      }
    })";
  const std::vector<std::uint64_t> values{0,          ~0ULL, 0x80F3, 0x1'0000'0001, 0xFFFF'FF00'1234'5678,
                                          0x8000'0000};
  const auto highest = [](auto bits) { return word(std::bit_width(bits)) - 1; };
  Numbers expected;
  for (const std::uint64_t value : values) {
    const auto byte = static_cast<std::uint8_t>(value);
    expected.insert(expected.end(), {word(std::popcount(value)), word(std::popcount(byte)), highest(value),
                                     highest(value >> 63 != 0 ? ~value : value), highest(value & 0xFFFF),
                                     highest(byte >= 0x80 ? 0xFFU - byte : byte)});
  }
  EXPECT_EQ(results_of(text, expected.size(), {.resources = {{.binding = 1, .bytes = to_bytes(values)}}}),
            expected);
}

TEST_P(GlslRepairs, TakesDerivativesOfHalves) {
  const Numbers words = compiled("a.frag", R"(
    #extension GL_AMD_gpu_shader_half_float : require
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(dFdx(f16vec2(gl_FragCoord.xy * 3)), fwidth(float16_t(gl_FragCoord.y * -2)), 1); })");
  // No lavapipe has AMD's extension, and the module needs none for its halves.
  Module module = must(parse(words));
  module[Section::extensions].clear();
  std::vector<float> pixel = run_fragment(module.words(), {.size = {2, 2, 1}});
  pixel.resize(4);
  EXPECT_EQ(pixel, (std::vector<float>{3, 0, 2, 1}));
}

TEST_P(GlslRepairs, DerivativesAreZeroWithoutADerivativeGroup) {
  const std::string text = R"(
    #extension GL_NV_compute_shader_derivatives : require
    layout(local_size_x = 4) in;
    void main() { results[gl_LocalInvocationID.x] = uint(dFdx(float(gl_LocalInvocationID.x))); })";
  EXPECT_EQ(results_of(text, 4), Numbers(4));
}

TEST_P(GlslRepairs, SamplesAfterBranchesInTheArguments) {
  const std::string text = R"(
    layout(binding = 1) uniform texture2D picture;
    layout(binding = 2) uniform sampler nearest;
    float red(texture2D t, sampler s, uint i) { return texture(sampler2D(t, s), i == 0 ? vec2(0.1) : vec2(0.9)).r; }
    void main() {
      for (uint i = 0; i < 2; ++i) {
        results[i] = uint(red(picture, nearest, i));
        results[2 + i] = uint(texelFetch(sampler2D(picture, nearest), ivec2(i > 0 && i * 2 < 9, 0), 0).g);
        results[4 + i] = uint(texture(sampler2D(picture, nearest),
                                      vec2(texture(sampler2D(picture, nearest), vec2(i < 1 || i * 2 > 9)).a)).b);
      }
    })";
  const Launch launch{.resources = {texture(1, DescriptorType::sampled_image, {1, 2, 3, 0, 5, 6, 7, 1}),
                                    {.binding = 2, .type = DescriptorType::sampler}}};
  EXPECT_EQ(results_of(text, 6, launch), (Numbers{1, 5, 2, 6, 7, 3}));
}

TEST_P(GlslRepairs, PassesImagesOfSeveralFormatsToOneFunction) {
  const Numbers words = compiled("a.comp", R"(
    layout(binding = 0, rgba32f) uniform image2D single;
    layout(binding = 1, rgba32f) uniform image2D row[2];
    layout(binding = 2) writeonly uniform image2D unformatted;
    void paint(writeonly image2D canvas, int x, float value) { imageStore(canvas, ivec2(x, 0), vec4(value)); }
    void paint_two(writeonly image2D a, writeonly image2D b, int x) { paint(a, x, 1); paint(b, x, 2); }
    void paint_row(writeonly image2D canvases[2]) { paint_two(canvases[1], canvases[0], 1); }
    void main() { paint_two(single, unformatted, 0); paint_two(unformatted, single, 1); paint_row(row); })");
  Launch launch;
  for (const Word binding : {0, 1, 1, 2})
    launch.resources.push_back(texture(binding, DescriptorType::storage_image, std::vector<float>(8)));
  std::vector<float> reds;
  for (const Bytes& image : run_compute(words, launch))
    reds.insert(reds.end(), {from_bytes<float>(image)[0], from_bytes<float>(image)[4]});
  EXPECT_EQ(reds, (std::vector<float>{1, 2, 0, 2, 0, 1, 2, 1}));
}

TEST_P(GlslRepairs, AnImageArgumentWithAFormatNeedsNoFeature) {
  const std::string text = R"(#version 460
    layout(binding = 0, rgba8) writeonly uniform image2D canvas;
    void paint(writeonly image2D image) { imageStore(image, ivec2(0), vec4(1)); }
    void main() { paint(canvas); })";
  const Shader shader = must(compile_text("a.comp", text, {.target = device_with(target().vulkan, {})}));
  EXPECT_FALSE(declares(must(parse(shader.words)), Capability::StorageImageWriteWithoutFormat));
}

TEST_P(GlslRepairs, NonUniformReachesTheOperandOfEachAccess) {
  for (const char* call : {"texture(sampler2D(textures[nonuniformEXT(i)], samplers[0]), uv)",
                           "texture(sampler2D(textures[0], samplers[nonuniformEXT(i)]), i > 0 ? uv : -uv)",
                           "texture(nonuniformEXT(sampler2D(textures[i], samplers[0])), i > 0 ? uv : -uv)",
                           "texelFetch(sampler2D(textures[nonuniformEXT(i)], samplers[0]), ivec2(uv), 0)",
                           "combine(textures[nonuniformEXT(i)])", "look_up(combined[nonuniformEXT(i)])"}) {
    SCOPED_TRACE(call);
    const Module module = must(parse(compiled("a.frag", R"(
      #extension GL_EXT_nonuniform_qualifier : require
      layout(binding = 0) uniform texture2D textures[4];
      layout(binding = 1) uniform sampler samplers[4];
      layout(binding = 2) uniform sampler2D combined[4];
      layout(location = 0) in vec2 uv;
      layout(location = 0) out vec4 colour;
      vec4 combine(texture2D t) { return texture(sampler2D(t, samplers[0]), uv); }
      vec4 look_up(sampler2D s) { return texture(s, uv); }
      void main() { int i = int(uv.x); colour = )" + std::string(call) +
                                                            "; }")));
    const Index index(module);
    std::vector<bool> decorated;
    for (const Instruction access : module[Section::functions]) {
      if (access.op() == Op::ImageSampleImplicitLod || access.op() == Op::ImageFetch)
        decorated.push_back(index.has_decoration(access[3], Decoration::NonUniform));
    }
    EXPECT_EQ(decorated, std::vector<bool>{true});
    EXPECT_TRUE(declares(module, Capability::SampledImageArrayNonUniformIndexing));
  }
}

TEST(NonUniform, EachInvocationSamplesItsOwnTexture) {
  const std::string text = R"(#version 460
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer Results { uint results[]; };
    layout(binding = 1) uniform texture2D pictures[2];
    layout(binding = 2) uniform sampler nearest;
    float green(texture2D picture) { return texture(sampler2D(picture, nearest), vec2(0)).g; }
    void main() {
      uint i = gl_LocalInvocationIndex;
      results[i] = uint(texture(sampler2D(pictures[nonuniformEXT(i)], nearest), vec2(i > 0 && i * 2 < 9)).r);
      results[2 + i] = uint(green(pictures[nonuniformEXT(i)]));
    })";
  const Launch launch{.resources = {storage(0, Numbers(4)),
                                    texture(1, DescriptorType::sampled_image, {1, 2, 0, 0}),
                                    texture(1, DescriptorType::sampled_image, {3, 4, 0, 0}),
                                    {.binding = 2, .type = DescriptorType::sampler}}};
  for (const bool optimize : {false, true}) {
    const Result<Shader> shader =
        compile_text("a.comp", text, {.target = device_target(), .optimize = optimize});
    if (device_has(device_target(), "shaderSampledImageArrayNonUniformIndexing")) {
      EXPECT_EQ(from_bytes<Word>(run_compute(must(shader).words, launch).front()), (Numbers{1, 3, 2, 4}));
    } else {
      EXPECT_EQ(error_of(shader).code, codes::capability_unsupported);
    }
  }
}

TEST_P(GlslRepairs, AmdGroupOperationsNeedTheirExtensionAndNoMore) {
  for (const char* function : {"minInvocationsAMD", "addInvocationsInclusiveScanNonUniformAMD"}) {
    SCOPED_TRACE(function);
    const std::string text = fmt::format(R"(#version 460
      #extension GL_AMD_shader_ballot : require
      layout(binding = 0) buffer Depths {{ vec2 depth; }};
      void main() {{ depth = {}(depth); }})",
                                         function);
    EXPECT_TRUE(
        compile_text("a.comp", text, {.target = device_with(target().vulkan, {"VK_AMD_shader_ballot"})}));
    const Diagnostic refusal =
        error_of(compile_text("a.comp", text, {.target = device_with(target().vulkan, {})}));
    EXPECT_EQ(refusal.code, codes::capability_unsupported);
    EXPECT_TRUE(contains(refusal.message, "VK_AMD_shader_ballot")) << refusal.message;
  }
}

TEST_P(GlslRepairs, RunsALoopWhoseHintsDisagree) {
  const std::string text = R"(
    #extension GL_EXT_control_flow_attributes : require
    void main() { [[unroll, dont_unroll]] for (uint i = 0; i < 3; ++i) results[i] = i * i; })";
  EXPECT_EQ(results_of(text, 3), (Numbers{0, 1, 4}));
}

TEST_P(GlslRepairs, NumberingLocationsLeavesThoseOfMembers) {
  const std::string text = R"(#version 460
    out Varyings { layout(location = 5) vec4 tint; };
    void main() { tint = vec4(1); })";
  const Shader shader =
      must(compile_text("a.vert", text, {.target = target(), .glsl = {.auto_map_locations = true}}));
  ASSERT_EQ(shader.reflection.outputs.size(), 1U);
  EXPECT_EQ(shader.reflection.outputs.front().location, 5U);
}

TEST_P(GlslRepairs, IndexesInputAttachments) {
  const Module module = must(parse(compiled("a.frag", R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0, input_attachment_index = 0) uniform subpassInput layers[];
    layout(push_constant) uniform Choice { int layer; };
    layout(location = 0) out vec4 colour;
    void main() { colour = subpassLoad(layers[layer]); })")));
  EXPECT_TRUE(declares(module, Capability::InputAttachmentArrayDynamicIndexing));
}

/// GLSL has these for narrow and long integers only in newer glslang.
TEST(BitFields, WorkOnEveryWidth) {
  const std::vector<std::pair<std::string, Word>> cases{
      {"%r = OpBitReverse %short %s; %result = OpUConvert %uint %r", 0xA000},
      {"%r = OpBitFieldSExtract %short %s %u1 %u2; %result = OpSConvert %uint %r", 0xFFFFFFFE},
      {"%r = OpBitFieldInsert %short %s %s %u3 %u3; %result = OpUConvert %uint %r", 0x2D},
      {"%r = OpBitReverse %long %l; %result = OpUConvert %uint %r", 0x40000000},
      {"%r = OpBitFieldUExtract %long %l %u31 %u3; %result = OpUConvert %uint %r", 5},
      {"%r = OpBitFieldSExtract %long %l %u31 %u3; %result = OpUConvert %uint %r", 0xFFFFFFFD},
      {"%r = OpBitFieldUExtract %long %l %u31 %u0; %result = OpUConvert %uint %r", 0},
      {"%r = OpBitFieldInsert %long %l %five %u31 %u2; %h = OpShiftRightLogical %long %r %u3; %result = "
       "OpUConvert %uint %h",
       0x50000000},
      {"%r = OpBitFieldInsert %long %five %five %u1 %u3; %result = OpUConvert %uint %r", 11}};
  for (const auto& [operation, expected] : cases) {
    SCOPED_TRACE(operation);
    const std::string operands =
        "OpCapability Int16; OpCapability Int64; %short = OpTypeInt 16 0; %long = OpTypeInt 64 0;"
        "%u31 = OpConstant %uint 31; %s = OpUConvert %short %input; %five = OpUConvert %long %input;"
        "%l = OpShiftLeftLogical %long %five %u31;";
    const Fixed fixed = must(fix(snippet(operands + operation, {1, 3}), {}));
    EXPECT_EQ(from_bytes<Word>(run_compute(fixed.words, {.resources = {storage(0, {5, 0})}}).front())[1],
              expected);
  }
}

}  // namespace
}  // namespace kiln::test
