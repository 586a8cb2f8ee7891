; Updates of 16-bit floats, which are computed as floats.

define half @half_sum(ptr %p, half %v) {
  %r = atomicrmw fadd ptr %p, half %v monotonic
  ret half %r
}

define half @half_difference(ptr %p, half %v) {
  %r = atomicrmw fadd ptr %p, half %v monotonic
  ret half %r
}

define bfloat @bfloat_sum(ptr %p, bfloat %v) {
  %r = atomicrmw fadd ptr %p, bfloat %v monotonic
  ret bfloat %r
}

define bfloat @bfloat_rounded_to_half(ptr %p, bfloat %v) {
  %r = atomicrmw fadd ptr %p, bfloat %v monotonic
  ret bfloat %r
}
