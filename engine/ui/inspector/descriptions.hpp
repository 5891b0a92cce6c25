// Shaders put into words and lists, with no ImGui in it.
#pragma once

#include <kiln/runtime.hpp>

namespace kiln::inspector {

/// "vec3[4]", or "float[]" for a runtime array.
[[nodiscard]] std::string type_name(const Member& member);
[[nodiscard]] std::string type_name(const InterfaceVariable& variable);
/// "set 0, binding 2: storage_buffer particles".
[[nodiscard]] std::string title_of(const Binding& binding);

/// One line for each thing that a host could notice: "+ ", "- " and then the thing.
[[nodiscard]] std::vector<std::string> interface_changes(std::span<const Shader> before,
                                                         std::span<const Shader> after);

/// A scalar, vector or matrix somewhere in a block.
struct Leaf {
  std::string path;
  const Member* member = nullptr;
  std::uint32_t offset = 0;
};

/// Appends the leaves under `member`, past its first `dimension` subscripts, until there are `most`. A
/// runtime array counts as one element.
void list_leaves(const Member& member, const Leaf& place, std::size_t dimension, std::size_t most,
                 std::vector<Leaf>& leaves);

struct Listing {
  struct Row {
    std::string text;
    /// Where it came from: a position in `files`, and a line or 0.
    std::size_t file = 0;
    std::uint32_t line = 0;
  };

  std::vector<std::string> files;
  std::vector<Row> rows;
};

/// The instructions that name lines become the rows' places.
[[nodiscard]] Listing disassembly_of(const Shader& shader);
[[nodiscard]] Listing listing_of(const Result<std::string>& text);

}  // namespace kiln::inspector
