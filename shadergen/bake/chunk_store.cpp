#include "shadergen/bake/chunk_store.hpp"

#include <memory>
#include <utility>
#include <vector>

#include <zstd.h>

#include "shadergen/base/error.hpp"
#include "shadergen/pack/format.hpp"

namespace kiln::bake {
namespace {

using Compressor = std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)>;

/// Making a context takes longer than compressing a record. They are not `thread_local`, since MinGW frees
/// a thread's variables before it runs their destructors.
class SpareCompressors {
 public:
  Compressor take() {
    const std::lock_guard lock(mutex_);
    if (spares_.empty()) return {ZSTD_createCCtx(), ZSTD_freeCCtx};
    Compressor spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  }

  void give_back(Compressor spare) {
    const std::lock_guard lock(mutex_);
    spares_.push_back(std::move(spare));
  }

 private:
  std::mutex mutex_;
  std::vector<Compressor> spares_;
};

}  // namespace

std::string compress(std::string_view bytes) {
  constexpr int level = 3;
  static SpareCompressors spares;
  Compressor context = spares.take();
  std::string room(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), room.data(), room.size(), bytes.data(), bytes.size(), level);
  spares.give_back(std::move(context));
  return room.substr(0, size);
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
