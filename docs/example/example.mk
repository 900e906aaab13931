# make demo              record archive.c and browse it
# make picture           docs/screenshot.svg, from the real browser on such a recording
# make example-profile   renew archive.pb.gz, the demo's profile where perf cannot record

EXAMPLE := $(BUILD)/example/archive

.PHONY: demo picture example-profile

# Not CFLAGS: the example has to be optimized and have debug information, however callgrove is built. Its
# source path is relative, so that what is made from it holds no path of the machine.
$(EXAMPLE): docs/example/archive.c
	@mkdir -p $(@D)
	$(CC) -O2 -g -fno-optimize-sibling-calls -fdebug-prefix-map="$$PWD"=. -o $@ $<

demo: all $(EXAMPLE)
	@docs/example/demo $(BUILD)/callgrove $(EXAMPLE)

RECORD_EXAMPLE = perf record -q -N -e cpu-clock:u -F 999 --call-graph dwarf --user-callchains \
	-o $(EXAMPLE).data -- $(EXAMPLE)

picture: all $(EXAMPLE)
	$(RECORD_EXAMPLE)
	python3 docs/example/picture.py $(BUILD)/callgrove $(EXAMPLE).data docs/screenshot.svg

# The second export keeps only the base names of the modules.
example-profile: all $(EXAMPLE)
	$(RECORD_EXAMPLE)
	$(BUILD)/callgrove export -o $(EXAMPLE).pb.gz $(EXAMPLE).data
	$(BUILD)/callgrove export -o docs/example/archive.pb.gz $(EXAMPLE).pb.gz
