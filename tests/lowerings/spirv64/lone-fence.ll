target triple = "spirv64"

define spir_kernel void @releases() {
  fence syncscope("workgroup") release
  ret void
}

define spir_kernel void @names_no_class() {
  fence syncscope("workgroup") release
  ret void
}
