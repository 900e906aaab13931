# make                 build/callgrove; honours CC, CFLAGS, CPPFLAGS, LDFLAGS and BUILD
# make setup [GOAL...] install the Debian or Ubuntu packages that the goals need, then make them
#
# Other goals are described where they are defined:
#   docs/example/example.mk   demo, picture
#   tests/tests.mk            test, test-asan, test-tsan, coverage, bench
#   tests/lint/lint.mk        lint, format
#   tests/fuzz/fuzz.mk        fuzz, fuzz-quick
#   .packaging/packaging.mk   install, uninstall, deb

VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g

MAKEFLAGS += --no-builtin-rules --no-print-directory
# For a make that this one starts: all cores, unless the user chose.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# Flags are worked out while this file is read, so only a second make sees what setup installed.
LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup after-setup $(LATER_GOALS)
setup:
	@.packaging/setup $(LATER_GOALS)
after-setup: setup
	@for goal in $(LATER_GOALS); do $(MAKE) $(JOBS) $$goal || exit; done
$(LATER_GOALS): after-setup
	@:

else

# In include order: a layer may include only those before it.
LAYERS := base profile binary unwind import analysis symbolize annotate diagnostics comparison session output
PACKAGES := glib-2.0 ncursesw libdw libelf libzstd zlib libdeflate liblzma libprotobuf-c jansson libtraceevent \
	libseccomp yajl

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wwrite-strings -Wvla -Wpointer-arith
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
# Ubuntu 22.04's GLib: using anything newer warns, and what later versions deprecate does not.
GLIB_API := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72
ALL_CPPFLAGS := -D_GNU_SOURCE -DCALLGROVE_VERSION='"$(VERSION)"' -Isrc -I. -isystem $(BUILD)/generated \
	$(GLIB_API) $(PACKAGE_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=gnu11 -pthread $(WARNINGS) $(CFLAGS)
# Debian keeps the libraries that know other architectures under another name.
BINUTILS := $(if $(filter /%,$(shell $(CC) -print-file-name=libbfd-multiarch.so 2>/dev/null)),-multiarch)
BINUTILS_LIBS ?= -lopcodes$(BINUTILS) -lbfd$(BINUTILS) -liberty
LIBS := $(BINUTILS_LIBS) $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -ldl -lm

objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(shell find $(1) -name '*.c')))
SCHEMA_SOURCES := $(wildcard src/import/*/*.proto)
SCHEMAS := $(patsubst %.proto,$(BUILD)/generated/%.pb-c.c,$(notdir $(SCHEMA_SOURCES)))
vpath %.proto $(dir $(SCHEMA_SOURCES))
# A script that is part of some output is included as the bytes of an array.
SCRIPTS := $(patsubst src/%,$(BUILD)/generated/%.inc,$(wildcard src/output/*/*.js))
LIBRARY_OBJECTS := $(call objects,$(addprefix src/,$(LAYERS))) $(SCHEMAS:.c=.o)
PROGRAM_OBJECTS := $(call objects,src/cli ui)

.PHONY: all clean FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/callgrove

# A stamp holds what no file's time shows, such as flags or a list of sources, and is rewritten when that
# changes: $(BUILD)/NAME.stamp: $(call when_changed,NAME,TEXT), with the recipe $(call write_stamp,TEXT).
differ = $(subst |$(strip $(1))|,,|$(strip $(2))|)
when_changed = $(if $(call differ,$(file <$(BUILD)/$(1).stamp),$(2)),FORCE)
write_stamp = mkdir -p $(@D) && printf '%s\n' '$(subst ','\'',$(strip $(1)))' >$@

COMPILE := $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)
$(BUILD)/compile.stamp: $(call when_changed,compile,$(COMPILE))
	@.packaging/check-libraries '$(PACKAGES)' $(CC) $(CPPFLAGS) $(CFLAGS)
	@$(call write_stamp,$(COMPILE))

LINK_INPUTS := $(LDFLAGS) $(LIBS) $(LIBRARY_OBJECTS) $(PROGRAM_OBJECTS)
$(BUILD)/link.stamp: $(call when_changed,link,$(LINK_INPUTS))
	@$(call write_stamp,$(LINK_INPUTS))

$(BUILD)/callgrove: $(PROGRAM_OBJECTS) $(BUILD)/libcallgrove.a
	@echo "LINK $@"
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libcallgrove.a: $(LIBRARY_OBJECTS) $(BUILD)/link.stamp
	@rm -f $@
	@$(AR) qcs $@ $(LIBRARY_OBJECTS)

$(BUILD)/%.o: %.c $(BUILD)/compile.stamp | $(SCHEMAS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MD -MP -c -o $@ $<

$(SCHEMAS): $(BUILD)/generated/%.pb-c.c: %.proto $(BUILD)/compile.stamp
	@mkdir -p $(@D)
	@echo "PROTOC $<"
	@protoc-c --c_out=$(@D) -I$(<D) $<

$(SCRIPTS): $(BUILD)/generated/%.inc: src/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9]\+/&,/g' >$@

$(BUILD)/src/output/svg/export_svg.o $(BUILD)/src/output/svg/export_svg.tidy: $(SCRIPTS)

$(SCHEMAS:.c=.o): %.o: %.c
	@$(CC) $(ALL_CPPFLAGS) $(CFLAGS) -c -o $@ $<

clean:
	rm -rf $(BUILD)

include docs/example/example.mk tests/tests.mk tests/lint/lint.mk .packaging/packaging.mk
-include tests/fuzz/fuzz.mk
-include $(LIBRARY_OBJECTS:.o=.d) $(PROGRAM_OBJECTS:.o=.d)

endif
