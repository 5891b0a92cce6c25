#include "shadergen/base/files.hpp"

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

using Producer = std::function<Result<void>(const Append&)>;

enum class Flush : bool { no, yes };

Producer producer_of(std::string_view bytes) {
  return [bytes](const Append& append) {
    append(bytes);
    return Result<void>();
  };
}

tl::unexpected<Diagnostics> cannot_read(const fs::path& path, const std::string& cause) {
  return fail(codes::file_unreadable, "cannot read it: " + cause, to_utf8(path));
}

tl::unexpected<Diagnostics> cannot_write(const fs::path& path, const std::string& cause) {
  return fail(codes::file_unwritable, "cannot write it: " + cause, to_utf8(path));
}

Result<void> fill(const platform::File& file, const fs::path& path, const Producer& produce) {
  constexpr std::size_t block_size = std::size_t{64} << 10;
  std::string block;
  platform::Expected<void> written;
  const auto write = [&](std::string_view bytes) {
    if (written) written = file.append(bytes);
  };
  KILN_CHECK(produce([&](std::string_view bytes) {
    if (block.size() + bytes.size() > block_size) write(std::exchange(block, {}));
    if (bytes.size() > block_size) return write(bytes);
    block += bytes;
  }));
  write(block);
  if (!written) return cannot_write(path, written.error().message());
  return {};
}

/// Where the links lead, whether or not a file is there yet. They must not be cyclic.
fs::path follow_links(fs::path path) {
  while (const std::optional<fs::path> target = platform::link_target(path))
    path = platform::joined(path.parent_path(), *target);
  return path;
}

Result<void> write_in_place(const fs::path& path, const Producer& produce) {
  const platform::Expected<platform::File> file = platform::File::overwrite(path);
  return file ? fill(*file, path, produce) : cannot_write(path, file.error().message());
}

Result<void> replace(const fs::path& path, const fs::path& destination, const Producer& produce,
                     Flush flush) {
  platform::Expected<platform::File> draft = platform::File::draft(destination.parent_path());
  if (!draft) return cannot_write(path, "no file can be made in its folder: " + draft.error().message());
  KILN_CHECK(fill(*draft, path, produce));
  platform::Expected<void> done;
  if (flush == Flush::yes) done = draft->flush();
  if (done) done = draft->publish(destination);
  if (!done) return cannot_write(path, done.error().message());
  return {};
}

Result<void> write_whole(const fs::path& path, const Producer& produce, Flush flush) {
  const platform::Expected<platform::FileStatus> old = platform::status_of(path);
  if (!old && platform::means_absent(old.error())) return replace(path, follow_links(path), produce, flush);
  if (!old) return cannot_write(path, old.error().message());
  if (old->type == fs::file_type::directory) return cannot_write(path, "it is a folder");
  // Replacing /dev/null or a pipe would destroy it, and /dev/stdout may lead to a file that has no name.
  const fs::path destination = follow_links(path);
  if (old->type != fs::file_type::regular || (destination != path && !platform::is_present(destination)))
    return write_in_place(path, produce);
  // Only the folder's permissions could stop a replacement, but this is how Perforce marks a locked file.
  if (old->is_read_only) return cannot_write(path, "it is read-only");
  return replace(path, destination, produce, flush);
}

}  // namespace

std::string lower_case_extension(const fs::path& file) { return lower_case(to_utf8(file.extension())); }

Result<platform::File> open_file(const fs::path& path) {
  platform::Expected<platform::File> file = platform::File::open(path);
  if (!file) {
    if (platform::means_absent(file.error())) return fail(codes::file_missing, "no such file", to_utf8(path));
    return cannot_read(path, file.error().message());
  }
  const fs::file_type type = file->status().type;
  if (type == fs::file_type::regular) return std::move(*file);
  return cannot_read(path, type == fs::file_type::directory ? "it is a folder" : "it is not a regular file");
}

Result<std::string> read_file(const fs::path& path, std::size_t max_size) {
  KILN_TRY(const platform::File file, open_file(path));
  if (file.status().size > max_size) {
    return fail(codes::file_too_large, fmt::format("the file is larger than {} MiB", max_size >> 20),
                to_utf8(path));
  }
  std::string bytes(file.status().size, '\0');
  const platform::Expected<std::size_t> size = file.read_at(0, bytes);
  if (!size) return cannot_read(path, size.error().message());
  bytes.resize(*size);
  return bytes;
}

Result<void> write_file(const fs::path& path, std::string_view bytes) {
  return write_whole(path, producer_of(bytes), Flush::no);
}

Result<void> save_file(const fs::path& path, const Producer& produce) {
  return write_whole(path, produce, Flush::yes);
}

Result<void> save_file(const fs::path& path, std::string_view bytes) {
  return write_whole(path, producer_of(bytes), Flush::yes);
}

Result<void> make_folder_for(const fs::path& file) {
  if (!file.has_parent_path()) return {};
  const platform::Expected<void> made = platform::make_folder(file.parent_path());
  if (!made) return cannot_write(file, "its folder cannot be made: " + made.error().message());
  return {};
}

}  // namespace kiln
