# Programs for --program. They are built as a user's would be, with only perfcost.h from here.
# libperf comes from the kernel tree LINUX=, or else from Debian's package linux-source.
LINUX_TARBALL := $(lastword $(wildcard /usr/src/linux-source-*.tar.xz))
LIBPERF := $(O)/examples/libperf-build
EXAMPLE_INCLUDES := -idirafter microbench -isystem $(LIBPERF)/source/tools/lib/perf/include

examples: $(addprefix $(O)/examples/,raw papi libperf) ## build the programs in examples/
.PHONY: examples

$(O)/examples/papi: EXAMPLE_LIBRARIES := -lpapi
$(O)/examples/libperf: EXAMPLE_LIBRARIES := -L$(LIBPERF) -lperf -Wl,-rpath,'$$ORIGIN/libperf-build'
$(O)/examples/libperf: $(LIBPERF)/libperf.so
$(O)/tidy/examples/libperf.ok: | $(LIBPERF)/source

$(O)/examples/%: examples/%.c microbench/perfcost.h
	$(say) CC $@
	@mkdir -p $(@D)
	$(Q)$(CC) $(BASE_FLAGS) $(EXAMPLE_INCLUDES) $(CFLAGS) -o $@ $< $(EXAMPLE_LIBRARIES)

$(LIBPERF)/source:
	@[ -n "$$LINUX$(LINUX_TARBALL)" ] || { echo 'libperf needs a kernel tree: give LINUX=DIR.' >&2; exit 2; }
	@mkdir -p $(@D)
ifdef LINUX
	$(Q)ln -s "$$(realpath "$$LINUX")" $@
else
	$(Q)rm -rf $@.new && mkdir $@.new
	$(Q)tar -xf $(LINUX_TARBALL) -C $@.new --strip-components=1 --wildcards --no-wildcards-match-slash \
		$(patsubst %,'*/tools/%',arch build include lib scripts)
	$(Q)mv $@.new $@
endif

$(LIBPERF)/libperf.so: | $(LIBPERF)/source
	$(say) MAKE $@
	$(Q)env -u MAKEFLAGS -u O -u V make -s -C $(LIBPERF)/source/tools/lib/perf WERROR=0 \
		EXTRA_CFLAGS='$(CFLAGS) -Wno-error' OUTPUT='$(abspath $(@D))/' libs
