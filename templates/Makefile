# Builds engines.so from every .cpp file in this folder. Kernel files need no build.
#
#   make check    runs `puzzler check` on the engine
#   make asan     runs it with AddressSanitizer, which finds stray accesses in host code; N=50 is the size

CXXFLAGS ?= -O3 -g

# The puzzler that wrote this project. One on your own PKG_CONFIG_PATH comes first.
WRITTEN_BY := @PKGCONFIG@
puzzler = $(or $(shell PKG_CONFIG_PATH="$$PKG_CONFIG_PATH":$(WRITTEN_BY) pkg-config $(1) puzzler), \
               $(error cannot find puzzler: add its lib/pkgconfig folder to PKG_CONFIG_PATH))

BUILD := build
OBJECTS := $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard *.cpp))
FLAGS = -Wall -Wextra -fPIC $(call puzzler,--cflags) $(CXXFLAGS)
LINK = $(CXX) -shared $(LDFLAGS) $(OBJECTS) -o $@ $(call puzzler,--libs) $(LDLIBS)

engines.so: $(OBJECTS) $(BUILD)/settings | compile_flags.txt
	$(LINK)

engines-asan.so: $(OBJECTS) $(BUILD)/settings
	$(LINK) -fsanitize=address

$(BUILD)/%.o: %.cpp $(BUILD)/settings
	$(CXX) $(FLAGS) -MD -MP -c $< -o $@

# It changes when a source is added or removed, or when a flag changes, and then all is built again.
$(BUILD)/settings: FORCE
	@mkdir -p $(BUILD)
	@printf '%s\n' $(CXX) $(FLAGS) $(LDFLAGS) $(LDLIBS) $(OBJECTS) > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# For clangd, and so for most editors.
compile_flags.txt: $(BUILD)/settings
	@printf '%s\n' -xc++ $(FLAGS) > $@

N := 50
BIN := @BIN_FOR_MAKE@
PUZZLE_PLUGIN := @PUZZLE_PLUGIN@

check: engines.so
	$(BIN)puzzler check @PUZZLE@.mine $(PUZZLE_PLUGIN) --plugin engines.so

asan:
	$(MAKE) engines-asan.so BUILD=build/asan CXX=g++ CXXFLAGS='-O1 -g -fsanitize=address'
	LD_PRELOAD=$$(g++ -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0 \
	  $(BIN)run_puzzle @PUZZLE@.mine $(N) $(PUZZLE_PLUGIN) --plugin engines-asan.so

clean:
	rm -rf build engines.so engines-asan.so compile_flags.txt

.PHONY: check asan clean FORCE
-include $(OBJECTS:.o=.d)
