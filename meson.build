project(
  'jfr2heatmap',
  'c',
  version: '0.2.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  # POSIX 2008 plus memmem and timegm, which Linux, macOS and the BSDs all have.
  '-D_GNU_SOURCE',
  '-D_DARWIN_C_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DJFR2HEATMAP_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wvla',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    # Tables leave their trailing fields out, and callbacks share one signature.
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
    # The page repeats some floating-point arithmetic, and must come to the same result.
    '-ffp-contract=off',
  ),
  language: 'c',
)

subdir('res')
subdir('src')
jfr2heatmap = executable('jfr2heatmap', 'src/cli/main.c', dependencies: core, install: true)
if meson.can_run_host_binaries()
  references = {
    'man': ['jfr2heatmap.1', get_option('mandir') / 'man1'],
    'bash': ['jfr2heatmap.bash', get_option('datadir') / 'bash-completion/completions'],
    'zsh': ['_jfr2heatmap', get_option('datadir') / 'zsh/site-functions'],
    'fish': ['jfr2heatmap.fish', get_option('datadir') / 'fish/vendor_completions.d'],
  }
  foreach kind, place : references
    custom_target(
      output: place[0],
      command: [jfr2heatmap, '--reference', kind],
      capture: true,
      install: true,
      install_dir: place[1],
    )
  endforeach
endif

subdir('tests')
