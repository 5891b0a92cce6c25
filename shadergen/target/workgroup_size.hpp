// How a module states its workgroup size, and how to state it without the maintenance4 feature.
#pragma once

#include <array>

#include <kiln/target.hpp>

#include "shadergen/spirv/rewriter.hpp"

namespace kiln {

struct WorkgroupSize {
  /// From a LocalSize, a LocalSizeId or a composite constant, which all keep their three from word 3.
  WorkgroupSize(const spirv::Index& index, spirv::Instruction source);

  /// A specialization constant gives its default, and an expression gives 1.
  std::array<spirv::Word, 3> size{1, 1, 1};
  bool specializable = false;
  /// Whatever values it is specialized with.
  bool always_empty = false;
};

/// Whether the execution mode is LocalSize or LocalSizeId.
[[nodiscard]] bool is_local_size(spirv::Instruction mode);
[[nodiscard]] bool is_local_size_id(spirv::Instruction mode);

/// The constant that overrides every entry point's size, if there is one.
[[nodiscard]] spirv::Instruction workgroup_size_constant(const spirv::Index& index);

/// Why `replace_local_size_ids` may fail. It follows the name of an entry point.
inline constexpr std::string_view shared_size_fault =
    "has a specializable LocalSizeId, which needs maintenance4; a WorkgroupSize constant in its place would "
    "resize the other entry points";

/// Turns each LocalSizeId into LocalSize, and adds a WorkgroupSize constant for one that can be specialized.
/// Returns 0, or the function for which that fails.
[[nodiscard]] spirv::Id replace_local_size_ids(const spirv::Index& index, spirv::Rewriter& edit);

/// Does that unless the target has a device with maintenance4. Returns whether the module changed, or fails
/// with "local-size-id-shared".
[[nodiscard]] Result<bool> avoid_local_size_id(spirv::Module& module, const Target& target);

}  // namespace kiln
