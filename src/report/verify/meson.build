sources += files(
  'json.c',
  'page.c',
  'text.c',
)
