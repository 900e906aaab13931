VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

# In include order: a layer may include only those before it.
LAYERS := base profile binary unwind import analysis session output
PACKAGES := glib-2.0 ncursesw libdw libelf libzstd zlib libdeflate liblzma libprotobuf-c jansson

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wwrite-strings -Wvla -Wpointer-arith
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
ALL_CPPFLAGS := -D_GNU_SOURCE -DCALLGROVE_VERSION='"$(VERSION)"' -Isrc -I. -isystem $(BUILD)/generated \
	$(PACKAGE_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=gnu11 -pthread $(WARNINGS) $(CFLAGS)
# Debian keeps the libraries that know other architectures under another name.
BINUTILS := $(if $(filter /%,$(shell $(CC) -print-file-name=libbfd-multiarch.so)),-multiarch)
LIBS := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lopcodes$(BINUTILS) -lbfd$(BINUTILS) -liberty -ldl -lm

objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(shell find $(1) -name '*.c')))
SCHEMAS := $(patsubst src/import/%.proto,$(BUILD)/generated/%.pb-c.c,$(wildcard src/import/*.proto))
LIBRARY_OBJECTS := $(call objects,$(addprefix src/,$(LAYERS))) $(SCHEMAS:.c=.o)
PROGRAM_OBJECTS := $(call objects,src/cli ui)
SUPPORT_OBJECTS := $(call objects,tests/support)
UNIT_TESTS := $(basename $(call objects,tests/unit))

.PHONY: all unit-tests clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/callgrove

$(BUILD)/callgrove: $(PROGRAM_OBJECTS) $(BUILD)/libcallgrove.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libcallgrove.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(SCHEMAS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MD -MP -c -o $@ $<

$(BUILD)/generated/%.pb-c.c: src/import/%.proto
	@mkdir -p $(@D)
	protoc-c --c_out=$(@D) -Isrc/import $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	@$(CC) $(ALL_CPPFLAGS) $(CFLAGS) -c -o $@ $<

unit-tests: $(UNIT_TESTS)

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(BUILD)/libsupport.a $(BUILD)/libcallgrove.a
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

clean:
	rm -rf $(BUILD)

-include $(LIBRARY_OBJECTS:.o=.d) $(PROGRAM_OBJECTS:.o=.d) $(SUPPORT_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
