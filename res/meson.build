res_include = include_directories('.')

page_template = custom_target(
  'page_template',
  input: ['page.html', 'main.ts', 'style.css'],
  output: 'page_template.h',
  depfile: 'page_template.d',
  command: [
    find_program('python3'),
    files('../tools/embed_page.py'),
    find_program('esbuild'),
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
