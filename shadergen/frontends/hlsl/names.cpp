#include "shadergen/frontends/hlsl/names.hpp"

#include <algorithm>
#include <array>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/stages.hpp"

namespace kiln::hlsl {
namespace {

constexpr std::array<StageSpelling, 14> stage_spellings{{
    {Stage::vertex, "vertex", "vs"},
    {Stage::tessellation_control, "hull", "hs"},
    {Stage::tessellation_evaluation, "domain", "ds"},
    {Stage::geometry, "geometry", "gs"},
    {Stage::fragment, "pixel", "ps"},
    {Stage::compute, "compute", "cs"},
    {Stage::task, "amplification", "as"},
    {Stage::mesh, "mesh", "ms"},
    {Stage::ray_generation, "raygeneration", "lib"},
    {Stage::intersection, "intersection", "lib"},
    {Stage::any_hit, "anyhit", "lib"},
    {Stage::closest_hit, "closesthit", "lib"},
    {Stage::miss, "miss", "lib"},
    {Stage::callable, "callable", "lib"},
}};

}  // namespace

std::optional<SourceLanguage> language_named(std::string_view name) {
  if (name == "glsl") return SourceLanguage::glsl;
  if (name == "vulkan") return SourceLanguage::vulkan;
  if (name == "opengl") return SourceLanguage::opengl;
  if (name == "hlsl") return SourceLanguage::hlsl;
  return name == "slang" ? std::optional(SourceLanguage::slang) : std::nullopt;
}

SourceLanguage language_of(const std::filesystem::path& file, std::optional<SourceLanguage> stated) {
  const std::string extension = lower_case_extension(file);
  if (extension == ".spv" || extension == ".json") return SourceLanguage::glsl;
  if (stated == SourceLanguage::vulkan || stated == SourceLanguage::opengl) return SourceLanguage::glsl;
  if (stated) return *stated;
  if (extension == ".hlsl") return SourceLanguage::hlsl;
  return extension == ".slang" ? SourceLanguage::slang : SourceLanguage::glsl;
}

const StageSpelling& spelling_of(Stage stage) { return stage_spellings.at(static_cast<std::size_t>(stage)); }

std::optional<Stage> stage_of_word(std::string_view word) {
  const std::string name = lower_case(word);
  if (name == "fs") return Stage::fragment;
  for (const StageSpelling& spelling : stage_spellings) {
    if (name == spelling.attribute || (name == spelling.profile && name != "lib")) return spelling.stage;
  }
  return glsl::stage_named(name);
}

std::optional<Stage> stage_of_file_name(const std::filesystem::path& file) {
  if (const std::optional<Stage> stage = glsl::stage_of_file(to_utf8(file.filename()))) return stage;
  const std::string stem = to_utf8(file.stem());
  const std::string_view last_part = std::string_view(stem).substr(stem.find_last_of("._-") + 1);
  if (const std::optional<Stage> stage = stage_of_function_name(last_part)) return stage;
  if (last_part.size() < 3) return std::nullopt;
  const std::string_view initials = last_part.substr(last_part.size() - 2);
  const char before = last_part[last_part.size() - 3];
  const bool stands_apart = initials[1] == 'S' && (before < 'A' || before > 'Z');
  return stands_apart ? stage_of_word(initials) : std::nullopt;
}

std::optional<Stage> stage_of_function_name(std::string_view name) {
  std::string word = lower_case(name);
  std::erase(word, '_');
  for (const std::string_view affix : {"main", "shader", "entry"}) {
    if (word.starts_with(affix)) word.erase(0, affix.size());
    if (word.ends_with(affix)) word.resize(word.size() - affix.size());
  }
  return stage_of_word(word);
}

}  // namespace kiln::hlsl
