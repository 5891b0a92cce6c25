// A ray-marched fragment shader: three drops of metal that melt together over a tiled floor, with soft
// shadows, ambient occlusion and a reflection.
//
//     sample-ray-march drops.spv && kiln live drops.spv
#include <kiln/builder.hpp>

#include "write_shader.hpp"

using namespace kiln::sl;

int main(int argc, char** argv) {
  auto m = kiln::fragment();
  auto frame = m.push_constants("Frame");
  auto resolution = frame.member<vec2>("resolution");
  auto time = frame.member<float>("time");
  auto colour = m.output<vec4>("colour", 0);

  const auto rgb = [&](float r, float g, float b) { return m.make<vec3>(r, g, b); };
  const auto to_sun = m.make<vec3>(-0.62f, 0.58f, 0.53f);
  constexpr float horizon = 30;

  // A plain lambda is inlined wherever it is called, while m.function makes a function of the shader.
  const auto blend = [](Value<float> a, Value<float> b, float reach) {
    auto overlap = max(reach - abs(a - b), 0) / reach;
    return min(a, b) - overlap * overlap * (reach / 4);
  };

  auto scene = m.function("scene", [&](Value<vec3> p) {
    auto nearest = length(m.make<vec2>(length(p.xz()) - 1.25f, p.y() - 0.14f)) - 0.14f;
    // A C++ loop unrolls.
    for (const float phase : {0.0f, 2.1f, 4.2f}) {
      auto angle = 0.7f * time + phase;
      auto centre =
          m.make<vec3>(0.62f * cos(angle), 0.85f + 0.4f * sin(1.3f * time + 2 * phase), 0.62f * sin(angle));
      nearest = blend(nearest, distance(p, centre) - (0.52f - 0.03f * phase), 0.55f);
    }
    return min(nearest, p.y());
  });

  auto march = m.function("march", [&](Value<vec3> origin, Value<vec3> direction) {
    auto travelled = m.var<float>("travelled", 0.02f);
    m.for_range(0, 128, [&](Value<int> /*step*/) {
      auto gap = scene(origin + travelled * direction);
      m.when(gap < 0.0005f * travelled || travelled > horizon, [&] { m.break_loop(); });
      travelled += gap;
    });
    return travelled.load();
  });

  auto normal_at = m.function("normal_at", [&](Value<vec3> p) {
    const auto slope = [&](float x, float y, float z) {
      return scene(p + m.make<vec3>(x, y, z)) - scene(p - m.make<vec3>(x, y, z));
    };
    constexpr float h = 0.002f;
    return normalize(m.make<vec3>(slope(h, 0, 0), slope(0, h, 0), slope(0, 0, h)));
  });

  auto sunlight_at = m.function("sunlight_at", [&](Value<vec3> p) {
    auto light = m.var<float>("light", 1);
    auto travelled = m.var<float>("travelled", 0.03f);
    m.loop_while([&] { return travelled < 5 && light > 0.01f; },
                 [&] {
                   auto gap = scene(p + travelled * to_sun);
                   light = min(light, 7 * gap / travelled);
                   travelled += clamp(gap, 0.03f, 0.25f);
                 });
    return smoothstep(0, 1, light);
  });

  auto sky = m.function("sky", [&](Value<vec3> direction) {
    auto glare = pow(max(dot(direction, to_sun), 0), 60);
    return mix(rgb(0.95f, 0.62f, 0.45f), rgb(0.04f, 0.13f, 0.42f), sqrt(clamp(3 * direction.y(), 0, 1))) +
           glare * rgb(9, 7, 5);
  });

  // Returns the light that a ray gathers, and turns the ray and its tint into those of the reflection.
  auto bounce = m.function("bounce", [&](Ref<vec3> origin, Ref<vec3> direction, Ref<vec3> tint) {
    auto travelled = march(origin, direction);
    auto haze = smoothstep(4, horizon, travelled);
    auto p = origin + min(travelled, horizon) * direction;
    auto normal = normal_at(p);

    auto on_floor = p.y() < 0.02f + haze;
    auto blur = 0.002f * travelled * travelled + 0.005f;
    auto tile = smoothstep(-blur, blur, sin(2.2f * p.x()) * sin(2.2f * p.z()));
    auto albedo = select(on_floor, mix(rgb(0.01f, 0.02f, 0.035f), rgb(0.1f, 0.13f, 0.17f), tile),
                         rgb(0.3f, 0.1f, 0.02f));
    auto sun = max(dot(normal, to_sun), 0) * sunlight_at(p + 0.01f * normal);
    auto openness = clamp(scene(p + 0.35f * normal) / 0.35f, 0.1f, 1);
    auto lit = albedo * (sun * rgb(2.6f, 2.1f, 1.6f) + openness * rgb(0.3f, 0.4f, 0.6f));
    auto gathered = tint * mix(lit, sky(direction), haze);

    auto fresnel = pow(1 - clamp(-dot(direction, normal), 0, 1), 5);
    tint *= mix(select(on_floor, rgb(0.1f, 0.1f, 0.1f), rgb(0.95f, 0.6f, 0.25f)), 0.8f, fresnel) * (1 - haze);
    origin = p + 0.01f * normal;
    direction = reflect(direction, normal);
    return gathered;
  });

  m.main([&] {
    auto screen = (2 * m.frag_coord().xy() - resolution) / resolution.y();
    auto origin =
        m.var<vec3>("origin", m.make<vec3>(3.9f * sin(0.15f * time), 1.6f, 3.9f * cos(0.15f * time)));
    auto forward = normalize(m.make<vec3>(0, 0.7f, 0) - origin);
    auto right = normalize(cross(forward, m.make<vec3>(0, 1, 0)));
    auto camera = m.make<mat3>(right, cross(forward, right), forward);
    auto direction = m.var<vec3>("direction", camera * normalize(m.make<vec3>(screen, 2.3f)));

    auto tint = m.var<vec3>("tint", rgb(1, 1, 1));
    auto light = m.var<vec3>("light");
    m.for_range(0, 3, [&](Value<int> /*depth*/) {
      light += bounce(origin, direction, tint);
      m.when(all(tint < 0.02f), [&] { m.break_loop(); });
    });
    colour = m.make<vec4>(pow(1 - exp(-1.3f * light), 1 / 2.2f), 1);
  });
  return write_shader(m.finish(), argc, argv);
}
