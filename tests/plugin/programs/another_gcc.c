/* Loads a plugin the way GCC does, and claims to be GCC 1.0. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
  void *plugin = dlopen(words[count - 1], RTLD_NOW | RTLD_GLOBAL);
  if (!plugin) {
    puts(dlerror());
    return 2;
  }
  const char *names[8] = {"trowel", words[count - 1]};
  const char *version[] = {"1.0", "19870523", "", "", ""};
  int (*initialise)(void *, void *) = (int (*)(void *, void *))dlsym(plugin, "plugin_init");
  return initialise((void *)names, (void *)version);
}
