// Preloaded, it lets no file be written past KILN_DISK_ROOM bytes. With KILN_DISK_KILLS, trying is fatal.
// RLIMIT_FSIZE would do the same, but newer lavapipes keep device memory in a file.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int file, const void* bytes, size_t count) {
  struct stat status;
  if (count != 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    const off_t room = atol(getenv("KILN_DISK_ROOM")) - lseek(file, 0, SEEK_CUR);
    if (room <= 0) {
      if (getenv("KILN_DISK_KILLS") != NULL) raise(SIGKILL);
      errno = ENOSPC;
      return -1;
    }
    if (count > (size_t)room) count = (size_t)room;
  }
  return syscall(SYS_write, file, bytes, count);
}

// A file system that allocates late finds that it is full only now.
int fsync(int file) {
  (void)file;
  errno = ENOSPC;
  return -1;
}
