#include "shadergen/language/keywords.hpp"

#include <algorithm>
#include <unordered_map>

#include "shadergen/frontends/glsl/built_ins.hpp"

namespace kiln::language {
namespace {

std::vector<Keyword> make_keywords() {
  using Kind = Keyword::Kind;
  std::vector<Keyword> keywords;
  const auto add = [&](Kind kind, bool is_core, std::string_view list) {
    for (const std::string_view word : words_of(list))
      keywords.push_back({std::string(word), kind, {.opaque = kind == Kind::type ? word : ""}, is_core});
  };
  for (auto& [name, type] : numeric_types()) {
    const bool is_core =
        is_core_scalar(type.scalar) && name.find("32") == name.npos && name.find("64") == name.npos;
    keywords.push_back({std::move(name), Kind::type, type, is_core});
  }
  add(Kind::type, true, "void");
  for (const std::string& name : glsl::built_in_types()) {
    if (std::ranges::find(keywords, name, &Keyword::text) == keywords.end()) add(Kind::type, true, name);
  }
  add(Kind::type, false, "accelerationStructureEXT rayQueryEXT samplerExternalOES");
  add(Kind::qualifier, true,
      "attribute buffer centroid coherent const flat highp in inout invariant layout lowp mediump "
      "noperspective "
      "out patch precise precision readonly restrict sample shared smooth uniform varying volatile "
      "writeonly");
  add(Kind::qualifier, false,
      "callableDataEXT callableDataInEXT callableDataInNV callableDataNV devicecoherent hitAttributeEXT "
      "hitAttributeNV hitObjectAttributeNV nonprivate nonuniformEXT perprimitiveEXT perprimitiveNV "
      "pervertexEXT "
      "pervertexNV perviewNV queuefamilycoherent rayPayloadEXT rayPayloadInEXT rayPayloadInNV rayPayloadNV "
      "shadercallcoherent spirv_by_reference spirv_decorate spirv_instruction spirv_literal "
      "spirv_storage_class "
      "subgroupcoherent subroutine taskNV taskPayloadSharedEXT workgroupcoherent");
  add(Kind::statement, true, "break case continue default discard do else for if return switch while");
  add(Kind::statement, false, "demote ignoreIntersectionEXT terminateInvocation terminateRayEXT");
  add(Kind::other, true, "false struct true");
  add(Kind::reserved, false,
      "active asm cast class common defined enum extern external filter fixed fvec2 fvec3 fvec4 goto half "
      "hvec2 "
      "hvec3 hvec4 inline input interface long namespace noinline output packed partition public resource "
      "sampler3DRect short sizeof static superp template this typedef union unsigned using");
  return keywords;
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view list) {
  std::vector<std::string_view> words;
  while (!list.empty()) {
    words.push_back(list.substr(0, list.find(' ')));
    list.remove_prefix(std::min(words.back().size() + 1, list.size()));
  }
  return words;
}

std::span<const Keyword> all_keywords() {
  static const std::vector<Keyword> keywords = make_keywords();
  return keywords;
}

const Keyword* find_keyword(std::string_view word) {
  static const auto by_text = [] {
    std::unordered_map<std::string_view, const Keyword*> map;
    for (const Keyword& keyword : all_keywords()) map.emplace(keyword.text, &keyword);
    return map;
  }();
  const auto found = by_text.find(word);
  return found != by_text.end() ? found->second : nullptr;
}

std::span<const std::string_view> layout_qualifiers() {
  static const std::vector<std::string_view> words = words_of(
      "align binding buffer_reference buffer_reference_align ccw column_major component constant_id cw "
      "depth_any "
      "depth_greater depth_less depth_unchanged early_fragment_tests equal_spacing fractional_even_spacing "
      "fractional_odd_spacing index input_attachment_index invocations isolines line_strip lines "
      "lines_adjacency "
      "local_size_x local_size_x_id local_size_y local_size_y_id local_size_z local_size_z_id location "
      "max_primitives max_vertices offset point_mode points push_constant quads r11f_g11f_b10f r16 r16f r16i "
      "r16ui "
      "r32f r32i r32ui r8 r8i r8ui rg16 rg16f rg16i rg16ui rg32f rg32i rg32ui rg8 rg8i rg8ui rgb10_a2 rgba16 "
      "rgba16f rgba16i rgba16ui rgba32f rgba32i rgba32ui rgba8 rgba8_snorm rgba8i rgba8ui row_major scalar "
      "set "
      "shaderRecordEXT std140 std430 triangle_strip triangles triangles_adjacency vertices");
  return words;
}

std::span<const std::string_view> directive_names() {
  static const std::vector<std::string_view> words =
      words_of("define elif else endif error extension if ifdef ifndef include line pragma undef version");
  return words;
}

}  // namespace kiln::language
