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

std::error_code write_bytes(const fs::path& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return last_error();
  std::error_code error;
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file) != 1) error = last_error();
  // A full disk may only show when the buffer is flushed.
  if (std::fclose(file) != 0 && !error) error = last_error();
  return error;
}

std::error_code replace(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  const fs::path destination = fs::weakly_canonical(path, error);
  if (error) return error;
  const fs::path temporary = destination.parent_path() / fmt::format(".kiln-{:08x}", std::random_device{}());
  error = write_bytes(temporary, bytes);
  if (!error) fs::rename(temporary, destination, error);
  if (std::error_code ignored; error) fs::remove(temporary, ignored);
  return error;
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
  std::error_code error;
  // Renaming over /dev/null or a pipe would destroy it.
  error = fs::is_other(path, error) ? write_bytes(path, bytes) : replace(path, bytes);
  if (error) return fail("file-unwritable", "cannot write it: " + error.message(), path.string());
  return {};
}

}  // namespace kiln
