res_include = include_directories('.')

esbuild = find_program('esbuild')
esbuild_version = run_command(esbuild, '--version', check: true).stdout().strip()
if esbuild_version.version_compare('< 0.17')
  error('The viewer needs esbuild 0.17 or later, and this is @0@. `npm install -g esbuild` installs a newer one.'.format(esbuild_version))
endif

page_template = custom_target(
  'page_template',
  input: ['page.html', 'main.ts', 'style.css'],
  output: 'page_template.h',
  depfile: 'page_template.d',
  command: [
    find_program('python3'),
    files('../tools/embed_page.py'),
    esbuild,
    '@INPUT@',
    '@OUTPUT@',
    '@DEPFILE@',
  ],
)

palette = custom_target(
  'palette',
  input: 'palette.json',
  output: 'palette.h',
  command: [find_program('python3'), files('../tools/embed_palette.py'), '@INPUT@', '@OUTPUT@'],
)
