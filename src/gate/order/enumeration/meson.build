sources += files(
  'enumerator.c',
  'small_relation.c',
  'small_valuation.c',
)
