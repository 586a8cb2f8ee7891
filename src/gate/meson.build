sources += files(
  'judge.c',
  'judgement.c',
  'lifting.c',
)
subdir('driver')
subdir('finding')
subdir('order')
subdir('values')
