// As much of OpenCL C 1.2 as will fit. A twin must give the same results, bit for bit.
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

enum Colour { red, green = 5, blue };

typedef struct {
  uchar bytes[3];
  short middle;
  float place[3];
  enum Colour colour;
} Mixed;

typedef struct __attribute__((packed)) {
  char first;
  int second;
} Packed;

typedef union {
  float real;
  uint whole;
  uchar4 bytes;
} Pun;

constant Mixed samples[2] = {{{1, 2, 3}, -4, {0.5f, 1, 2}, blue}, {{9}, 8, {7}, green}};
constant int first_table[] = {1, 2, 3}, second_table[] = {4, 5, 6};
constant int* constant tables[] = {first_table, second_table + 1};
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

inline Mixed changed(Mixed old, int by) {
  old.bytes[by % 3] += by;
  float3 place = vload3(0, old.place);
  place.zx = place.xy * by;
  vstore3(place, 0, old.place);
  return old;
}

static void __attribute__((overloadable)) bump(int* value) { ++*value; }
static void __attribute__((overloadable)) bump(local int* value) { *value += 2; }

// run structs 16 4 u16 z16 z20
kernel void structs(global const int* in, global uint* out, global Packed* packed) {
  const int i = get_global_id(0);
  local int each[4];
  const Mixed mixed = changed(samples[in[i] % 2], in[i]);
  Pun pun = {.real = mixed.place[2]};
  pun.bytes.s1 ^= mixed.bytes[i % 3];
  int many[40] = {0};
  bump(&many[in[i] % 40]);
  each[i % 4] = i;
  bump(each + i % 4);
  packed[i].second = mixed.middle * i;
  constant char* const text = i % 2 ? "odd" : "even";
  out[i] = pun.whole + mixed.colour + many[i] + each[i % 4] + packed[i].second + tables[i % 2][1] +
           text[2] + sizeof(Mixed) + ((size_t)(in + i) & 15) +
           *(global const int*)((size_t)in + 4 * i);
}

// run control 32 0 u32 e32
kernel void control(global const uint* in, global uint* out) {
  uint value = in[get_global_id(0)], other = 1;
  switch (value % 5) {
    case 0:
      value += 3;
    case 1:
      value *= 7;
      break;
    case 4:
      goto middle;
    default:
      value = ~value;
  }
  do {
    if (value % 3 == 0 && other++ < 9) continue;
  middle:
    value = value / 2 + (other > 2 || value & 1);
  } while (value > 20);
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const uint held = value;
    value = other;
    other = held + k;
    if (other == 17) break;
  }
  out[get_global_id(0)] = value * 1000 + other;
}

// run integers 16 16 u256 e256
kernel void integers(global const int16* in, global int16* out) {
  const int i = get_global_id(0);
  int16 v = in[i] - 100;
  const char4 small = convert_char4_sat(v.s0123 * 3);
  const ushort2 wide = upsample(as_uchar2(small.lo), as_uchar2(small.hi));
  v.even = v.odd / (v.hi | 1) + v.lo % 7;
  v.s012 = (v.s345 > 0) ? v.s678 >> 2 : ~v.s9ab << 3;
  v.s3 = (ushort)(wide.x * (uint)wide.y) + (char)(small.x >> 1) + (uchar)-small.y / 3;
  v.s4567 = convert_int4(!small || small < small.wzyx) + select(v.s89ab, v.scdef, v.s0123 != 5);
  v.s8 = mad24(v.s1, v.s2 & 255, 3) + mul_hi(v.s3, INT_MAX) + rotate(v.s4, 5) % 9 + clz(v.s5) +
         popcount(v.s6);
  v.s9 = abs_diff(v.sa, v.sb) + hadd(v.sc, v.sd) + clamp(v.se, -3, 3) + any(small) + all(v.s01) +
         sub_sat((uchar)i, (uchar)9);
  v.sab = as_int2((long)v.sf * -12345678901L >> 7);
  v.scdef = shuffle2(v.s0123, v.s4567, (uint4)(7, 0, i, 2));
  v[i] ^= v[15 - i];
  out[i] = v;
}

// run reals 16 8 f64 e192 z32 z32
kernel void reals(global const float* in, global float4* out, global half* halves,
                  global double* wide) {
  const int i = get_global_id(0);
  const float4 v = vload4(i, in);
  const float3 three = vload3(i, in + 1);
  float4 whole;
  int4 exponent;
  float cosine;
  out[3 * i] = fract(v * 1.7f, &whole) + frexp(v, &exponent) + whole + convert_float4(exponent);
  out[3 * i + 1] =
      (float4)(cross(three, v.wzy), dot(v, v)) + fmin(v, 0.5f) - sincos(v.x, &cosine) + cosine;
  const float nothing = v.x > 3 ? NAN : v.y;
  out[3 * i + 2] = (float4)(nothing != v.y, !(nothing < 0), (int)v.z + (uint)fabs(v.w),
                            isnan(nothing) ? INFINITY : -v.x / 3);
  vstore_half4_rtz(v / 3, i, halves);
  wide[i] = sqrt((double)i) + vload_half(4 * i + 1, halves) + vloada_half3(i, halves).z +
            (float)(i * 0.1) + (long)(v.x * 1e10);
}

// run atomics 4x4x4 2x2x2 z16 z2 u64
kernel __attribute__((reqd_work_group_size(2, 2, 2))) void atomics(global int* totals,
                                                                   global long* large,
                                                                   global const int* in) {
  local uint least;
  const int i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + 4 * get_global_id(2));
  least = UINT_MAX;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&least, in[i]);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(totals, least + get_work_dim() + get_num_groups(2) + get_global_offset(0));
  atomic_min(totals + 1, -in[i]);
  atomic_xor(totals + 2, in[i]);
  atomic_xchg((global float*)totals + 3, 1.5f);
  atom_add(large, (long)in[i] << 33);
  prefetch(in, 1000);
}

// run images 8x8 0 image target e64
kernel void images(read_only image2d_t from, write_only image2d_t to, global uint* out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const uint4 pixel = read_imageui(from, nearest, at - 1) + read_imageui(from, edge, at + 1);
  write_imageui(to, at, pixel);
  out[at.y * get_image_width(from) + at.x] = pixel.x + get_image_dim(to).y;
}

// run outer 1 1 e8 -3
kernel void inner(global int* out, int value) { *out = value; }
kernel void outer(global int* out, int value) {
  inner(out, value);
  printf("%s \"%d\" %.2f %v2hld\n", "text", value, value / 2.0f, (int2)(value, 4));
  out[1] = __OPENCL_VERSION__;
  out[2] = __OPENCL_C_VERSION__;
  out[3] = out[4] = out[5] = out[6] = 0;
  out[7] = __LINE__;
#ifdef __SPIR__
  out[3] = 1;
#endif
#if defined(__x86_64__) || __NV_CL_C_VERSION > 0
  out[4] = 1;
#endif
#ifdef cl_khr_fp16
  out[5] = 1;
#endif
#if __IMAGE_SUPPORT__
  out[6] = 1;
#endif
}
