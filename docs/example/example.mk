# make demo              record archive.c, name its slow line, mend it, and browse the comparison
# make picture           docs/screenshot.svg, from the real browser on that comparison
# make example-profile   renew archive.pb.gz, the demo's profile where perf cannot record

EXAMPLE := $(BUILD)/example

.PHONY: demo picture example-profile

demo: all
	@docs/example/demo $(BUILD)/callgrove $(EXAMPLE)

picture: all
	docs/example/demo $(BUILD)/callgrove $(EXAMPLE) >/dev/null
	python3 docs/example/picture.py $(BUILD)/callgrove $(EXAMPLE) docs/screenshot.svg

# The source path is relative, and the second export keeps only the base names of the modules, so that the
# profile holds no path of the machine.
example-profile: all
	@mkdir -p $(EXAMPLE)
	gcc -O2 -g -fdebug-prefix-map="$$PWD"=. -o $(EXAMPLE)/archive docs/example/archive.c
	perf record -q -N -e cpu-clock:u -F 999 --call-graph dwarf --user-callchains -o $(EXAMPLE)/stored.data \
		-- $(EXAMPLE)/archive
	$(BUILD)/callgrove export -o $(EXAMPLE)/stored.pb.gz $(EXAMPLE)/stored.data
	$(BUILD)/callgrove export -o docs/example/archive.pb.gz $(EXAMPLE)/stored.pb.gz
