# A directory includes only those before it.
sources = []
foreach directory : ['base', 'formats', 'input', 'model', 'readers', 'merge', 'query', 'analysis', 'output', 'cli']
  subdir(directory)
endforeach

libdeflate = dependency('libdeflate', required: false)
if not libdeflate.found()
  libdeflate = cc.find_library('deflate', has_headers: ['libdeflate.h'])
endif
libraries = [
  libdeflate,
  dependency('jansson'),
  dependency('libarchive'),
  dependency('libpcre2-8'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  dependency('threads'),
  dependency('zlib'),
  cc.find_library('m', required: false),
]

core = declare_dependency(
  link_with: static_library('core', sources, page_template, palette, include_directories: res_include, dependencies: libraries),
  include_directories: include_directories('.'),
  dependencies: libraries,
)
