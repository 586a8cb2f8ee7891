sources += files(
  'folder.c',
)
