# `make help` lists the targets and variables.

MAKEFLAGS += --jobs=$(shell nproc) --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:

# ---- Options ------------------------------------------------------------------------------------

CXXFLAGS ?= -O3 -g
OCLGRIND_ICD ?= /usr/lib/oclgrind/liboclgrind-rt-icd.so

ifeq ($(SANITIZE),1)
  ROOT := build/sanitize/
  # The narrowest and the widest SIMD targets are enough to try the bounds of every loop. Leaving
  # pointers to ASan saves a third of the time to compile.
  VARIANT := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
             -fno-sanitize=null,vptr,alignment,pointer-overflow,object-size \
             -DHWY_DISABLED_TARGETS=HWY_SSSE3+HWY_SSE4
endif

INCLUDES := -Iinclude -I.
# The puzzles are defined without fused multiply-adds. An engine that wants one asks for it.
FLAGS = -std=c++20 -Wall -Wextra $(if $(filter 1,$(WERROR)),-Werror) -fPIC -ffp-contract=off \
        -fno-semantic-interposition -DPUZZLER_OCLGRIND_ICD='"$(OCLGRIND_ICD)"' \
        $(CPPFLAGS) $(CXXFLAGS) $(VARIANT)
LINK = $(CXX) $(VARIANT) $(LDFLAGS) -L$(LIB) -o $@ $(filter %.o,$^)
SYSTEM_LIBS := -lfmt -ltbb -lhwy -lxxhash -lOpenCL -ldl -pthread
PEER_LIBS := -ledlib -lflint -lwfa2cpp -lwfa2 -lopencv_imgproc -lopencv_core
# Nothing names a symbol of the puzzles' library: its contents register themselves when it loads.
OUR_LIBS := -Wl,--push-state,--no-as-needed -lpuzzler_puzzles -Wl,--pop-state -lpuzzler

# ---- Files --------------------------------------------------------------------------------------

BIN := $(ROOT)bin
LIB := $(ROOT)lib
BUILD := $(ROOT)build
objects = $(patsubst %,$(BUILD)/%.o,$(wildcard $(1)))

PROGRAMS := $(patsubst src/cli/main/%.cpp,$(BIN)/%,$(wildcard src/cli/main/*.cpp))
LIBRARIES := $(LIB)/libpuzzler.so $(LIB)/libpuzzler_puzzles.so
EXAMPLES := $(LIB)/examples/engines.so $(LIB)/examples/mistakes/engines.so \
            $(patsubst %,$(LIB)/%,$(wildcard examples/*.cl examples/mistakes/*.cl))
BENCHMARKS := $(patsubst %.cpp,$(BUILD)/%,$(wildcard bench/*.cpp))
TESTS := $(BUILD)/tests/run $(BUILD)/tests/layer.so $(BUILD)/tests/plugin.so

# ---- Targets ------------------------------------------------------------------------------------

.PHONY: all examples tests test benchmarks bench-runtime bench-peers peer-packages lint format clean help FORCE

all: $(PROGRAMS) ## Build the programs in bin/ (the default)

examples: all $(EXAMPLES) ## Build the example engines as plugins, in lib/examples/

tests: examples $(TESTS) ## Build the tests

test: test-half-0 test-half-1 ## Build and run the tests

# Much of their time is PoCL's compiler, on one core.
test-half-%: tests
	GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$* $(BUILD)/tests/run --gtest_brief=1

benchmarks: $(BENCHMARKS) ## Build the benchmarks of the harness, in build/bench/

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
	@echo '  CXX=clang++     Use another compiler; CXXFLAGS replaces -O3 -g'
	@echo '  SANITIZE=1      Build with ASan and UBSan, under build/sanitize/'
	@echo '  WERROR=1        Make warnings errors'

# ---- Compiling ----------------------------------------------------------------------------------

# Puzzles and examples see only the public headers, as a plugin would.
$(addprefix $(BUILD)/,src/% kernels/% tests/% bench/%): private INCLUDES += -Isrc
# The sanitizers are for the product; on the tests they would only double the time to compile.
$(BUILD)/tests/%.o $(BUILD)/tests/%.gch: private VARIANT :=

# These are slow to compile, and their own speed does not matter.
$(BUILD)/tests/%.o $(BUILD)/tests/%.gch $(BUILD)/src/cli/arguments.cpp.o: private FLAGS += -O0 -g1

# Compiles $< after the precompiled header, which is its second prerequisite.
define compile
@mkdir -p $(@D)
$(CXX) $(INCLUDES) $(FLAGS) -include $(basename $(word 2,$^)) -MMD -MP -c $< -o $@
endef

$(BUILD)/%.cpp.o: %.cpp $(BUILD)/src/precompiled.hpp.gch
	$(compile)

$(call objects,tests/*.cpp tests/*/*.cpp): $(BUILD)/%.o: % $(BUILD)/tests/precompiled.hpp.gch
	$(compile)

# A precompiled header serves only its own level of optimisation.
$(BUILD)/src/cli/arguments.cpp.o: src/cli/arguments.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	$(CXX) $(INCLUDES) $(FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.hpp.gch: %.hpp src/precompiled.hpp $(BUILD)/flags
	install -D -m 644 $< $(basename $@)
	$(CXX) $(INCLUDES) $(FLAGS) -x c++-header $< -o $@

$(BUILD)/%.cl.o: %.cl scripts/embed.sh src/ocl/kernel_source.hpp $(BUILD)/flags
	@mkdir -p $(@D)
	scripts/embed.sh $< | $(CXX) $(INCLUDES) $(FLAGS) -x c++ -c - -o $@

# Touched only when the compiler or its flags change, which rebuilds everything.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo $(CXX) $(FLAGS) | cmp -s - $@ || echo $(CXX) $(FLAGS) > $@

-include $(wildcard $(BUILD)/*/*.cpp.d $(BUILD)/*/*/*.cpp.d $(BUILD)/*/*/*/*.cpp.d)

# ---- Linking ------------------------------------------------------------------------------------

$(LIB)/libpuzzler.so: $(call objects,src/core/*.cpp src/ocl/*.cpp src/ocl/*.cl src/bench/*.cpp)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-Bsymbolic-functions $(SYSTEM_LIBS)

$(LIB)/libpuzzler_puzzles.so: $(call objects,puzzles/*/*.cpp kernels/*.cl) $(LIB)/libpuzzler.so
	$(LINK) -shared -lpuzzler $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN'

$(PROGRAMS): $(BIN)/%: $(BUILD)/src/cli/main/%.cpp.o $(call objects,src/cli/*.cpp) $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(OUR_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../lib'

$(LIB)/examples/engines.so: $(call objects,examples/*.cpp)
$(LIB)/examples/mistakes/engines.so: $(call objects,examples/mistakes/*.cpp)
$(BUILD)/tests/plugin.so: $(call objects,tests/plugin/*.cpp)
$(filter %.so,$(EXAMPLES)) $(BUILD)/tests/plugin.so: $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) -shared $(OUR_LIBS) $(SYSTEM_LIBS)

# A plugin's kernels are read from its own folder.
$(LIB)/%.cl: %.cl
	install -D -m 644 $< $@

$(BUILD)/tests/layer.so: $(call objects,tests/layer/*.cpp)
	$(LINK) -shared

$(BUILD)/tests/run: $(call objects,tests/*.cpp tests/puzzles/*.cpp tests/support/*.cpp) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) -lrapidcheck -lgmock -lgtest $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../lib'

$(BENCHMARKS): %: %.cpp.o $(call objects,bench/*.cl) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../lib'

# Only this program links the peers, so only it installs them.
$(BUILD)/bench/peers/%.o: private INCLUDES += -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib
$(call objects,bench/peers/*.cpp): | peer-packages
$(BUILD)/bench/peers/run: $(call objects,bench/peers/*.cpp) $(LIBRARIES)
	$(LINK) $(OUR_LIBS) $(PEER_LIBS) $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN/../../../lib'

peer-packages:
	@bash -c 'source scripts/packages.sh && install_missing "$${peer_packages[@]}"'
