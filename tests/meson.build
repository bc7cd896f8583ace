cmocka = dependency('cmocka', required: false)
if cmocka.found()
  support = files('support/recording_text.c')
  executable('make_recording', 'support/make_recording.c', support, dependencies: core, build_by_default: false)
  foreach name : ['base', 'reading', 'profiles', 'options', 'damage', 'threads', 'dumps']
    program = executable(
      name + '_test',
      'unit' / name + '_test.c',
      'support/convert.c',
      support,
      c_args: '-DSAMPLES="@0@"'.format(meson.project_source_root() / 'samples'),
      dependencies: [core, cmocka],
      build_by_default: false,
    )
    test(name, program, timeout: 900)
  endforeach
endif

foreach name : get_option('fuzzers') ? ['recording', 'legacy', 'container', 'perf'] : []
  executable(
    name + '_fuzzer',
    'fuzz/fuzzer.c',
    c_args: '-DREADER_' + name.to_upper(),
    dependencies: core,
    link_args: '-fsanitize=fuzzer',
  )
endforeach

foreach name : get_option('fuzzers') ? ['dump', 'options'] : []
  executable(name + '_fuzzer', 'fuzz' / name + '_fuzzer.c', dependencies: core, link_args: '-fsanitize=fuzzer')
endforeach
