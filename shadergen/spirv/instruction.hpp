// Reading and writing single instructions, in place, in flat buffers of words.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "shadergen/spirv/generated/enums.hpp"

namespace kiln::spirv {

using Word = std::uint32_t;
/// 0 is no id.
using Id = std::uint32_t;
using Words = std::span<const Word>;

inline constexpr std::size_t max_instruction_words = 0xFFFF;

template <class T>
concept WordLike = std::integral<T> || std::is_enum_v<T>;

template <WordLike T>
constexpr Word word(T value) {
  return static_cast<Word>(value);
}

constexpr Word first_word(Op op, std::size_t size) { return word(size) << 16 | word(op); }

/// A view of one instruction, valid until its buffer changes. The default one is false, and reads as zeros.
class Instruction {
 public:
  Instruction() = default;
  explicit Instruction(const Word* words) : words_(words) {}

  explicit operator bool() const { return size() != 0; }
  [[nodiscard]] Op op() const { return static_cast<Op>(*words_ & 0xFFFF); }
  /// In words, counting the opcode's.
  [[nodiscard]] std::uint32_t size() const { return *words_ >> 16; }
  [[nodiscard]] const Word* data() const { return words_; }

  /// Word 0 holds the opcode, as in the specification's tables. Words past the end read as 0, so following
  /// the ids of an invalid module is safe.
  Word operator[](std::size_t at) const { return at < size() ? words_[at] : 0; }

  template <class Enum>
  [[nodiscard]] Enum as(std::size_t at) const {
    return static_cast<Enum>((*this)[at]);
  }

  [[nodiscard]] Words words(std::size_t from = 0) const {
    return from < size() ? Words(words_ + from, size() - from) : Words();
  }

  /// The string that starts at a word.
  [[nodiscard]] std::string_view string(std::size_t at) const {
    const Words rest = words(at);
    const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
    return bytes.substr(0, bytes.find('\0'));
  }

  /// The same place, not the same words.
  bool operator==(const Instruction&) const = default;

 private:
  static constexpr Word none = 0;
  const Word* words_ = &none;
};

class InstructionIterator {
 public:
  explicit InstructionIterator(const Word* at) : at_(at) {}

  Instruction operator*() const { return Instruction(at_); }
  InstructionIterator& operator++() {
    at_ += *at_ >> 16;
    return *this;
  }
  bool operator==(const InstructionIterator&) const = default;

 private:
  const Word* at_;
};

/// A run of whole instructions.
struct Instructions {
  Words words;

  [[nodiscard]] InstructionIterator begin() const { return InstructionIterator(words.data()); }
  [[nodiscard]] InstructionIterator end() const { return InstructionIterator(words.data() + words.size()); }
};

/// The words that a string takes, with its terminator.
constexpr std::size_t string_words(std::string_view text) { return text.size() / 4 + 1; }

namespace detail {

constexpr std::size_t operand_words(WordLike auto /*value*/) { return 1; }
constexpr std::size_t operand_words(Words words) { return words.size(); }
constexpr std::size_t operand_words(std::string_view text) { return string_words(text); }

inline void put(Word*& out, WordLike auto value) { *out++ = word(value); }
inline void put(Word*& out, Words words) {
  for (const Word value : words) *out++ = value;
}
inline void put(Word*& out, std::string_view text) {
  out[text.size() / 4] = 0;
  text.copy(reinterpret_cast<char*>(out), text.size());
  out += string_words(text);
}

}  // namespace detail

/// A growing run of instructions. Iterating over it gives Instruction views.
class Code {
 public:
  /// Each operand is an integer, an enumerator, a span of words or a string, and must not point into this
  /// buffer. The caller keeps the whole within max_instruction_words.
  template <class... Operands>
  void emit(Op op, const Operands&... operands) {
    const std::size_t size = (std::size_t{1} + ... + detail::operand_words(operands));
    Word* out = extend(size);
    *out++ = first_word(op, size);
    (detail::put(out, operands), ...);
  }

  /// Appends whole instructions from another buffer.
  void append(Words words) {
    if (!words.empty()) std::memcpy(extend(words.size()), words.data(), words.size_bytes());
  }

  /// Adds words for the caller to fill.
  Word* extend(std::size_t count) {
    if (size_ + count > storage_.size()) grow(size_ + count);
    size_ += count;
    return storage_.data() + size_ - count;
  }

  void reserve(std::size_t count) {
    if (count > storage_.size()) storage_.resize(count);
  }
  /// Keeps the memory.
  void clear() { size_ = 0; }

  /// In words.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Words words() const { return {storage_.data(), size_}; }
  [[nodiscard]] std::span<Word> words() { return {storage_.data(), size_}; }
  /// The instruction that starts at a word.
  [[nodiscard]] Instruction at(std::size_t offset) const { return Instruction(storage_.data() + offset); }
  [[nodiscard]] InstructionIterator begin() const { return Instructions{words()}.begin(); }
  [[nodiscard]] InstructionIterator end() const { return Instructions{words()}.end(); }

 private:
  void grow(std::size_t count);

  /// Longer than size_, so that emitting is one comparison and a few stores.
  std::vector<Word> storage_;
  std::size_t size_ = 0;
};

}  // namespace kiln::spirv
