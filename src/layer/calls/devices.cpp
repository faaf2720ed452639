// Devices, as --limits shows them, and queues, which are all made to time their commands.
#include "layer/calls/calls.hpp"

namespace puzzler::layer::calls {
namespace {

/// A function reached by its address is not the layer's. Only some make or queue anything.
void* note_extension(const char* name, void* address) {
  if (address == nullptr) return nullptr;
  const std::string_view text = name;
  if (text.starts_with("clCreate") || text.starts_with("clEnqueue") || text.starts_with("clImport"))
    lose_track_of_objects(text);
  return address;
}

}  // namespace

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* bytes) {
  const cl_int status = clGetDeviceInfo(device, name, room, value, bytes);
  if (status != CL_SUCCESS || config().limits == Limits{}) return status;
  const check::Device most = check::Device().within(config().limits);
  const auto lower = [&](std::uint64_t limit, size_t index = 0) {
    if (value == nullptr) return;
    Answer{room, static_cast<std::uint64_t*>(value) + index, bytes}.amend<std::uint64_t>(
        [&](std::uint64_t real) { return std::min(real, limit); });
  };
  if (name == CL_DEVICE_GLOBAL_MEM_SIZE) lower(most.global_bytes);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) lower(most.max_buffer_bytes);
  if (name == CL_DEVICE_LOCAL_MEM_SIZE) lower(most.local_bytes);
  if (name == CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) lower(most.constant_bytes);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) lower(most.max_group_size);
  for (size_t d = 0; name == CL_DEVICE_MAX_WORK_ITEM_SIZES && d < 3; ++d)
    lower(most.max_group_sides.at(d), d);
  return status;
}

void* get_extension(const char* name) {
  return note_extension(name, clGetExtensionFunctionAddress(name));
}

void* get_platform_extension(cl_platform_id platform, const char* name) {
  return note_extension(name, clGetExtensionFunctionAddressForPlatform(platform, name));
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_int* status) {
  cl_command_queue queue =
      clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
  if (*status == CL_SUCCESS)
    adopt(queue)->hides_profiling = (properties & CL_QUEUE_PROFILING_ENABLE) == 0;
  return queue;
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* list, cl_int* status) {
  std::vector<cl_queue_properties> given;
  std::vector<cl_queue_properties> ours{CL_QUEUE_PROPERTIES, 0};
  for (const cl_queue_properties* pair = list; pair != nullptr && pair[0] != 0; pair += 2) {
    given.insert(given.end(), pair, pair + 2);
    if (pair[0] == CL_QUEUE_PROPERTIES) ours[1] = pair[1];
    if (pair[0] != CL_QUEUE_PROPERTIES) ours.insert(ours.end(), pair, pair + 2);
  }
  if (list != nullptr) given.push_back(0);
  const bool hides = (ours[1] & CL_QUEUE_PROFILING_ENABLE) == 0;
  ours[1] |= CL_QUEUE_PROFILING_ENABLE;
  ours.push_back(0);

  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, ours.data(), status);
  if (*status != CL_SUCCESS) return queue;
  const std::shared_ptr<Queue> known = adopt(queue);
  known->hides_profiling = hides;
  known->given_properties = given;
  return queue;
}

cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value,
                      size_t* bytes) {
  const std::shared_ptr<Queue> known = record_of(queue);
  const Answer answer{room, value, bytes};
  if (name == CL_QUEUE_PROPERTIES_ARRAY && known->given_properties)
    return answer.give(std::as_bytes(std::span(*known->given_properties)));
  const cl_int status = clGetCommandQueueInfo(queue, name, room, value, bytes);
  if (status != CL_SUCCESS) return status;
  if (name == CL_QUEUE_CONTEXT) answer.lend();
  if (name == CL_QUEUE_PROPERTIES && known->hides_profiling)
    answer.amend<cl_bitfield>([](cl_bitfield all) { return all & ~CL_QUEUE_PROFILING_ENABLE; });
  return status;
}

}  // namespace puzzler::layer::calls
