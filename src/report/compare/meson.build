sources += files(
  'json.c',
  'text.c',
)
