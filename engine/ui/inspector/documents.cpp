#include "documents.hpp"

#include <utility>

#include <kiln/utf8_path.hpp>

namespace kiln::inspector {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

TextFile::TextFile(SourceFiles& files, std::filesystem::path file)
    : highlighter(file), files_(files), file_(std::move(file)) {
  editor = TextEditor(take_as_base(files_.read(file_).value_or("")), file_.stem().extension() == ".graph");
  previewed_ = editor.buffer().revision();
}

std::string_view TextFile::take_as_base(std::string bytes) {
  base_ = std::move(bytes);
  has_mark_ = base_.starts_with(byte_order_mark);
  is_binary_ = base_.find('\0') != std::string::npos;
  return is_binary_ ? "" : std::string_view(base_).substr(has_mark_ ? byte_order_mark.size() : 0);
}

void TextFile::load(std::string bytes) {
  editor.reload(take_as_base(std::move(bytes)));
  previewed_ = editor.buffer().revision();
  conflict_.reset();
  if (std::exchange(unsaved_, false)) files_.preview(file_, std::nullopt);
}

std::string TextFile::bytes() const { return std::string(has_mark_ ? byte_order_mark : "") + editor.text(); }

void TextFile::preview() {
  if (previewed_ != editor.buffer().revision()) compare_with_base();
}

void TextFile::compare_with_base() {
  previewed_ = editor.buffer().revision();
  std::string now = bytes();
  unsaved_ = now != base_;
  files_.preview(file_, unsaved_ ? std::optional(std::move(now)) : std::nullopt);
  if (!unsaved_ && conflict_) revert();
}

void TextFile::restore(std::string bytes, std::string base) {
  load(std::move(bytes));
  base_ = std::move(base);
  compare_with_base();
  follow_disk();
}

void TextFile::follow_disk() {
  preview();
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
  compare_with_base();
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
  editor.end_run();
  compare_with_base();
  return {};
}

TextFile& TextFiles::open(SourceFiles& files, const std::filesystem::path& file) {
  if (current_ != nullptr && file == asked_) return *current_;
  asked_ = file;
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(file, error);
  const auto [entry, is_new] = documents_.try_emplace(error ? file : real, files, file);
  current_ = &entry->second;
  // No pipeline may have been watching it meanwhile.
  if (!is_new) current_->follow_disk();
  return *current_;
}

void TextFiles::follow_disk(const ReloadHistory& history) {
  if (std::exchange(saves_, history.count) == history.count) return;
  for (auto& [path, document] : documents_) document.follow_disk();
}

}  // namespace kiln::inspector
