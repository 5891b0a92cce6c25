#include "documents.hpp"

#include <algorithm>
#include <utility>

#include <kiln/introspection.hpp>
#include <kiln/utf8_path.hpp>

#include "syntax.hpp"

namespace kiln::inspector {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

TextFile::TextFile(SourceFiles& files, std::filesystem::path file) : files_(files), file_(std::move(file)) {
  load(files_.read(file_).value_or(""));
}

void TextFile::load(std::string bytes) {
  base_ = std::move(bytes);
  has_mark_ = base_.starts_with(byte_order_mark);
  const std::string body = is_binary() ? "" : base_.substr(has_mark_ ? byte_order_mark.size() : 0);
  text = body;
  std::erase(text, '\r');
  // A file with mixed line ends keeps them as they are.
  has_crlf_ = text != body;
  if (has_crlf_ && !this->bytes().ends_with(body)) {
    has_crlf_ = false;
    text = body;
  }
  typable_ = introspection::is_basic_utf8(text);
  ++generation_;
  conflict_.reset();
  index_lines();
  if (std::exchange(unsaved_, false)) files_.preview(file_, std::nullopt);
}

std::string TextFile::bytes() const {
  std::string result(has_mark_ ? byte_order_mark : "");
  for (const char c : text) {
    if (c == '\n' && has_crlf_) result += '\r';
    result += c;
  }
  return result;
}

void TextFile::edited() {
  index_lines();
  std::string now = bytes();
  unsaved_ = now != base_;
  files_.preview(file_, unsaved_ ? std::optional(std::move(now)) : std::nullopt);
  if (!unsaved_ && conflict_) revert();
}

void TextFile::replace(std::size_t start, std::size_t length, std::string_view with) {
  text.replace(start, length, with);
  ++generation_;
  edited();
}

void TextFile::restore(std::string bytes, std::string base) {
  load(std::move(bytes));
  base_ = std::move(base);
  edited();
  follow_disk();
}

void TextFile::follow_disk() {
  // A file that is gone for the moment says nothing about what it will hold.
  Result<std::string> disk = files_.read(file_);
  if (!disk) return;
  if (*disk == base_) {
    conflict_.reset();
  } else if (!unsaved_ || *disk == bytes()) {
    load(std::move(*disk));
  } else {
    conflict_ = std::move(*disk);
  }
}

void TextFile::revert() { load(conflict_.value_or(base_)); }

void TextFile::keep_mine() {
  base_ = std::exchange(conflict_, std::nullopt).value_or(base_);
  edited();
}

Result<void> TextFile::save() {
  follow_disk();
  if (!unsaved_) return {};
  if (conflict_) {
    return tl::unexpected(Diagnostics{
        {.code = codes::file_changed,
         .message = "not saved, as it has changed on disk: choose which text to keep in the Code window",
         .file = to_utf8(file_)}});
  }
  if (Result<void> written = files_.write(file_, bytes()); !written) return written;
  base_ = bytes();
  edited();
  return {};
}

void TextFile::index_lines() {
  lines_.clear();
  longest_ = 0;
  bool in_comment = false;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view row = std::string_view(text).substr(start, end - start);
    lines_.push_back({start, in_comment});
    if (row.find('*') != std::string_view::npos) (void)split_line(row, in_comment);
    longest_ = std::max(longest_, row.size() + 3 * static_cast<std::size_t>(std::ranges::count(row, '\t')));
    start = end + 1;
  }
}

std::string_view TextFile::line(std::size_t number) const {
  const std::string_view rest = std::string_view(text).substr(lines_[number].start);
  return rest.substr(0, rest.find('\n'));
}

std::size_t TextFile::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(lines_, offset, {}, &Line::start) -
                                  lines_.begin()) -
         1;
}

TextFile& TextFiles::open(SourceFiles& files, const std::filesystem::path& file) {
  if (current_ != nullptr && file == asked_) return *current_;
  asked_ = file;
  std::erase_if(documents_, [](const auto& entry) { return !entry.second.is_unsaved(); });
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(file, error);
  current_ = &documents_.try_emplace(error ? file : real, files, file).first->second;
  return *current_;
}

void TextFiles::follow_disk(const ReloadHistory& history) {
  if (std::exchange(saves_, history.count) == history.count) return;
  for (auto& [path, document] : documents_) document.follow_disk();
}

}  // namespace kiln::inspector
