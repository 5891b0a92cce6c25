#pragma once

#include <map>
#include <optional>
#include <string>

#include <kiln/reflection.hpp>

namespace kiln {

/// What a user has chosen over a pipeline's own options. As with parameters, choices go by name, and one that
/// fits nothing waits until something does.
struct Choices {
  /// Values among PipelineOptions::variants. An absent one leaves the macro undefined.
  std::map<std::string, std::optional<std::string>, std::less<>> variants;
  /// By `key_of`. Each is converted to its constant's type.
  std::map<std::string, double, std::less<>> constants;

  [[nodiscard]] static std::string key_of(const SpecConstant& constant) {
    return constant.name.empty() ? std::to_string(constant.id) : constant.name;
  }

  bool operator==(const Choices&) const = default;
};

}  // namespace kiln
