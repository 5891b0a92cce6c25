#include "shadergen/frontends/glsl/debug_info.hpp"

#include <map>

#include <kiln/utf8_path.hpp>

#include "shadergen/spirv/module.hpp"

namespace kiln::glsl {
namespace {

using spirv::Op;
using spirv::Word;

/// Removes as much from the front as one instruction can hold, and splits no character.
std::string_view take_source_part(std::string_view& text) {
  constexpr std::size_t most = sizeof(Word) * (spirv::max_instruction_words - 4) - 1;
  std::size_t size = std::min(text.size(), most);
  const auto continues_character = [&] { return size < text.size() && (text[size] & 0xC0) == 0x80; };
  for (int step = 0; step < 3 && continues_character(); ++step) --size;
  return std::exchange(text, text.substr(size)).substr(0, size);
}

class DebugRewriter {
 public:
  DebugRewriter(spirv::Words words, const GlslangText& printed, const TokenStream& stream)
      : words_(words),
        printed_(printed),
        stream_(stream),
        bound_(words[bound_word]),
        section_ids_(stream.sections.size()) {}

  std::vector<Word> run() {
    spirv::Code code;
    code.append(words_.first(spirv::header_words));
    std::size_t files_start = 0;
    for (const spirv::Instruction instruction : spirv::instructions_of(words_)) {
      if (instruction.op() == Op::Source) {
        files_start = code.size();
        language_ = {instruction[1], instruction[2]};
      } else if (instruction.op() == Op::Line) {
        add_line(instruction[2], code);
      } else if (instruction.op() != Op::SourceContinued &&
                 (instruction.op() != Op::String || instruction.string(2) != glslang_text_name)) {
        code.append(instruction.words());
      }
    }
    std::vector<Word> words(code.words().begin(), code.words().end());
    const spirv::Code files = describe_files();
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(files_start), files.words().begin(),
                 files.words().end());
    words[bound_word] = bound_;
    return words;
  }

 private:
  static constexpr std::size_t bound_word = 3;

  Word id_of(const std::string& name) {
    const auto [entry, is_new] = ids_.try_emplace(name, bound_);
    if (is_new) strings_.emit(Op::String, bound_++, std::string_view(name));
    return entry->second;
  }

  void add_line(Word glslang_line, spirv::Code& code) {
    const std::span<const Token> tokens = printed_.tokens_on(glslang_line);
    if (tokens.empty() || tokens[0].place.line == 0) return code.emit(Op::NoLine);
    const Place place = tokens[0].place;
    Word& file = section_ids_[place.section];
    if (file == 0) file = id_of(stream_.file_name(place));
    code.emit(Op::Line, file, stream_.line_number(place), Word{0});
  }

  spirv::Code describe_files() {
    const auto [language, version] = language_;
    spirv::Code sources;
    for (const SourceFile& file : *stream_.files) {
      const Word id = id_of(to_utf8(file.path));
      if (!stream_.settings.options.embed_source) {
        sources.emit(Op::Source, language, version, id);
        break;
      }
      std::string_view text = file.text;
      sources.emit(Op::Source, language, version, id, take_source_part(text));
      while (!text.empty()) sources.emit(Op::SourceContinued, take_source_part(text));
    }
    strings_.append(sources.words());
    return std::move(strings_);
  }

  spirv::Words words_;
  const GlslangText& printed_;
  const TokenStream& stream_;
  Word bound_;
  /// With its version.
  std::pair<Word, Word> language_;
  spirv::Code strings_;
  std::map<std::string, Word> ids_;
  std::vector<Word> section_ids_;
};

}  // namespace

std::vector<Word> with_users_files(spirv::Words words, const GlslangText& printed,
                                   const TokenStream& stream) {
  return DebugRewriter(words, printed, stream).run();
}

}  // namespace kiln::glsl
