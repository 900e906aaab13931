# make lint     all the checks below, each also a goal; it goes on after a failure, so that one run shows all
# make format   rewrite the C files as lint-format wants them

# The files in tests/programs are specimens, whose layout and oddities are what the tests look at.
C_FILES := $(sort $(shell find src ui tests docs -name '*.[ch]' -not -path 'tests/programs/*'))
C_SOURCES := $(filter %.c,$(C_FILES))
TIDY_STAMPS := $(C_SOURCES:%.c=$(BUILD)/%.tidy)
LINTS := lint-format lint-includes lint-manual lint-gcc lint-tidy

.PHONY: lint $(LINTS) every-object format

lint:
	@$(MAKE) $(JOBS) --keep-going --output-sync $(LINTS)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	@python3 tests/lint/includes.py $(LAYERS)

lint-manual:
	@mandoc -T lint -W warning man/callgrove.1

lint-gcc:
	@$(MAKE) --silent BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' all every-object

every-object: $(C_SOURCES:%.c=$(BUILD)/%.o)

# It also gives clang's own warnings. With the analyzer's default of 225,000 steps for each function, this one
# check would take half of the time that all of CI may.
lint-tidy: $(TIDY_STAMPS)
TIDY_FLAGS := -std=gnu11 $(WARNINGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=40000

# clang-tidy drops the options that list included files, so the compiler is asked.
$(TIDY_STAMPS): $(BUILD)/%.tidy: %.c .clang-tidy | $(SCHEMAS)
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@$(CC) $(ALL_CPPFLAGS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(ALL_CPPFLAGS) $(TIDY_FLAGS)
	@touch $@

format:
	clang-format -i $(C_FILES)

-include $(TIDY_STAMPS:=.d)
