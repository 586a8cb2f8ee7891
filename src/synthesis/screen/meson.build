sources += files(
  'forms.c',
  'screen.c',
  'shape_events.c',
  'shape_model.c',
  'shapes.c',
  'traits.c',
)
