// Answers an editor's questions about GLSL, in any dialect, whether or not it compiles.
//
//   const std::shared_ptr<const Analysis> analysis = analyse("/game/sky.frag", options);
//   const std::vector<Location> places = find_definition(*analysis, {"/game/noise.glsl", 120});
//
// Places are bytes of a file as `CompileOptions::read_file` gave it, with any byte order mark and carriage
// returns. A file is matched by any of its paths. A question about a file that the shader does not read, or
// about a place past its end, has an empty answer. Any number of threads may ask at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile_options.hpp>

namespace kiln::language {

/// `end` is one past the last byte.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  auto operator<=>(const Range&) const = default;
};

/// Just after a name counts as on it.
struct Position {
  std::filesystem::path file;
  std::size_t offset = 0;
};

struct Location {
  std::filesystem::path file;
  Range range;

  bool operator==(const Location&) const = default;
};

enum class SymbolKind : std::uint8_t {
  variable,
  constant,
  parameter,
  function,
  structure,
  block,
  member,
  macro,
  // The rest are only completions.
  type,
  keyword,
  swizzle,
  file,
  folder
};

/// What is known of one variant of one shader, with its preamble and includes. It never changes.
struct Analysis;

/// Never null. The analysis keeps `options`, and later questions may call `options.read_file` for includes
/// that it has not read, so that function must own what it reads.
[[nodiscard]] std::shared_ptr<const Analysis> analyse(const std::filesystem::path& shader,
                                                      CompileOptions options);

/// The shader's own file, and then the others that this variant reads.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const Analysis& analysis);

/// For a file that is analysed alone, though it is meant to be included: the preprocessor's and the parser's
/// first faults in it, unless an includer's macros or declarations could mend them.
[[nodiscard]] Diagnostics certain_faults(const Analysis& analysis);

/// The whole lines that the defines leave out, in order, without the directives around them.
[[nodiscard]] std::vector<Range> inactive_ranges(const Analysis& analysis, const std::filesystem::path& file);

struct DocumentSymbol {
  std::string name;
  /// Its type, or a function's signature.
  std::string detail;
  SymbolKind kind = SymbolKind::variable;
  /// The whole declaration, which contains `name_range`.
  Range range;
  Range name_range;
  std::vector<DocumentSymbol> children;
};

/// The macros and global declarations of one file, in order. Members are children.
[[nodiscard]] std::vector<DocumentSymbol> document_symbols(const Analysis& analysis,
                                                           const std::filesystem::path& file);

/// Of a name, or of the file that an #include names. A name in a macro's body may have several.
[[nodiscard]] std::vector<Location> find_definition(const Analysis& analysis, const Position& position);

struct Hover {
  Range range;
  /// GLSL. If it is not clear which overload a call means, each has a line.
  std::string declaration;
  /// Plain text, and the user's own: it is not Markdown.
  std::string comment;
  /// GLSL. What this use of a macro expands to, if the declaration does not show it already.
  std::string expansion;
  /// Plain text, such as "offset 16, size 12 in Camera (std140)". A struct's member has one for each block.
  std::vector<std::string> layouts;
};

/// For a block's member, it runs glslang on that block alone.
[[nodiscard]] std::optional<Hover> hover(const Analysis& analysis, const Position& position);

/// Where to look for a name's uses.
struct Search {
  /// Every shader that may read the file that declares the name, in as many variants as are known. Those that
  /// share no file with its uses are passed over. The branches that each leaves out are searched too.
  std::vector<std::shared_ptr<const Analysis>> shaders;
  /// Asked now and then. Once it is true, the search ends and finds nothing.
  std::function<bool()> is_cancelled;
};

struct Reference {
  Location location;
  bool is_declaration = false;
};

/// Each place once, ordered by file and offset.
[[nodiscard]] std::vector<Reference> find_references(const Search& search, const Position& position);

/// The name at the position, or why it cannot be renamed. It is quick, and `rename` may still refuse.
[[nodiscard]] Result<Range> prepare_rename(const Analysis& analysis, const Position& position);

struct Renaming {
  std::string old_name;
  /// No file could get the name through an #include.
  bool is_local = false;
  /// Each is to be replaced by the new name. Ordered by file and offset.
  std::vector<Location> places;
  /// For a name that something outside these shaders may go by, such as a uniform's. Otherwise empty.
  std::string caution;
};

/// Fails, with a message for the user, unless every name in every branch would still mean what it does now.
[[nodiscard]] Result<Renaming> rename(const Search& search, const Position& position,
                                      std::string_view new_name);

/// Outside comments, in any branch.
[[nodiscard]] bool has_word(std::string_view text, std::string_view word);

/// The place where the user is typing. The analysis may be of an older text of this file: only what lies
/// between the first change and the cursor is read again.
struct Cursor {
  std::filesystem::path file;
  /// The file's whole text now.
  std::string_view text;
  std::size_t offset = 0;
};

struct Completion {
  std::string label;
  SymbolKind kind = SymbolKind::variable;
  /// Its type or signature.
  std::string detail;
  /// Plain text.
  std::string comment;
};

struct Completions {
  /// The part of a word that has been typed, which an item replaces.
  Range replaced;
  /// Those that contain the typed letters in order. The best come first.
  std::vector<Completion> items;
  /// There are more, so ask again when more has been typed.
  bool is_incomplete = false;
};

/// Worth asking after a letter, and after any of . # " < /
[[nodiscard]] Completions complete(const Analysis& analysis, const Cursor& cursor, std::size_t limit = 200);

struct Signature {
  std::string label;
  /// Within the label.
  std::vector<Range> parameters;
  std::string comment;
};

struct SignatureHelp {
  std::vector<Signature> signatures;
  std::size_t active_signature = 0;
  std::size_t active_parameter = 0;
};

/// Of the innermost call of a function, a macro or a struct's constructor that is open at the cursor.
[[nodiscard]] std::optional<SignatureHelp> signature_help(const Analysis& analysis, const Cursor& cursor);

using Rgba = std::array<double, 4>;

struct ColourLiteral {
  /// All of `vec3(1.0, 0.5, 0.0)`, or of `@default(1, 0.5, 0)`.
  Range range;
  Rgba colour{};
};

/// It needs no analysis, and so finds those in every branch.
[[nodiscard]] std::vector<ColourLiteral> find_colours(std::string_view text);

/// What replaces `literal`, the text of a ColourLiteral, once `colour` is picked. Components that have not
/// changed keep their spelling.
[[nodiscard]] std::string colour_text(std::string_view literal, const Rgba& colour);

}  // namespace kiln::language
