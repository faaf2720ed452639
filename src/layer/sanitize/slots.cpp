#include "layer/sanitize/slots.hpp"

#include "base/numbers.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {
namespace {

// With more for each group, a GPU would run too few of them at once.
constexpr std::uint64_t max_near_bytes = 48 << 10;
// For the votes, and for what drivers keep to themselves.
constexpr std::uint64_t spare_bytes = check::pz_shared_words * 4 + 16;

std::uint64_t padded(std::uint64_t bytes) { return divide_up(bytes, 16) * 16; }

}  // namespace

bool checks_races(const Device& device) {
  return config().sanitize.races && device.has_long_atomics;
}

bool needs_shadows(const Device& device) {
  return checks_races(device) || config().sanitize.uninit;
}

SlotLayout::SlotLayout(const check::InstrumentedKernel& plan, std::span<const std::uint64_t> sizes,
                       const Device& device) {
  std::uint64_t taken = spare_bytes;
  // PoCL aligns each array to 128 bytes.
  std::uint64_t gaps = 256;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const check::Region& region = plan.regions[i];
    const std::uint64_t size = region.space == check::Space::local ? padded(sizes[i]) : 0;
    taken += size;
    gaps += size > 0 ? 128 : 0;
    written_at.push_back(bytes);
    bytes += region.has_shadow() && config().sanitize.uninit ? size : 0;
    cells_at.push_back(bytes);
    bytes += region.has_shadow() && checks_races(device) ? padded((size >> region.shift) * 8) : 0;
  }
  bytes = std::max<std::uint64_t>(bytes, 16);
  has_room = !needs_shadows(device) || taken <= device.real.local_bytes;
  is_near = needs_shadows(device) && plan.watches_groups &&
            taken + gaps + bytes <= std::min(max_near_bytes, device.real.local_bytes);
}

bool is_usually_near(const check::InstrumentedKernel& plan, const Device& device) {
  std::vector<std::uint64_t> sizes;
  sizes.reserve(plan.regions.size());
  for (const check::Region& region : plan.regions) sizes.push_back(region.bytes);
  return SlotLayout(plan, sizes, device).is_near;
}

}  // namespace puzzler::layer
