// A reference is a PNG that names, in a text chunk, the driver that drew it.
#pragma once

#include <kiln/app.hpp>

namespace kiln::test_suite {

struct Reference {
  Picture picture;
  /// Empty if the file does not say.
  std::string driver;
};

[[nodiscard]] Result<Reference> read_reference(const std::filesystem::path& file);

/// Makes the file's folder too.
[[nodiscard]] Result<void> write_reference(const std::filesystem::path& file, const Reference& reference);

}  // namespace kiln::test_suite
