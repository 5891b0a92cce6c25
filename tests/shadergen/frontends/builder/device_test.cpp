// Built shaders on a device, against glslang's build of the same program or an answer from the CPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include <gtest/gtest.h>

#include <kiln/builder.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/spirv/module.hpp"
#include "tests/shadergen/frontends/builder/random_program.hpp"
#include "tests/shadergen/frontends/builder/support.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace sl;
using Floats = std::vector<float>;
using Uints = std::vector<uint>;

Words words_of(const Builder& m) { return must(m.finish()).words; }

Floats counting(std::size_t count) {
  Floats all(count);
  std::iota(all.begin(), all.end(), 0.0F);
  return all;
}

TEST(BuilderOnDevice, RandomProgramsMatchGlslang) {
  constexpr std::size_t count = random_program_invocations;
  for (const std::uint32_t seed : seeds(8)) {
    Target target = device_target();
    target.spirv = Version{1, static_cast<std::uint8_t>(seed % 7)};
    RandomProgram program = random_program(seed, target);
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    Uints inputs(4 * count);
    for (uint& input : inputs) input = dice.bits() >> dice.below(4) * 9;
    const Launch launch{{{.binding = 0, .bytes = to_bytes(inputs)},
                         {.binding = 1, .bytes = Bytes(4 * count)},
                         {.binding = 2, .bytes = Bytes(4 * count)}}};

    const auto ours = run_compute(must(std::move(program.words)), launch);
    const auto theirs = run_compute(from_glsl("random.comp", program.glsl).words, launch);
    const Uints hashes = from_bytes<uint>(ours[1]);
    EXPECT_EQ(hashes, from_bytes<uint>(theirs[1])) << program.glsl;
    const Floats our_sums = from_bytes<float>(ours[2]);
    const Floats their_sums = from_bytes<float>(theirs[2]);
    EXPECT_TRUE(std::ranges::equal(our_sums, their_sums, [](float a, float b) {
      return std::abs(a - b) <= 1e-3F;
    })) << program.glsl;
  }
}

TEST(BuilderRandomPrograms, AreValidOnEveryTarget) {
  const std::vector<Target> targets = all_targets();
  for (const std::uint32_t seed : seeds(52)) {
    const Target& target = targets[seed % targets.size()];
    ASSERT_TRUE(is_valid(must(random_program(seed, target).words), target)) << "seed " << seed;
  }
}

/// Writes each result to the next slot of a buffer, and gathers the GLSL that should do the same.
class Twins {
 public:
  template <class E>
  void operator()(const std::string& glsl, const E& expression) {
    using T = sl::detail::TypeOf<E>;
    if constexpr (sl::detail::rows<T> > 1) {
      const Value<T> value = expression;
      constexpr int parts = sl::detail::columns<T> > 1 ? sl::detail::columns<T> : sl::detail::rows<T>;
      for (int i = 0; i < parts; ++i) (*this)("(" + glsl + ")[" + std::to_string(i) + "]", value[i]);
    } else {
      const bool real = sl::detail::Float<T>;
      results_[slots.size()] = real ? bits_as<uint>(to<float>(expression)) : to<uint>(expression);
      text += "results[" + std::to_string(slots.size()) +
              "] = " + (real ? "floatBitsToUint(float(" : "uint((") + glsl + "));\n";
      slots.emplace_back(glsl, real);
    }
  }

  ComputeBuilder m = compute(device_target());
  std::string text;
  std::vector<std::pair<std::string, bool>> slots;

 private:
  Ref<Array<uint>> results_ = m.storage_buffer("Results", {.binding = 1}).member<Array<uint>>("results");
};

// Where the two languages spell an expression alike.
#define SAME(...) t(#__VA_ARGS__, __VA_ARGS__)

void float_functions(Twins& t, Value<vec3> a, Value<vec3> b, Value<float> x, Value<mat3> r) {
  SAME(-a + b * x - 2 / b);
  SAME(abs(a) + 2 * sign(a) + 4 * floor(a) + 8 * ceil(a) + 16 * trunc(a) + 32 * round(a) + fract(a));
  SAME(mod(a, x) + 2 * min(a, b) + 4 * max(a, x) + 8 * clamp(a, -1, x) + 16 * step(x, a));
  SAME(mix(a, b, x) + smoothstep(0, 3, b) + fma(a, b, a) + radians(a) + degrees(b));
  SAME(sin(a) + 2 * cos(a) + 4 * tan(x) + 8 * asin(x) + 16 * acos(x) + 32 * atan(a));
  SAME(sinh(a) + 2 * cosh(a) + 4 * tanh(a) + 8 * asinh(a) + 16 * acosh(b + 1) + 32 * atanh(x));
  SAME(pow(b, a) + exp(a) + 2 * log(b) + 4 * exp2(a) + 8 * log2(b) + 16 * sqrt(b));
  SAME(cross(a, b) + dot(a, b) + 2 * length(a) + 4 * distance(a, b) + 8 * normalize(a) + dot(x, x));
  SAME(reflect(a, normalize(b)) + refract(normalize(a), normalize(b), x));
  SAME(r * a + b * r + determinant(r));
  SAME(inverse(r) * transpose(r) - r * x + r / 4 + x);
  t("roundEven(a) + inversesqrt(b) + atan(a, b) + faceforward(a, b, a)",
    round_even(a) + inverse_sqrt(b) + atan2(a, b) + face_forward(a, b, a));
  t("outerProduct(a, b.xy)", outer_product(a, b.xy()));
  t("mat4(mat2(r))", t.m.make<mat4>(t.m.make<mat2>(r)));
  t("a - trunc(a / x) * x", a % x);
  t("a - trunc(a) + a.zzy + min(a, b) + 2 * max(a, x) + clamp(a, 0, 1)",
    modf_fraction(a) + a.swizzle<"bbg">() + nmin(a, b) + 2 * nmax(a, x) + nclamp(a, 0, 1));
  t("8 * a", ldexp(frexp_significand(a), frexp_exponent(a) + 3));
  t("mix(b, a, lessThan(a, vec3(x))) + (x >= 0.5 ? 1.0 : 2.0)",
    select(a < x, a, b) + select(x >= 0.5, 1.0, 2.0));
  t("bvec4(isnan(x), isinf(x), any(greaterThan(a, b)), !(x != abs(x)) && x <= 1)",
    t.m.make<bvec4>(is_nan(x), is_inf(x), any(a > b), !(x != abs(x)) && x <= 1));
  t("dvec3(a) / 3.0lf", to<double>(a) / 3);
  t("uvec3(packHalf2x16(a.xy), packSnorm2x16(a.xy / 4), packUnorm2x16(b.xy / 4))",
    t.m.make<uvec3>(pack_half2x16(a.xy()), pack_snorm2x16(a.xy() / 4), pack_unorm2x16(b.xy() / 4)));
  t("packSnorm4x8(a.xyzx / 4) + 3 * packUnorm4x8(b.xyzx / 4)",
    pack_snorm4x8(a.swizzle<"xyzx">() / 4) + 3 * pack_unorm4x8(b.swizzle<"xyzx">() / 4));
}

void integer_functions(Twins& t, Value<ivec2> i, Value<uvec2> u) {
  SAME(((i >> 3 ^ i << 2) | 5) + ~i * -i / 7 + abs(i) + 2 * sign(i) + 4 * min(i, 3) + clamp(i, -9, 9));
  SAME((u >> 3 & u << (i & 3)) + u / 7 + u % 1000 + max(u, 77) + (1U << (u[0] & 7)));
  t("(i + 1) * 2 - i", subtract_no_wrap(multiply_no_wrap(add_no_wrap(i, 1), 2), i));
  t("bitCount(u) + 64 * findLSB(i) + 4096 * findMSB(i) + findMSB(u)",
    bit_count(u) + 64 * find_lsb(i) + 4096 * find_msb(i) + find_msb(u));
  t("bitfieldInsert(bitfieldReverse(i), bitfieldExtract(i, 2, 9), 4, 12)",
    bitfield_insert(bit_reverse(i), bitfield_extract(i, 2, 9), 4, 12));
  t("uvec3(u.x + u.x < u.x, u.y < u.x, uint64_t(u.x) * u.y >> 32)",
    t.m.make<uvec3>(add_carry(u.x(), u.x()), subtract_borrow(u.y(), u.x()), multiply_high(u.x(), u.y())));
  t("int(int64_t(i.x) * 1000000000l >> 32)", multiply_high(i.x(), 1000000000));
  t("ivec2(u8vec2(i)) + ivec2(i8vec2(u) * int8_t(-3)) + ivec2(i16vec2(i) / int16_t(-5))",
    to<int>(to<std::uint8_t>(i)) + to<int>(to<std::int8_t>(u) * -3) + to<int>(to<std::int16_t>(i) / -5));
  t("unpack32(uint64_t(i.x) + 0x123456789ul)", bits_as<uvec2>(to<std::uint64_t>(i.x()) + 0x123456789));
  t("vec2(i) + vec2(u) / 4096 + vec2(bvec2(i & 1))",
    to<float>(i) + to<float>(u) / 4096 + to<float>(to<bool>(i & 1)));
  t("unpackHalf2x16(u.y) + unpackSnorm2x16(u.x) + 2 * unpackUnorm2x16(u.x)",
    unpack_half2x16(u.y()) + unpack_snorm2x16(u.x()) + 2 * unpack_unorm2x16(u.x()));
  t("unpackSnorm4x8(u.x) + 2 * unpackUnorm4x8(u.x)", unpack_snorm4x8(u.x()) + 2 * unpack_unorm4x8(u.x()));
  t("unpackDouble2x32(2 * packDouble2x32(u))", unpack_double2x32(2 * pack_double2x32(u)));
}

#undef SAME

TEST(BuilderOnDevice, FunctionsMeanWhatTheyDoInGlsl) {
  Twins t;
  const Block in = t.m.storage_buffer("In", {.binding = 0});
  const auto a = in.member<vec3>("a");
  const auto x = in.member<float>("x");
  const auto b = in.member<vec3>("b");
  const auto r = in.member<mat3>("r");
  const auto i = in.member<ivec2>("i");
  const auto u = in.member<uvec2>("u");
  t.m.main([&] {
    float_functions(t, a, b, x, r);
    integer_functions(t, i, u);
  });
  const std::string glsl = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { vec3 a; float x; vec3 b; mat3 r; ivec2 i; uvec2 u; };
layout(binding = 1) buffer Results { uint results[]; };
void main() {)" + t.text + "}";

  Uints given = from_bytes<uint>(
      to_bytes(Floats{-1.7F, 0.3F, 2.6F, 0.4F, 0.9F, 2.2F, 1.3F, 0, 2, 1, 0, 0, -1, 3, 1, 0, 0.5F, 0, 4, 0}));
  given.insert(given.end(), {static_cast<uint>(-1234), 5677, 0xC1234567, 0x3C104200});
  const Launch launch{
      {{.binding = 0, .bytes = to_bytes(given)}, {.binding = 1, .bytes = Bytes(4 * t.slots.size())}}};
  const Uints ours = from_bytes<uint>(run_compute(words_of(t.m), launch)[1]);
  const Uints theirs = from_bytes<uint>(run_compute(from_glsl("twin.comp", glsl).words, launch)[1]);
  for (std::size_t slot = 0; slot < t.slots.size(); ++slot) {
    const auto& [text, real] = t.slots[slot];
    const auto expected = std::bit_cast<float>(theirs[slot]);
    if (real) {
      EXPECT_NEAR(std::bit_cast<float>(ours[slot]), expected, 1e-4 * (1 + std::abs(expected))) << text;
    } else {
      EXPECT_EQ(ours[slot], theirs[slot]) << text;
    }
  }
}

TEST(BuilderOnDevice, HalfConstantsRoundToNearestEven) {
  const std::pair<double, uint> cases[] = {
      {1, 0x3C00},          {-2.5, 0xC100}, {0.1, 0x2E66},  {65519, 0x7BFF}, {0x1p-24, 0x0001}, {0x1p-25, 0},
      {0x1.FFCp-15, 0x400}, {2049, 0x6800}, {2051, 0x6802}, {-0.0, 0x8000},  {INFINITY, 0x7C00}};
  auto m = compute(device_target());
  auto out = m.storage_buffer("Out", {}).member<Array<half>>("out");
  std::vector<std::uint16_t> expected;
  m.main([&] {
    for (const auto& [number, bits] : cases) {
      out[expected.size()] = number;
      expected.push_back(static_cast<std::uint16_t>(bits));
    }
  });
  EXPECT_EQ(from_bytes<std::uint16_t>(run_compute(words_of(m), {{{.bytes = Bytes(2 * expected.size())}}})[0]),
            expected);
}

TEST(BuilderOnDevice, ImagesOfEveryFormAreReadAndWritten) {
  using enum DescriptorType;
  auto m = compute(device_target());
  auto out = m.storage_buffer("Out", {.binding = 0}).member<Array<vec4>>("out");
  auto flat = m.bind<texture2D>("flat", {.binding = 1}).with(m.bind<Sampler>("nearest", {.binding = 2}));
  auto layers = m.bind<sampler2DArray>("layers", {.binding = 3});
  auto volume = m.bind<sampler3D>("volume", {.binding = 4});
  auto cube = m.bind<samplerCube>("cube", {.binding = 5});
  auto shadow = m.bind<sampler2DShadow>("shadow", {.binding = 6});
  auto faces = m.bind<StorageImage<Shape::cube>>("faces", {.binding = 7}, "rgba32f");
  auto voxels = m.bind<image3D>("voxels", {.binding = 8}, "rgba32f");
  auto counts = m.bind<StorageImage<Shape::d2_array, uint>>("counts", {.binding = 9}, "r32ui");
  m.main([&] {
    auto middle = m.make<vec2>(0.5f);
    out[0] = flat.sample(m.make<vec2>(0.25f), {.lod = 0, .offset = m.make<ivec2>(1, 0)});
    out[1] = flat.gather(middle, 1);
    out[2] = layers.sample(m.make<vec3>(0.25f, 0.75f, 1), {.dx = 0, .dy = 0});
    out[3] = volume.fetch(volume.size() - 1);
    out[4] = cube.sample(m.make<vec3>(0, -1, 0), {.lod = 0});
    out[5] = shadow.gather(middle, 0, {.compare = 0.5f}) +
             10 * shadow.sample(middle + 0.25f, {.lod = 0, .compare = 0.5f});
    voxels.store(m.make<ivec3>(0, 0, 1), faces.fetch(m.make<ivec3>(0, 0, 5)));
    atomic_add(counts.texel(m.make<ivec3>(0, 0, 1)), 5);
  });
  const auto texels = [](std::size_t count) { return to_bytes(counting(4 * count)); };
  const auto after = run_compute(
      words_of(m), {{{0, storage_buffer, Bytes(6 * 16)},
                     {1, sampled_image, texels(4), 2, 2},
                     {2, sampler},
                     {3, combined_image_sampler, texels(8), 2, 2, 2, View::d2_array},
                     {4, combined_image_sampler, texels(8), 2, 2, 2, View::d3},
                     {5, combined_image_sampler, texels(6), 1, 1, 6, View::cube},
                     {6, combined_image_sampler, to_bytes(Floats{0.2F, 0.4F, 0.6F, 0.8F}), 2, 2, 1, View::d2,
                      Texel::depth32f},
                     {7, storage_image, texels(6), 1, 1, 6, View::cube},
                     {8, storage_image, texels(2), 1, 1, 2, View::d3},
                     {9, storage_image, to_bytes(Uints{1, 2}), 1, 1, 2, View::d2_array, Texel::r32ui}}});
  EXPECT_EQ(from_bytes<float>(after[0]), (Floats{4,  5,  6,  7,  9,  13, 5,  1,  24, 25, 26, 27,
                                                 28, 29, 30, 31, 12, 13, 14, 15, 11, 11, 10, 10}));
  EXPECT_EQ(from_bytes<float>(after[8]), (Floats{0, 1, 2, 3, 20, 21, 22, 23}));
  EXPECT_EQ(from_bytes<uint>(after[9]), (Uints{1, 7}));
}

TEST(BuilderOnDevice, DiscardAndDemoteDropFragments) {
  auto m = fragment(device_target());
  auto uv = m.input<vec2>("uv", 0);
  auto colour = m.output<vec4>("colour", 0);
  m.main([&] {
    auto column = to<int>(m.frag_coord().x());
    m.when(column == 1, [&] { m.demote(); });
    colour = m.make<vec4>(0, 0, dfdy(uv.y()), 1);
    colour.store<"gr">(m.make<vec2>(dfdx(uv.x()), uv.x()));
    m.when(column >= 2, [&] { m.discard(); });
  });
  const Floats picture = run_fragment(words_of(m), {.size = {4, 1}});
  EXPECT_EQ(picture, (Floats{0.125F, 0.25F, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(BuilderOnDevice, StepsFollowContinueAndEveryPathMayReturnEarly) {
  auto m = compute(device_target());
  auto out = m.storage_buffer("Out", {}).member<vec2>("out");
  auto weight = m.function("weight", [&](Value<uint> n) {
    m.when(n > 4, [&] { m.return_early(100); }, [&] { m.return_early(1); });
    return m.make<float>();
  });
  m.main([&] {
    auto n = m.var<uint>("n", 16);
    m.loop_for([&] { return n > 0; }, [&] { n /= 2; },
               [&] {
                 m.when(n == 4, [&] { m.continue_loop(); });
                 out.r() += weight(n);
               });
    out *= m.make<mat2>(0, 0, 2, 0);
  });
  EXPECT_EQ(from_bytes<float>(run_compute(words_of(m), {{{.bytes = Bytes(8)}}})[0]), (Floats{0, 404}));
}

TEST(BuilderOnDevice, AtomicsAndSubgroupsCountEveryInvocation) {
  auto m = compute(device_target());
  m.workgroup_size(64);
  auto out = m.storage_buffer("Out", {}).member<Array<uint>>("out");
  auto least = m.shared<int>("least");
  m.main([&] {
    Value<uint> lane = m.local_invocation_index();
    m.when(lane == 0, [&] { least = 0; });
    m.barrier();
    atomic_min(least, 5 - to<int>(lane));
    m.barrier();
    atomic_max(out[0], to<uint>(-least));
    auto total = subgroup_add(lane);
    auto odd = subgroup_ballot_bit_count(subgroup_ballot(lane % 2 == 1));
    m.when(m.subgroup_elect(), [&] {
      atomic_add(out[1], total);
      atomic_add(out[2], odd);
    });
    atomic_add(out[3], subgroup_add(lane, Scan::inclusive) - subgroup_add(lane, Scan::exclusive));
    atomic_add(out[4], to<uint>(atomic_compare_exchange(out[5], 0, 9) == 0));
  });
  EXPECT_EQ(from_bytes<uint>(run_compute(words_of(m), {{{.bytes = Bytes(24)}}})[0]),
            (Uints{58, 2016, 32, 2016, 1, 9}));
}

struct Link : Struct<"Link"> {
  Field<Address<Link>, "next"> next;
  Field<uint, "weight"> weight;
};

TEST(BuilderOnDevice, AddressesCanBeStoredAndFollowed) {
  auto m = compute(device_target());
  auto first = m.push_constants("Roots").member<Address<Link>>("first");
  auto second = m.push_constants("Roots").member<Address<Link>>("second");
  m.main([&] {
    *first = m.make<Link>(second, 5);
    (*(*first)[&Link::next])[&Link::weight] += (*first)[&Link::weight];
  });
  const auto after =
      run_compute(words_of(m), {.resources = {{.binding = 0, .bytes = Bytes(16)},
                                              {.binding = 1, .bytes = to_bytes(Uints{0, 0, 7, 0})}},
                                .push_addresses = true});
  EXPECT_EQ(from_bytes<uint>(after[1])[2], 12U);
}

TEST(BuilderOnDevice, NonUniformIndexingWorksOrIsRefusedByName) {
  auto m = compute(device_target());
  m.workgroup_size(2);
  auto values = m.storage_buffers("Values", {}, 2).member<uint>("value");
  m.main([&] { values[non_uniform(m.local_invocation_index())] += m.local_invocation_index() + 1; });
  const Result<Shader> shader = m.finish();
  constexpr const char* feature = "shaderStorageBufferArrayNonUniformIndexing";
  if (std::ranges::count(device_target().device->enabled, feature) == 0) {
    ASSERT_FALSE(shader);
    EXPECT_PRED2(contains, to_string(shader.error()), feature);
    return;
  }
  const auto after =
      run_compute(must(shader).words, {{{.bytes = to_bytes(Uints{10})}, {.bytes = to_bytes(Uints{20})}}});
  EXPECT_EQ(after, (std::vector{to_bytes(Uints{11}), to_bytes(Uints{22})}));
}

Words run_sample(const std::string& program) {
  const TempDir folder;
  const std::filesystem::path file = folder / "out.spv";
  const std::vector<std::string> command = {program, "out.spv"};
  EXPECT_EQ(platform::run_process(command, folder.path(), std::chrono::minutes(1)).value().fault, "");
  return must(spirv::to_words(must(read_file(file))));
}

TEST(BuilderSamples, PrefixSumMatchesTheCpu) {
  const Words words = run_sample(KILN_SAMPLE_PREFIX_SUM);
  for (const uint width : {128U, 24U}) {
    Dice dice(width);
    Uints numbers(300);
    for (uint& number : numbers) number = dice.below(1000);
    Uints sums = numbers;
    Uints totals((numbers.size() + width - 1) / width);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = totals[i / width] += numbers[i];

    const auto after = run_compute(words, {.resources = {{.binding = 0, .bytes = to_bytes(numbers)},
                                                         {.binding = 1, .bytes = Bytes(4 * totals.size())}},
                                           .specialization = {{0, width}},
                                           .size = {static_cast<uint>(totals.size()), 1, 1}});
    EXPECT_EQ(from_bytes<uint>(after[0]), sums);
    EXPECT_EQ(from_bytes<uint>(after[1]), totals);
  }
}

TEST(BuilderSamples, RayMarchShowsGoldUnderABlueSky) {
  constexpr uint side = 48;
  const Floats picture =
      run_fragment(run_sample(KILN_SAMPLE_RAY_MARCH),
                   {.push_constants = to_bytes(Floats{side, side, 1}), .size = {side, side}});
  EXPECT_TRUE(std::ranges::all_of(picture, [](float channel) { return channel >= 0 && channel <= 1; }));
  const auto warmth = [&](uint x, uint y) {
    return picture[4 * (y * side + x)] - picture[4 * (y * side + x) + 2];
  };
  float middle = 0;
  for (uint i = 0; i < 64; ++i) middle += warmth(20 + i % 8, 20 + i / 8) / 64;
  EXPECT_GT(middle, 0.1F);
  EXPECT_LT(warmth(0, 0), 0);
  EXPECT_GT(std::set(picture.begin(), picture.end()).size(), side * side);
}

}  // namespace
}  // namespace kiln::test
