# make lint     all the checks below, each also a goal; it goes on after a failure, so that one run shows all
# make format   rewrite the C files as lint-format wants them

# The files in tests/programs are specimens, whose layout and oddities are what the tests look at.
C_FILES := $(sort $(shell find src ui tests docs -name '*.[ch]' -not -path 'tests/programs/*'))
C_SOURCES := $(filter %.c,$(C_FILES))
TIDY_STAMPS := $(C_SOURCES:%.c=$(BUILD)/%.tidy)
LINTS := lint-format lint-includes lint-manual lint-gcc lint-clang lint-tidy

.PHONY: lint $(LINTS) every-object format

lint:
	@$(MAKE) $(JOBS) --keep-going --output-sync $(LINTS)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	@python3 tests/lint/includes.py $(LAYERS)

lint-manual:
	@mandoc -T lint -W warning man/callgrove.1

lint-gcc lint-clang: lint-%:
	@$(MAKE) --silent BUILD=$(BUILD)/$* CC=$* CFLAGS='-O2 -Werror' all every-object

every-object: $(C_SOURCES:%.c=$(BUILD)/%.o)

lint-tidy: $(TIDY_STAMPS)

# clang-tidy drops the options that list included files, so the compiler is asked.
$(TIDY_STAMPS): $(BUILD)/%.tidy: %.c .clang-tidy | $(SCHEMAS)
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@$(CC) $(ALL_CPPFLAGS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(ALL_CPPFLAGS) -std=gnu11 -fno-caret-diagnostics
	@touch $@

format:
	clang-format -i $(C_FILES)

-include $(TIDY_STAMPS:=.d)
