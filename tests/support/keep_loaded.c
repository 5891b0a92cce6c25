// Preloaded under ASan. Once the driver is unloaded, LeakSanitizer would take what its globals held for
// leaks.
int dlclose(void* library) {
  (void)library;
  return 0;
}
