# make demo: builds each program with the header alone and with the plugin, and compares the two.
PACKAGES += libpng-dev

# Both builds get GCC's own vectoriser. Without contraction they round alike.
DEMO_FLAGS ?= -O3 -march=native -ffp-contract=off
DEMO_NAMES := ring_filter reaction_diffusion image_pipeline decoder_layer
DEMO_PLAIN := $(BUILD)/demo/plain
DEMO_FAST := $(BUILD)/demo/fast
DEMO_PROGRAMS := $(DEMO_NAMES:%=$(DEMO_PLAIN)/%) $(DEMO_NAMES:%=$(DEMO_FAST)/%)
DEMO_BUILD = $(GCC) $(DEMO_FLAGS) $(WARNINGS) -Iinclude $< -o $@ $(DEMO_LIBS) -lm

$(filter %/reaction_diffusion %/image_pipeline,$(DEMO_PROGRAMS)): DEMO_LIBS = -lpng

$(DEMO_PLAIN)/%: demo/%.c $(HEADERS)
	@mkdir -p $(@D)
	$(DEMO_BUILD)

$(DEMO_FAST)/%: demo/%.c $(HEADERS) $(PLUGIN)
	@mkdir -p $(@D)
	$(DEMO_BUILD) -fplugin=$(abspath $(PLUGIN))

compare_demo = demo/compare $(DEMO_PLAIN)/$(1) $(DEMO_FAST)/$(1)

.PHONY: demo
demo: $(DEMO_PROGRAMS)
	@printf '\nWhat the plugin finds in demo/ring_filter.c:\n'
	@$(GCC) $(DEMO_FLAGS) -Iinclude -fplugin=$(abspath $(PLUGIN)) -fplugin-arg-trowel-report -fno-inline-functions \
	  -fno-ipa-cp-clone -fno-diagnostics-show-caret -S demo/ring_filter.c -o /dev/null
	@printf '\nOne thread, %s, the best of three runs:\n' '$(DEMO_FLAGS)'
	@$(call compare_demo,ring_filter)
	@$(call compare_demo,reaction_diffusion) @.png 320 200 2500
	@$(call compare_demo,image_pipeline) @.png $(DEMO_FAST)/reaction_diffusion.png 1920
	@$(call compare_demo,decoder_layer) 300
	@printf '\nThe pictures are %s and %s.\n' $(DEMO_FAST)/reaction_diffusion.png $(DEMO_FAST)/image_pipeline.png
