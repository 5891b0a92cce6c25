// Every feature of the language, built for every target with validation off and then shown to the validator.
#include <algorithm>
#include <future>

#include <gtest/gtest.h>

#include <kiln/builder.hpp>

#include "tests/shadergen/frontends/builder/support.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

using namespace sl;

struct Light : Struct<"Light"> {
  Field<vec3, "colour"> colour;
  Field<bool, "on"> on;
  Field<Array<mat3, 2>, "frames", MemberOptions{.row_major = true}> frames;
};

struct Node : Struct<"Node"> {
  Field<Address<Node>, "next"> next;
  Field<vec2, "weight"> weight;
};

struct Mesh : Struct<"Mesh"> {
  Field<uint, "count"> count;
  Field<Array<vec4>, "vertices"> vertices;
};

Builder style_example(const Target& target) {
  auto m = kiln::fragment(target);
  auto uv = m.input<vec2>("uv", 0);
  auto time = m.push_constants("Frame").member<float>("time");
  auto colour = m.output<vec4>("colour", 0);
  m.main([&] {
    auto glow = 0.02f / abs(length(uv - 0.5f) - 0.3f + 0.05f * sin(time));
    m.when(glow < 0.01f, [&] { m.discard(); });
    colour.store(m.make<vec4>(glow, glow * 0.5f, 0.1f, 1.0f));
  });
  return m;
}

Builder two_stages(const Target& target) {
  auto vs = vertex(target, {.lines = true});
  auto fs = fragment(vs);
  auto camera = vs.uniform_buffer("Camera", {.binding = 0}).member<mat4>("view");
  auto twice = vs.function("twice", [](Value<vec2> v) { return v * 2; });
  auto corner = vs.input<vec2>("corner", 0);
  auto uv_out = vs.output<vec2>("uv", 0);
  vs.invariant_position();
  vs.entry_point("vs", [&] {
    uv_out = twice(corner) + vs.push_constants("Placement").member<vec2>("shift");
    vs.position() = camera * vs.make<vec4>(corner, to<float>(vs.vertex_index() + vs.instance_index()), 1);
    vs.point_size() = 2;
    vs.clip_distance<2>()[1] = corner.x();
    vs.cull_distance<1>()[0] =
        to<float>(vs.base_vertex() + vs.base_instance() + vs.draw_index() + vs.view_index());
  });
  auto albedo = fs.bind<sampler2D>("albedo", {.binding = 1});
  auto uv = fs.input<vec2>("uv", 0);
  auto colour = fs.output<vec4>("colour", 0);
  fs.entry_point(
      "fs", [&] { colour = albedo.sample(twice(uv)) * fs.push_constants("Material").member<vec4>("tint"); });
  return vs;
}

Builder fragment_interface(const Target& target) {
  auto m = fragment(target);
  auto id = m.input<Array<ivec2, 2>>("id", 0);
  auto wide = m.input<Vector<double, 3>>("wide", 2);
  auto uv =
      m.input<vec2>("uv", 4, {.interpolation = Interpolation::no_perspective, .at = SamplePoint::centroid});
  auto st = m.input<vec2>("st", 4, {Interpolation::no_perspective, SamplePoint::centroid, 2});
  auto basis = m.input<mat3>("basis", 5, {.at = SamplePoint::sample});
  auto under = m.input_attachment("under", 0, {});
  auto colour = m.output<vec4>("colour", 0);
  auto blend = m.output<Vector<half, 4>>("blend", 0, {.second_source = true});
  auto picked = m.output<Array<int, 2>>("picked", 1);
  m.set_mode(emit::Mode::depth_greater);
  m.main([&] {
    auto moved = interpolate_at_centroid(uv) + interpolate_at_sample(st, 1) +
                 interpolate_at_offset(uv, m.point_coord());
    colour = under.load() + m.make<vec4>(dfdx(moved) + dfdy_fine(moved), fwidth_coarse(m.sample_position()));
    blend = to<half>(m.make<vec4>(basis * to<float>(wide), m.clip_distance<1>()[0]));
    picked[1] = id[m.sample_id()].y() + m.primitive_id() + m.layer();
    m.sample_mask() = m.sample_mask_in();
    m.when(m.front_facing() && !m.helper_invocation(), [&] { m.demote(); });
    m.frag_depth() = m.frag_coord().z();
  });
  return m;
}

template <class T>
void exercise_number(const ComputeBuilder& m, Block block, const char* name) {
  auto v = block.member<Vector<T, 3>>(name);
  auto local = m.var<Vector<T, 3>>("local", v);
  local *= clamp(v + v.x() * 3, 1, 100) / mod(v, 7) - v % 2;
  v = select(local < 5, local,
             to<T>(to<float>(local) + to<float>(to<std::int16_t>(local) + to<std::int16_t>(to<bool>(v)))));
}

Builder all_widths(const Target& target) {
  auto m = compute(target);
  auto block = m.storage_buffer("Numbers", {});
  m.main([&] {
    exercise_number<std::int8_t>(m, block, "i8");
    exercise_number<std::uint8_t>(m, block, "u8");
    exercise_number<std::int16_t>(m, block, "i16");
    exercise_number<std::uint16_t>(m, block, "u16");
    exercise_number<std::int64_t>(m, block, "i64");
    exercise_number<std::uint64_t>(m, block, "u64");
    exercise_number<half>(m, block, "f16");
    exercise_number<double>(m, block, "f64");
    auto bits = block.member<std::uint64_t>("bits");
    bits = bits_as<std::uint64_t>(bits_as<Vector<half, 4>>(bits >> 3) * 0.5f);
  });
  return m;
}

Builder matrices(const Target& target) {
  auto m = compute(target);
  auto block = m.storage_buffer("Matrices", {});
  auto a = block.member<Matrix<float, 4, 3>>("a", {.row_major = true});
  auto b = block.member<mat3>("b");
  auto at = block.member<int>("at");
  m.main([&] {
    b = inverse(a * transpose(a)) * determinant(b) + m.make<mat3>(a) / 2 - -m.make<mat3>(1);
    a = outer_product(a * (b[at] * a), m.make<vec4>(1)) + to<float>(to<double>(a));
    a[at][1] = select(at > 0, b, 2 * b)[at][at] + m.make<mat2>(1, 2, 3, b[0].x())[1].y();
  });
  return m;
}

Builder one_struct_everywhere(const Target& target) {
  auto m = compute(target);
  auto uniform = m.uniform_buffer("In", {.binding = 0}).member<Light>("light");
  auto stored = m.storage_buffer("Out", {.binding = 1, .coherent = true}).member<Array<Light>>("lights");
  auto shared = m.shared<Array<Light, 2>>("shared");
  auto global = m.var<Light>("global");
  auto dim = m.function("dim", [&](Ref<Light> light, Value<float> by) { light[&Light::colour] *= by; });
  m.main([&] {
    auto local = m.var<Light>("local", uniform);
    dim(local, 0.5f);
    dim(stored[stored.length() - 1], 2);
    shared[0] = select(local[&Light::on], local, global);
    m.barrier();
    stored[0] = shared[0];
    global = m.make<Light>(uniform.load()[&Light::colour], true, m.make<Array<mat3, 2>>());
  });
  return m;
}

Builder control_flow(const Target& target) {
  auto m = compute(target, {.lines = true});
  auto n = m.storage_buffer("State", {}).member<int>("n");
  auto first_even = m.function("first_even", [&](Value<int> from) {
    m.for_range(from, from + 2, [&](Value<int> i) { m.when(i % 2 == 0, [&] { m.return_early(i); }); });
    return m.make<int>(-1);
  });
  m.main([&] {
    m.loop([&] {
      m.switch_on(n, on({-1, 2}, [&] { m.continue_loop(); }), otherwise([&] { n += 1; }),
                  on({7}, [&] { m.break_loop(); }));
      m.switch_on(to<std::int64_t>(n), on({std::int64_t{1} << 40}, [&] { m.return_early(); }));
      m.loop_while([&] { return n < 5; },
                   [&] { m.when(n > 0, [&] { m.break_loop(); }, [&] { m.continue_loop(); }); });
    });
    m.for_range(0, 3, [&](Value<int> /*count*/) { m.break_loop(); });
    n = m.named("même", add_no_wrap(first_even(n), 1));
    m.when(n > 0, [&] { m.return_early(); }, [&] { m.loop([] {}); });
  });
  return m;
}

Builder descriptor_arrays(const Target& target) {
  auto m = fragment(target);
  auto id = m.input<uint>("id", 0);
  auto textures = m.bind_array<texture2D>("textures", {.binding = 0}, 0);
  auto samplers = m.bind_array<Sampler>("samplers", {.binding = 1}, 2);
  auto combined = m.bind_array<sampler2D>("combined", {.binding = 2}, 4);
  auto counters = m.bind_array<StorageImage<Shape::d2, uint>>("counters", {.binding = 3}, 2, "r32ui");
  auto tints = m.uniform_buffers("Tints", {.binding = 4}, 3).member<vec4>("tint");
  auto lists = m.storage_buffers("Lists", {.set = 1, .aliased = true}, 0).member<Array<uint>>("items");
  auto floats = m.storage_buffers("Floats", {.set = 1, .aliased = true}, 0).member<Array<float>>("items");
  auto colour = m.output<vec4>("colour", 0);
  m.main([&] {
    auto i = non_uniform(id);
    colour = textures[i].with(samplers[1]).sample(m.frag_coord().xy()) * tints[i] * floats[0][id];
    colour += combined[i].fetch(m.make<ivec2>(0));
    lists[i][0] = atomic_add(counters[i].texel(m.make<ivec2>(1, 2)), lists[i].length());
  });
  return m;
}

Builder addresses(const Target& target) {
  auto m = compute(target);
  auto head = m.push_constants("Roots").member<Address<Node>>("head");
  auto mesh = m.push_constants("Roots").member<Address<Mesh>>("mesh");
  auto next = m.function("next", [](Value<Address<Node>> node) { return (*node)[&Node::next]; });
  m.main([&] {
    auto node = m.var<Address<Node>>("node", head);
    m.loop_while([&] { return any(bits_as<uvec2>(node) != 0); }, [&] { node = next(node); });
    *head = *next(head);
    (*mesh)[&Mesh::vertices][atomic_add((*mesh)[&Mesh::count], 1)].x() = (*head)[&Node::weight].y();
    (*bits_as<Address<Array<mat2>, Layout::std140>>(bits_as<std::uint64_t>(head) + 16))[1] = m.make<mat2>(1);
  });
  return m;
}

Builder specialization(const Target& target) {
  auto m = compute(target);
  auto width = m.spec_constant<uint>("width", 0, 8);
  auto scale = m.spec_constant<double>("scale", 1, 0.5);
  auto enabled = m.spec_constant<bool>("enabled", 2, true);
  m.workgroup_size(width, 2);
  auto tile = m.shared_array<double>("tile", width * 2 + 1);
  auto pair = m.var<uvec2>("pair", m.make<uvec2>(width, 1));
  m.main([&] {
    m.when(enabled, [&] { tile[m.local_invocation_index() + pair.x() + m.num_workgroups().z()] = scale; });
  });
  return m;
}

template <Shape Form, class Texel>
void exercise_texture(const FragmentBuilder& m, uint set) {
  using Item = Texture<Form, Texel>;
  constexpr bool cube = Form == Shape::cube || Form == Shape::cube_array;
  constexpr int axes = Form <= Shape::d1_array ? 1 : Form < Shape::d3 ? 2 : 3;
  const auto item = m.bind<Item>("texture", {set, static_cast<uint>(Form)});
  const auto at = m.make<typename Item::Coordinates>(0.5f);
  const emit::Operand compare = std::same_as<Texel, Depth> ? emit::Operand(0.5f) : emit::Operand();
  const emit::Operand offset = cube ? emit::Operand() : emit::Operand(1);
  std::ignore = item.sample(at, {.bias = 1, .offset = offset, .compare = compare});
  std::ignore = item.sample(at, {.lod = to<float>(item.levels()), .compare = compare});
  std::ignore = item.sample(at, {.dx = 0.1f, .dy = 0.1f, .offset = offset, .compare = compare});
  std::ignore = item.lod(m.make<sl::detail::ScalarOrVector<float, axes>>(1));
  if constexpr (!cube) std::ignore = item.fetch(item.size(1), 2);
  if constexpr (cube) std::ignore = item.gather(at, 0, {.compare = compare});
  if constexpr (Form == Shape::d2)
    std::ignore = item.gather(at, 0, {.offset = item.size(), .compare = compare});
}

template <Shape Form, class Texel>
void exercise_storage_image(const FragmentBuilder& m, const char* format) {
  using Item = StorageImage<Form, Texel>;
  const auto item = m.bind<Item>("image", {3, static_cast<uint>(Form)}, format);
  const auto at = m.make<typename Item::TexelCoordinates>(1);
  const emit::Operand sample = Item::type().multisampled ? emit::Operand(item.samples()) : emit::Operand();
  item.store(at, item.fetch(at, sample), sample);
  std::ignore = item.size();
}

Builder images(const Target& target) {
  using enum Shape;
  auto m = fragment(target);
  m.set_mode(emit::Mode::early_fragment_tests);
  m.main([&] {
    exercise_texture<d1, float>(m, 0);
    exercise_texture<d1_array, int>(m, 0);
    exercise_texture<d2, uint>(m, 0);
    exercise_texture<d2_array, float>(m, 0);
    exercise_texture<d3, float>(m, 0);
    exercise_texture<cube, float>(m, 0);
    exercise_texture<d2, Depth>(m, 1);
    exercise_texture<d2_array, Depth>(m, 1);
    exercise_texture<cube_array, Depth>(m, 1);
    std::ignore = m.bind<Texture<buffer>>("texels", {2, 0}).fetch(3);
    std::ignore = m.bind<Texture<d2_multisampled>>("samples", {2, 1}).fetch(m.make<ivec2>(0), 3);
    exercise_storage_image<d1, float>(m, "");
    exercise_storage_image<d2, float>(m, "rgba8");
    exercise_storage_image<d2_array, int>(m, "rg16i");
    exercise_storage_image<d2_multisampled_array, float>(m, "rgba16f");
    exercise_storage_image<d3, uint>(m, "r8ui");
    exercise_storage_image<cube, float>(m, "r11f_g11f_b10f");
    exercise_storage_image<cube_array, float>(m, "r32f");
    exercise_storage_image<buffer, uint>(m, "rgb10_a2ui");
  });
  return m;
}

Builder atomics(const Target& target) {
  auto m = compute(target);
  auto block = m.storage_buffer("Counters", {});
  auto narrow = m.shared<int>("narrow");
  auto wide = block.member<std::uint64_t>("wide");
  auto real = block.member<float>("real");
  m.main([&] {
    atomic_store(narrow, atomic_compare_exchange(narrow, 1, atomic_load(narrow)));
    atomic_and(narrow, atomic_or(narrow, atomic_xor(narrow, atomic_min(narrow, 1))));
    atomic_max(wide, atomic_exchange(wide, 1));
    atomic_add(real, atomic_min(real, 1));
    m.memory_barrier(Memory::buffers);
    m.barrier(Memory::all);
  });
  return m;
}

Builder subgroups(const Target& target) {
  auto m = compute(target);
  auto v = m.storage_buffer("State", {}).member<vec2>("v");
  m.main([&] {
    auto lane = m.subgroup_invocation_id() + m.subgroup_size() + m.subgroup_id() + m.num_subgroups();
    auto votes = subgroup_ballot(subgroup_all(subgroup_any(subgroup_all_equal(v))) ||
                                 subgroup_xor(m.subgroup_elect()));
    votes = (votes & m.subgroup_eq_mask() & m.subgroup_ge_mask()) | m.subgroup_gt_mask() |
            m.subgroup_le_mask() | m.subgroup_lt_mask();
    auto count = subgroup_ballot_bit_count(votes) + subgroup_ballot_inclusive_bit_count(votes) +
                 subgroup_ballot_exclusive_bit_count(votes) + subgroup_ballot_find_lsb(votes) +
                 subgroup_ballot_find_msb(votes);
    m.when(subgroup_inverse_ballot(votes) && subgroup_ballot_bit_extract(votes, lane), [&] {
      v = subgroup_add(subgroup_multiply(v, Scan::inclusive), Scan::reduce, 4) +
          subgroup_min(subgroup_max(v), Scan::exclusive);
    });
    m.subgroup_barrier();
    v = subgroup_shuffle(subgroup_shuffle_xor(subgroup_shuffle_up(subgroup_shuffle_down(v, 1), 1), 1),
                         subgroup_and(subgroup_or(count)));
    v = quad_broadcast(quad_swap_diagonal(quad_swap_vertical(quad_swap_horizontal(v))), 1) +
        subgroup_broadcast(subgroup_broadcast_first(v), 2);
  });
  return m;
}

struct Feature {
  const char* name;
  Builder (*build)(const Target&);
  /// Below this, the refusal must mention `needs`.
  Version least_spirv{1, 0};
  const char* needs = "";
};

const Feature features[] = {
    {"style_example", style_example},
    {"two_stages", two_stages},
    {"fragment_interface", fragment_interface},
    {"all_widths", all_widths},
    {"matrices", matrices},
    {"one_struct_everywhere", one_struct_everywhere},
    {"control_flow", control_flow},
    {"descriptor_arrays", descriptor_arrays},
    {"addresses", addresses},
    {"specialization", specialization},
    {"images", images},
    {"atomics", atomics},
    {"subgroups", subgroups, {1, 3}, "SPIR-V 1.3"},
};

std::string assembly_of(const Builder& m) { return must(disassemble(must(m.finish_words()))); }

TEST(BuilderFeatures, AreValidOnEveryTargetThatHasThem) {
  for (const Feature& feature : features) {
    for (const Target& target : all_targets()) {
      SCOPED_TRACE(feature.name + (" on " + name_of(target)));
      const Result<Words> words = feature.build(target).finish_words();
      if (target.spirv < feature.least_spirv) {
        EXPECT_PRED2(contains, error_of(words).message, feature.needs);
        continue;
      }
      ASSERT_TRUE(words) << to_string(words.error());
      EXPECT_EQ((*words)[1], 0x10000U | target.spirv->minor << 8);
      ASSERT_TRUE(is_valid(*words, target));
    }
    EXPECT_EQ(to_string(must(feature.build({}).finish()).warnings), "") << feature.name;
  }
}

TEST(BuilderFeatures, GiveTheSameWordsOnEveryRunAndThread) {
  const auto build_all = [] {
    std::vector<Words> all;
    for (const Feature& feature : features) all.push_back(must(feature.build({}).finish_words()));
    return all;
  };
  std::future<std::vector<Words>> others[3];
  for (auto& other : others) other = std::async(std::launch::async, build_all);
  const std::vector<Words> expected = build_all();
  for (auto& other : others) EXPECT_EQ(other.get(), expected);
  EXPECT_EQ(must(style_example({}).finish()).words, expected[0]);
}

TEST(BuilderFeatures, TakeTheFormThatTheVersionNeeds) {
  const struct {
    Builder (*build)(const Target&);
    std::uint8_t spirv;
    const char* text;
    bool present = true;
  } cases[] = {
      {style_example, 0, "OpEntryPoint Fragment %main \"main\" %uv %colour\n"},
      // Where the block comes in the list depends on the order in which C++ evaluated the operands.
      {style_example, 4, "OpEntryPoint Fragment %main \"main\" %uv %colour\n", false},
      {style_example, 6, "OpExecutionMode %main OriginUpperLeft\n"},
      {style_example, 5, "OpKill"},
      {style_example, 6, "OpTerminateInvocation"},
      {style_example, 6, "OpExtension", false},
      {style_example, 6, "OpLine", false},
      {two_stages, 0, "OpEntryPoint Fragment %fs \"fs\" %uv_0 %colour\n"},
      {fragment_interface, 6, "DepthReplacing"},
      {fragment_interface, 6, "OpDecorate %id Flat"},
      {fragment_interface, 6, "OpDecorate %wide Flat"},
      {fragment_interface, 5, "SPV_EXT_demote_to_helper_invocation"},
      {fragment_interface, 5, "OpIsHelperInvocationEXT"},
      {fragment_interface, 6, "OpDecorate %gl_HelperInvocation Volatile"},
      {one_struct_everywhere, 0, "BufferBlock"},
      {one_struct_everywhere, 3, "BufferBlock", false},
      {control_flow, 4, "NoSignedWrap"},
      {control_flow, 3, "NoSignedWrap", false},
      {control_flow, 3, "SPV_KHR_no_integer_wrap_decoration", false},
      {control_flow, 6, "\"même\""},
      {specialization, 6, "BuiltIn WorkgroupSize"},
      {specialization, 1, "BuiltIn WorkgroupSize"},
      {descriptor_arrays, 6, "OpCapability SampledImageArrayNonUniformIndexing"},
  };
  for (const auto& [build, spirv, text, present] : cases) {
    const std::string assembly = assembly_of(build({.spirv = Version{1, spirv}}));
    EXPECT_EQ(contains(assembly, text), present) << text << " in\n" << assembly;
  }
}

TEST(BuilderFeatures, ThatADeviceLacksAreNamedWithTheirOperation) {
  const struct {
    Builder (*build)(const Target&);
    const char* feature;
    const char* operation;
  } cases[] = {
      {control_flow, "shaderInt64", "OpTypeInt"},
      {subgroups, "VK_SUBGROUP_FEATURE_BALLOT_BIT", "OpGroupNonUniformBallot"},
      {atomics, "shaderBufferFloat32AtomicAdd", "OpAtomicFAddEXT"},
      {addresses, "bufferDeviceAddress", "OpMemoryModel"},
      {images, "fragmentStoresAndAtomics", "OpImageWrite"},
      {fragment_interface, "dualSrcBlend", "second blend source"},
  };
  for (const auto& [build, feature, operation] : cases) {
    const Result<Words> words = build({.device = DeviceSupport{}}).finish_words();
    ASSERT_FALSE(words);
    EXPECT_TRUE(std::ranges::any_of(words.error(),
                                    [&, f = feature, o = operation](const Diagnostic& error) {
                                      return contains(error.message, f) && contains(error.message, o);
                                    }))
        << feature << " in\n"
        << to_string(words.error());
  }
}

TEST(BuilderFeatures, KeepLinesAndNamesOnRequest) {
  auto m = fragment({}, {.names = false, .lines = true});
  auto depth = m.output<float>("depth", 0);
  const int line = __LINE__ + 1;
  m.main([&] { depth = sqrt(m.frag_coord().x()); });
  const std::string assembly = assembly_of(m);
  EXPECT_PRED2(contains, assembly, "features_test.cpp\"");
  EXPECT_LT(assembly.find(" " + std::to_string(line) + " 0\n"), assembly.find("Sqrt")) << assembly;
  EXPECT_FALSE(contains(assembly, "OpName"));
}

}  // namespace
}  // namespace kiln::test
