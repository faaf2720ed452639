# `make help` lists the targets and variables.

MAKEFLAGS += --jobs=$(shell nproc) --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:

# ---- Options ------------------------------------------------------------------------------------

CXXFLAGS ?= -O3 -g1
# For the code whose own speed does not matter, which Clang compiles in half of GCC's time.
QUICK_CXX ?= clang++ -fpch-instantiate-templates -Xclang -fno-pch-timestamp
PREFIX ?= /usr/local
OCLGRIND_ICD ?= /usr/lib/oclgrind/liboclgrind-rt-icd.so
LLVM ?= /usr/lib/llvm-16

ifeq ($(SANITIZE),1)
  ROOT := build/sanitize/
  # The narrowest and the widest SIMD targets are enough to try the bounds of every loop. Leaving
  # pointers to ASan saves a third of the time to compile.
  VARIANT := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
             -fno-sanitize=null,vptr,alignment,pointer-overflow,object-size \
             -UHWY_DISABLED_TARGETS -DHWY_DISABLED_TARGETS=HWY_SSSE3+HWY_SSE4
endif

INCLUDES := -Iinclude -I.
# The puzzles are defined without fused multiply-adds. An engine that wants one asks for it.
LANGUAGE = -std=c++20 -Wall -Wextra $(if $(filter 1,$(WERROR)),-Werror) -fPIC -ffp-contract=off \
           -fno-semantic-interposition -Wno-unknown-warning-option -Wno-subobject-linkage \
           -DHWY_DISABLED_TARGETS=HWY_SSSE3 -DPUZZLER_OCLGRIND_ICD='"$(OCLGRIND_ICD)"' $(CPPFLAGS)
COMPILER = $(CXX) $(INCLUDES) $(LANGUAGE) $(CXXFLAGS) $(VARIANT)
QUICK_COMPILER = $(QUICK_CXX) $(INCLUDES) $(LANGUAGE) -O0 -g1
# A compiler wanders over much memory, and is quicker when malloc asks for huge pages.
HUGE_PAGES := GLIBC_TUNABLES=glibc.malloc.hugetlb=1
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
kernels = $(patsubst %/,$(BUILD)/%.kernels.o,$(sort $(dir $(wildcard $(1:%=%/*.cl)))))

# The C++ files of a folder are compiled together, as one unit, since most of the compiler's time goes
# on the templates that they share. These need flags of their own, or are slow enough alone.
APART := src/grade/timing/arrays.cpp src/instrument/front_end.cpp src/layer/entry/hooks.cpp \
         src/layer/sanitize/twins.cpp
folders = $(patsubst %/,%,$(sort $(dir $(wildcard $(1:%=%/*.cpp)))))
units = $(patsubst %,$(BUILD)/%.unit.o,$(call folders,$(1)))
sources_in = $(call units,$(1:%=src/%)) $(call kernels,$(1:%=src/%)) \
             $(call objects,$(filter $(APART),$(wildcard $(1:%=src/%/*.cpp))))

# What QUICK_CXX compiles. The sanitized build shares these with the ordinary one.
quick_objects = $(patsubst %,build/quick/%.o,$(wildcard $(1)))
quick_units = $(patsubst %,build/quick/%.unit.o,$(call folders,$(1)))

# So are the files of several puzzles: a-g/opt is puzzles/[a-g]*/opt.cpp, and a-g/rest is those of their
# files that are in no other unit. A SIMD source includes itself, so it goes alone.
SIMD_SOURCES := $(shell grep -l HWY_TARGET_INCLUDE puzzles/*/*.cpp)
across = $(patsubst %,$(BUILD)/puzzles/%.across.o,$(1))
DEFINITIONS := $(call across,a-g/puzzle h-k/puzzle l-z/puzzle)
ENGINE_UNITS := $(call across,a-k/opencl l-z/opencl a-z/opt a-g/rest h-k/rest l-q/rest r-z/rest)
ENGINES := $(ENGINE_UNITS) $(call objects,$(SIMD_SOURCES)) $(call kernels,kernels)

PROGRAMS := $(patsubst src/cli/main/%.cpp,$(BIN)/%,$(wildcard src/cli/main/*.cpp))
LIBRARIES := $(LIB)/libpuzzler_layer.so $(LIB)/libpuzzler.so $(LIB)/libpuzzler_puzzles.so $(LIB)/libpuzzler_engines.so
RUNNER := $(LIB)/puzzler/runner
INSTRUMENTER := $(LIB)/puzzler/instrument
EXAMPLE_PLUGINS := $(addprefix $(LIB)/examples/,engines.so mistakes/engines.so native/engines.so tiled/engines.so collatz/collatz.so)
EXAMPLE_FILES := $(patsubst %,$(LIB)/%,$(wildcard examples/*.cl examples/*/*.cl examples/collatz/*.hpp))
EXAMPLES := $(EXAMPLE_PLUGINS) $(EXAMPLE_FILES) $(LIB)/examples/slow/slow
BENCHMARKS := $(patsubst %.cpp,$(BUILD)/%,$(wildcard bench/*.cpp))
SURVEY := $(BUILD)/bench/survey/run
PLAIN_PROGRAMS := $(addprefix build/tests/programs/,mistakes correct table launch sanitized)
TESTS := $(BUILD)/tests/all $(addprefix $(BUILD)/tests/,small_gpu.so plugin.so class/students.so class/course) $(PLAIN_PROGRAMS)

# ---- Targets ------------------------------------------------------------------------------------

.PHONY: all install uninstall deb examples tests test quick-test benchmarks performance bench-runtime bench-peers peer-packages lint format clean help FORCE

all: $(PROGRAMS) $(RUNNER) $(INSTRUMENTER) $(LIB)/pkgconfig/puzzler.pc ## Build the programs in bin/ (the default)

# Through the environment, so that the folder may have any name.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))

install: examples ## Install under PREFIX
	packaging/install.sh install "$$INSTALL_ROOT"

uninstall: ## Remove what was installed there
	packaging/install.sh uninstall "$$INSTALL_ROOT"

deb: examples ## Build a Debian package, in build/
	packaging/deb.sh

examples: all $(EXAMPLES) ## Build the example engines as plugins, in lib/examples/

tests: examples $(TESTS) ## Build the tests

test: test-half-0 test-half-1 ## Build and run the tests

# It leaves out the tests that take longest, which are those that build kernels by the dozen or grade.
quick-test: export GTEST_FILTER := -Grade.*:Resume.*:Machines.*:Clock.*:Term.*:New.*:Check.*:Tune.*:Profile*:Sanitize/*:OthersPrograms.*:Layer.AnyFailed*:Registry/EveryOpenClEngine.*
quick-test: test ## Run most of the tests, in two minutes

# Much of their time is PoCL's compiler, on one core.
test-half-%: tests
	GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$* $(TEST_WITH) $(BUILD)/tests/all --gtest_brief=1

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
	@echo '  QUICK_CXX=g++   Use another for the commands and the tests, which are not optimised'
	@echo '  PREFIX=DIR      Where to install (/usr/local); DESTDIR is put before it'
	@echo '  SANITIZE=1      Build with ASan and UBSan, under build/sanitize/'
	@echo '  WERROR=1        Make warnings errors'

# ---- Compiling ----------------------------------------------------------------------------------

# Puzzles and examples see only the public headers, as a plugin would.
$(addprefix $(BUILD)/,src/% bench/%) build/quick/% build/tests/%: private INCLUDES += -Isrc
build/quick/src/instrument%: private INCLUDES += -isystem $(LLVM)/include \
    -DPUZZLER_CLANG_HEADERS='"$(LLVM)/lib/clang/16/include"'
build/quick/%: private COMPILER = $(QUICK_COMPILER)
build/tests/%: private VARIANT :=

# Compiles the files $(1) as one, after the precompiled header that is the first prerequisite.
define compile
@mkdir -p $(@D)
$(HUGE_PAGES) $(COMPILER) -fmacro-prefix-map=./= \
    $(addprefix -include ,$(basename $<) $(filter-out $(lastword $(1)),$(1))) \
    -MMD -MP -c $(lastword $(1)) -o $@
endef
unit_sources = $(filter-out $(APART),$(sort $(wildcard $*/*.cpp)))
puzzle_files = $(sort $(wildcard puzzles/[$(*D)]*/$(1).cpp))
across_sources = $(filter-out $(SIMD_SOURCES),$(if $(filter rest,$(*F)),$(REST),$(call puzzle_files,$(*F))))
REST = $(filter-out %/puzzle.cpp %/opencl.cpp %/opt.cpp,$(call puzzle_files,*))
HEADER := $(BUILD)/src/precompiled.hpp.gch
LIGHT_HEADER := $(BUILD)/puzzles/shared/precompiled.hpp.gch
quick_header = build/quick/$(if $(filter tests%,$*),tests,$(if $(filter src/instrument%,$*),src/instrument,src))/precompiled.hpp.gch

.SECONDEXPANSION:
$(BUILD)/%.cpp.o: $(LIGHT_HEADER) %.cpp
	$(call compile,$*.cpp)

$(BUILD)/%.unit.o: $(HEADER) $$(unit_sources)
	$(call compile,$(unit_sources))

$(DEFINITIONS) $(ENGINE_UNITS): $(BUILD)/puzzles/%.across.o: $(LIGHT_HEADER) $$(across_sources)
	$(call compile,$(across_sources))

build/quick/%.cpp.o: $$(quick_header) %.cpp
	$(call compile,$*.cpp)

build/quick/%.unit.o: $$(quick_header) $$(unit_sources)
	$(call compile,$(unit_sources))

define precompile
install -D -m 644 $< $(basename $@)
$(COMPILER) -x c++-header $< -o $@
endef

$(HEADER) $(LIGHT_HEADER): $(BUILD)/%.gch: % puzzles/shared/precompiled.hpp $(BUILD)/flags
	$(precompile)

$(patsubst %,build/quick/%/precompiled.hpp.gch,src src/instrument tests): build/quick/%.gch: % \
    src/precompiled.hpp puzzles/shared/precompiled.hpp build/quick/flags
	$(precompile)

build/quick/prelude.o: src/check/shadow_layout.h $(addprefix src/instrument/,checks.cl races.cl counts.cl)
	@mkdir -p $(@D)
	{ printf 'extern const char prelude_text[] = R"text('; cat $^; echo ')text";'; } | $(CXX) -fPIC -x c++ -c - -o $@

# The top of the file says why.
$(BUILD)/src/layer/entry/hooks.cpp.o: src/layer/entry/hooks.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILER) -O2 -fno-sanitize=all -fno-builtin -MMD -MP -c $< -o $@

# The made-up class must be quick enough to finish its ladders.
build/tests/class/%.cpp.o: tests/class/%.cpp build/flags
	@mkdir -p $(@D)
	$(COMPILER) -O2 -g0 -MMD -MP -c $< -o $@

# A folder's kernel files are built into the program.
$(BUILD)/%.kernels.o: $$(wildcard $$*/*.cl $$*/*shared.h) scripts/embed.sh src/runtime/program/embedded.hpp $(BUILD)/flags
	@mkdir -p $(@D)
	scripts/embed.sh $(filter %.cl %.h,$^) | $(COMPILER) -Isrc -x c++ -c - -o $@

# Touched only when the compiler or its flags change, which rebuilds everything.
build/flags: private VARIANT :=
$(sort build/flags $(BUILD)/flags) build/quick/flags build/fuzz/flags: FORCE
	@mkdir -p $(@D)
	@echo $(COMPILER) | cmp -s - $@ || echo $(COMPILER) > $@

DEPTHS := $(foreach top,$(sort build build/quick build/fuzz $(BUILD)),$(addprefix $(top)/,* */* */*/* */*/*/*))
-include $(sort $(wildcard $(DEPTHS:%=%.cpp.d) $(DEPTHS:%=%.unit.d) $(DEPTHS:%=%.across.d)))

# ---- Linking ------------------------------------------------------------------------------------

SHARED := -shared -Wl,-Bsymbolic-functions -Wl,-rpath,'$$ORIGIN'

# It is preloaded into other people's programs, so it brings no loader and shows few names.
$(LIB)/libpuzzler_layer.so: $(call sources_in,base check driver layer layer/*) src/layer/entry/exports.map
	@mkdir -p $(@D)
	$(LINK) $(SHARED) -Wl,-soname,$(@F),--version-script=$(lastword $^) -lfmt -lxxhash -ldw

$(LIB)/libpuzzler.so: $(call sources_in,host model runtime/* run measure) $(call quick_units,src/measure/*) \
                      $(call kernels,src/measure/*) $(LIB)/libpuzzler_layer.so
	$(LINK) $(SHARED) -lpuzzler_layer $(call always,-lOpenCL) $(SYSTEM_LIBS)

$(LIB)/libpuzzler_puzzles.so: $(DEFINITIONS) $(LIB)/libpuzzler.so
	$(LINK) $(SHARED) -lpuzzler -lpuzzler_layer $(SYSTEM_LIBS)

# Apart from the definitions, so that the grader can withhold it from submissions.
$(LIB)/libpuzzler_engines.so: $(ENGINES) $(LIB)/libpuzzler_puzzles.so
	$(LINK) $(SHARED) $(PLUGIN_LIBS) $(SYSTEM_LIBS)

# An archive, so that each program takes only what it uses.
$(BUILD)/commands.a: $(call quick_units,$(addprefix src/,cli cli/commands grade grade/*)) $(call sources_in,show) \
                     $(call objects,src/grade/timing/arrays.cpp)
	rm -f $@ && $(AR) rcs --thin $@ $^

$(PROGRAMS): $(BIN)/%: build/quick/src/cli/main/%.cpp.o $(BUILD)/commands.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(OUR_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../lib'

$(RUNNER): $(call quick_objects,src/cli/runner/*.cpp) $(BUILD)/commands.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(PLUGIN_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/..'

$(INSTRUMENTER): $(call quick_units,src/instrument) build/quick/prelude.o \
                 $(call quick_objects,$(addprefix src/,instrument/front_end.cpp base/errors.cpp base/file.cpp \
                                                       base/text.cpp check/finding.cpp))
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
$(BUILD)/tests/plugin.so: build/quick/tests/plugin.unit.o
$(BUILD)/tests/class/students.so: build/tests/class/students.cpp.o
$(EXAMPLE_PLUGINS) $(BUILD)/tests/plugin.so $(BUILD)/tests/class/students.so: $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) -shared $(PLUGIN_LIBS) $(SYSTEM_LIBS)

# A plugin's kernels and headers are read from its own folder.
$(EXAMPLE_FILES): $(LIB)/%: %
	install -D -m 644 $< $@

$(BUILD)/tests/small_gpu.so: build/quick/tests/small_gpu.unit.o
	@mkdir -p $(@D)
	$(LINK) -shared

$(BUILD)/tests/class/course: build/tests/class/course.cpp.o
	@mkdir -p $(@D)
	$(CXX) $(LDFLAGS) $< -o $@ -lOpenCL

build/tests/programs/%: tests/programs/%.cpp tests/programs/common.hpp build/flags
	@mkdir -p $(@D)
	$(COMPILER) -O0 -g $< -o $@ -lOpenCL

build/tests/programs/table: examples/plain/table.c
build/bench/launches: bench/launches.c
$(LIB)/examples/slow/slow: examples/slow/slow.c
build/tests/programs/table build/bench/launches $(LIB)/examples/slow/slow:
	@mkdir -p $(@D)
	$(CC) -Wall -Wextra -g $^ -o $@ -lOpenCL

$(BUILD)/tests/all: $(call quick_units,tests tests/support $(sort $(patsubst %/,%,$(dir $(wildcard tests/*/*_test.cpp))))) \
                    $(BUILD)/commands.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(OUR_LIBS) -lrapidcheck -lgmock -lgtest $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../lib'

$(BENCHMARKS): %: %.cpp.o
$(SURVEY): $(call objects,bench/survey/*.cpp)
$(BENCHMARKS) $(SURVEY): $(call kernels,bench) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../lib:$$ORIGIN/../../../lib'

# Only this program links the peers, so only it installs them.
$(BUILD)/bench/peers/%.o: private INCLUDES += -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib
$(call objects,bench/peers/*.cpp): | peer-packages
$(BUILD)/bench/peers/run: $(call objects,bench/peers/*.cpp) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) $(PEER_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../../lib'

peer-packages:
	@bash -c 'source scripts/packages.sh && install_missing "$${peer_packages[@]}"'

# ---- Fuzzing: scripts/fuzz.sh builds and runs these ---------------------------------------------

FUZZ_LEVEL ?= -O1
FUZZ_CXX := clang++ -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
build/fuzz/%: private COMPILER = $(FUZZ_CXX) $(FUZZ_LEVEL) -g1 -fpch-instantiate-templates $(INCLUDES) -Isrc $(LANGUAGE)
fuzz_objects = $(patsubst %,build/fuzz/%.cpp.o,$(1))
# With these checks, making and freeing a buffer are loops, which take most of the time.
build/fuzz/src/model/wire_% build/fuzz/src/model/document%: \
    FUZZ_CXX += -fno-sanitize=null,alignment,pointer-overflow,object-size

build/fuzz/%.cpp.o: build/fuzz/precompiled.hpp.gch %.cpp
	$(call compile,$*.cpp)

build/fuzz/precompiled.hpp.gch: src/precompiled.hpp build/fuzz/flags
	$(precompile)

build/fuzz/settings: $(call fuzz_objects,$(addprefix src/,cli/command_arguments cli/comparison cli/course_arguments cli/flags cli/options \
    base/heap_blocks base/json base/limits base/trace host/defines host/host_memory host/machine host/settings \
    base/encoding check/checks check/saves run/winners runtime/device/selection \
    $(addprefix measure/tune/,journal search space) \
    $(addprefix grade/,config config_values parts records term/rules timing/diagnosis_report \
    $(addprefix intake/,archive download layout roster) \
    $(addprefix people/,extensions gradebook moment person table))))
build/fuzz/files: $(call fuzz_objects,$(addprefix src/model/,document field_arrays rows wire_reader wire_writer))
build/fuzz/files build/fuzz/settings: build/fuzz/%: $(call fuzz_objects,tests/fuzz/% tests/fuzz/target \
    $(basename $(wildcard puzzles/*/puzzle.cpp)) \
    $(addprefix src/,base/errors base/file base/text host/log model/check model/plugin_file \
    model/random model/random_skip model/registry))
	$(FUZZ_CXX) $^ -o $@ -larchive -lcsv -lfmt -ltbb -lxxhash
