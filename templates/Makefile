# Builds engines.so from every .cpp file in this folder. Kernel files need no build.

CXXFLAGS ?= -O3 -g

# The puzzler that wrote this project. One on your own PKG_CONFIG_PATH comes first.
WRITTEN_BY := @PKGCONFIG@
puzzler = $(or $(shell PKG_CONFIG_PATH="$$PKG_CONFIG_PATH":$(WRITTEN_BY) pkg-config $(1) puzzler), \
               $(error cannot find puzzler: add its lib/pkgconfig folder to PKG_CONFIG_PATH))

OBJECTS := $(patsubst %.cpp,build/%.o,$(wildcard *.cpp))

engines.so: $(OBJECTS) build/sources
	$(CXX) -shared $(LDFLAGS) $(OBJECTS) -o $@ $(call puzzler,--libs) $(LDLIBS)

build/%.o: %.cpp Makefile | build/sources
	$(CXX) -Wall -Wextra -fPIC $(call puzzler,--cflags) $(CXXFLAGS) -MD -MP -c $< -o $@

# Changes when a source is added or removed.
build/sources: FORCE
	@mkdir -p build
	@echo $(OBJECTS) | cmp -s - $@ || echo $(OBJECTS) > $@

clean:
	rm -rf build engines.so

.PHONY: clean FORCE
-include $(OBJECTS:.o=.d)
