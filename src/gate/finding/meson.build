sources += files(
  'comparison.c',
  'describe.c',
  'describe_barriers.c',
  'describe_calls.c',
  'describe_mismatch.c',
  'describe_order.c',
  'fault_list.c',
  'instance.c',
  'replay.c',
  'witness.c',
  'write_ir.c',
  'write_table.c',
)
