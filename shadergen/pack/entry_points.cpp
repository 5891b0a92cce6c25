#include "shadergen/pack/entry_points.hpp"

namespace kiln::pack {

std::string name_for_entry_point(const Pack& pack, const std::string& name,
                                 const std::vector<Define>& variant, std::optional<Stage> stage,
                                 std::string_view entry_point) {
  if (!stage && entry_point.empty()) return name;
  const std::vector<PackedShader> named = pack.shaders(name).value_or(std::vector<PackedShader>());
  if (named.empty()) return name;
  const std::string& file = named.front().file;
  std::vector<std::string> fitting;
  for (const PackedShader& record : pack.shaders(file).value_or(std::vector<PackedShader>())) {
    const std::size_t sign = record.name.rfind('@');
    if (sign == std::string::npos || (name != file && record.name.substr(0, sign) != name)) continue;
    const Result<Shader> shader = pack.find(record.name, variant);
    if (!shader) continue;
    const Reflection& own = shader->reflection;
    if (own.entry_point == record.name.substr(sign + 1) && own.stage == stage.value_or(own.stage) &&
        (entry_point.empty() || entry_point == own.entry_point))
      fitting.push_back(record.name);
  }
  // The whole module shows the caller what there is to choose from.
  return fitting.size() == 1 ? fitting.front() : name;
}

}  // namespace kiln::pack
