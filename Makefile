# `make help` lists the targets and variables.

MAKEFLAGS += --jobs=$(shell nproc) --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:

# ---- Options ------------------------------------------------------------------------------------

CXXFLAGS ?= -O3 -g1
PREFIX ?= /usr/local
OCLGRIND_ICD ?= /usr/lib/oclgrind/liboclgrind-rt-icd.so
LLVM ?= /usr/lib/llvm-16

ifeq ($(SANITIZE),1)
  ROOT := build/sanitize/
  # The narrowest and the widest SIMD targets are enough to try the bounds of every loop. Leaving
  # pointers to ASan saves a third of the time to compile. Under ASan, GCC warns falsely in <regex>.
  VARIANT := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
             -fno-sanitize=null,vptr,alignment,pointer-overflow,object-size \
             -DHWY_DISABLED_TARGETS=HWY_SSSE3+HWY_SSE4 -Wno-maybe-uninitialized
endif

INCLUDES := -Iinclude -I.
# The puzzles are defined without fused multiply-adds. An engine that wants one asks for it.
FLAGS = -std=c++20 -Wall -Wextra $(if $(filter 1,$(WERROR)),-Werror) -fPIC -ffp-contract=off \
        -fno-semantic-interposition -Wno-subobject-linkage -DPUZZLER_OCLGRIND_ICD='"$(OCLGRIND_ICD)"' \
        $(CPPFLAGS) $(CXXFLAGS) $(VARIANT)
LINK = $(CXX) $(VARIANT) $(LDFLAGS) -L$(LIB) -o $@ $(filter %.o %.a,$^)
SYSTEM_LIBS := -Wl,--as-needed -lfmt -ltbb -lhwy -lxxhash -lOpenCL -lpng -lcsv -lsodium -larchive -lseccomp -ldl -pthread
PEER_LIBS := -ledlib -lflint -lwfa2cpp -lwfa2 -lopencv_imgproc -lopencv_core
# Nothing need name a symbol of these libraries: their contents register themselves when they load.
always = -Wl,--push-state,--no-as-needed $(1) -Wl,--pop-state
# The layer must come before the OpenCL loader, and before the C library.
PLUGIN_LIBS := $(call always,-lpuzzler_puzzles -lpuzzler -lpuzzler_layer)
OUR_LIBS := $(call always,-lpuzzler_engines) $(PLUGIN_LIBS)

# ---- Files --------------------------------------------------------------------------------------

BIN := $(ROOT)bin
LIB := $(ROOT)lib
BUILD := $(ROOT)build
objects = $(patsubst %,$(BUILD)/%.o,$(wildcard $(1)))

# The C++ files of a folder are compiled together, as one unit, since most of the compiler's time goes
# on the templates that they share. These need flags of their own, or are slow enough alone.
APART := src/cli/arguments.cpp src/grade/timing/arrays.cpp src/layer/entry/hooks.cpp
folders = $(patsubst %/,%,$(sort $(dir $(wildcard $(1:%=%/*.cpp)))))
units = $(patsubst %,$(BUILD)/%.unit.o,$(call folders,$(1)))
# The sanitizers are for the product, so both builds share the tests' own code.
test_units = $(patsubst %,build/%.unit.o,$(call folders,$(1)))
sources_in = $(call units,$(1:%=src/%)) \
             $(call objects,$(1:%=src/%/*.cl) $(filter $(APART),$(wildcard $(1:%=src/%/*.cpp))))

PROGRAMS := $(patsubst src/cli/main/%.cpp,$(BIN)/%,$(wildcard src/cli/main/*.cpp))
LIBRARIES := $(LIB)/libpuzzler_layer.so $(LIB)/libpuzzler.so $(LIB)/libpuzzler_puzzles.so $(LIB)/libpuzzler_engines.so
RUNNER := $(LIB)/puzzler/runner
INSTRUMENTER := $(LIB)/puzzler/instrument
DEFINITIONS := $(call objects,puzzles/*/puzzle.cpp)
EXAMPLE_PLUGINS := $(addprefix $(LIB)/examples/,engines.so mistakes/engines.so native/engines.so tiled/engines.so collatz/collatz.so)
EXAMPLE_FILES := $(patsubst %,$(LIB)/%,$(wildcard examples/*.cl examples/*/*.cl examples/collatz/*.hpp))
EXAMPLES := $(EXAMPLE_PLUGINS) $(EXAMPLE_FILES) $(LIB)/examples/slow/slow
BENCHMARKS := $(patsubst %.cpp,$(BUILD)/%,$(wildcard bench/*.cpp))
SURVEY := $(BUILD)/bench/survey/run
PLAIN_PROGRAMS := $(addprefix build/tests/programs/,mistakes correct table launch sanitized)
TESTS := $(BUILD)/tests/all $(addprefix $(BUILD)/tests/,small_gpu.so plugin.so class/students.so class/course) $(PLAIN_PROGRAMS)

# ---- Targets ------------------------------------------------------------------------------------

.PHONY: all install uninstall deb examples tests test benchmarks performance bench-runtime bench-peers peer-packages lint format clean help FORCE

all: $(PROGRAMS) $(RUNNER) $(INSTRUMENTER) $(LIB)/pkgconfig/puzzler.pc ## Build the programs in bin/ (the default)

# Through the environment, so that the folder may have any name.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))

install: all ## Install under PREFIX
	packaging/install.sh install "$$INSTALL_ROOT"

uninstall: ## Remove what was installed there
	packaging/install.sh uninstall "$$INSTALL_ROOT"

deb: all ## Build a Debian package, in build/
	packaging/deb.sh

examples: all $(EXAMPLES) ## Build the example engines as plugins, in lib/examples/

tests: examples $(TESTS) ## Build the tests

test: test-half-0 test-half-1 ## Build and run the tests

# Much of their time is PoCL's compiler, on one core.
test-half-%: tests
	GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$* $(BUILD)/tests/all --gtest_brief=1

benchmarks: $(BENCHMARKS) $(SURVEY) build/bench/launches ## Build the benchmarks, in build/bench/

performance: examples benchmarks $(BUILD)/bench/peers/run ## Measure everything, and rewrite the tables of docs/performance.md
	scripts/performance.sh

bench-runtime: benchmarks ## Time launches, allocation, transfers and debug mode beside raw OpenCL
	$(BUILD)/bench/runtime

bench-peers: $(BUILD)/bench/peers/run ## Time the CPU engines beside edlib, WFA2, OpenCV and FLINT
	$<

lint: ## Run clang-format, clang-tidy and shellcheck
	scripts/lint.sh

format: ## Reformat the sources
	scripts/lint.sh --fix

clean: ## Remove all build output
	rm -rf bin lib build

help: ## Show this text
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  %-15s %s\n", $$1, $$2 }'
	@echo
	@echo '  CXX=clang++     Use another compiler; CXXFLAGS replaces -O3 -g1'
	@echo '  PREFIX=DIR      Where to install (/usr/local); DESTDIR is put before it'
	@echo '  SANITIZE=1      Build with ASan and UBSan, under build/sanitize/'
	@echo '  WERROR=1        Make warnings errors'

# ---- Compiling ----------------------------------------------------------------------------------

# Puzzles and examples see only the public headers, as a plugin would.
$(addprefix $(BUILD)/,src/% kernels/% bench/%) build/tests%: private INCLUDES += -Isrc
build/tests%: private VARIANT :=

# These are slow to compile, and their own speed does not matter.
UNHURRIED := $(call units,src/cli src/cli/commands src/measure/* src/grade src/grade/*)
UNHURRIED_APART := $(call objects,src/cli/arguments.cpp src/cli/main/*.cpp src/cli/runner/*.cpp)
TEST_UNITS := $(call test_units,tests tests/support $(sort $(patsubst %/,%,$(dir $(wildcard tests/*/*_test.cpp)))))
TEST_CODE := $(TEST_UNITS) $(call test_units,tests/plugin tests/small_gpu)
$(UNHURRIED) $(UNHURRIED_APART) $(BUILD)/src/cli/%.gch $(TEST_CODE) build/tests/%.gch: private FLAGS += -O0 -g1

# Both builds share the instrumenter's code, since LLVM's headers must agree with its library.
INSTRUMENTER_CODE := build/src/instrument.unit.o
$(INSTRUMENTER_CODE) build/src/instrument/%.gch: private VARIANT := -O0 -g1 -isystem $(LLVM)/include \
    -Isrc -DPUZZLER_CLANG_HEADERS='"$(LLVM)/lib/clang/16/include"'

# Compiles the files $(1) as one, after the precompiled header that is the first prerequisite. A
# precompiled header serves only its own level of optimisation.
define compile
@mkdir -p $(@D)
$(CXX) $(INCLUDES) $(FLAGS) -fmacro-prefix-map=./= \
    $(addprefix -include ,$(basename $<) $(filter-out $(lastword $(1)),$(1))) \
    -MMD -MP -c $(lastword $(1)) -o $@
endef
unit_sources = $(filter-out $(APART),$(sort $(wildcard $*/*.cpp)))

.SECONDEXPANSION:
$(BUILD)/%.cpp.o: $(BUILD)/src/precompiled.hpp.gch %.cpp
	$(call compile,$*.cpp)

$(UNHURRIED_APART): $(BUILD)/%.o: $(BUILD)/src/cli/precompiled.hpp.gch %
	$(call compile,$*)

$(BUILD)/%.unit.o: $(BUILD)/src/precompiled.hpp.gch $$(unit_sources)
	$(call compile,$(unit_sources))

$(UNHURRIED): $(BUILD)/%.unit.o: $(BUILD)/src/cli/precompiled.hpp.gch $$(unit_sources)
	$(call compile,$(unit_sources))

$(TEST_CODE): build/%.unit.o: build/tests/precompiled.hpp.gch $$(unit_sources)
	$(call compile,$(unit_sources))

$(INSTRUMENTER_CODE): build/%.unit.o: build/src/instrument/precompiled.hpp.gch $$(unit_sources)
	$(call compile,$(unit_sources))

build/src/instrument/prelude.o: src/check/shadow_layout.h $(addprefix src/instrument/,checks.cl races.cl counts.cl)
	@mkdir -p $(@D)
	{ printf 'extern const char prelude_text[] = R"text('; cat $^; echo ')text";'; } | $(CXX) -fPIC -x c++ -c - -o $@

build/src/instrument/%.hpp.gch: src/instrument/%.hpp build/flags
	$(precompile)

# The top of the file says why.
$(BUILD)/src/layer/entry/hooks.cpp.o: src/layer/entry/hooks.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	$(CXX) $(INCLUDES) $(FLAGS) -O2 -fno-sanitize=all -fno-builtin -MMD -MP -c $< -o $@

# The made-up class must be quick enough to finish its ladders.
build/tests/class/%.cpp.o: tests/class/%.cpp build/flags
	@mkdir -p $(@D)
	$(CXX) $(INCLUDES) $(FLAGS) -O2 -g0 -MMD -MP -c $< -o $@

define precompile
install -D -m 644 $< $(basename $@)
$(CXX) $(INCLUDES) $(FLAGS) -x c++-header $< -o $@
endef

$(BUILD)/src/%.hpp.gch: src/%.hpp src/precompiled.hpp $(BUILD)/flags
	$(precompile)

build/tests/%.hpp.gch: tests/%.hpp src/precompiled.hpp build/flags
	$(precompile)

$(BUILD)/%.cl.o: %.cl scripts/embed.sh src/runtime/program/kernel_source.hpp $(BUILD)/flags
	@mkdir -p $(@D)
	scripts/embed.sh $< | $(CXX) $(INCLUDES) $(FLAGS) -x c++ -c - -o $@

# Touched only when the compiler or its flags change, which rebuilds everything.
build/flags: private VARIANT :=
$(sort build/flags $(BUILD)/flags): FORCE
	@mkdir -p $(@D)
	@echo $(CXX) $(FLAGS) | cmp -s - $@ || echo $(CXX) $(FLAGS) > $@

DEPTHS := $(foreach top,$(sort build $(BUILD)),$(addprefix $(top)/,* */* */*/* */*/*/*))
-include $(wildcard $(DEPTHS:%=%.cpp.d) $(DEPTHS:%=%.unit.d))

# ---- Linking ------------------------------------------------------------------------------------

SHARED := -shared -Wl,-Bsymbolic-functions -Wl,-rpath,'$$ORIGIN'

# It is preloaded into other people's programs, so it brings no loader and shows few names.
$(LIB)/libpuzzler_layer.so: $(call sources_in,base check driver layer layer/*) src/layer/entry/exports.map
	@mkdir -p $(@D)
	$(LINK) $(SHARED) -Wl,-soname,$(@F),--version-script=$(lastword $^) -lfmt -lxxhash -ldw

$(LIB)/libpuzzler.so: $(call sources_in,host model runtime/* run measure measure/*) $(LIB)/libpuzzler_layer.so
	$(LINK) $(SHARED) -lpuzzler_layer $(call always,-lOpenCL) $(SYSTEM_LIBS)

$(LIB)/libpuzzler_puzzles.so: $(DEFINITIONS) $(LIB)/libpuzzler.so
	$(LINK) $(SHARED) -lpuzzler -lpuzzler_layer $(SYSTEM_LIBS)

# Apart from the definitions, so that the grader can withhold it from submissions.
$(LIB)/libpuzzler_engines.so: $(filter-out $(DEFINITIONS),$(call objects,puzzles/*/*.cpp kernels/*.cl)) \
                              $(LIB)/libpuzzler_puzzles.so
	$(LINK) $(SHARED) $(PLUGIN_LIBS) $(SYSTEM_LIBS)

# An archive, so that each program takes only what it uses.
$(BUILD)/commands.a: $(call sources_in,cli cli/commands grade grade/* show)
	rm -f $@ && $(AR) rcs --thin $@ $^

$(PROGRAMS): $(BIN)/%: $(BUILD)/src/cli/main/%.cpp.o $(BUILD)/commands.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(OUR_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../lib'

# These run no engine, and loading Highway would double the time that they take to start.
$(BIN)/create_puzzle_input $(BIN)/compare_puzzle_output: private OUR_LIBS := $(PLUGIN_LIBS)

$(RUNNER): $(call objects,src/cli/runner/*.cpp) $(BUILD)/commands.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(PLUGIN_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/..'

$(INSTRUMENTER): $(INSTRUMENTER_CODE) build/src/instrument/prelude.o \
                 $(addprefix $(BUILD)/src/,base/errors.cpp.o base/file.cpp.o base/text.cpp.o check/finding.cpp.o)
	@mkdir -p $(@D)
	$(LINK) -L$(LLVM)/lib -lclang-cpp -lLLVM -lfmt -lxxhash

$(LIB)/pkgconfig/puzzler.pc: $(wildcard packaging/*.in) packaging/describe.sh include/puzzler/version.hpp
	packaging/describe.sh $(LIB) .
	$(if $(ROOT),ln -sf $(addprefix ../../,include puzzles templates) $(ROOT))

$(LIB)/examples/engines.so: $(call objects,examples/*.cpp)
$(LIB)/examples/mistakes/engines.so: $(call objects,examples/mistakes/*.cpp)
$(LIB)/examples/native/engines.so: $(call objects,examples/native/*.cpp)
$(LIB)/examples/tiled/engines.so: $(call objects,examples/tiled/*.cpp)
$(LIB)/examples/collatz/collatz.so: $(call objects,examples/collatz/*.cpp)
$(BUILD)/tests/plugin.so: build/tests/plugin.unit.o
$(BUILD)/tests/class/students.so: build/tests/class/students.cpp.o
$(EXAMPLE_PLUGINS) $(BUILD)/tests/plugin.so $(BUILD)/tests/class/students.so: $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) -shared $(PLUGIN_LIBS) $(SYSTEM_LIBS)

# A plugin's kernels and headers are read from its own folder.
$(EXAMPLE_FILES): $(LIB)/%: %
	install -D -m 644 $< $@

$(BUILD)/tests/small_gpu.so: build/tests/small_gpu.unit.o
	@mkdir -p $(@D)
	$(LINK) -shared

$(BUILD)/tests/class/course: build/tests/class/course.cpp.o
	@mkdir -p $(@D)
	$(CXX) $(LDFLAGS) $< -o $@ -lOpenCL

build/tests/programs/%: tests/programs/%.cpp tests/programs/common.hpp build/flags
	@mkdir -p $(@D)
	$(CXX) -I. $(FLAGS) -O0 -g $< -o $@ -lOpenCL

build/tests/programs/table: examples/plain/table.c
build/bench/launches: bench/launches.c
$(LIB)/examples/slow/slow: examples/slow/slow.c
build/tests/programs/table build/bench/launches $(LIB)/examples/slow/slow:
	@mkdir -p $(@D)
	$(CC) -Wall -Wextra -g $^ -o $@ -lOpenCL

$(BUILD)/tests/all: $(TEST_UNITS) $(BUILD)/commands.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(OUR_LIBS) -lrapidcheck -lgmock -lgtest $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../lib'

$(BENCHMARKS): %: %.cpp.o
$(SURVEY): $(call objects,bench/survey/*.cpp)
$(BENCHMARKS) $(SURVEY): $(call objects,bench/*.cl) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../lib:$$ORIGIN/../../../lib'

# Only this program links the peers, so only it installs them.
$(BUILD)/bench/peers/%.o: private INCLUDES += -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib
$(call objects,bench/peers/*.cpp): | peer-packages
$(BUILD)/bench/peers/run: $(call objects,bench/peers/*.cpp) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) $(PEER_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../../lib'

peer-packages:
	@bash -c 'source scripts/packages.sh && install_missing "$${peer_packages[@]}"'

# ---- Fuzzing: scripts/fuzz.sh builds and runs these ---------------------------------------------

FUZZ_CXX := clang++ -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzz_objects = $(patsubst %,build/fuzz/%.cpp.o,$(1))
# With these checks, making and freeing a buffer are loops, which take most of the time.
build/fuzz/src/model/wire_% build/fuzz/src/model/document%: \
    FUZZ_CXX += -fno-sanitize=null,alignment,pointer-overflow,object-size

build/fuzz/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	$(FUZZ_CXX) -std=c++20 -ffp-contract=off $(INCLUDES) -Isrc -MMD -MP -c $< -o $@

build/fuzz/settings: $(call fuzz_objects,$(addprefix src/,cli/arguments cli/comparison cli/options \
    base/heap_blocks base/json base/limits base/trace host/defines host/host_memory host/machine host/settings \
    base/encoding runtime/device/selection $(addprefix grade/,config config_values parts term/rules \
    $(addprefix intake/,archive download layout roster) \
    $(addprefix people/,extensions gradebook moment person table))))
build/fuzz/files: $(call fuzz_objects,$(addprefix src/model/,document field_arrays rows wire_reader wire_writer))
build/fuzz/files build/fuzz/settings: build/fuzz/%: $(call fuzz_objects,tests/fuzz/% tests/fuzz/target \
    $(basename $(wildcard puzzles/*/puzzle.cpp)) \
    $(addprefix src/,base/errors base/file base/text host/log model/check model/plugin_file \
    model/random model/random_skip model/registry))
	$(FUZZ_CXX) $^ -o $@ -larchive -lcsv -lfmt -ltbb
