// From nothing to final words: the builder, legalizing included, beside warm in-process glslang on the same
// shader. Neither side validates, optimizes or reflects, and both keep names. The counter `instructions`
// shows how much each side made.
#include <cstdint>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <kiln/builder.hpp>

#include "tools/bench/words.hpp"

namespace {

using namespace kiln::sl;
using namespace kiln::bench;

constexpr const char* glow_glsl = R"(#version 450
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Frame { float time; };
layout(location = 0) out vec4 colour;
void main() {
  float glow = 0.02 / abs(length(uv - 0.5) - 0.3 + 0.05 * sin(time));
  if (glow < 0.01) discard;
  colour = vec4(glow, glow * 0.5, 0.1, 1.0);
})";

Builder glow() {
  auto m = kiln::fragment();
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

/// A lit surface with shadows. Each layer is a function that perturbs its colour by a few octaves of noise.
std::string surface_glsl(int layers) {
  std::string text = R"(#version 450
struct Light { vec3 position; float radius; vec3 colour; mat4 view; };
layout(binding = 0) uniform Scene { vec3 eye; int count; Light lights[8]; };
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2DArrayShadow shadows;
layout(push_constant) uniform Material { float roughness; float metal; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;
float hash(vec2 p) { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5); }
float value_noise(vec2 p) {
  vec2 cell = floor(p), share = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x),
             mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), share.x), share.y);
}
vec3 brdf(vec3 n, vec3 v, vec3 l, vec3 base) {
  vec3 h = normalize(v + l);
  float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.001), nh = max(dot(n, h), 0.0);
  float a2 = pow(roughness, 4.0), d = nh * nh * (a2 - 1.0) + 1.0;
  vec3 f0 = mix(vec3(0.04), base, metal), f = f0 + (1.0 - f0) * pow(1.0 - dot(v, h), 5.0);
  float visibility = 0.5 / (nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2));
  return ((1.0 - f) * (1.0 - metal) * base + f * (a2 / (d * d) * visibility)) * (nl / 3.14159);
}
)";
  std::string calls;
  for (int layer = 0; layer < layers; ++layer) {
    text += fmt::format(R"(vec3 layer{0}(vec3 base) {{
  vec2 p = uv * {0}.5;
  float sum = 0.0;
  for (int octave = 0; octave < 4; ++octave) {{
    sum += value_noise(p) * exp2(-float(octave));
    p = mat2(1.6, 1.2, -1.2, 1.6) * p + {0}.25;
  }}
  if (sum < 0.3) return base;
  return mix(base, base.zxy * (0.5 + 0.5 * cos(position + sum)), clamp(sum - 0.3, 0.0, 1.0));
}}
)",
                        layer);
    calls += fmt::format("  base = layer{}(base);\n", layer);
  }
  return text + "void main() {\n  vec3 base = texture(albedo, uv).xyz;\n" + calls + R"(
  vec3 n = normalize(normal), v = normalize(eye - position), sum = base * 0.03;
  for (int i = 0; i < count; ++i) {
    vec3 to_light = lights[i].position - position;
    float fade = 1.0 - length(to_light) / lights[i].radius;
    if (fade <= 0.0) continue;
    vec4 clip = lights[i].view * vec4(position, 1.0);
    float lit = texture(shadows, vec4(clip.xy / clip.w * 0.5 + 0.5, float(i), clip.z / clip.w));
    sum += brdf(n, v, normalize(to_light), base) * lights[i].colour * (fade * fade * lit);
  }
  colour = vec4(sum / (sum + 1.0), 1.0);
})";
}

struct Light : Struct<"Light"> {
  Field<vec3, "position"> position;
  Field<float, "radius"> radius;
  Field<vec3, "colour"> colour;
  Field<mat4, "view"> view;
};

Builder surface(int layers) {
  auto m = kiln::fragment();
  auto scene = m.uniform_buffer("Scene", {.binding = 0});
  auto eye = scene.member<vec3>("eye");
  auto count = scene.member<int>("count");
  auto lights = scene.member<Array<Light, 8>>("lights");
  auto albedo = m.bind<sampler2D>("albedo", {.binding = 1});
  auto shadows = m.bind<Texture<Shape::d2_array, Depth>>("shadows", {.binding = 2});
  auto roughness = m.push_constants("Material").member<float>("roughness");
  auto metal = m.push_constants("Material").member<float>("metal");
  auto position = m.input<vec3>("position", 0);
  auto normal = m.input<vec3>("normal", 1);
  auto uv = m.input<vec2>("uv", 2);
  auto colour = m.output<vec4>("colour", 0);

  auto hash = m.function(
      "hash", [&](Value<vec2> p) { return fract(sin(dot(p, m.make<vec2>(12.9898f, 78.233f))) * 43758.5f); });
  auto value_noise = m.function("value_noise", [&](Value<vec2> p) {
    auto cell = floor(p), share = smoothstep(0, 1, fract(p));
    return mix(mix(hash(cell), hash(cell + m.make<vec2>(1, 0)), share.x()),
               mix(hash(cell + m.make<vec2>(0, 1)), hash(cell + 1), share.x()), share.y());
  });
  auto brdf = m.function("brdf", [&](Value<vec3> n, Value<vec3> v, Value<vec3> l, Value<vec3> base) {
    auto h = normalize(v + l);
    auto nl = max(dot(n, l), 0), nv = max(dot(n, v), 0.001f), nh = max(dot(n, h), 0);
    auto a2 = pow(roughness, 4), d = nh * nh * (a2 - 1) + 1;
    auto f0 = mix(m.make<vec3>(0.04f), base, metal), f = f0 + (1 - f0) * pow(1 - dot(v, h), 5);
    auto visibility = 0.5f / (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2));
    return ((1 - f) * (1 - metal) * base + f * (a2 / (d * d) * visibility)) * (nl / 3.14159f);
  });

  m.main([&] {
    auto base = albedo.sample(uv).xyz();
    for (int layer = 0; layer < layers; ++layer) {
      base = m.function("layer" + std::to_string(layer), [&](Value<vec3> under) {
        auto p = m.var<vec2>("p", uv * (layer + 0.5));
        auto sum = m.var<float>("sum", 0);
        m.for_range(0, 4, [&](Value<int> octave) {
          sum += value_noise(p) * exp2(-to<float>(octave));
          p = m.make<mat2>(1.6f, 1.2f, -1.2f, 1.6f) * p + (layer + 0.25);
        });
        m.when(sum < 0.3f, [&] { m.return_early(under); });
        return mix(under, under.swizzle<"zxy">() * (0.5f + 0.5f * cos(position + sum)),
                   clamp(sum - 0.3f, 0, 1));
      })(base);
    }
    auto n = normalize(normal), v = normalize(eye - position);
    auto sum = m.var<vec3>("sum", base * 0.03f);
    m.for_range(0, count, [&](Value<int> i) {
      auto to_light = lights[i][&Light::position] - position;
      auto fade = 1 - length(to_light) / lights[i][&Light::radius];
      m.when(fade <= 0, [&] { m.continue_loop(); });
      auto clip = lights[i][&Light::view] * m.make<vec4>(position, 1);
      auto lit = shadows.sample(m.make<vec3>(clip.xy() / clip.w() * 0.5f + 0.5f, to<float>(i)),
                                {.compare = clip.z() / clip.w()});
      sum += brdf(n, v, normalize(to_light), base) * lights[i][&Light::colour] * (fade * fade * lit);
    });
    colour = m.make<vec4>(sum / (sum + 1), 1);
  });
  return m;
}

Words through_builder(const Builder& m) { return m.finish_words().value_or(Words{}); }

void register_pair(const std::string& name, Builder (*build)(), const std::string& glsl) {
  benchmark::RegisterBenchmark(("emit/kiln/" + name).c_str(), [=](benchmark::State& state) {
    time_words(state, [&] { return through_builder(build()); });
  })->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark(("emit/glslang/" + name).c_str(), [=](benchmark::State& state) {
    glslang::InitializeProcess();
    time_words(state, [&] { return through_glslang(glsl); });
  })->Unit(benchmark::kMicrosecond);
}

/// Growth is linear if items_per_second, which counts instructions, stays level.
void growth(benchmark::State& state) {
  time_words(state, [&] { return through_builder(surface(static_cast<int>(state.range(0)))); });
}

[[maybe_unused]] const bool emit_registered = [] {
  register_pair("small", glow, glow_glsl);
  register_pair("medium", [] { return surface(2); }, surface_glsl(2));
  register_pair("large", [] { return surface(100); }, surface_glsl(100));
  benchmark::RegisterBenchmark("emit/growth", growth)
      ->Arg(15)
      ->Arg(150)
      ->Arg(1500)
      ->Unit(benchmark::kMicrosecond);
  return true;
}();

}  // namespace
