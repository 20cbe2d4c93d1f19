TROWEL_PLUGIN := $(shell pkg-config --variable=plugin trowel)
CFLAGS += -O2 $(shell pkg-config --cflags trowel) -fplugin=$(TROWEL_PLUGIN)
LDLIBS += $(shell pkg-config --libs trowel)

kernel: kernel.o
# GCC's dependency files leave the plugin out.
kernel.o: $(TROWEL_PLUGIN)
