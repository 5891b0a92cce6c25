// An HLSL or Slang file with several entry points is baked whole as NAME, and each alone as NAME@ENTRY.
#pragma once

#include <kiln/pack.hpp>

namespace kiln::pack {

/// The name of the shader that holds only the entry point with that stage and name, either of which may be
/// open. It is `name` itself if both are, or if there is no such shader.
[[nodiscard]] std::string name_for_entry_point(const Pack& pack, const std::string& name,
                                               const std::vector<Define>& variant, std::optional<Stage> stage,
                                               std::string_view entry_point);

}  // namespace kiln::pack
