// Each parser of ours, as something to feed arbitrary bytes.
#pragma once

#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::fuzz {

using Seeds = std::vector<std::string>;
using Mutator = std::function<void(std::string& bytes)>;

struct Parser {
  std::string_view name;
  Seeds (*seeds)();
  /// Returns whether the input was accepted. A broken promise throws.
  bool (*run)(const std::string& bytes);
  /// For a format whose mutants would nearly all be refused at the door. `plain` knows no format.
  void (*mutate)(std::string& bytes, std::minstd_rand& random, const Mutator& plain) =
      [](std::string& bytes, std::minstd_rand&, const Mutator& plain) { plain(bytes); };
};

std::vector<Parser> source_parsers();
std::vector<Parser> document_parsers();
std::vector<Parser> binary_parsers();
std::vector<Parser> line_parsers();
std::vector<Parser> editor_parsers();
/// All those together.
std::vector<Parser> all_parsers();

/// The files under assets and tests/cases whose names have one of the endings, in a fixed order.
Seeds files_ending_in(std::initializer_list<std::string_view> endings);

void require(bool promise, const std::string& what);

}  // namespace kiln::fuzz
