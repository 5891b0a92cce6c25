// The layout engine through the emitter: offsets against glslang's, and bytes against the device's.
#include <algorithm>
#include <deque>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <kiln/builder.hpp>

#include "tests/shadergen/frontends/builder/support.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

using namespace sl;
using emit::Scalar;

/// A random struct, as a type of an emitter's and as GLSL.
class RandomStruct {
 public:
  /// GLSL can say row_major only of a whole member of a block, so it holds for all the matrices or for none.
  RandomStruct(emit::Emitter& emitter, std::uint32_t seed, bool row_major)
      : e_(emitter), dice_(seed), row_major_(row_major) {
    type = structure(2);
  }

  emit::Type type;
  std::string glsl;

 private:
  emit::Type numeric() {
    using enum Scalar;
    constexpr Scalar scalars[] = {f32, f32, f32, i32, u32, f64, f16, i16, u8, u64};
    const Scalar scalar = dice_.pick(scalars);
    const auto rows = static_cast<std::uint8_t>(1 + dice_.below(4));
    const bool matrix = scalar >= f16 && rows > 1 && dice_.one_in(2);
    return {scalar, rows, static_cast<std::uint8_t>(matrix ? 2 + dice_.below(3) : 1)};
  }

  emit::Type structure(int depth) {
    std::vector<emit::Field> fields(1 + dice_.below(5));
    std::string members;
    for (emit::Field& field : fields) {
      field.type = depth > 0 && dice_.one_in(4) ? structure(depth - 1) : numeric();
      while (dice_.one_in(4)) field.type = e_.array(field.type, 1 + dice_.below(3));
      field.name = names_.emplace_back(fmt::format("m{}", names_.size()));
      field.options.row_major = row_major_;
      members += fmt::format("{} {}; ", e_.name_of(field.type), field.name);
    }
    const std::string& name = names_.emplace_back(fmt::format("S{}", names_.size()));
    glsl += fmt::format("struct {} {{ {}}};\n", name, members);
    return e_.structure(name, fields);
  }

  emit::Emitter& e_;
  Dice dice_;
  bool row_major_;
  std::deque<std::string> names_;
};

/// Calls `visit(offset, bytes)` for each scalar, in an order that does not depend on the layout.
void for_each_scalar(const Member& member, std::size_t at, const auto& visit, std::size_t dimension = 0) {
  if (dimension < member.array.size()) {
    const auto [length, stride] = member.array[dimension];
    for (std::size_t i = 0; i < length; ++i) for_each_scalar(member, at + i * stride, visit, dimension + 1);
    return;
  }
  for (const Member& inner : member.members) for_each_scalar(inner, at + inner.offset, visit);
  const std::size_t bytes = member.type.bits / 8;
  for (std::size_t i = 0; member.members.empty() && i < member.type.columns * member.type.rows; ++i) {
    const std::size_t column = i / member.type.rows;
    const std::size_t row = i % member.type.rows;
    visit(at + (member.row_major ? row * member.matrix_stride + column * bytes
                                 : column * member.matrix_stride + row * bytes),
          bytes);
  }
}

using Scalars = std::vector<std::pair<std::size_t, std::size_t>>;

Scalars scalars_of(const Binding& block) {
  Scalars all;
  for (const Member& member : block.members) {
    for_each_scalar(member, member.offset,
                    [&](std::size_t at, std::size_t bytes) { all.emplace_back(at, bytes); });
  }
  return all;
}

/// GoogleTest would show only the first 32 bytes.
std::string differences(const Bytes& found, const Bytes& expected) {
  std::string text;
  for (std::size_t at = 0; at < expected.size(); ++at) {
    if (found[at] == expected[at]) continue;
    text += fmt::format("{}: {:02x} for {:02x}; ", at, std::to_integer<int>(found[at]),
                        std::to_integer<int>(expected[at]));
  }
  return text;
}

TEST(Layout, RandomStructsGetTheOffsetsThatGlslangGives) {
  constexpr std::pair<Layout, const char*> layouts[] = {
      {Layout::std140, "std140"}, {Layout::std430, "std430"}, {Layout::scalar, "scalar"}};
  for (const std::uint32_t seed : seeds(120)) {
    const auto [layout, qualifier] = layouts[seed % 3];
    const bool row_major = seed % 2 == 0;
    auto m = compute();
    const RandomStruct random(m.emitter(), seed, row_major);
    const emit::Block block = m.emitter().storage_block("Data", {}, layout);
    for (const emit::Field& field :
         {emit::Field{"lead", {Scalar::f32}}, {"value", random.type}, {"tail", {Scalar::u8}}}) {
      m.emitter().member(block, field);
    }
    m.main([] {});
    const std::string glsl = fmt::format(R"(#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
{}layout(binding = 0, {}, {}) buffer Data {{ float lead; {} value; uint8_t tail; }};
void main() {{ lead = 1; }})",
                                         random.glsl, qualifier, row_major ? "row_major" : "column_major",
                                         m.emitter().name_of(random.type));
    ASSERT_EQ(scalars_of(must(m.finish()).reflection.bindings.at(0)),
              scalars_of(from_glsl("layout.comp", glsl).reflection.bindings.at(0)))
        << "seed " << seed << "\n"
        << glsl;
  }
}

TEST(Layout, RandomStructsSurviveATripThroughEveryKindOfMemory) {
  constexpr Layout layouts[] = {Layout::standard, Layout::std140, Layout::std430, Layout::relaxed,
                                Layout::scalar};
  for (const std::uint32_t seed : seeds(15)) {
    Target target = device_target();
    target.spirv = Version{1, static_cast<std::uint8_t>(seed % 2 == 0 ? 3 : 6)};
    auto m = compute(target);
    emit::Emitter& e = m.emitter();
    const RandomStruct random(e, seed, seed % 3 == 0);
    const emit::Type type = random.type;
    const emit::Place from =
        e.member(e.uniform_block("From", {.binding = 0}, layouts[seed % 5]), {"value", type});
    const emit::Place to =
        e.member(e.storage_block("To", {.binding = 1}, layouts[(seed + 1 + seed / 5) % 5]), {"value", type});
    const emit::Place shared = e.workgroup_variable("shared", type);
    m.main([&] {
      e.store(shared, e.variable("local", type, from));
      e.store(to, shared);
    });
    const Shader shader = must(m.finish());
    const Scalars sources = scalars_of(shader.reflection.bindings.at(0));
    const Scalars destinations = scalars_of(shader.reflection.bindings.at(1));

    // No such byte makes a float denormal or a NaN, which a device may change.
    Dice dice(seed);
    Bytes given(shader.reflection.bindings[0].size + 64);
    for (std::byte& byte : given) byte = static_cast<std::byte>(0x10 + dice.below(0x60));
    Bytes expected(shader.reflection.bindings[1].size + 64);
    const Launch launch{
        {{0, DescriptorType::uniform_buffer, given}, {1, DescriptorType::storage_buffer, expected}}};
    for (std::size_t i = 0; i < sources.size(); ++i) {
      std::copy_n(&given[sources[i].first], sources[i].second, &expected[destinations[i].first]);
    }
    EXPECT_EQ(differences(run_compute(shader.words, launch)[1], expected), "") << "seed " << seed << "\n"
                                                                               << random.glsl;
  }
}

TEST(Layout, RelaxedRandomStructsNeedNoFeature) {
  for (const std::uint32_t seed : seeds(100)) {
    const Target target{.vulkan = {1, 1}};
    auto m = compute(target);
    emit::Emitter& e = m.emitter();
    const emit::Type type = RandomStruct(e, seed, seed % 2 == 0).type;
    e.member(e.uniform_block("Uniform", {.binding = 0}, Layout::relaxed), {"value", type});
    e.member(e.storage_block("Storage", {.binding = 1}, Layout::relaxed), {"values", e.array(type)});
    m.main([] {});
    ASSERT_TRUE(is_valid(must(m.finish_words()), target)) << "seed " << seed;
  }
}

template <Packing Rule>
struct Pair : Struct<"Pair", Rule> {
  Field<uint, "count"> count;
  Field<uvec3, "size"> size;
};

TEST(Layout, PackingIsExpressedByOffsetsAlone) {
  auto m = compute();
  m.storage_buffer("A", {.binding = 0}).member<Pair<Packing::packed>>("pair");
  m.storage_buffer("B", {.binding = 1}).member<Pair<Packing::padded>>("pair");
  m.storage_buffer("C", {.binding = 2}, Layout::relaxed).member<Pair<Packing::padded>>("pair");
  m.main([] {});
  const Shader shader = must(m.finish());
  std::vector<uint> offsets;
  offsets.reserve(shader.reflection.bindings.size());
  for (const Binding& block : shader.reflection.bindings)
    offsets.push_back(block.members.at(0).members.at(1).offset);
  EXPECT_EQ(offsets, (std::vector<uint>{4, 16, 4}));
  EXPECT_FALSE(contains(must(disassemble(shader.words)), "CPacked"));
}

TEST(Layout, BoolsTakeFourBytesAndAnyNonZeroIsTrue) {
  auto m = compute(device_target());
  auto flags = m.storage_buffer("Flags", {}).member<Array<bvec2, 2>>("flags");
  m.main([&] { flags = m.make<Array<bvec2, 2>>(flags[1], !flags.load()[0]); });
  const auto after =
      run_compute(must(m.finish()).words, {{{.bytes = to_bytes(std::vector<uint>{0, 7, 9, 0})}}});
  EXPECT_EQ(from_bytes<uint>(after[0]), (std::vector<uint>{1, 0, 1, 0}));
}

struct Row : Struct<"Row", Packing::packed> {
  Field<Array<uvec3, 2>, "cells"> cells;
};

TEST(Layout, WhatTheTargetForbidsNamesTheMemberAndTheFeature) {
  using M = const ComputeBuilder&;
  const struct {
    Target target;
    void (*declare)(M);
    const char* message;
  } cases[] = {
      {{.vulkan = {1, 0}},
       [](M m) { m.storage_buffer("B", {}).member<Array<Pair<Packing::packed>>>("pairs"); },
       "'pairs[0].size' is at offset 4, which needs Vulkan 1.1 or VK_KHR_relaxed_block_layout"},
      {{},
       [](M m) { m.storage_buffer("B", {}).member<uvec3>("size", {.offset = 8}); },
       "'size' is at offset 8, which needs scalarBlockLayout"},
      {{},
       [](M m) { m.push_constants("B").member<Row>("row"); },
       "'row.cells' has stride 12, which needs scalarBlockLayout"},
      {{.device = DeviceSupport{}},
       [](M m) { m.storage_buffer("B", {}, Layout::scalar).member<mat3>("basis"); },
       "'basis' has stride 12, which needs scalarBlockLayout"},
      {{},
       [](M m) { m.uniform_buffer("B", {}, Layout::std430).member<Array<float, 4>>("weights"); },
       "'weights' has stride 4, which needs uniformBufferStandardLayout or scalarBlockLayout"},
  };
  for (const auto& [target, declare, message] : cases) {
    const auto build = [&, with = declare](const Target& aim) {
      auto m = compute(aim);
      with(m);
      m.main([] {});
      return m.finish_words();
    };
    EXPECT_EQ(error_of(build(target)).code, "layout-forbidden");
    EXPECT_EQ(error_of(build(target)).message, message);

    // The validator agrees that the feature is both needed and enough.
    const Target generous{.vulkan = target.vulkan, .scalar_block_layout = true};
    EXPECT_TRUE(is_valid(must(build(generous)), generous));
    EXPECT_FALSE(is_valid(must(build(generous)), target));
  }
}

TEST(Layout, OffsetsThatNoLayoutAllowsAreErrors) {
  const auto error_at = [](uint offset) {
    auto m = compute({.scalar_block_layout = true});
    const Block block = m.storage_buffer("B", {});
    block.member<vec2>("first");
    block.member<float>("second", {.offset = offset});
    return error_of(m.finish());
  };
  EXPECT_EQ(error_at(4).message, "'second' is at offset 4, but the member before it ends at 8");
  EXPECT_EQ(error_at(10).code, "layout-offset");
  EXPECT_EQ(error_at(0xFFFF'FFF0).code, "layout-size");
}

}  // namespace
}  // namespace kiln::test
