# Needs the GNU binutils for both CPUs: binutils-m68k-linux-gnu and binutils-sh-elf in Debian.
COSIM ?= cosim
SOURCES = $(wildcard *.s lib/*)

.PHONY: test stress console clean

test: build/game.32x
	$(COSIM) run scenario.json --report build/report.html

stress: build/game.32x
	$(COSIM) stress scenario.json --out build

build/game.32x: $(SOURCES)
	mkdir -p build
	sh lib/build-rom game.s build/game COSIM_DEBUG=1

# The same without the debug port, which a console lacks.
console: $(SOURCES)
	mkdir -p build
	sh lib/build-rom game.s build/console

clean:
	rm -rf build
