#include "shadergen/frontends/glsl/stages.hpp"

#include <array>
#include <string>

#include "shadergen/base/text.hpp"

namespace kiln::glsl {
namespace {

struct StageNames {
  Stage stage;
  std::string_view extension;
  std::string_view pragma;
};

constexpr std::array<StageNames, 14> stage_names{{
    {Stage::vertex, "vert", "vertex"},
    {Stage::tessellation_control, "tesc", "tesscontrol"},
    {Stage::tessellation_evaluation, "tese", "tesseval"},
    {Stage::geometry, "geom", "geometry"},
    {Stage::fragment, "frag", "fragment"},
    {Stage::compute, "comp", "compute"},
    {Stage::task, "task", "task"},
    {Stage::mesh, "mesh", "mesh"},
    {Stage::ray_generation, "rgen", "raygen"},
    {Stage::intersection, "rint", "intersect"},
    {Stage::any_hit, "rahit", "anyhit"},
    {Stage::closest_hit, "rchit", "closest"},
    {Stage::miss, "rmiss", "miss"},
    {Stage::callable, "rcall", "callable"},
}};

}  // namespace

std::optional<Stage> stage_of_file(std::string_view file_name) {
  std::string name = lower_case(file_name);
  if (name.ends_with(".glsl")) name.resize(name.rfind('.'));
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) return std::nullopt;
  for (const StageNames& names : stage_names) {
    if (std::string_view(name).substr(dot + 1) == names.extension) return names.stage;
  }
  return std::nullopt;
}

std::string_view extension_of(Stage stage) { return stage_names[static_cast<std::size_t>(stage)].extension; }

std::optional<Stage> stage_of_opengl_file(std::string_view file_name) {
  constexpr std::array<std::pair<std::string_view, Stage>, 10> extensions{{
      {".vs", Stage::vertex},
      {".vsh", Stage::vertex},
      {".tcs", Stage::tessellation_control},
      {".tes", Stage::tessellation_evaluation},
      {".gs", Stage::geometry},
      {".gsh", Stage::geometry},
      {".fs", Stage::fragment},
      {".fsh", Stage::fragment},
      {".cs", Stage::compute},
      {".csh", Stage::compute},
  }};
  std::string name = lower_case(file_name);
  if (name.ends_with(".glsl")) name.resize(name.rfind('.'));
  for (const auto& [extension, stage] : extensions) {
    if (name.ends_with(extension)) return stage;
  }
  return std::nullopt;
}

std::optional<Stage> stage_named(std::string_view name) {
  for (const StageNames& names : stage_names) {
    if (name == names.extension || name == names.pragma || name == to_string(names.stage)) return names.stage;
  }
  return std::nullopt;
}

}  // namespace kiln::glsl
