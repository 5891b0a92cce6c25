// Misuse is a compile error or a returned error. Validation is off throughout, so the builder's own checks
// answer.
#include <functional>
#include <string>

#include <gtest/gtest.h>

#include <kiln/builder.hpp>

#include "tests/shadergen/frontends/builder/random_calls.hpp"
#include "tests/shadergen/frontends/builder/support.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

using namespace sl;

template <class A, class B>
concept Adds = requires(A a, B b) { a + b; };
template <class A, class B>
concept Multiplies = requires(A a, B b) { a* b; };
template <class A, class B>
concept Shifts = requires(A a, B b) { a << b; };
template <class A, class B>
concept Stores = requires(A a, B b) { a.store(b); };
template <class A>
concept HasSine = requires(A a) { sin(a); };
template <class M>
concept Discards = requires(M m) { m.discard(); };
template <class M>
concept HasBarrier = requires(M m) { m.barrier(); };

static_assert(Adds<Value<vec2>, float> && Adds<Ref<vec2>, Value<float>> && Adds<int, Value<half>>);
static_assert(!Adds<Value<vec2>, Value<vec3>> && !Adds<Value<int>, Value<uint>> && !Adds<Value<int>, float>);
static_assert(!Adds<Value<bool>, Value<bool>> && !Adds<Value<Array<int, 2>>, Value<Array<int, 2>>>);
static_assert(Multiplies<Value<mat3>, Ref<vec3>> && !Multiplies<Value<mat3>, Value<vec4>>);
static_assert(Shifts<int, Value<uvec2>> && !Shifts<Value<ivec3>, Value<uvec2>> && !Shifts<Value<float>, int>);
static_assert(Stores<Ref<float>, int> && !Stores<Ref<vec4>, Value<vec3>> && !Stores<Value<float>, float>);
static_assert(HasSine<Ref<vec2>> && !HasSine<Value<int>> && !HasSine<Value<mat2>>);
static_assert(Discards<FragmentBuilder> && !Discards<ComputeBuilder> && !HasBarrier<FragmentBuilder>);
static_assert(!std::is_assignable_v<Value<vec2>, Value<vec2>>, "a swizzle is no place to store");
static_assert(!std::is_constructible_v<bool, Value<bool>>, "a C++ if must not take a shader's condition");

using M = const FragmentBuilder&;

struct Misuse {
  const char* code;
  const char* mention;
  /// Runs inside a fragment shader's main.
  void (*commit)(M m);
};

Value<float> some_float(M m) { return m.frag_coord().x() * 2; }
Value<bool> some_bool(M m) { return m.front_facing(); }

const Misuse misuses[] = {
    {"builder-type", "add cannot take (float, int)",
     [](M m) { m.emitter().apply(emit::Op::add, {some_float(m), m.layer()}); }},
    {"builder-type", "sin cannot take (double)", [](M m) { sin(to<double>(some_float(m))); }},
    {"builder-type", "vec4 takes 4 components", [](M m) { m.make<vec4>(1, 2, 3); }},
    {"builder-type", "convert it first", [](M m) { m.make<vec2>(m.layer(), 1); }},
    {"builder-type", "no components 'xz'", [](M m) { std::ignore = m.point_coord().xz(); }},
    {"builder-type", "must be int, not float", [](M m) { m.typed<int>(some_float(m)); }},
    {"builder-type", "no fixed size", [](M m) { m.uniform_buffer("U", {}).member<Array<int>>("all"); }},
    {"builder-type", "reference depth is missing",
     [](M m) { std::ignore = m.bind<sampler2DShadow>("s", {}).sample(m.point_coord()); }},
    {"builder-type", "does not suit", [](M m) { m.bind<image2D>("i", {}, "r32ui"); }},
    {"builder-type", "a component twice", [](M m) { m.var<vec3>("v").store<"xx">(m.point_coord()); }},
    {"builder-type", "returns nothing", [](M m) { m.return_early(1); }},
    {"builder-range", "256 does not fit in uint8_t", [](M m) { m.make<std::uint8_t>(256); }},
    {"builder-range", "-1 does not fit in uint", [](M m) { m.make<uint>(-1); }},
    {"builder-range", "does not fit in float16_t", [](M m) { m.make<half>(65520); }},
    {"builder-range", "vec4 has no index 4", [](M m) { m.frag_coord()[4]; }},
    {"builder-range", "no descriptor 2", [](M m) { m.bind_array<sampler2D>("t", {}, 2)[2]; }},
    {"builder-foreign", "another module", [](M m) { m.frag_depth() = fragment().make<float>(1); }},
    {"builder-foreign", "another module", [](M m) { m.emitter().zero(fragment().type<Array<int, 2>>()); }},
    {"builder-foreign", "never made", [](M m) { m.emitter().load(emit::Value{}); }},
    {"builder-scope", "outside the branch",
     [](M m) {
       auto x = some_float(m);
       m.when(some_bool(m), [&] { x = x + 1; });
       m.frag_depth() = x;
     }},
    {"builder-scope", "outside the branch",
     [](M m) {
       auto x = some_float(m);
       m.function("f", [&] { return x + 1; });
     }},
    {"builder-scope", "'local'",
     [](M m) {
       std::vector<Ref<int>> kept;
       m.for_range(0, 2, [&](Value<int> i) { kept.push_back(m.var<int>("local", i)); });
       kept[0] = 1;
     }},
    {"builder-access", "'uv' is read-only", [](M m) { m.input<vec2>("uv", 0).x() = 1; }},
    {"builder-access", "'U' is read-only", [](M m) { m.uniform_buffer("U", {}).member<int>("n") += 1; }},
    {"builder-access", "'P' is read-only",
     [](M m) { m.function("f", [](Ref<int> /*n*/) {})(m.push_constants("P").member<int>("n")); }},
    {"builder-access", "read-only",
     [](M m) { atomic_add(m.storage_buffer("S", {.access = Access::read_only}).member<int>("n"), 1); }},
    {"builder-access", "write-only",
     [](M m) { std::ignore = m.bind<image2D>("i", {.access = Access::write_only}).fetch(m.make<ivec2>()); }},
    {"builder-access", "write together", [](M m) { atomic_add(m.var<int>("n"), 1); }},
    {"builder-stage", "'main' reaches discard, which a compute shader",
     [](M m) {
       auto inner = m.function("inner", [&] { m.discard(); });
       auto outer = m.function("outer", [&] { inner(); });
       compute(m).main([&] { outer(); });
     }},
    {"builder-stage", "workgroup memory", [](M m) { compute(m).shared<int>("n") = 1; }},
    {"builder-stage", "without a level",
     [](M m) { vertex(m).main([&] { std::ignore = m.bind<sampler2D>("t", {}).sample(m.make<vec2>()); }); }},
    {"builder-stage", "another entry point", [](M m) { vertex(m).point_size() = 1; }},
    {"builder-control-flow", "no loop to break", [](M m) { m.when(some_bool(m), [&] { m.break_loop(); }); }},
    {"builder-control-flow", "no loop to continue",
     [](M m) { m.loop([&] { m.function("f", [&] { m.continue_loop(); }); }); }},
    {"builder-control-flow", "case 1 twice",
     [](M m) { m.switch_on(m.layer(), on({1}, [] {}), on({2, 1}, [] {})); }},
    {"builder-control-flow", "has not ended", [](M m) { m.emitter().begin_if(true); }},
    {"builder-control-flow", "step cannot return",
     [](M m) {
       m.loop([&] {
         m.emitter().begin_step();
         m.return_early();
       });
     }},
    {"builder-unreachable", "can never run",
     [](M m) {
       m.when(some_bool(m), [&] { m.discard(); }, [&] { m.return_early(); });
       m.frag_depth() = 1;
     }},
    {"builder-missing-return", "'f' can end",
     [](M m) {
       m.emitter().begin_function("f", m.type<int>(), {});
       m.when(some_bool(m), [&] { m.return_early(1); });
       m.emitter().end();
     }},
    {"builder-recursion", "'f'", [](M m) { m.emitter().call(m.emitter().begin_function("f", {}, {}), {}); }},
    {"builder-binding-clash", "'U' and 't' are both at set 1, binding 2",
     [](M m) {
       m.uniform_buffer("U", {1, 2});
       m.bind<sampler2D>("t", {1, 2});
     }},
    {"builder-binding-clash", "two blocks of push constants",
     [](M m) { m.push_constants("A").member<int>("a") + m.push_constants("B").member<int>("b"); }},
    {"builder-binding-clash", "specialization id 3",
     [](M m) { m.spec_constant<int>("a", 3, 1) + m.spec_constant<int>("b", 3, 1); }},
    {"builder-location-clash", "'basis' and 'uv' both take location 2",
     [](M m) {
       m.input<mat3>("basis", 0);
       m.input<vec2>("uv", 2);
     }},
    {"builder-declaration", "must hold numbers", [](M m) { m.input<bool>("flag", 0); }},
    {"builder-declaration", "null byte", [](M m) { m.var<int>(std::string_view("a\0b", 3)); }},
    {"builder-declaration", "has no body", [](M m) { std::ignore = vertex(m); }},
    {"builder-declaration", "cannot follow the runtime array",
     [](M m) {
       auto block = m.storage_buffer("S", {});
       block.member<Array<int>>("all");
       block.member<int>("late");
     }},
    {"builder-limit", "nested",
     [](M m) {
       for (int i = 0; i < 2000; ++i) m.emitter().begin_loop();
     }},
    {"builder-limit", "bytes in a name", [](M m) { m.var<int>(std::string(300'000, 'n')); }},
    {"builder-limit", "copied whole",
     [](M m) { std::ignore = m.storage_buffer("S", {}).member<Array<bool, 1 << 20>>("flags").load(); }},
};

TEST(BuilderMisuse, IsAReturnedError) {
  for (const Misuse& misuse : misuses) {
    auto m = fragment();
    m.main([&] { misuse.commit(m); });
    const Result<Words> words = m.finish_words();
    ASSERT_FALSE(words) << misuse.mention;
    EXPECT_EQ(error_of(words).code, misuse.code) << to_string(words.error());
    EXPECT_PRED2(contains, error_of(words).message, misuse.mention);
  }
}

TEST(BuilderMisuse, FirstErrorSticksAndNamesItsLine) {
  auto m = fragment();
  const std::uint32_t line = __LINE__ + 2;
  m.main([&] {
    m.frag_depth() = m.frag_coord()[7];
    for (const Misuse& misuse : misuses) misuse.commit(m);
  });
  const Diagnostic error = error_of(m.finish());
  EXPECT_EQ(to_string(error), __FILE__ ":" + std::to_string(line) + ": error: vec4 has no index 7");
}

TEST(BuilderMisuse, NothingFollowsFinishing) {
  auto m = fragment();
  m.main([] {});
  EXPECT_TRUE(m.finish());
  m.make<vec2>(1) * 2;
  EXPECT_EQ(error_of(m.finish()).code, "builder-finished");
}

TEST(BuilderMisuse, WhateverTheEmitterAcceptsIsValid) {
  const std::vector<Target> targets = all_targets();
  for (const std::uint32_t seed : seeds(26)) {
    Target target = targets[seed % targets.size()];
    const Result<Words> words = random_calls(seed, target);
    ASSERT_TRUE(words) << "seed " << seed << ": " << to_string(words.error());
    target.scalar_block_layout = true;
    ASSERT_TRUE(is_valid(*words, target)) << "seed " << seed << " on " << name_of(target);
  }
}

}  // namespace
}  // namespace kiln::test
