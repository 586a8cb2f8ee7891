sources += files(
  'check_command.c',
  'check_run.c',
  'cli.c',
  'gate_command.c',
  'gate_findings.c',
  'gate_run.c',
  'illustrator.c',
  'inputs.c',
  'interrupt.c',
  'models_command.c',
  'progress.c',
  'version.c',
)
