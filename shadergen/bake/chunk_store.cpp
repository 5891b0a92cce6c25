#include "shadergen/bake/chunk_store.hpp"

#include <memory>
#include <utility>

#include <zstd.h>

#include "shadergen/base/error.hpp"
#include "shadergen/pack/format.hpp"

namespace kiln::bake {

std::string compress(std::string_view bytes) {
  constexpr int level = 3;
  // Making a context takes longer than compressing a record.
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                     ZSTD_freeCCtx);
  std::string room(ZSTD_compressBound(bytes.size()), '\0');
  return room.substr(
      0, ZSTD_compressCCtx(context.get(), room.data(), room.size(), bytes.data(), bytes.size(), level));
}

ChunkStore::Id ChunkStore::add(std::string chunk) {
  const Digest digest = digest_bytes(chunk);
  Stored stored{.hash = pack::hash64(chunk), .size = static_cast<std::uint32_t>(chunk.size())};
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = ids_.try_emplace(digest, static_cast<Id>(chunks_.size()));
  if (!is_new) return place->second;
  stored.offset = overflow_size_;
  if (chunk.size() <= memory_left_ || !spill(chunk)) {
    memory_left_ -= std::min(memory_left_, chunk.size());
    stored.bytes = std::move(chunk);
  }
  chunks_.push_back(std::move(stored));
  return place->second;
}

bool ChunkStore::spill(const std::string& chunk) {
  if (!overflow_ && !overflow_failed_) {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    if (!error)
      (void)platform::File::draft(folder).map([&](platform::File file) { overflow_ = std::move(file); });
  }
  // A failed write leaves the file's end unknown, so it is the last.
  overflow_failed_ = overflow_failed_ || !overflow_ || !overflow_->append(chunk);
  if (overflow_failed_) return false;
  overflow_size_ += chunk.size();
  return true;
}

Result<std::string> ChunkStore::get(Id id) const {
  const Stored& stored = chunks_[id];
  if (stored.bytes.size() == stored.size) return stored.bytes;
  std::string chunk(stored.size, '\0');
  if (overflow_->read_at(stored.offset, chunk) == chunk.size()) return chunk;
  return fail(codes::file_unreadable, "cannot read back the bake's temporary file");
}

}  // namespace kiln::bake
