// Reports each diagnostic once, however many variants and shaders gave it.
#pragma once

#include <map>

#include "shadergen/bake/bake.hpp"

namespace kiln::bake {

class GroupedDiagnostics {
 public:
  /// A diagnostic that names no file is the source's. Add each source's variants together.
  void add(const Diagnostics& diagnostics, const BakeSource& source, std::uint32_t variant);

  /// In the order of their first mention. Those of the same variants are followed by one note that says
  /// which.
  [[nodiscard]] Diagnostics list() const;
  /// In the same order.
  [[nodiscard]] std::vector<AttributedDiagnostic> attributed() const;

 private:
  /// The variants of one shader that share a diagnostic.
  struct Affected {
    const BakeSource* source = nullptr;
    std::size_t count = 0;
    std::uint32_t last = 0;
    /// For each axis, the digit that all of them have, if there is one.
    std::vector<std::optional<std::size_t>> common;
  };
  struct Fault {
    Diagnostic diagnostic;
    std::vector<Affected> affected;
  };

  [[nodiscard]] static std::string describe(const Affected& affected);
  [[nodiscard]] static std::string describe(const Fault& fault);
  [[nodiscard]] static std::string note_on(const Fault& fault);

  std::vector<Fault> faults_;
  std::map<std::string, std::size_t> positions_;
};

}  // namespace kiln::bake
