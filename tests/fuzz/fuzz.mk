# libFuzzer targets, under ASan and UBSan. FUZZ_TARGETS chooses among them. The inputs that they learn from
# gather in $(FUZZ_BUILD)/corpus, and those that fail in $(FUZZ_BUILD)/findings.
FUZZ_TARGETS ?= perf_data script folded pprof cpuprofile speedscope firefox jit_map jit_dump pclntab kallsyms \
	expression grove
FUZZ_SECONDS ?= 300
FUZZ_RUNS ?= 5000
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_OPTIONS := -max_len=8192 -timeout=25 -verbosity=0 -print_final_stats=1
FUZZED_OBJECTS := $(call objects,$(addprefix src/,base profile binary unwind import)) $(SCHEMAS:.c=.o) \
	$(BUILD)/tests/fuzz/fuzz.o

.PHONY: fuzz fuzz-quick fuzzers

fuzzers:
	@$(MAKE) $(JOBS) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' \
		$(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz_%)
	@rm -rf $(FUZZ_BUILD)/seeds
	@python3 -B -m tests.fuzz.seeds $(FUZZ_BUILD)/seeds

# The first argument is the folder that keeps new inputs, and the second has options.
run_fuzzers = for target in $(FUZZ_TARGETS); do \
		echo "FUZZ $$target" && mkdir -p $(1)/$$target $(FUZZ_BUILD)/findings && \
		$(FUZZ_BUILD)/fuzz_$$target $(FUZZ_OPTIONS) $(2) -artifact_prefix=$(FUZZ_BUILD)/findings/$$target- \
			$(1)/$$target $(FUZZ_BUILD)/seeds/$$target || exit 1; \
	done

fuzz: fuzzers
	@$(call run_fuzzers,$(FUZZ_BUILD)/corpus,-max_total_time=$(FUZZ_SECONDS))

fuzz-quick: fuzzers
	@rm -rf $(FUZZ_BUILD)/quick
	@$(call run_fuzzers,$(FUZZ_BUILD)/quick,-seed=1 -runs=$(FUZZ_RUNS))

$(FUZZ_TARGETS:%=$(BUILD)/fuzz_%): $(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/%.o $(FUZZED_OBJECTS)
	@$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
