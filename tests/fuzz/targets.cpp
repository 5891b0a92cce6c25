#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <set>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::fuzz {

std::vector<Parser> all_parsers() {
  std::vector<Parser> all;
  for (const std::vector<Parser>& some :
       {source_parsers(), document_parsers(), binary_parsers(), line_parsers(), editor_parsers()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

Seeds files_ending_in(std::initializer_list<std::string_view> endings) {
  std::set<std::filesystem::path> files;
  for (const char* folder : {"assets", "tests/cases"}) {
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(test::source_path(folder))) {
      if (std::ranges::any_of(endings,
                              [&](std::string_view ending) { return to_utf8(file).ends_with(ending); }))
        files.insert(file);
    }
  }
  Seeds seeds;
  for (const std::filesystem::path& file : files) seeds.push_back(test::must(read_file(file)));
  return seeds;
}

void require(bool promise, const std::string& what) {
  if (!promise) throw std::logic_error(what);
}

}  // namespace kiln::fuzz
