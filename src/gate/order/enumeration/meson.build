sources += files(
  'candidates.c',
  'enumerator.c',
  'small_relation.c',
  'small_valuation.c',
)
