// Copies of a scene's images and buffers, on the device, to go back to.
#pragma once

#include <set>

#include "engine/scene/resources.hpp"

namespace kiln::scene {

using ResourceNames = std::set<std::string, std::less<>>;

/// The images and buffers that the passes write. A pass with no plan writes none.
[[nodiscard]] ResourceNames written_by(std::span<const Pass> passes);

class ResourceBackup {
 public:
  /// Copies these resources, and drops any other copy. It uses its memory again where that fits.
  [[nodiscard]] Result<void> keep(const Recording& recording, Resources& resources,
                                  const ResourceNames& names);
  /// Skips a resource that has gone, or has changed its shape.
  void restore(const Recording& recording, Resources& resources);
  void forget(const Recording& recording) { keep_only(recording, {}); }

 private:
  void keep_only(const Recording& recording, const ResourceNames& names);

  Resources::Images images_;
  Resources::Buffers buffers_;
};

}  // namespace kiln::scene
