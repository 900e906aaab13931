# make test        all tests; ONLY='WORD...' picks the programs and modules whose path holds a word
# make test-asan   the same under AddressSanitizer and UndefinedBehaviorSanitizer, in $(BUILD)/asan
# make test-tsan   the same under ThreadSanitizer, in $(BUILD)/tsan
# make coverage    the same with gcov, then the share of each file's lines that ran
# make bench       callgrove beside other tools; BENCH='--help' lists the options

TEST_OBJECTS := $(call objects,tests/support tests/unit)
UNIT_TESTS := $(basename $(filter %_test.o,$(TEST_OBJECTS)))
SUPPORT_OBJECTS := $(filter-out %_test.o,$(TEST_OBJECTS))

.PHONY: unit-tests test test-asan test-tsan coverage bench

unit-tests: $(UNIT_TESTS)

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/libui.a: $(call objects,ui) $(BUILD)/link.stamp
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(UNIT_TESTS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libui.a $(BUILD)/libcallgrove.a
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

test: all unit-tests
	@tests/run --build $(BUILD) $(ONLY)

# Linked statically, because gcc's shared UBSan ignores log_path beside ASan, and tests/run reads the logs.
ASAN_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan -static-libubsan
INSTRUMENTED := CC=gcc CPPFLAGS=-DCALLGROVE_FREE_AT_EXIT

test-asan:
	@$(MAKE) $(JOBS) BUILD=$(BUILD)/asan $(INSTRUMENTED) CFLAGS='-O1 -g -fno-omit-frame-pointer $(ASAN_FLAGS)' test

test-tsan:
	@TSAN_OPTIONS="suppressions='$(CURDIR)/tests/runner/tsan.supp' $$TSAN_OPTIONS" \
		$(MAKE) $(JOBS) BUILD=$(BUILD)/tsan $(INSTRUMENTED) CFLAGS='-O1 -g -fsanitize=thread' test

# The counters are written by exit(), which only a build that frees at exit calls.
coverage:
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) $(JOBS) BUILD=$(BUILD)/coverage $(INSTRUMENTED) CFLAGS='-O0 -g --coverage -fprofile-update=atomic' test; \
		status=$$?; python3 -m tests.runner.coverage $(BUILD)/coverage && exit $$status

bench: all
	@CALLGROVE=$(BUILD)/callgrove python3 -m tests.bench --folder $(BUILD)/bench $(BENCH)

-include $(TEST_OBJECTS:.o=.d)
