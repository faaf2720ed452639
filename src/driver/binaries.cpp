#include "driver/binaries.hpp"

#include <algorithm>

namespace puzzler::ocl {

std::vector<cl_device_id> devices_of(cl_program program) {
  return query<std::vector<cl_device_id>>("clGetProgramInfo", clGetProgramInfo, program,
                                          CL_PROGRAM_DEVICES);
}

std::vector<std::uint8_t> binary_of(cl_program program, cl_device_id device) {
  try {
    const std::vector<cl_device_id> devices = devices_of(program);
    const auto sizes = query<std::vector<std::size_t>>("clGetProgramInfo", clGetProgramInfo,
                                                       program, CL_PROGRAM_BINARY_SIZES);
    std::vector<std::vector<std::uint8_t>> binaries(sizes.begin(), sizes.end());
    std::vector<std::uint8_t*> starts(binaries.size());
    std::ranges::transform(binaries, starts.begin(), [](auto& each) { return each.data(); });
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, starts.size() * sizeof(void*),
                           starts.data(), nullptr),
          "clGetProgramInfo");
    const std::size_t index = std::ranges::find(devices, device) - devices.begin();
    return index < binaries.size() ? binaries[index] : std::vector<std::uint8_t>();
  } catch (const CallError&) {
    return {};
  }
}

ProgramHandle build_binary(cl_context context, cl_device_id device,
                           const std::vector<std::uint8_t>& binary, const std::string& options) {
  const unsigned char* start = binary.data();
  const std::size_t bytes = binary.size();
  cl_int status = CL_SUCCESS;
  ProgramHandle program(
      clCreateProgramWithBinary(context, 1, &device, &bytes, &start, nullptr, &status));
  if (status != CL_SUCCESS ||
      clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    return nullptr;
  return program;
}

}  // namespace puzzler::ocl
