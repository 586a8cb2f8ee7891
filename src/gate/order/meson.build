sources += files(
  'context.c',
  'context_events.c',
  'context_graph.c',
  'cycle.c',
  'example.c',
  'family.c',
  'library_calls.c',
  'order.c',
  'partners.c',
  'passed_contexts.c',
  'prover.c',
  'selection.c',
  'skeleton.c',
)
subdir('enumeration')
