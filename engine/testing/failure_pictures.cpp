#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/png.hpp"
#include "engine/testing/pictures.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/pack/format.hpp"
#include "shadergen/platform/folders.hpp"

namespace kiln::test_suite {
namespace {

namespace fs = std::filesystem;

constexpr media::PngText failure_mark{"Comment", "Left by a failed run of kiln test"};

/// A name that had to change gets a hash, so that no two tests share a file, whatever the file system.
std::string file_stem_for(const FoundTest& test) {
  constexpr std::size_t longest = 80;
  const auto is_unsafe = [](char c) {
    return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' && c != '_';
  };
  std::string stem = test.name.substr(0, longest);
  std::ranges::replace_if(stem, [&](char c) { return is_unsafe(c) && (c < 'A' || c > 'Z'); }, '_');
  const std::string manifest = to_utf8(test.file.filename());
  if (stem == test.name && std::ranges::none_of(stem, is_unsafe) && manifest == "kiln.toml") return stem;
  return fmt::format("{}.{:08x}", stem, pack::hash64(manifest + '/' + test.name) >> 32);
}

/// The first of the picture's names that is free, or that an earlier failure took.
fs::path place_for(const FoundTest& test, std::string_view role) {
  const fs::path folder = test.file.parent_path() / "kiln-failures";
  const std::string stem = file_stem_for(test);
  for (int copy = 1;; ++copy) {
    fs::path file =
        folder / utf8_path(fmt::format("{}.{}{}.png", stem, role, copy == 1 ? "" : fmt::format("-{}", copy)));
    if (!platform::is_taken(file)) return file;
    if (!platform::is_link(file) && !platform::is_same_file(file, test.reference) &&
        media::png_text(read_file(file, max_media_file_size).value_or(""), failure_mark.keyword) ==
            failure_mark.text)
      return file;
  }
}

Result<void> write_marked(const fs::path& file, const Picture& picture) {
  KILN_TRY(const std::string png, media::encode_png_with(picture, failure_mark));
  KILN_CHECK(make_folder_for(file));
  return write_file(file, png);
}

}  // namespace

void keep_failure_pictures(TestResult& result) {
  const FoundTest& test = *result.test.definition;
  const bool failed = !result.passed();
  for (const auto& [role, picture] :
       {std::pair("actual", &result.actual), std::pair("difference", &result.difference)}) {
    const fs::path file = place_for(test, role);
    if (!failed || picture->pixels.empty()) {
      // Removing the folder fails unless it is empty.
      if (platform::remove_entry(file).value_or(false) && !platform::is_link(file.parent_path()))
        (void)platform::remove_entry(file.parent_path());
    } else if (const Result<void> written = write_marked(file, *picture)) {
      result.diagnostics.push_back({Severity::note, codes::test_pictures_kept,
                                    fmt::format("the {} picture of '{}'", role, result.test.name),
                                    to_utf8(file)});
    } else {
      result.diagnostics.insert(result.diagnostics.end(), written.error().begin(), written.error().end());
    }
  }
}

}  // namespace kiln::test_suite
