#include "shadergen/platform/temporary_folder.hpp"

#include <cstdlib>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

Expected<TemporaryFolder> TemporaryFolder::make() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) return tl::unexpected(error);
  std::string name = (absolute(parent, error) / "kiln-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) return system_failure();
  return TemporaryFolder(name);
}

}  // namespace kiln::platform
