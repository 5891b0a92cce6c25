// Rules for declarations that share a set and binding, within a stage or across stages.
#pragma once

#include <string>
#include <vector>

#include <kiln/reflection.hpp>

namespace kiln::reflection {

/// Widens `slot` to serve `other` too. If their types cannot share a descriptor, the one that is used wins.
/// Returns false, and changes nothing, if both are used.
[[nodiscard]] bool share_slot(Binding& slot, const Binding& other);

/// For messages: "uniform_buffer 'camera'".
[[nodiscard]] std::string describe(const Binding& binding);

/// As `reflect`, before `merge_aliases`.
[[nodiscard]] Result<Reflection> reflect_with_aliases(std::span<const std::uint32_t> words,
                                                      const ReflectOptions& options);

/// Orders the bindings and makes one of each group of aliases.
void merge_aliases(std::vector<Binding>& bindings, Diagnostics& warnings);

}  // namespace kiln::reflection
