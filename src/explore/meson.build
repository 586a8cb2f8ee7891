sources += files(
  'history.c',
)
subdir('model')
subdir('run')
subdir('search')
