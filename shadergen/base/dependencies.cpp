#include "shadergen/base/dependencies.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"

namespace kiln {

Result<std::string> read_and_record(const std::filesystem::path& path, const CompileOptions& options,
                                    Compilation& record) {
  Result<std::string> bytes = options.read_file ? options.read_file(path) : read_file(path);
  if (!bytes && !has_errors(bytes.error())) bytes = fail(codes::file_unreadable, "cannot read it");
  if (!bytes) blame(bytes.error(), to_utf8(path));
  const bool absent = !bytes && has_code(bytes.error(), codes::file_missing);
  std::vector<std::filesystem::path>& list = absent ? record.missing : record.dependencies;
  if (std::ranges::find(list, path) == list.end()) list.push_back(path);
  return bytes;
}

}  // namespace kiln
