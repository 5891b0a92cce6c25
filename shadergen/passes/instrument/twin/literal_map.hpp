// From the text of a save straight to a twin's numbers, with no compile.
#pragma once

#include <filesystem>
#include <string>

#include "shadergen/passes/instrument/twin/formulas.hpp"
#include "shadergen/passes/instrument/twin/lift_plan.hpp"

namespace kiln::instrument {

/// Knows where each literal of one compile is spelt, and what becomes of it. Any thread may use it.
struct LiteralMap {
  struct Literal {
    /// In the file's text.
    std::size_t offset = 0;
    std::size_t size = 0;
    /// It starts with a minus that is unary wherever it lands. The input is what follows that.
    bool has_sign = false;
    Formula input = 0;
  };
  struct File {
    std::filesystem::path path;
    /// Without a byte order mark.
    std::string text;
    /// In order.
    std::vector<Literal> literals;
  };
  struct Slot {
    /// A position in `numbers`.
    std::uint32_t word = 0;
    Formula formula = 0;
    Scalar type = Scalar::real;
    Lift lift;
  };
  struct Save {
    const std::filesystem::path& file;
    std::string_view bytes;
  };

  /// The twin's numbers for these saves, or nothing if a compile could differ in any other way. A file that
  /// is left out counts as unchanged. Saves are compared with `files`, so the map serves any number of edits.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> numbers_for(std::span<const Save> saves) const;

  std::vector<File> files;
  Formulas formulas;
  std::vector<Slot> slots;
  /// For the texts in `files`.
  std::vector<std::uint32_t> numbers;
};

}  // namespace kiln::instrument
