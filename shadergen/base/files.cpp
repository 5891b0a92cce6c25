#include "shadergen/base/files.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

using Producer = std::function<Result<void>(const Append&)>;

Result<void> written(const fs::path& path, std::error_code error) {
  if (error) return fail("file-unwritable", "cannot write it: " + error.message(), path.string());
  return {};
}

/// Errors name `path`, for which `place` may be standing in.
Result<void> write_in_place(const fs::path& path, const fs::path& place, const Producer& produce) {
  std::FILE* file = std::fopen(place.c_str(), "wbe");
  if (file == nullptr) return written(path, last_error());
  std::error_code error;
  Result<void> produced = produce([&](std::string_view bytes) {
    if (!error && !bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file) != 1)
      error = last_error();
  });
  // A full disk may only show when the buffer is flushed.
  if (std::fclose(file) != 0 && !error) error = last_error();
  return produced ? written(path, error) : produced;
}

Result<void> replace(const fs::path& path, const fs::path& destination, const Producer& produce) {
  // Opening the device asks the processor what it can do, which is slow in a virtual machine.
  thread_local std::random_device random;
  const fs::path temporary =
      destination.parent_path() / fmt::format(".kiln-{:08x}{:08x}", random(), random());
  Result<void> result = write_in_place(path, temporary, produce);
  std::error_code error;
  if (const fs::file_status old = fs::status(destination, error); result && fs::exists(old))
    fs::permissions(temporary, old.permissions(), error);
  error.clear();
  if (result) fs::rename(temporary, destination, error);
  if (error) result = written(path, error);
  if (!result) fs::remove(temporary, error);
  return result;
}

}  // namespace

Result<std::string> read_file(const fs::path& path) {
  const auto unreadable = [&](const std::string& cause) {
    return fail("file-unreadable", "cannot read it: " + cause, path.string());
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) return fail("file-missing", "no such file", path.string());
  if (error) return unreadable(error.message());
  if (!fs::is_regular_file(status)) {
    return unreadable(fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
  }
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return unreadable(error.message());
  if (size > max_file_size) {
    return fail("file-too-large", fmt::format("the file is larger than {} MiB", max_file_size >> 20),
                path.string());
  }

  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) return unreadable(last_error().message());
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get()) != 0) return unreadable(last_error().message());
  return bytes;
}

Result<void> write_file(const fs::path& path, std::string_view bytes) {
  return write_file(path, [&](const Append& append) {
    append(bytes);
    return Result<void>();
  });
}

Result<void> write_file(const fs::path& path, const Producer& produce) {
  std::error_code error;
  if (!fs::exists(fs::symlink_status(path, error))) return replace(path, path, produce);
  // Renaming over /dev/null or a pipe would destroy it.
  if (fs::is_other(path, error)) return write_in_place(path, path, produce);
  const fs::path destination = fs::weakly_canonical(path, error);
  return error ? written(path, error) : replace(path, destination, produce);
}

}  // namespace kiln
