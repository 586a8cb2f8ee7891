sources += files(
  'context.c',
  'context_graph.c',
  'family.c',
  'library_calls.c',
  'order.c',
  'partners.c',
  'skeleton.c',
)
