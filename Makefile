# The everyday commands. Each first installs what it needs; CMake does the building.

WERROR ?= OFF
CONFIGURE = cmake -G Ninja --log-level=WARNING -DLUXKILN_WERROR=$(WERROR)
CTEST = ctest --output-on-failure --no-tests=error --parallel $(shell nproc)

# The program's own status 1 means bad input, so the sanitizers get another.
# PoCL gives the thread that opens it a signal stack, which ASan would try to unmap as its own.
SANITIZER_OPTIONS = ASAN_OPTIONS=exitcode=99:use_sigaltstack=0 \
	UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	LSAN_OPTIONS=suppressions="$(CURDIR)/scripts/leaks.supp":print_suppressions=0

.PHONY: all demo build-tests test lint sanitize fuzz bench clean
.NOTPARALLEL:

all:
	scripts/setup.sh build
	$(CONFIGURE) -B build -DBUILD_TESTING=OFF
	cmake --build build

demo: all
	mkdir -p build/demo
	build/courtyard build/demo
	build/luxkiln bake build/demo/courtyard.glb -o build/demo/baked
	build/luxkiln render build/demo/baked -o build/demo/courtyard.png --size 1600x900
	@echo "The picture is $(CURDIR)/build/demo/courtyard.png"

build-tests:
	scripts/setup.sh test
	$(CONFIGURE) -B build -DBUILD_TESTING=ON
	cmake --build build

test: build-tests
	$(CTEST) --test-dir build

lint: build-tests
	scripts/setup.sh lint
	scripts/lint.sh

sanitize:
	scripts/setup.sh test
	$(CONFIGURE) -B build/sanitize -DLUXKILN_SANITIZE=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo
	cmake --build build/sanitize
	$(SANITIZER_OPTIONS) $(CTEST) --test-dir build/sanitize --exclude-regex shared_cases

# A short seeded run. For a long one: FUZZ=-max_total_time=600, and then names if not all are wanted.
FUZZ ?= -runs=20000
fuzz:
	scripts/setup.sh fuzz
	CC=clang CXX=clang++ $(CONFIGURE) -B build/fuzz -DLUXKILN_FUZZ=ON -DLUXKILN_SANITIZE=ON \
		-DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=RelWithDebInfo
	cmake --build build/fuzz --target fuzzers
	scripts/fuzz.sh $(FUZZ)

# ARGS=--help lists the parts and options.
bench: all
	scripts/setup.sh bench
	cmake --build build --target traversal
	/usr/bin/python3 -B -m bench $(ARGS)

clean:
	rm -rf build
