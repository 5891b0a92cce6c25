#pragma once

#include <map>
#include <mutex>

#include "engine/runtime/environment.hpp"

namespace kiln::runtime {

/// A module on its way to the driver, with the memory that its instrumentation uses. Pipelines share it.
class StageCode {
 public:
  struct Desc {
    /// Any instrumentation uses instrument::relocatable_set.
    std::vector<std::uint32_t> words;
    /// The shader's own, which need not be the target's highest.
    Version version;
    bool is_validated = false;
    /// Null where the module has no use for them.
    MemoryRange numbers;
    MemoryRange report;
  };

  /// How one stage of a pipeline reaches its memory.
  struct Linkage {
    /// Without one, it goes by device address.
    std::optional<std::uint32_t> spare_set;
    /// The set has a uniform buffer for one stage's numbers: the last, which does most of the work.
    bool is_last_stage = false;

    auto operator<=>(const Linkage&) const = default;
  };

  explicit StageCode(Desc desc) : desc_(std::move(desc)) {}

  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return desc_.words; }
  [[nodiscard]] const MemoryRange& numbers() const { return desc_.numbers; }
  [[nodiscard]] const MemoryRange& report() const { return desc_.report; }
  [[nodiscard]] bool is_validated() const { return desc_.is_validated; }
  [[nodiscard]] bool uses_memory() const { return desc_.numbers || desc_.report; }

  /// The words for the driver: pointed at their memory, legalized and validated. That is done when the first
  /// pipeline is built from them and not before, so that a number edit does not pay for it.
  [[nodiscard]] Result<std::span<const std::uint32_t>> link(const Environment& environment, Linkage linkage,
                                                            bool optimize) const;

 private:
  [[nodiscard]] Result<std::vector<std::uint32_t>> relocate_and_finish(const Environment& environment,
                                                                       Linkage linkage, bool optimize) const;

  Desc desc_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<Linkage, bool>, Result<std::vector<std::uint32_t>>> linked_;
};

}  // namespace kiln::runtime
