"""Squares numbers through PyOpenCL. With `wrong`, the kernel is given one item too many."""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array

SOURCE = """
kernel void square(global const int* values, global int* squares) {
  squares[get_global_id(0)] = values[0] + get_global_id(0) * get_global_id(0);
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
values = pyopencl.array.zeros(queue, 100, np.int32)
squares = pyopencl.array.empty_like(values)
items = 101 if "wrong" in sys.argv else 100
cl.Program(context, SOURCE).build().square(queue, (items,), None, values.data, squares.data)
print(squares.get().sum())
