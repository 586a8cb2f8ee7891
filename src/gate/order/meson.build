sources += files(
  'context.c',
  'context_graph.c',
  'cycle.c',
  'example.c',
  'family.c',
  'library_calls.c',
  'order.c',
  'partners.c',
  'prover.c',
  'skeleton.c',
)
