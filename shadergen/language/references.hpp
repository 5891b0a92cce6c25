// All the places that name one thing, across shaders, variants and branches.
//
// Two places belong together if any analysis binds them to one symbol. That is transitive: a call that
// reaches one function with FOG defined and another without joins the two, as does a name in a macro's body
// that lands on two locals. Renaming less than all of them would break something.
#pragma once

#include "shadergen/language/analysis.hpp"

namespace kiln::language {

/// A word in a file that any number of shaders may read.
struct Site {
  /// With links followed.
  std::filesystem::path file;
  std::size_t offset = 0;

  bool operator<(const Site& other) const {
    return file.native() != other.file.native() ? file.native() < other.file.native() : offset < other.offset;
  }
};

struct Uses {
  struct Declared {
    const Analysis* analysis = nullptr;
    const Symbol* symbol = nullptr;
  };

  std::string name;
  /// Those that were searched, with the ones that take their other branches. The rest points into them.
  std::vector<std::shared_ptr<const Analysis>> analyses;
  std::map<Site, Reference> sites;
  std::vector<Declared> symbols;
  /// Why the sites are not all that would have to change, or are not free to. Empty if they are.
  std::string obstacle;
};

/// It has no sites if there is no known name at the position, or if the search is cancelled.
[[nodiscard]] Uses find_uses(const Search& search, const Position& position);

/// "fog.glsl:12", for a view of one of the analysis's files. Otherwise it names the shader.
[[nodiscard]] std::string describe_place(const Analysis& analysis, std::string_view text);

}  // namespace kiln::language
