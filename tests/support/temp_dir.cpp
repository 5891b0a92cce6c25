#include "tests/support/temp_dir.hpp"

#include <fstream>
#include <stdexcept>

#include <kiln/utf8_path.hpp>

namespace kiln::test {

namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) { return utf8_path(KILN_SOURCE_DIR) / relative; }

TempDir::TempDir()
    : parent_(platform::TemporaryFolder::make().value()),
      path_(fs::canonical(parent_.path()) / u8"kiln tést") {
  fs::create_directory(path_);
}

fs::path TempDir::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + to_utf8(file));
  }
  return file;
}

}  // namespace kiln::test
