#include "tests/support/temp_dir.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace kiln::test {

namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) { return fs::path(KILN_SOURCE_DIR) / relative; }

TempDir::TempDir() {
  std::string name = (fs::canonical(fs::temp_directory_path()) / "kiln tést XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

}  // namespace kiln::test
